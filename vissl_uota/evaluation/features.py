"""A backbone's features for a list of images, on the CPU or a GPU."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from vissl_uota import console
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.batch import normalize
from vissl_uota.data.views.crops import Crop, central_crop, cut
from vissl_uota.data.views.transforms import Normalization
from vissl_uota.devices import core_count
from vissl_uota.errors import UsageError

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
    """`make(images, row)` for each image, in order. Broken ones are left out, with a warning.

    With `quiet`, as inside a training run, there is no bar, no warning and no worker process.
    """
    cv2.setNumThreads(0)
    cores = core_count()
    workers = 0 if quiet else min(16, cores - 1 if torch.cuda.is_available() else cores // 4)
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
    named = "".join(f"\n  {each.path}: {each.reason}" for each in broken[:10])
    if len(broken) == len(images):
        raise UsageError(f"None of the images in {images} can be read:{named}")
    if broken and not quiet:
        console.warn(f"Left out {len(broken)} of {len(images)} images, which are broken:{named}")


@torch.no_grad()
def extract_features(
    network: Callable[[Tensor], Tensor],
    images: ImageList,
    size: int,
    normalization: Normalization,
    device: torch.device,
    quiet: bool = False,
) -> Features:
    """`network` must be on `device` and in eval mode. The features stay on the CPU.

    Where `images` are read in tiles, an image gets the mean of its tiles' features.
    """
    tiles, owners = images.tiled()
    kept: list[int] = []
    sums = torch.empty(0)
    for rows, views in read_batches(tiles, partial(test_view, size=size), quiet=quiet):
        features = network(as_input(views, normalization, device))
        if not kept:
            sums = torch.zeros(len(images), features.shape[1])
        places = []
        for owner in owners[rows].tolist():
            if not kept or kept[-1] != owner:
                kept.append(owner)
            places.append(len(kept) - 1)
        sums.index_add_(0, torch.tensor(places), features.float().cpu())
    counts = torch.from_numpy(np.bincount(owners)[kept])
    return Features(torch.tensor(kept), sums[: len(kept)].div_(counts[:, None]))


def as_input(views: list[np.ndarray], normalization: Normalization, device: torch.device) -> Tensor:
    return normalize(torch.from_numpy(np.stack(views)).to(device), normalization)
