"""Signals that ask a run to save and stop: Ctrl-C, SIGTERM, and SLURM's warnings."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2)


class StopRequest:
    """The stop signals that one run has received."""

    def __init__(self) -> None:
        self.signals: list[int] = []

    @property
    def received(self) -> bool:
        """Whether the run has been asked to stop."""
        return bool(self.signals)

    @property
    def impatient(self) -> bool:
        """Whether Ctrl-C was pressed twice, which means to quit without saving."""
        return self.signals.count(signal.SIGINT) > 1

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Record stop signals during the block, and pass them on to processes started in it.

        A second Ctrl-C kills those, and is a KeyboardInterrupt. Only the main thread gets signals.
        """
        earlier = set(multiprocessing.active_children())

        def note(number: int, _: object) -> None:
            self.signals.append(number)
            quitting = number == signal.SIGINT and self.impatient
            for child in set(multiprocessing.active_children()) - earlier:
                with suppress(ProcessLookupError):
                    os.kill(child.pid or 0, signal.SIGKILL if quitting else signal.SIGTERM)
            if quitting:
                raise KeyboardInterrupt

        heard = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
        before = {number: signal.signal(number, note) for number in heard}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler or signal.SIG_DFL)


@contextmanager
def stop_signals_blocked() -> Iterator[None]:
    """Block the stop signals during the block, and for good in processes started in it.

    A terminal and SLURM signal every process of a job. A worker that died of it would break the run
    before it has saved.
    """
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    resource_tracker.ensure_running()  # which unblocks some of them again, the first time
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
