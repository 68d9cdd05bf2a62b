"""Decoded pixels in a memory-mapped file, which a node's ranks and workers fill and share.

The file has no name, so it lasts as long as the run's processes, however they end, and is never
stale. It begins with the number of bytes in use and a row for each image; the pixels follow.
"""

import fcntl
import logging
import mmap
import os
import shutil
import struct
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.reduction import DupFd
from typing import Any

import numpy as np
import torch.distributed as dist

from vissl_uota.arbitration.ranks import rank, world_size
from vissl_uota.data.decoding import REDUCTIONS, Pixels
from vissl_uota.data.listing import ImageList
from vissl_uota.data.tiles import Box, Tile

_USED = struct.Struct("=q")
# The image's width and height, then for each reduction the offset, height and width of its pixels.
_ROW = struct.Struct(f"={2 + 3 * len(REDUCTIONS)}q")


class DecodedCache:
    """Opens images as `images` does, but decodes each only once while there is room.

    Args:
        descriptor: The open cache file, which this object then owns.
        images: The images to cache.
    """

    def __init__(self, descriptor: int, images: ImageList) -> None:
        self._descriptor, self._images = descriptor, images
        self._map = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
        weakref.finalize(self, os.close, descriptor)

    def __reduce__(self) -> tuple[Any, ...]:
        return _in_worker, (DupFd(self._descriptor), self._images)

    def __len__(self) -> int:
        return len(self._images)

    @contextmanager
    def open(self, index: int) -> Iterator[Pixels]:
        """Open an image or a tile. An image is cached whole, in the row of its first tile."""
        images, tile = self._images, self._images.entry(index).tile
        box = Box(*tile) if tile else None
        with ExitStack() as files:
            row = index - box.number if box else index
            photo = _CachedPhoto(self, row, lambda: files.enter_context(images.open_whole(index)))
            yield Tile(photo, box, images.path(index)) if box else photo

    def row(self, index: int) -> tuple[int, ...]:
        """Return an image's row of the table, which is all zeros until it is cached."""
        with self._locked(fcntl.LOCK_SH):
            return _ROW.unpack(os.pread(self._descriptor, _ROW.size, _place_of(index)))

    def pixels(self, offset: int, height: int, width: int) -> np.ndarray:
        """Return a read-only view of cached pixels, uint8 `[height, width, channels]`."""
        shape = height, width, self._images.preprocessing.channels
        return np.ndarray(shape, np.uint8, self._map, offset)

    def release(self) -> None:
        """Unmap the pages that this process has read, so that its size does not grow with them."""
        self._map.madvise(mmap.MADV_DONTNEED)

    def add(self, index: int, size: tuple[int, int], slots: range, pixels: np.ndarray) -> None:
        """Store `pixels` for each of `REDUCTIONS[slots]`, unless the cache is full.

        `size` is the image's full width and height.
        """
        with suppress(OSError), self._locked(fcntl.LOCK_EX):
            (used,) = _USED.unpack(os.pread(self._descriptor, _USED.size, 0))
            offset = _place_of(len(self)) + used
            if offset + pixels.nbytes > len(self._map):
                return
            if os.pwrite(self._descriptor, pixels.tobytes(), offset) < pixels.nbytes:
                return
            os.pwrite(self._descriptor, _USED.pack(used + pixels.nbytes), 0)
            row = list(_ROW.unpack(os.pread(self._descriptor, _ROW.size, _place_of(index))))
            row[:2] = size
            for slot in slots:
                row[2 + 3 * slot : 5 + 3 * slot] = offset, *pixels.shape[:2]
            os.pwrite(self._descriptor, _ROW.pack(*row), _place_of(index))

    @contextmanager
    def _locked(self, kind: int) -> Iterator[None]:
        fcntl.lockf(self._descriptor, kind)  # flock cannot tell apart holders of one descriptor
        try:
            yield
        finally:
            fcntl.lockf(self._descriptor, fcntl.LOCK_UN)


class _CachedPhoto:
    reducible = True

    def __init__(self, cache: DecodedCache, index: int, open_file: Callable[[], Pixels]) -> None:
        self._cache, self._index, self._open_file = cache, index, open_file
        self._row = cache.row(index)
        self._photo = None if self._row[0] else open_file()
        size = (self._photo.width, self._photo.height) if self._photo else self._row[:2]
        self.width, self.height = size

    def pixels(self, reduction: int = 1) -> np.ndarray:
        slot = REDUCTIONS.index(reduction)
        offset, height, width = self._row[2 + 3 * slot :][:3]
        if offset:
            return self._cache.pixels(offset, height, width)
        photo = self._photo or self._open_file()
        pixels = photo.pixels(reduction)
        slots = range(slot, slot + 1) if photo.reducible else range(len(REDUCTIONS))
        self._cache.add(self._index, (self.width, self.height), slots, pixels)
        return pixels


def _place_of(index: int) -> int:
    return _USED.size + index * _ROW.size


def _in_worker(descriptor: Any, images: ImageList) -> DecodedCache:
    return DecodedCache(descriptor.detach(), images)


def cache_for_node(
    images: ImageList, needed: int, limit: int, local_rank: int
) -> DecodedCache | None:
    """Return one cache for all ranks of this node, or None. Every rank must call this.

    Args:
        images: The images to cache.
        needed: Their decoded size in bytes. If it does not fit, there is no cache.
        limit: The most bytes to use. At most half of the free disk is used.
        local_rank: This process's rank on its node.
    """
    with ExitStack() as files:
        name = _create(len(images), needed, limit, files) if local_rank == 0 else None
        name = _from_all_ranks(name)[rank() - local_rank]
        cache = DecodedCache(os.open(name, os.O_RDWR), images) if name else None
        _from_all_ranks(None)  # all have it open before it loses its name
    return cache


def _create(images: int, needed: int, limit: int, files: ExitStack) -> str | None:
    try:
        # The checkpoints may go to the same disk.
        room = min(limit, shutil.disk_usage(tempfile.gettempdir()).free // 2)
        logging.info("Decoded, the images take about %.2f GB of %.2f", needed / 1e9, room / 1e9)
        if needed > room:
            return None
        file = files.enter_context(tempfile.NamedTemporaryFile(prefix="vissl-uota-"))  # noqa: SIM115
        file.truncate(_place_of(images) + room)  # sparse, until it is written
        fcntl.lockf(file, fcntl.LOCK_SH)
    except OSError as problem:
        logging.warning("Decoded images are not cached: %s", problem)
        return None
    return file.name


def _from_all_ranks(name: str | None) -> list[str | None]:
    names = [name] * world_size()
    if world_size() > 1:
        dist.all_gather_object(names, name)
    return names
