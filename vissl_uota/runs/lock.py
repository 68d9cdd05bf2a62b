"""Locks on a run's folder and on a shared file. The kernel frees them, however a holder ends."""

import fcntl
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vissl_uota import console
from vissl_uota.errors import UsageError, as_usage_error


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Hold a run's folder, or raise a `UsageError` that names the process which does."""
    with (folder / ".lock").open("a+") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.seek(0)
            cause = f"{folder} is in use by a live run ({file.read()})"
            raise UsageError(f"{cause}. Stop that one, or choose another output=.") from None
        except OSError as problem:  # Lustre, unless mounted with `flock`
            console.warn(f"Cannot lock {folder} ({problem.strerror}); start no second run in it.")
        file.truncate(0)
        file.write(f"process {os.getpid()} on {socket.gethostname()}")
        file.flush()
        yield


@contextmanager
def in_turn(path: Path) -> Iterator[None]:
    """Wait until no other process is rewriting `path`."""
    with as_usage_error(f"Cannot write {path}", OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.with_name(f".{path.name}.lock").open("a")
    with file:
        with suppress(OSError):  # `exclusive` has warned of a disk without locks
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
