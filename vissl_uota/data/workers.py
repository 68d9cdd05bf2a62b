"""Loader processes that leave stopping to the training process, and never outlive it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker

import cv2

from vissl_uota.memory import keep_freed_memory
from vissl_uota.stopping import STOP_SIGNALS


@contextmanager
def deaf_children() -> Iterator[None]:
    """Processes started inside never see the stop signals.

    A terminal and SLURM signal every process of a job. A worker that died of it would break the
    run before it has saved.
    """
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    resource_tracker.ensure_running()  # which unblocks some of them again, the first time
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_worker(_: int) -> None:
    cv2.setNumThreads(0)
    keep_freed_memory()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """PyTorch's own watchdog watches the fork server, which lives as long as its workers do."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
