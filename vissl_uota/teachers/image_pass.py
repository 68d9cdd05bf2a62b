"""One pass over all of a run's images, which the ranks share, with a row of numbers for each."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.arbitration.ranks import gather, global_sum, rank, world_size
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import Stopped
from vissl_uota.stopping import StopRequest

_BATCH = 32


class ImageRows(Protocol):
    """Gives `width` numbers for each image, such as its features or its subject map's cells."""

    width: int

    def read(self, images: ImageList, index: int) -> np.ndarray:
        """Read what `rows` needs of one image. It may run on any thread, and raise BrokenImage."""

    def rows(self, read: list[np.ndarray]) -> np.ndarray:
        """Turn what was read of some images into their rows, `[images, width]`."""


class ImageRecords(Protocol):
    """Like `ImageRows`, with a record of NumPy's structured type `kind` for each image."""

    @property
    def kind(self) -> np.dtype:
        """The type of a record."""

    def read(self, images: ImageList, index: int) -> np.ndarray:
        """Read what `records` needs of one image, as `ImageRows.read` does."""

    def records(self, read: list[np.ndarray]) -> np.ndarray:
        """Turn what was read of some images into their records."""


def rows_of_all_images(
    images: ImageList,
    source: ImageRows,
    title: str,
    device: torch.device,
    threads: int,
    stop: StopRequest,
) -> Iterator[np.ndarray]:
    """Yield float32 batches `[images, width]` in the list's order, with NaN for a broken image.

    Every rank must run this to its end. Each computes a share, and all get all rows.

    Args:
        title: What the console calls the rows. Without one, the pass is silent.
        threads: How many read the next batch's images, while the present one is computed.
        stop: Once any rank has received it, all raise `Stopped`.
    """
    broken = np.full((1, source.width), np.nan, np.float32)
    return _shared_pass(images, source.read, source.rows, broken, title, device, threads, stop)


def records_of_all_images(
    images: ImageList,
    source: ImageRecords,
    title: str,
    device: torch.device,
    threads: int,
    stop: StopRequest,
) -> Iterator[np.ndarray]:
    """Like `rows_of_all_images`, with batches of records. A broken image's is all zeros."""
    broken = np.zeros(1, source.kind)
    return _shared_pass(images, source.read, source.records, broken, title, device, threads, stop)


def _shared_pass(
    images: ImageList,
    read_one: Callable[[ImageList, int], np.ndarray],
    compute: Callable[[list[np.ndarray]], np.ndarray],
    broken: np.ndarray,
    title: str,
    device: torch.device,
    threads: int,
    stop: StopRequest,
) -> Iterator[np.ndarray]:
    each_round, quiet = _BATCH * world_size(), rank() > 0 or not title

    def read(index: int) -> np.ndarray | None:
        with suppress(BrokenImage):
            return read_one(images, index)
        return None

    with ThreadPoolExecutor(max(1, threads)) as pool, console.progress_bar(quiet) as bar:
        row = bar.add_task(title, total=len(images))
        if not quiet:
            console.say(f"Starting the pass for the {title}, over {len(images):,} images.")

        def read_from(first: int) -> Iterator[np.ndarray | None]:
            return pool.map(read, range(len(images))[first + _BATCH * rank() :][:_BATCH])

        coming = read_from(0)
        for first in range(0, len(images), each_round):
            found, coming = list(coming), read_from(first + each_round)
            own = broken.repeat(_BATCH, axis=0)
            if whole := {n: each for n, each in enumerate(found) if each is not None}:
                own[[*whole]] = compute([*whole.values()])
            if sum_over_ranks(stop.received, device):
                raise Stopped(f"Stopped in the pass for the {title or 'teacher'}.")
            shared = gather(torch.from_numpy(own.view(np.uint8)).to(device)).cpu()
            yield shared.numpy().view(own.dtype)[: len(images) - first]
            bar.update(row, completed=min(first + each_round, len(images)))


def sum_over_ranks(count: int, device: torch.device) -> int:
    """Add up the ranks' counts. Every rank must call this."""
    return int(global_sum(torch.tensor([int(count)], device=device)))
