"""A tracker in an interpreter of its own.

There its library knows nothing of a run that the caller has open, and leaves no thread or exit
handler behind that waits for a server.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

from vissl_uota.errors import UotaError
from vissl_uota.runs.trackers import Point, Tracker
from vissl_uota.stopping import stop_signals_blocked

# Unlike `multiprocessing`, this never imports the caller's script again.
_START = f"import sys; sys.path = sys.argv[2:]; import {__name__} as m; m.serve(int(sys.argv[1]))"


class TrackerProcess:
    """Has the calls of `tracker`, and waits for the process to make each."""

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
    """Answers each call with None, or with why it failed, until the line is closed."""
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
