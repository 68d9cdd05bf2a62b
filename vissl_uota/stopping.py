"""Signals that ask a run to save and stop: Ctrl-C, SIGTERM, and SLURM's warnings."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vissl_uota.errors import UotaError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2)


class Stopped(UotaError):
    """The run ended early because it was asked to."""

    exit_code = 75  # EX_TEMPFAIL: run the same command again

    @property
    def summary(self) -> str:
        return self.args[0]

    def __str__(self) -> str:
        return f"{self.summary} The same command resumes."


class _StopRequest:
    def __init__(self) -> None:
        self.signals: list[int] = []

    @property
    def received(self) -> bool:
        return bool(self.signals)

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Inside, a stop signal is noted and passed on to the ranks. A second Ctrl-C quits."""
        before = {number: signal.signal(number, self._note) for number in STOP_SIGNALS}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _note(self, number: int, _: object) -> None:
        if number == signal.SIGINT and number in self.signals:
            os._exit(128 + number)
        self.signals.append(number)
        for child in multiprocessing.active_children():
            with suppress(ProcessLookupError):
                os.kill(child.pid or 0, signal.SIGTERM)


stop_request = _StopRequest()
