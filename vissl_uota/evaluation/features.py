"""A backbone's features for a list of images, on the CPU or a GPU."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from vissl_uota import console
from vissl_uota.data.decoding import BROKEN_SHARE, BrokenImage, too_many_broken
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Normalization
from vissl_uota.data.views.batch import normalize
from vissl_uota.data.views.crops import Crop, central_crop, cut
from vissl_uota.devices import core_count
from vissl_uota.errors import UsageError
from vissl_uota.process import loader_workers

T = TypeVar("T")

# The mean suits a class that shows all over an image. It dilutes what only one tile shows, such as
# a small defect, which the maximum keeps.
_POOLINGS = {"mean": torch.mean, "max": torch.amax}
POOLINGS = tuple(_POOLINGS)

# The numbers of the images that could be read, what was made of each, and why others failed.
Batch = tuple[list[int], list[Any], list[BrokenImage]]


class FeatureTable(NamedTuple):
    """The pooled features of a list's images. Broken images have no row.

    Attributes:
        rows: `[n]`, each image's place in the list.
        values: `[n, width]`.
    """

    rows: Tensor
    values: Tensor


def test_view(images: ImageList, row: int) -> np.ndarray:
    """The whole image in the shape of the model's input, or the central crop that it asks for."""
    preprocessing, size = images.preprocessing, images.preprocessing.size
    with images.open(row) as photo:
        crop = Crop(0, 0, photo.width, photo.height, size, preprocessing.aspect)
        if preprocessing.crop_share:
            share = 1.0 if preprocessing.tile else preprocessing.crop_share
            crop = central_crop(photo.width, photo.height, size, share, preprocessing.aspect)
        return cut(photo, [crop], preprocessing.interpolation)[0]


def _read(images: ImageList, make: Callable[[ImageList, int], Any], wanted: range) -> Batch:
    rows, made, broken = [], [], []
    for row in wanted:
        try:
            made.append(make(images, row))
            rows.append(row)
        except BrokenImage as problem:
            broken.append(problem)
    return rows, made, broken


def read_batches(
    images: ImageList,
    make: Callable[[ImageList, int], T],
    per_batch: int = 64,
    quiet: bool = False,
    parallel: bool = True,
) -> Iterator[tuple[list[int], list[T]]]:
    """Yield batches of rows, and `make(images, row)` for each. Broken images are left out.

    With `quiet`, as inside a training run, there is no bar, no warning and no worker process.
    Without `parallel`, there is only no worker process.
    """
    cv2.setNumThreads(0)
    workers = (
        loader_workers(core_count(), torch.cuda.is_available()) if parallel and not quiet else 0
    )
    read, all_rows = partial(_read, images, make), range(len(images))
    spans: Any = [all_rows[first : first + per_batch] for first in all_rows[::per_batch]]
    # Even without workers, a DataLoader would draw from the global random generator.
    batches: Iterable[Batch] = map(read, spans)
    if workers:
        batches = DataLoader(spans, None, num_workers=workers, collate_fn=read)  # type: ignore[arg-type]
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
    if images.preprocessing.tile:
        files = sum(not each.tile or each.tile[0] == 0 for each in images.entries())
    if too_many_broken(len(broken), files):
        raise UsageError(
            f"{len(broken):,} of the {files:,} images in {images} cannot be read, which is over "
            f"{BROKEN_SHARE:.0%}. Mend or remove them:{named}"
        )
    console.warn(f"Left out {len(broken)} of {files} images, which are broken:{named}")


def input_batches(
    images: ImageList, device: torch.device, quiet: bool = False
) -> Iterator[tuple[list[int], Tensor]]:
    """Yield the readable images' rows, and the network's input `[n, channels, h, w]` for them."""
    for rows, views in read_batches(images, test_view, quiet=quiet):
        yield rows, as_input(views, images.preprocessing.normalization, device)


def pool_tiles(features: Tensor, poolings: Sequence[str]) -> Tensor:
    """Join the features `[tiles, width]` of an image's tiles into `[1, len(poolings) * width]`."""
    return torch.cat([_POOLINGS[name](features, 0, keepdim=True) for name in poolings], 1)  # type: ignore[operator]


def _pooled_by_image(
    batches: Iterable[tuple[list[int], Tensor]], poolings: Sequence[str]
) -> Iterator[tuple[list[int], Tensor]]:
    by_tile = (pair for rows, features in batches for pair in zip(rows, features, strict=True))
    for row, own in groupby(by_tile, key=itemgetter(0)):
        yield [row], pool_tiles(torch.stack([features for _, features in own]), poolings)


@torch.no_grad()
def extract_features(
    network: Callable[[Tensor], Tensor],
    images: ImageList,
    device: torch.device,
    quiet: bool = False,
    poolings: Sequence[str] = ("mean",),
) -> FeatureTable:
    """Return the images' features on the CPU. `network` must be on `device`, and in eval mode.

    An image that is read in tiles gets each of `poolings` of its tiles' features, side by side.
    """
    tiles, owners = images.tiled()
    inputs = input_batches(tiles, device, quiet)
    batches = ((owners[rows].tolist(), network(batch).float()) for rows, batch in inputs)
    by_image = _pooled_by_image(batches, poolings) if images.preprocessing.tile else batches
    kept: list[int] = []
    values = torch.empty(0)
    for rows, features in by_image:
        if not kept:
            values = torch.empty(len(images), features.shape[1])
        values[len(kept) : len(kept) + len(rows)] = features.cpu()
        kept += rows
    return FeatureTable(torch.tensor(kept), values[: len(kept)])


def as_input(views: list[np.ndarray], normalization: Normalization, device: torch.device) -> Tensor:
    """Turn uint8 views `[h, w, channels]` into one normalised batch `[n, channels, h, w]`."""
    return normalize(torch.from_numpy(np.stack(views)).to(device), normalization)
