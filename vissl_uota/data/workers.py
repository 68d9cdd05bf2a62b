"""Loader processes that leave stopping to the training process, and never outlive it."""

import multiprocessing
import os
import threading

import cv2

from vissl_uota.memory import keep_freed_memory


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
