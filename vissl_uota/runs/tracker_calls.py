"""Calling a tracker so that it cannot hold up or disturb the run.

A `TrackerThread` makes the calls, so the run never waits for an answer. A `TrackerProcess` gives a
library an interpreter of its own. There it knows nothing of a run that the caller has open, and
leaves no thread or exit handler behind that waits for a server.
"""

import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

from vissl_uota import console
from vissl_uota.errors import UotaError
from vissl_uota.runs.trackers import Point, Tracker
from vissl_uota.stopping import StopRequest, stop_signals_blocked

_LAST_SECONDS, _AFTER_A_SIGNAL, _AFTER_A_SECOND_CTRL_C = 15, 5, 1
# Unlike `multiprocessing`, this never imports the caller's script again.
_START = f"import sys; sys.path = sys.argv[2:]; import {__name__} as m; m.serve(int(sys.argv[1]))"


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
        """Queue `point` without waiting."""
        if self.is_alive():
            self._unsent.append(point)
            self._news.set()

    def close(self, finished: bool) -> None:
        """The thread ends once the tracker has all points, and is closed."""
        self._finished = finished
        self._news.set()

    def abandon(self) -> None:
        """Stop waiting for a tracker that does not answer, and say so."""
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
    """Close the trackers, waiting some seconds for their last points, and fewer after a signal."""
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


class TrackerProcess:
    """A `Tracker` that passes each call to `tracker` in a new process, and waits for it."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._line, theirs = Pipe()
        with theirs, stop_signals_blocked():
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,  # nobody would answer a request to log in
                pass_fds=[theirs.fileno()],
            )

    def open(self) -> None:
        self._line.send((self._tracker, sys.argv, os.getpid()))
        self._call("open")

    def log(self, points: Sequence[Point]) -> None:
        self._call("log", points)

    def close(self, finished: bool) -> None:
        self._call("close", finished)
        self._line.close()
        self._process.wait()

    def kill(self) -> None:
        """End the process, whatever it is waiting for."""
        self._process.kill()
        self._process.wait()

    def _call(self, method: str, *arguments: object) -> None:
        try:
            self._line.send((method, arguments))
            failure = self._line.recv()
        except (EOFError, OSError):
            failure = "Its process has ended."
        if failure:
            raise UotaError(failure)


def serve(descriptor: int) -> None:
    """Make the tracker's calls in its own process, and answer each with None or its failure."""
    with Connection(descriptor) as line, suppress(EOFError, ConnectionError):
        tracker, sys.argv, parent = line.recv()  # the services record the command
        threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
        while True:
            method, arguments = line.recv()
            try:
                failure = getattr(tracker, method)(*arguments)
            except Exception as problem:
                failure = str(problem) or repr(problem)
            line.send(failure)


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
