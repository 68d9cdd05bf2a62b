"""Writing a file so that a reader finds either all of it or what was there before."""

import fcntl
import os
import re
import shutil
import socket
import stat
import tempfile
import time
import uuid
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from vissl_uota.errors import UsageError
from vissl_uota.output_guard import reason_to_keep

_THIS_HOST = f"{zlib.crc32(socket.gethostname().encode()):08x}"
_PARTIAL = re.compile(r"\.[0-9a-f]{32}(\.(?P<host>[0-9a-f]{8}))?\.partial")
_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")
_DAY = 24 * 3600


def absolute(path: str | os.PathLike[str]) -> Path:
    return Path(path).expanduser().absolute()


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Write aside, flush to the disk, and rename to `path`, which keeps its permissions."""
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
    """Every file that the user names is written through this. Enter it before the work.

    A link or a pipe stays one, and gets the result once it is whole. The other arguments are
    those of `reason_to_keep`.
    """
    try:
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
        for name in (path.parent.resolve() / path.name, target) * os.path.lexists(target):
            if why := reason_to_keep(name, model, inputs, signature):
                raise UsageError(f"{path} {why}, and is not overwritten. Choose another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(target) as file:
            yield file
    except OSError as problem:
        raise UsageError(f"Cannot write {path}: {problem.strerror}.") from problem


def is_stream(path: Path) -> bool:
    """A pipe, a device, or a file that the shell has opened for this process."""
    return bool(_DESCRIPTOR.fullmatch(str(path))) or (path.exists() and not path.is_file())


def remove_stale_partials(folder: Path) -> None:
    """Delete what killed writers have left. A live one holds a lock on its file.

    Some shared disks do not show one host's locks to another, so those files get a day.
    """
    for partial in folder.glob(".*.partial"):
        if not (name := _PARTIAL.fullmatch(partial.name)):
            continue
        with suppress(OSError), partial.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if name["host"] in (None, _THIS_HOST) or time.time() - partial.stat().st_mtime > _DAY:
                partial.unlink()


@contextmanager
def _partial_beside(path: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new, locked file that nobody can read who cannot read `path`."""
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
    """Only root may keep another user's ownership, and some disks have no permissions."""
    for owner, group in ((-1, source.st_gid), (source.st_uid, -1)):
        with suppress(OSError):
            os.fchown(descriptor, owner, group)
    with suppress(OSError):
        os.fchmod(descriptor, stat.S_IMODE(source.st_mode))
