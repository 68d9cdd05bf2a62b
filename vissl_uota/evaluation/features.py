"""A backbone's features for a list of images, on the CPU or a GPU."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from vissl_uota import console
from vissl_uota.data.broken import BROKEN_SHARE, too_many_broken
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.batch import normalize
from vissl_uota.data.views.crops import Crop, central_crop, cut
from vissl_uota.data.views.transforms import Normalization
from vissl_uota.devices import core_count
from vissl_uota.errors import UsageError
from vissl_uota.models.tile_pooling import pool_tiles
from vissl_uota.process import loader_workers

_Made = TypeVar("_Made")

# The numbers of the images that could be read, what was made of each, and why others failed.
Batch = tuple[list[int], list[Any], list[BrokenImage]]


@dataclass
class Features:
    """`values[n]` belongs to image `rows[n]` of the list. Broken images have no row."""

    rows: Tensor
    values: Tensor


def test_view(images: ImageList, row: int, size: int) -> np.ndarray:
    """The whole image in the shape of the model's views, unless its reading asks for a crop."""
    reading = images.reading
    with images.open(row) as photo:
        crop = Crop(0, 0, photo.width, photo.height, size, reading.aspect)
        if reading.crop_share:
            share = 1.0 if reading.tile else reading.crop_share
            crop = central_crop(photo.width, photo.height, size, share, reading.aspect)
        return cut(photo, [crop], reading.interpolation)[0]


class _Reader(Dataset):
    def __init__(
        self, images: ImageList, make: Callable[[ImageList, int], _Made], per_batch: int
    ) -> None:
        self.images, self.make, self.per_batch = images, make, per_batch

    def __len__(self) -> int:
        return -(-len(self.images) // self.per_batch)

    def __getitem__(self, number: int) -> Batch:
        rows, made, broken = [], [], []
        for row in range(len(self.images))[number * self.per_batch :][: self.per_batch]:
            try:
                made.append(self.make(self.images, row))
                rows.append(row)
            except BrokenImage as problem:
                broken.append(problem)
        return rows, made, broken


def read_batches(
    images: ImageList,
    make: Callable[[ImageList, int], _Made],
    per_batch: int = 64,
    quiet: bool = False,
) -> Iterator[tuple[list[int], list[_Made]]]:
    """`make(images, row)` for each image, in order. A few broken ones are left out, by name.

    With `quiet`, as inside a training run, there is no bar, no warning and no worker process.
    """
    cv2.setNumThreads(0)
    workers = 0 if quiet else loader_workers(core_count(), torch.cuda.is_available())
    reader = _Reader(images, make, per_batch)
    batches: Iterable[Batch] = (reader[number] for number in range(len(reader)))
    if workers:
        batches = DataLoader(reader, None, num_workers=workers, collate_fn=tuple)  # type: ignore[arg-type]
    broken: list[BrokenImage] = []
    with console.progress_bar(quiet) as bar:
        row = bar.add_task(str(images)[-40:], total=len(images))
        for rows, made, failed in batches:
            broken += failed
            bar.advance(row, len(rows) + len(failed))
            if rows:
                yield rows, made
    _report_broken(images, broken, quiet)


def _report_broken(images: ImageList, broken: list[BrokenImage], quiet: bool) -> None:
    named = "".join(f"\n  {each.path}: {each.reason}" for each in broken[:10])
    if len(broken) == len(images):
        raise UsageError(f"None of the images in {images} can be read:{named}")
    if quiet or not broken:
        return
    files = len(images)
    if images.reading.tile:
        files = sum(not each.tile or each.tile[0] == 0 for each in images.entries())
    if too_many_broken(len(broken), files):
        raise UsageError(
            f"{len(broken):,} of the {files:,} images in {images} cannot be read, which is over "
            f"{BROKEN_SHARE:.0%}. Mend or remove them:{named}"
        )
    console.warn(f"Left out {len(broken)} of {files} images, which are broken:{named}")


@torch.no_grad()
def extract_features(
    network: Callable[[Tensor], Tensor],
    images: ImageList,
    size: int,
    normalization: Normalization,
    device: torch.device,
    quiet: bool = False,
    poolings: Sequence[str] = ("mean",),
    head: Callable[[Tensor], Tensor] = lambda features: features,
) -> Features:
    """`network` must be on `device` and in eval mode. The features stay on the CPU.

    Args:
        poolings: Where `images` are read in tiles, an image gets these of its tiles' features.
        head: Only what this makes of the features is kept.
    """
    tiles, owners = images.tiled()
    batches: Iterable[tuple[list[int], Tensor]] = (
        (owners[rows].tolist(), network(as_input(views, normalization, device)).float())
        for rows, views in read_batches(tiles, partial(test_view, size=size), quiet=quiet)
    )
    kept: list[int] = []
    values = torch.empty(0)
    for rows, features in _pooled(batches, poolings) if images.reading.tile else batches:
        features = head(features).cpu()
        if not kept:
            values = torch.empty(len(images), features.shape[1])
        values[len(kept) : len(kept) + len(rows)] = features
        kept += rows
    return Features(torch.tensor(kept), values[: len(kept)])


def _pooled(
    batches: Iterable[tuple[list[int], Tensor]], poolings: Sequence[str]
) -> Iterator[tuple[list[int], Tensor]]:
    tiles = (tile for owners, features in batches for tile in zip(owners, features, strict=True))
    for owner, own in groupby(tiles, key=itemgetter(0)):
        yield [owner], pool_tiles(torch.stack([features for _, features in own]), poolings)


def as_input(views: list[np.ndarray], normalization: Normalization, device: torch.device) -> Tensor:
    return normalize(torch.from_numpy(np.stack(views)).to(device), normalization)
