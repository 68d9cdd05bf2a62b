"""A model's features on disk, as rows of numbers under keys.

Processes only add and delete whole files, and a row that is gone or damaged is computed again. So
any number of them may share the cache without locks.
"""

import hashlib
import os
import time
import uuid
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from vissl_uota import console
from vissl_uota.files import atomic_write

_KEY = np.dtype("S16")
_CHECKSUM_BYTES = 4
_SUFFIX = ".uota-features"
_OWN_FILES = "[0-9a-f]" * 32 + _SUFFIX
_MOST_UNSAVED_SECONDS = 20


def key_of(content: bytes) -> bytes:
    """Hash what a row was computed from into its key."""
    return hashlib.sha256(content).digest()[: _KEY.itemsize]


class RowCache:
    """Rows of one width, by key.

    A file holds its keys, and then a record for each: the float32 row, and a checksum of key and
    row. Its modification time is when a pass last used it.

    Args:
        folder: One model's files. The folders beside it are the caches of other models.
        width: The length of a row.
        limit: The bytes that the caches of all models may take together. To make room, the least
            recently used files are deleted. A pass that fills the limit alone stops storing.
    """

    # What a warning calls the rows, the limit, and the setting that moves the cache.
    _ROWS, _LIMIT, _PLACE = "the features", "the cache", "VISSL_UOTA_CACHE"

    def __init__(self, folder: Path, width: int, limit: float) -> None:
        self.folder, self._limit = folder, limit
        self._record_bytes = 4 * width + _CHECKSUM_BYTES
        self._files = sorted(folder.glob(_OWN_FILES))
        listed = [self._keys_in(file) for file in self._files]
        keys = np.concatenate([np.empty(0, _KEY), *listed])
        self._order = keys.argsort()
        self._keys, self._starts = keys[self._order], np.cumsum([0, *map(len, listed)])
        self._unsaved: dict[bytes, np.ndarray] = {}
        self._used: dict[Path, int] = {}  # the files of this pass, with their sizes
        self._saved_at, self._storing = time.monotonic(), limit > 0

    def find(self, key: bytes) -> np.ndarray | None:
        """Return the float32 row that is stored under a key from `key_of`, if there is one."""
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

    def add(self, rows: dict[bytes, np.ndarray]) -> None:
        """Take new rows by their keys. They are stored now and then, and by `save`."""
        self._unsaved |= {key: row.astype("<f4") for key, row in rows.items()}
        if time.monotonic() - self._saved_at > _MOST_UNSAVED_SECONDS:
            self.save()

    def save(self) -> None:
        """Store the new rows. If they cannot be stored, that only costs later runs time."""
        unsaved, self._unsaved, self._saved_at = self._unsaved, {}, time.monotonic()
        if not (unsaved and self._storing):
            return
        room = (self._limit - sum(self._used.values())) // (_KEY.itemsize + self._record_bytes)
        if len(unsaved) > room:
            self._stop_storing(f"they do not all fit into {self._LIMIT}.")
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
            self._stop_storing(f"{problem.strerror}. Set {self._PLACE}.")
        _delete_least_recently_used(self.folder.parent, self._limit)

    def _stop_storing(self, reason: str) -> None:
        self._storing = False
        console.warn(f"Cannot keep more of {self._ROWS} in {self.folder}: {reason}")

    def _keys_in(self, file: Path) -> np.ndarray:
        with suppress(OSError):
            count = file.stat().st_size // (_KEY.itemsize + self._record_bytes)
            return np.fromfile(file, _KEY, count)
        return np.empty(0, _KEY)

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
