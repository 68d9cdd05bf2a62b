from collections import Counter
from itertools import groupby

from vissl_uota import timing


def timed(monkeypatch, *milliseconds):
    """The medians and the order of the calls, on a clock that only the calls move."""
    clock, order = [0.0], []
    monkeypatch.setattr(timing.time, "perf_counter", lambda: clock[0])

    def model(number):
        def call():
            order.append(number)
            disturbed = order.count(number) in (1, 3)
            clock[0] += milliseconds[number] / 1000 * (3 if disturbed else 1)

        return call

    return timing.median_milliseconds(list(map(model, range(len(milliseconds))))), order


def test_a_fast_model_is_run_often_and_a_slow_one_seldom_in_turns(monkeypatch):
    medians, order = timed(monkeypatch, 0.31234, 412.9)
    runs, turns = Counter(order), [number for number, _ in groupby(order)]
    assert medians == [0.312, 413] and runs[0] > 200 and 4 <= runs[1] <= 10
    assert turns == [0, 1] * runs[1]


def test_a_very_slow_model_is_run_three_times_after_its_warm_up(monkeypatch):
    assert timed(monkeypatch, 5000) == ([5000], [0] * 4)
