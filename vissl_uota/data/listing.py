"""`ImageList`, the numbered images of any data source, compact enough for millions."""

import io
import os
import warnings
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from vissl_uota.data.decoding import BrokenImage, Content, OpenedImage, Pixels, RawImage, open_image
from vissl_uota.data.preprocessing import Preprocessing, shape_of
from vissl_uota.data.raw import RawPixels
from vissl_uota.data.sources import parquet, shards
from vissl_uota.data.sources.entries import Entry
from vissl_uota.data.sources.torch_datasets import TorchDatasets
from vissl_uota.data.tiles import Box, Tile, grid
from vissl_uota.files import atomic_write

_READERS = {shards.KIND: shards.read, parquet.KIND: parquet.read}
_THREADS, _AT_ONCE = 8, 1024


@dataclass(eq=False, repr=False)
class ImageList:
    """A list of images that can be opened by index, and sent to the loader's workers.

    Attributes:
        root: The folder that the images are named from.
        buffer: uint8. It holds `n + 1` int64 offsets, then each entry's `Entry.as_text`.
        file: The file that `buffer` is mapped from, if any. All of a node's ranks and workers then
            share one copy.
        preprocessing: How the images are decoded.
        datasets: The torch Datasets that the entries point into, if any.
    """

    root: Path
    buffer: np.ndarray
    file: Path | None = None
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    datasets: TorchDatasets | None = None

    def __post_init__(self) -> None:
        self._offsets = self.buffer[: self.buffer[:8].view("<i8")[0]].view("<i8")
        self._last_tiled: tuple[str, Any] = "", None  # decoded once for all of its tiles

    @classmethod
    def of(cls, root: Path, entries: Iterable[Entry | str]) -> "ImageList":
        """Build a list from entries, or from the names of plain files."""
        text, ends = bytearray(), array("q", [0])
        for entry in entries:
            text += os.fsencode(entry if isinstance(entry, str) else entry.as_text())
            ends.append(len(text))
        offsets = np.asarray(ends, "<i8") + 8 * len(ends)
        return cls(root, np.concatenate([offsets.view(np.uint8), np.frombuffer(text, np.uint8)]))

    @classmethod
    def load(cls, root: Path, file: Path) -> "ImageList":
        """Map a list that `save` has written to `file`."""
        return cls(root, np.asarray(np.memmap(file, mode="r")), file)

    @classmethod
    def load_if_whole(cls, root: Path, file: Path) -> "ImageList | None":
        """Like `load`, but return None if the file is missing or damaged."""
        with suppress(OSError, ValueError, IndexError):
            images = cls.load(root, file)
            ends = images._offsets
            return images if ends[-1] == len(images.buffer) and (np.diff(ends) > 0).all() else None
        return None

    def save(self, file: Path) -> "ImageList":
        """Write the list to `file`, and return a list that is mapped from there."""
        with atomic_write(file) as out:
            out.write(self.buffer.data)
        return replace(self, buffer=ImageList.load(self.root, file).buffer, file=file)

    def __reduce__(self) -> tuple[Any, ...]:
        state = {"preprocessing": self.preprocessing, "datasets": self.datasets}
        if self.file is None:
            return ImageList, (self.root, self.buffer), state
        return ImageList.load, (self.root, self.file), state

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __str__(self) -> str:
        return str(self.datasets or self.root)

    def entry(self, index: int) -> Entry:
        """Return an image's name, label and split."""
        text = self.buffer[self._offsets[index] : self._offsets[index + 1]].tobytes()
        return Entry.from_text(os.fsdecode(text))

    def entries(self) -> Iterator[Entry]:
        """Iterate over all images' entries."""
        return map(self.entry, range(len(self)))

    def name(self, index: int) -> str:
        """Return an image's path from `root`, which stays the same if the data is moved."""
        return self.entry(index).name

    def names(self) -> Iterator[str]:
        """Iterate over all images' names."""
        return map(self.name, range(len(self)))

    def files(self) -> Iterator[str]:
        """Iterate over normalised absolute paths, which can be compared between sources."""
        root = str(self.root.resolve())
        return (os.path.normpath(os.path.join(root, name)) for name in self.names())  # noqa: PTH118

    def path(self, index: int) -> Path:
        """Return an image's path. For one in a shard, it is `SHARD/MEMBER`."""
        return self.root / self.name(index)

    @contextmanager
    def open(self, index: int) -> Iterator[Pixels]:
        """Open an image or a tile. A failure to read it, also later, is a `BrokenImage`."""
        entry = self.entry(index)
        if not entry.tile:
            with self._open(entry) as photo:
                yield photo
            return
        if entry.name + entry.location != (last := self._last_tiled)[0]:
            with self._open(entry) as photo:
                decoded = RawImage(RawPixels(photo.pixels()), self.preprocessing)
            last = self._last_tiled = entry.name + entry.location, decoded
        yield Tile(last[1], Box(*entry.tile), self.root / entry.name)

    def open_whole(self, index: int) -> AbstractContextManager[OpenedImage]:
        """Like `open`, but for a tile, open the image that it is cut from."""
        return self._open(self.entry(index))

    def content(self, index: int) -> bytes:
        """Return an image's bytes without decoding it, for hashing. It may raise `OSError`."""
        entry = self.entry(index)
        found = self._fetch(entry) if entry.location else io.BytesIO(self.path(index).read_bytes())
        return found.read() if hasattr(found, "read") else found.tobytes()

    def _open(self, entry: Entry) -> AbstractContextManager[OpenedImage]:
        fetch = partial(self._fetch, entry) if entry.location else None
        return open_image(self.root / entry.name, self.preprocessing, fetch)

    def _fetch(self, entry: Entry) -> Content:
        kind, _, address = entry.location.split(" ", 2)
        if kind in _READERS:
            return io.BytesIO(_READERS[kind](os.path.join(self.root, entry.file), address))  # noqa: PTH118
        if self.datasets is None:
            raise OSError("its Dataset is not at hand")
        return self.datasets.image(address)

    def read_as(self, preprocessing: Preprocessing) -> "ImageList":
        """Return the same images, to be decoded as `preprocessing` says."""
        return replace(self, preprocessing=preprocessing)

    def of_entries(self, entries: Iterable[Entry | str]) -> "ImageList":
        """Return a list of other entries, with this one's root and preprocessing."""
        return replace(self, buffer=ImageList.of(self.root, entries).buffer, file=None)

    def sample(self, count: int) -> "ImageList":
        """Return at most `count` images, in a random order that is the same on every call."""
        return self.only(np.random.RandomState(0).permutation(len(self))[:count])

    def only(self, indices: Iterable[int]) -> "ImageList":
        """Return the images at `indices`, in that order."""
        return self.of_entries(map(self.entry, indices))

    def deduplicate(self, merge: Callable[[list[int]], Entry]) -> "ImageList":
        """Keep each file once, in its first place. `merge` makes its entry from its indices."""
        hashes = np.fromiter(map(hash, self.files()), np.int64)  # far smaller than the paths
        _, inverse, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        if len(counts) == len(self):
            return self
        shared, groups = counts[inverse] > 1, dict[str, list[int]]()
        for index, file in compress(enumerate(self.files()), shared):
            groups.setdefault(file, []).append(index)
        firsts = {indices[0]: merge(indices) for indices in groups.values()}
        kept = (index for index in range(len(self)) if index in firsts or not shared[index])
        return self.of_entries(firsts.get(index) or self.entry(index) for index in kept)

    def tiled(self) -> tuple["ImageList", np.ndarray]:
        """Return the tiles that `preprocessing` asks for, and the index of each one's image."""
        if not (side := self.preprocessing.tile):
            return self, np.arange(len(self))
        counts = array("q")

        def entries() -> Iterator[Entry]:
            for index, boxes in enumerate(self.map(partial(self._grid, side))):
                counts.append(len(boxes))
                yield from (self.entry(index)._replace(tile=box) for box in boxes)

        return self.of_entries(entries()), np.arange(len(self)).repeat(counts)

    def _grid(self, side: int, index: int) -> Sequence[tuple[int, ...]]:
        """Return an image's tiles. A broken image stays whole, and is reported when read."""
        with suppress(BrokenImage), self.open_whole(index) as photo:
            return grid(photo.width, photo.height, shape_of(side, self.preprocessing.aspect))
        return [()]

    def map(self, function: Callable[[int], Any]) -> Iterator[Any]:
        """Yield `function(index)` for each image in order, computed on several threads."""
        with warnings.catch_warnings(), ThreadPoolExecutor(_THREADS) as threads:
            for first in range(0, len(self), _AT_ONCE):
                yield from threads.map(function, range(len(self))[first:][:_AT_ONCE])


def concatenate(root: Path, lists: Sequence[ImageList]) -> ImageList:
    """Join lists, and name their images from `root`. Each image keeps its label."""

    def renamed(images: ImageList) -> Iterator[Entry]:
        place = images.root.absolute()
        prefix = os.path.relpath(place, root) if place.is_relative_to(root) else str(place)
        for entry in images.entries():
            name = entry.name if prefix == "." else os.path.join(prefix, entry.name)  # noqa: PTH118
            yield entry._replace(name=name, label=entry.class_name)

    whole = ImageList.of(root, (entry for images in lists for entry in renamed(images)))
    return replace(whole, datasets=lists[-1].datasets)
