"""Lending the caller's process to libraries that change it, and giving it back as it was."""

import logging
import multiprocessing
import os
import random
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest import mock


@contextmanager
def borrowed_process() -> Iterator[None]:
    """Inside, the libraries' log goes nowhere until a run opens its log.txt."""
    with ExitStack() as undo:
        undo.enter_context(mock.patch.dict(os.environ))
        # Read when PyTorch loads. Threads that spin while they wait make one other busy process
        # cost a run many times its share.
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
        undo.enter_context(warnings.catch_warnings())
        undo.callback(setattr, sys, "excepthook", sys.excepthook)  # a process group wraps it
        _borrow_logging(undo)
        _borrow_numerics(undo)
        started_by = multiprocessing.get_start_method(allow_none=True)
        undo.callback(multiprocessing.set_start_method, started_by, force=True)
        if threading.current_thread() is threading.main_thread():  # a DataLoader leaves a handler
            watcher = signal.getsignal(signal.SIGCHLD) or signal.SIG_DFL
            undo.callback(signal.signal, signal.SIGCHLD, watcher)
        yield


def _borrow_logging(undo: ExitStack) -> None:
    root = logging.getLogger()
    undo.callback(root.setLevel, root.level)
    # On a full disk, the failed checkpoint tells the cause.
    undo.enter_context(mock.patch.object(logging, "raiseExceptions", False))
    undo.enter_context(mock.patch.object(root, "handlers", [logging.NullHandler()]))

    @undo.callback
    def close_the_log() -> None:
        for handler in root.handlers:
            handler.close()


def _borrow_numerics(undo: ExitStack) -> None:
    import cv2
    import numpy as np
    import torch

    undo.callback(random.setstate, random.getstate())
    undo.callback(np.random.set_state, np.random.get_state())
    gpus = range(torch.cuda.device_count() if torch.cuda.is_initialized() else 0)
    undo.enter_context(torch.random.fork_rng(gpus))
    undo.callback(torch.set_num_threads, torch.get_num_threads())
    undo.callback(cv2.setNumThreads, cv2.getNumThreads())
    for flag in ("benchmark", "deterministic"):
        undo.callback(setattr, torch.backends.cudnn, flag, getattr(torch.backends.cudnn, flag))
    undo.enter_context(torch.inference_mode(False))  # which also turns gradients on
