"""Calling a tracker from a thread of its own, so that a run never waits for its answer."""

import threading
import time
from collections import deque
from collections.abc import Sequence

from vissl_uota import console
from vissl_uota.runs.trackers import Point, Tracker
from vissl_uota.stopping import StopRequest, stop_signals_blocked

_LAST_SECONDS, _AFTER_A_SIGNAL, _AFTER_A_SECOND_CTRL_C = 15, 5, 1


class TrackerThread(threading.Thread):
    """Opens `tracker`, and hands it the points that have gathered whenever it is free.

    Points that it fails to take are offered again with the next ones, so an outage loses none.
    """

    def __init__(self, name: str, tracker: Tracker) -> None:
        super().__init__(name=name, daemon=True)
        self._tracker, self._news = tracker, threading.Event()
        self._unsent: deque[Point] = deque()
        self._finished: bool | None = None  # None while the run goes on
        self._failing = self._abandoned = False
        with stop_signals_blocked():  # a thread inherits this, and leaves them to the main one
            self.start()

    def log(self, point: Point) -> None:
        if self.is_alive():
            self._unsent.append(point)
            self._news.set()

    def close(self, finished: bool) -> None:
        """The thread ends once the tracker has all points, and is closed."""
        self._finished = finished
        self._news.set()

    def abandon(self) -> None:
        self._abandoned = True
        console.warn(f"{self.name} does not answer, so it may lack the run's latest figures.")

    def run(self) -> None:
        try:
            self._tracker.open()
            while self._finished is None:
                self._news.wait()
                self._news.clear()
                self._try_to_send()
            self._send()
            self._tracker.close(self._finished)
        except Exception as problem:
            self._warn(f"Going on without {self.name}, which failed: {problem}")

    def _try_to_send(self) -> None:
        try:
            self._send()
        except Exception as problem:
            if not self._failing:
                self._warn(f"{self.name} failed, and is offered its figures again later: {problem}")
            self._failing = True

    def _send(self) -> None:
        if points := list(self._unsent.copy()):
            self._tracker.log(points)
            self._failing = False
            for _ in points:
                self._unsent.popleft()

    def _warn(self, text: str) -> None:
        if not self._abandoned:
            console.warn(text)


def close_all(threads: Sequence[TrackerThread], finished: bool, stop: StopRequest) -> None:
    """Gives them some seconds together to take their last points, and fewer after a signal."""
    started = time.monotonic()
    for thread in threads:
        thread.close(finished)
    for thread in threads:
        while thread.is_alive():
            if time.monotonic() - started > _patience(stop):
                thread.abandon()
                break
            thread.join(0.1)


def _patience(stop: StopRequest) -> float:
    if stop.impatient:
        return _AFTER_A_SECOND_CTRL_C
    return _AFTER_A_SIGNAL if stop.received else _LAST_SECONDS
