"""Timing models against each other."""

import statistics
import time
from collections.abc import Callable, Sequence

LATENCY_THREADS = 1  # as on a small device, and alike on every machine
_TURNS, _FEWEST_TURNS = 9, 3
_TURN_SECONDS, _ENOUGH_SECONDS = 0.015, 2.0  # for each model


def median_milliseconds(calls: Sequence[Callable[[], object]]) -> list[float]:
    """Return each call's median time, to three significant digits.

    The calls take turns, so that a busy moment costs them all alike. A fast one is repeated in its
    turn, since its first run finds the processor's caches filled by the others.
    """
    for call in calls:  # the first run allocates its memory
        call()
    seconds: list[list[float]] = [[] for _ in calls]
    for turn in range(_TURNS):
        if turn >= _FEWEST_TURNS and sum(map(sum, seconds)) > _ENOUGH_SECONDS * len(calls):
            break
        for call, taken in zip(calls, seconds, strict=True):
            taken += _turn(call)
    return [float(f"{1000 * statistics.median(each):.3g}") for each in seconds]


def _turn(call: Callable[[], object]) -> list[float]:
    seconds, first = [], time.perf_counter()
    start = first
    while start - first < _TURN_SECONDS:
        call()
        seconds.append((end := time.perf_counter()) - start)
        start = end
    return seconds
