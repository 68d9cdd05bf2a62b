"""A model's features on disk, each under a digest of the pixels that it was computed from.

So an image is found again after it was moved, copied or renamed, and never after it was edited.
Processes only add and delete whole files, and a row that is gone or damaged is computed again. So
any number of them may share the cache without locks.
"""

import hashlib
import os
import time
import uuid
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from vissl_uota import console
from vissl_uota.files import atomic_write

Compute = Callable[[list[np.ndarray]], np.ndarray]
_KEY = np.dtype("S16")
_CHECKSUM_BYTES = 4
_SUFFIX = ".uota-features"
_OWN_FILES = "[0-9a-f]" * 32 + _SUFFIX
_MOST_UNSAVED_SECONDS = 20


class FeatureCache:
    """Gives the features of images, and computes only those that it has not stored.

    A file holds its keys, and then a record for each: the float32 row, and a checksum of key and
    row. Its modification time is when a pass last used it.

    Args:
        folder: One model's files. The folders beside it are the caches of other models.
        width: The length of a row.
        compute: Turns images into their rows, `[images, width]`.
        limit: The bytes that the caches of all models may take together. To make room, the least
            recently used files are deleted. A pass that fills the limit alone stops storing.

    Attributes:
        computed: The number of images that it did not have.
    """

    def __init__(self, folder: Path, width: int, compute: Compute, limit: float) -> None:
        self.folder, self._compute, self._limit, self.computed = folder, compute, limit, 0
        self._record_bytes = 4 * width + _CHECKSUM_BYTES
        self._files = sorted(folder.glob(_OWN_FILES))
        listed = [self._keys_in(file) for file in self._files]
        keys = np.concatenate([np.empty(0, _KEY), *listed])
        self._order = keys.argsort()
        self._keys, self._starts = keys[self._order], np.cumsum([0, *map(len, listed)])
        self._unsaved: dict[bytes, np.ndarray] = {}
        self._used: dict[Path, int] = {}  # the files of this pass, with their sizes
        self._saved_at, self._storing = time.monotonic(), limit > 0

    def features(self, views: Sequence[np.ndarray]) -> np.ndarray:
        """Return float32 `[images, width]`, for images that are arrays of one shape."""
        keys = [hashlib.sha256(view.tobytes()).digest()[: _KEY.itemsize] for view in views]
        found = {key: row for key in keys if (row := self._find(key)) is not None}
        missing = {key: view for key, view in zip(keys, views, strict=True) if key not in found}
        if missing:
            rows = self._compute(list(missing.values())).astype("<f4")
            fresh = dict(zip(missing, rows, strict=True))
            found, self._unsaved = found | fresh, self._unsaved | fresh
            self.computed += sum(key in fresh for key in keys)
        if time.monotonic() - self._saved_at > _MOST_UNSAVED_SECONDS:
            self.save()
        return np.stack([found[key] for key in keys])

    def save(self) -> None:
        """Store the new rows. If they cannot be stored, that only costs later runs time."""
        unsaved, self._unsaved, self._saved_at = self._unsaved, {}, time.monotonic()
        if not (unsaved and self._storing):
            return
        room = (self._limit - sum(self._used.values())) // (_KEY.itemsize + self._record_bytes)
        if len(unsaved) > room:
            self._stop_storing("they do not all fit into config.TEACHER.CACHE_GB.")
        if not (keys := list(unsaved)[: max(0, int(room))]):
            return
        path = self.folder / f"{uuid.uuid4().hex}{_SUFFIX}"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.writelines(keys)
                file.writelines(_with_checksum(key, unsaved[key].tobytes()) for key in keys)
                self._used[path] = file.tell()
        except OSError as problem:
            self._stop_storing(f"{problem.strerror}. Set config.TEACHER.CACHE_DIR.")
        _delete_least_recently_used(self.folder.parent, self._limit)

    def _stop_storing(self, reason: str) -> None:
        self._storing = False
        console.warn(f"Cannot keep more of the teacher's features in {self.folder}: {reason}")

    def _keys_in(self, file: Path) -> np.ndarray:
        with suppress(OSError):
            count = file.stat().st_size // (_KEY.itemsize + self._record_bytes)
            return np.fromfile(file, _KEY, count)
        return np.empty(0, _KEY)

    def _find(self, key: bytes) -> np.ndarray | None:
        sought = np.array(key, _KEY)
        first, end = self._keys.searchsorted(sought), self._keys.searchsorted(sought, "right")
        for place in self._order[first:end]:
            number = self._starts.searchsorted(place, "right") - 1
            path, (start, stop) = self._files[number], self._starts[number : number + 2]
            with suppress(OSError), path.open("rb", buffering=0) as file:
                file.seek((stop - start) * _KEY.itemsize + (place - start) * self._record_bytes)
                record = file.read(self._record_bytes)
                if record == _with_checksum(key, record[:-_CHECKSUM_BYTES]):
                    self._note_use(path)
                    return np.frombuffer(record[:-_CHECKSUM_BYTES], "<f4")
        return None

    def _note_use(self, path: Path) -> None:
        if path not in self._used:
            self._used[path] = path.stat().st_size
            with suppress(OSError):  # a cache that is only readable still serves
                os.utime(path)


def _with_checksum(key: bytes, row: bytes) -> bytes:
    return row + zlib.crc32(key + row).to_bytes(_CHECKSUM_BYTES, "little")


def _delete_least_recently_used(root: Path, limit: float) -> None:
    """Keep the newest cache files in the folders of `root`, up to `limit` bytes. Leave all else."""
    files = []
    for path in root.glob(f"*/{_OWN_FILES}"):
        with suppress(OSError):  # another process was first
            status = path.stat()
            files.append((status.st_mtime_ns, status.st_size, path))
    for _, size, path in sorted(files, reverse=True):
        limit -= size
        if limit < 0:
            with suppress(OSError):
                path.unlink()
