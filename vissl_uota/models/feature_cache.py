"""A model's features on disk, under a digest of the very pixels that it was shown.

So an image is found again after it was moved, copied or renamed, and never after it was edited.
Each process only adds whole files of its own, so any number may share the folder without locks.
"""

import hashlib
import io
import struct
import time
import uuid
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from vissl_uota import console
from vissl_uota.files import atomic_write

_KEY = "S16"
_MOST_UNSAVED_SECONDS = 20
_ZIP_ENTRY = struct.Struct("<26x2H")  # ends with the lengths of the two fields before the content


class FeatureCache:
    """
    Attributes:
        computed: The number of images that it did not have.
    """

    def __init__(self, folder: Path, compute: Callable[[list[np.ndarray]], np.ndarray]) -> None:
        self.folder, self._compute, self.computed = folder, compute, 0
        self._files = [_CacheFile(path) for path in sorted(folder.glob("*.npz"))]
        listed = [file.keys() for file in self._files]
        keys = np.concatenate([np.empty(0, _KEY), *listed])
        self._order = keys.argsort()
        self._keys, self._starts = keys[self._order], np.cumsum([0, *map(len, listed)])
        self._unsaved: dict[bytes, np.ndarray] = {}
        self._saved_at, self._writable = time.monotonic(), True

    def features(self, views: Sequence[np.ndarray]) -> np.ndarray:
        keys = [hashlib.sha256(view.tobytes()).digest()[:16] for view in views]
        found = {key: row for key in keys if (row := self._find(key)) is not None}
        if missing := {
            key: view for key, view in zip(keys, views, strict=True) if key not in found
        }:
            fresh = dict(zip(missing, self._compute(list(missing.values())), strict=True))
            found, self._unsaved = found | fresh, self._unsaved | fresh
            self.computed += sum(key in fresh for key in keys)
        if time.monotonic() - self._saved_at > _MOST_UNSAVED_SECONDS:
            self.save()
        return np.stack([found[key] for key in keys])

    def save(self) -> None:
        """A cache that cannot be written costs later runs time, and this one nothing."""
        unsaved, self._unsaved, self._saved_at = self._unsaved, {}, time.monotonic()
        if not (unsaved and self._writable):
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(self.folder / f"{uuid.uuid4().hex}.npz") as file:
                np.savez(
                    file, keys=np.array([*unsaved], _KEY), features=np.stack([*unsaved.values()])
                )
        except OSError as problem:
            self._writable = False
            console.warn(
                f"Cannot keep the teacher's features in {self.folder}: {problem.strerror}. "
                "config.TEACHER.CACHE_DIR names another folder."
            )

    def _find(self, key: bytes) -> np.ndarray | None:
        first, end = (
            self._keys.searchsorted(np.array(key, _KEY), side) for side in ("left", "right")
        )  # type: ignore[call-overload]
        for place in self._order[first:end]:
            number = self._starts.searchsorted(place, "right") - 1
            if (row := self._files[number].row(place - self._starts[number])) is not None:
                return row
        return None


class _CacheFile:
    """An uncompressed .npz file, which gives nothing if it is damaged or gone.

    `numpy.load` would read all rows for each one that is needed, and would check the checksum
    only if the array's header leads it to the end. `zipfile` fails on damage in many ways.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def keys(self) -> np.ndarray:
        with suppress(Exception), zipfile.ZipFile(self.path) as archive:
            return np.load(io.BytesIO(archive.read("keys.npy")))
        return np.empty(0, _KEY)

    def row(self, number: int) -> np.ndarray | None:
        if self._layout is None:
            return None
        start, width, dtype = self._layout
        with suppress(OSError, ValueError):
            offset = start + number * width * dtype.itemsize
            return np.fromfile(self.path, dtype, width, offset=offset).reshape(width)
        return None

    @cached_property
    def _layout(self) -> tuple[int, int, np.dtype] | None:
        """Where the rows start, their width and their type. All is read once, for the checksum."""
        with suppress(Exception), self.path.open("rb") as file, zipfile.ZipFile(file) as archive:
            if archive.testzip() is None:
                file.seek(archive.getinfo("features.npy").header_offset)
                file.seek(sum(_ZIP_ENTRY.unpack(file.read(_ZIP_ENTRY.size))), io.SEEK_CUR)
                np.lib.format.read_magic(file)
                (_, width), _, dtype = np.lib.format.read_array_header_1_0(file)
                return file.tell(), width, dtype
        return None
