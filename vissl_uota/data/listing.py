"""`ImageList`: the images of any source, a million of them held cheaply."""

import copy
import io
import os
import warnings
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from vissl_uota.data.decoding import BrokenImage, Content, Opened, Pixels, open_photo
from vissl_uota.data.reading import Reading
from vissl_uota.data.sources import parquet, shards
from vissl_uota.data.sources.entries import Entry
from vissl_uota.data.sources.torch_datasets import Datasets
from vissl_uota.data.tiles import Box, Decoded, Tile, grid
from vissl_uota.files import atomic_write

_READERS = {shards.KIND: shards.read, parquet.KIND: parquet.read}
_THREADS, _AT_ONCE = 8, 1024


class Packer:
    """Collects entries for an `ImageList`, without an object for each."""

    def __init__(self) -> None:
        self._text, self._ends = bytearray(), array("q", [0])

    def add(self, entry: Entry | str) -> None:
        self._text += os.fsencode(entry if isinstance(entry, str) else entry.as_text())
        self._ends.append(len(self._text))

    def buffer(self) -> np.ndarray:
        offsets = np.asarray(self._ends, "<i8") + 8 * len(self._ends)
        return np.concatenate([offsets.view(np.uint8), np.frombuffer(self._text, np.uint8)])


class ImageList:
    """Numbered images, named from `root`. It is pickled for the loader's workers.

    The buffer holds `n + 1` int64 offsets, then the entries' bytes. Once saved, a list is mapped
    from its file, so that all ranks and workers of a node share one copy.

    Attributes:
        datasets: Those that the entries of a torch Dataset point into.
    """

    def __init__(self, root: Path, buffer: np.ndarray, file: Path | None = None) -> None:
        self.root, self.file, self.reading = root, file, Reading()
        self.datasets: Datasets | None = None
        self._buffer = buffer
        self._offsets = buffer[: buffer[:8].view("<i8")[0]].view("<i8")
        self._last_tiled: tuple[str, Decoded] | None = None

    @classmethod
    def of(cls, root: Path, entries: Iterable[Entry | str]) -> "ImageList":
        packer = Packer()
        for entry in entries:
            packer.add(entry)
        return cls(root, packer.buffer())

    @classmethod
    def load(cls, root: Path, file: Path) -> "ImageList":
        return cls(root, np.asarray(np.memmap(file, mode="r")), file)

    @classmethod
    def load_if_whole(cls, root: Path, file: Path) -> "ImageList | None":
        try:
            images = cls.load(root, file)
            ends = images._offsets
            return images if ends[-1] == len(images._buffer) and (np.diff(ends) > 0).all() else None
        except (OSError, ValueError, IndexError):
            return None

    def save(self, file: Path) -> None:
        with atomic_write(file) as out:
            out.write(self._buffer.data)

    def __reduce__(self) -> tuple[Any, ...]:
        how = {"reading": self.reading, "datasets": self.datasets}
        if self.file is None:
            return ImageList, (self.root, self._buffer), how
        return ImageList.load, (self.root, self.file), how

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __str__(self) -> str:
        return str(self.datasets or self.root)

    def entry(self, index: int) -> Entry:
        text = self._buffer[self._offsets[index] : self._offsets[index + 1]].tobytes()
        return Entry.from_text(os.fsdecode(text))

    def entries(self) -> Iterator[Entry]:
        return map(self.entry, range(len(self)))

    def name(self, index: int) -> str:
        """What an image is called, wherever its source is moved to."""
        return self.entry(index).name

    def names(self) -> Iterator[str]:
        return map(self.name, range(len(self)))

    def files(self) -> Iterator[str]:
        """Each one's path, spelt so that it is the same from any source."""
        root = str(self.root.resolve())
        return (os.path.normpath(os.path.join(root, name)) for name in self.names())  # noqa: PTH118

    def path(self, index: int) -> Path:
        """For an image in a shard, that of the shard followed by the image's name there."""
        return self.root / self.name(index)

    @contextmanager
    def open(self, index: int) -> Iterator[Pixels]:
        """Failing to read the image, here or inside, is a `BrokenImage`."""
        entry = self.entry(index)
        if not entry.tile:
            with self._open(entry) as photo:
                yield photo
            return
        last, name = self._last_tiled, entry.name + entry.place
        if last is None or last[0] != name:
            with self._open(entry) as photo:
                last = self._last_tiled = name, Decoded(photo)
        yield Tile(last[1], Box(*entry.tile), self.root / entry.name)

    def open_whole(self, index: int) -> AbstractContextManager[Opened]:
        """For a tile, the image that it is cut from."""
        return self._open(self.entry(index))

    def content(self, index: int) -> bytes:
        """What tells an image from others, without decoding it. It may raise any `OSError`."""
        entry = self.entry(index)
        found = self._fetch(entry) if entry.place else io.BytesIO(self.path(index).read_bytes())
        return found.read() if hasattr(found, "read") else found.tobytes()

    def _open(self, entry: Entry) -> AbstractContextManager[Opened]:
        fetch = partial(self._fetch, entry) if entry.place else None
        return open_photo(self.root / entry.name, self.reading, fetch)

    def _fetch(self, entry: Entry) -> Content:
        kind, _, where = entry.place.split(" ", 2)
        if kind in _READERS:
            return io.BytesIO(_READERS[kind](os.path.join(self.root, entry.file), where))  # noqa: PTH118
        if self.datasets is None:
            raise OSError("its Dataset is not at hand")
        return self.datasets.image(where)

    def read_as(self, reading: Reading) -> "ImageList":
        images = copy.copy(self)
        images.reading = reading
        return images

    def of_entries(self, entries: Iterable[Entry | str]) -> "ImageList":
        """Other images under the same root, which are read in the same way."""
        return self.like_this(ImageList.of(self.root, entries))

    def like_this(self, images: "ImageList") -> "ImageList":
        images.reading, images.datasets = self.reading, self.datasets
        return images

    def sample(self, count: int) -> "ImageList":
        """At most `count` of the images, in a random order that is the same on every call."""
        return self.only(np.random.RandomState(0).permutation(len(self))[:count])

    def only(self, indices: Iterable[int]) -> "ImageList":
        return self.of_entries(map(self.entry, indices))

    def each_once(self, merged: Callable[[list[int]], Entry]) -> "ImageList":
        """A file that comes several times stays in its first place, `merged` from its indices."""
        hashes = np.fromiter(map(hash, self.files()), np.int64)  # far smaller than the paths
        _, inverse, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        if len(counts) == len(self):
            return self
        shared, groups = counts[inverse] > 1, dict[str, list[int]]()
        for index, file in compress(enumerate(self.files()), shared):
            groups.setdefault(file, []).append(index)
        firsts = {indices[0]: merged(indices) for indices in groups.values()}
        kept = (index for index in range(len(self)) if index in firsts or not shared[index])
        return self.of_entries(firsts.get(index) or self.entry(index) for index in kept)

    def tiled(self) -> tuple["ImageList", np.ndarray]:
        """The tiles that `reading` asks for, and the number of each one's image."""
        if not (side := self.reading.tile):
            return self, np.arange(len(self))
        packer, counts = Packer(), array("q")
        for entry, boxes in zip(self.entries(), self.map(partial(self._grid, side)), strict=True):
            counts.append(len(boxes))
            for box in boxes:
                packer.add(entry._replace(tile=box))
        tiles = self.like_this(ImageList(self.root, packer.buffer()))
        return tiles, np.arange(len(self)).repeat(counts)

    def _grid(self, side: int, index: int) -> Sequence[tuple[int, ...]]:
        """A broken image stays whole, and is reported when it is due."""
        with suppress(BrokenImage), self.open_whole(index) as photo:
            return grid(photo.width, photo.height, (side, round(side * self.reading.aspect) or 1))
        return [()]

    def map(self, function: Callable[[int], Any]) -> Iterator[Any]:
        """`function` of each index in order, on several threads."""
        with warnings.catch_warnings(), ThreadPoolExecutor(_THREADS) as threads:
            for first in range(0, len(self), _AT_ONCE):
                yield from threads.map(function, range(len(self))[first:][:_AT_ONCE])


def joined(root: Path, lists: Iterable[ImageList]) -> ImageList:
    """One after another. Each image keeps its label."""
    packer, datasets = Packer(), None
    for images in lists:
        place, datasets = images.root.absolute(), images.datasets
        prefix = os.path.relpath(place, root) if place.is_relative_to(root) else str(place)
        for entry in images.entries():
            name = entry.name if prefix == "." else os.path.join(prefix, entry.name)  # noqa: PTH118
            packer.add(entry._replace(name=name, label=entry.class_name))
    whole = ImageList(root, packer.buffer())
    whole.datasets = datasets
    return whole
