"""Writing a file so that a reader finds either all of it or what was there before."""

import fcntl
import os
import re
import shutil
import socket
import stat
import sys
import tempfile
import time
import uuid
import zlib
from collections.abc import Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stdout,
    suppress,
)
from pathlib import Path
from typing import BinaryIO

from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.output_guard import reason_to_keep

_THIS_HOST = f"{zlib.crc32(socket.gethostname().encode()):08x}"
_PARTIAL = re.compile(r"\.[0-9a-f]{32}(\.(?P<host>[0-9a-f]{8}))?\.partial")
_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")
DAY = 24 * 3600


def absolute(path: str | os.PathLike[str]) -> Path:
    """Return an absolute path with `~` expanded. Links are not resolved."""
    return Path(path).expanduser().absolute()


@contextmanager
def atomic_write(path: Path, tidy: bool = True) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces `path` if the block succeeds.

    It is flushed to the disk first, and takes the permissions of the file that it replaces.
    `tidy` lists the folder for what killed writers have left, which is too slow for many files.
    """
    if tidy:
        remove_stale_partials(path.parent)
    with _partial_beside(path) as (partial, file):
        yield file
        file.flush()
        os.fsync(file.fileno())
        partial.replace(path)


@contextmanager
def write_result(
    path: Path,
    model: Path | None = None,
    inputs: Sequence[Path] = (),
    signature: bytes | None = None,
) -> Iterator[BinaryIO]:
    """Write a file that the user has named, atomically, unless that would destroy data.

    Enter it before the work, so that a refusal comes early. A link or a pipe stays one, and gets
    the result once it is complete. See `reason_to_keep` for the other arguments.
    """
    with as_usage_error(f"Cannot write {path}", OSError):
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Name the file to write.")
        if is_stream(path):
            with tempfile.TemporaryFile() as file:
                yield file
                file.seek(0)
                with path.open("ab") as stream:
                    shutil.copyfileobj(file, stream)
            return
        target = Path(os.path.realpath(path))
        for name in (path.parent.resolve() / path.name, target) if os.path.lexists(target) else ():
            if why := reason_to_keep(name, model, inputs, signature):
                raise UsageError(f"{path} {why}, and is not overwritten. Choose another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(target) as file:
            yield file


def is_stream(path: Path) -> bool:
    """Return whether `path` is a pipe, a device, or a descriptor such as /dev/stdout."""
    return bool(_DESCRIPTOR.fullmatch(str(path))) or (path.exists() and not path.is_file())


def messages_kept_out_of(path: Path) -> AbstractContextManager[object]:
    """Print to the standard error while `path` is written, if it may be the standard output."""
    return redirect_stdout(sys.stderr) if is_stream(path) else nullcontext()


def remove_stale_partials(folder: Path) -> None:
    """Delete what killed writers have left. A live one holds a lock on its file.

    Some shared disks do not show one host's locks to another, so those files get a day.
    """
    for partial in folder.glob(".*.partial"):
        if not (name := _PARTIAL.fullmatch(partial.name)):
            continue
        with suppress(OSError), partial.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if name["host"] in (None, _THIS_HOST) or time.time() - partial.stat().st_mtime > DAY:
                partial.unlink()


@contextmanager
def _partial_beside(path: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """Create a locked temporary file beside `path`, readable by no more people than it."""
    before = path.stat() if path.is_file() else None
    mode = 0o600 if before else 0o666
    while True:
        partial = path.with_name(f".{uuid.uuid4().hex}.{_THIS_HOST}.partial")
        try:
            with open(partial, "xb", opener=lambda name, how: os.open(name, how, mode)) as file:
                with suppress(OSError):  # a disk without locks
                    fcntl.flock(file, fcntl.LOCK_EX)
                if not partial.exists():  # it was taken for stale before it was locked
                    continue
                if before:
                    _copy_permissions(before, file.fileno())
                yield partial, file
                return
        finally:
            partial.unlink(missing_ok=True)


def _copy_permissions(source: os.stat_result, descriptor: int) -> None:
    """Copy owner and mode where possible. Only root may keep another user's ownership."""
    for owner, group in ((-1, source.st_gid), (source.st_uid, -1)):
        with suppress(OSError):
            os.fchown(descriptor, owner, group)
    with suppress(OSError):
        os.fchmod(descriptor, stat.S_IMODE(source.st_mode))
