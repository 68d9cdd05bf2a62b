"""A backbone's features for a list of images, on the CPU or a GPU."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Normalization
from vissl_uota.data.views.batch import normalize
from vissl_uota.evaluation.reading import read_batches, test_view

# The mean suits a class that shows all over an image. It dilutes what only one tile shows, such as
# a small defect, which the maximum keeps.
_POOLINGS = {"mean": torch.mean, "max": torch.amax}
POOLINGS = tuple(_POOLINGS)


class FeatureTable(NamedTuple):
    """The pooled features of a list's images. Broken images have no row.

    Attributes:
        rows: `[n]`, each image's place in the list.
        values: `[n, width]`.
    """

    rows: Tensor
    values: Tensor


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
