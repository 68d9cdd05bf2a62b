"""This process's global state: its thread limits, and undoing what libraries change in it."""

import gc
import inspect
import logging
import multiprocessing
import os
import random
import re
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "MKL_NUM_THREADS")
_MOST_WORKERS = 16


def allowed_threads(wanted: int) -> int:
    """Return `wanted`, or fewer if OMP_NUM_THREADS or a similar variable says so."""
    # OpenMP takes a list, such as 4,2, whose first number is for the outermost level.
    given = (re.match(r"\s*([1-9]\d*)", os.environ.get(name, "")) for name in _THREAD_LIMITS)
    return min([wanted, *(int(number[1]) for number in given if number)])


def loader_workers(cores: int, on_gpu: bool) -> int:
    """Return how many loader workers suit a process that has `cores` to itself.

    On the CPU the network is most of the work, so workers get few cores, and a limit on threads
    limits them too. With a GPU it does not: torchrun sets it to 1 to leave the workers the cores.
    """
    return min(_MOST_WORKERS, max(1, cores - 1) if on_gpu else allowed_threads(cores) // 4)


def import_without_collecting(module: str) -> None:
    """Import a module, and hide all objects so far from the garbage collector, for good.

    PyTorch and timm make very many objects that never die. Searching them, during the import and
    again at the exit, is a third of a short command. It is only for a command's own process.
    """
    gc.disable()
    try:
        import_module(module)
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def patched(owner: object, name: str, value: object) -> Iterator[None]:
    """Set an attribute of a module, class or object to `value`, and restore it afterwards.

    This is for libraries that offer no extension point. Every thread sees the change.
    """
    original = inspect.getattr_static(owner, name)  # `getattr` would bind a class method
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set environment variables, and restore the whole environment afterwards."""
    original = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in os.environ.keys() - original.keys():
            del os.environ[name]
        os.environ.update(original)


@contextmanager
def preserved_process_state(with_torch: bool = True) -> Iterator[None]:
    """Restore the environment, logging, random state and thread counts after the block.

    Inside, the libraries' log goes nowhere until a run opens its log.txt. A block that needs
    no PyTorch is spared its import without `with_torch`.
    """
    with ExitStack() as undo:
        undo.enter_context(environment({}))
        # Read when PyTorch loads. Threads that spin while they wait make one other busy process
        # cost a run many times its share.
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
        undo.enter_context(warnings.catch_warnings())
        undo.callback(setattr, sys, "excepthook", sys.excepthook)  # a process group wraps it
        _preserve_logging(undo)
        _preserve_numerics(undo)
        if with_torch:
            _preserve_torch(undo)
        started_by = multiprocessing.get_start_method(allow_none=True)
        undo.callback(multiprocessing.set_start_method, started_by, force=True)
        if threading.current_thread() is threading.main_thread():  # a DataLoader leaves a handler
            watcher = signal.getsignal(signal.SIGCHLD) or signal.SIG_DFL
            undo.callback(signal.signal, signal.SIGCHLD, watcher)
        yield


def _preserve_logging(undo: ExitStack) -> None:
    root = logging.getLogger()
    undo.callback(root.setLevel, root.level)
    # On a full disk, the failed checkpoint tells the cause.
    undo.enter_context(patched(logging, "raiseExceptions", False))
    undo.enter_context(patched(root, "handlers", [logging.NullHandler()]))

    @undo.callback
    def close_the_log() -> None:
        for handler in root.handlers:
            handler.close()


def _preserve_numerics(undo: ExitStack) -> None:
    import cv2
    import numpy as np

    undo.callback(random.setstate, random.getstate())
    undo.callback(np.random.set_state, np.random.get_state())
    undo.callback(cv2.setNumThreads, cv2.getNumThreads())
    cv2.setNumThreads(allowed_threads(cv2.getNumThreads()))  # it never reads the variables
    if (threads := allowed_threads(cores := os.cpu_count() or 1)) < cores:
        os.environ.setdefault("TIFFFILE_NUM_THREADS", str(threads))


def _preserve_torch(undo: ExitStack) -> None:
    import torch

    gpus = range(torch.cuda.device_count() if torch.cuda.is_initialized() else 0)
    undo.enter_context(torch.random.fork_rng(gpus))
    undo.callback(torch.set_num_threads, torch.get_num_threads())
    # PyTorch reads the variables only when it loads.
    if (threads := allowed_threads(torch.get_num_threads())) < torch.get_num_threads():
        torch.set_num_threads(threads)
    for flag in ("benchmark", "deterministic"):
        undo.callback(setattr, torch.backends.cudnn, flag, getattr(torch.backends.cudnn, flag))
    undo.enter_context(torch.inference_mode(False))  # which also turns gradients on
