"""`DATA.FOREIGN_RATE`: outliers with a ground truth, made by giving local crops to other images."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor

from vissl_uota.data.views.geometry import CropGeometry


def local_views(sizes: Sequence[int]) -> list[int]:
    """The numbers of the views that are smaller than the largest."""
    return [view for view, size in enumerate(sizes) if size < max(sizes)]


def swap_local_crops(
    views: list[Tensor], rate: float, rng: Random, geometry: CropGeometry | None = None
) -> Tensor:
    """Pass a share of each local view's crops on between the batch's images, in place.

    The batch keeps the same crops, so batch norm cannot tell. Only a lone chosen crop, which has
    no other to swap with, is replaced by a copy. Each crop takes its `geometry` along.

    Returns:
        `[views, images]`, whether each view now shows another image.
    """
    images, device = len(views[0]), views[0].device
    foreign = torch.zeros(len(views), images, dtype=torch.bool)
    for view in local_views([each.shape[-2] for each in views]):
        count = int(rate * images + rng.random()) if images > 1 else 0
        if count == 0:
            continue
        order = rng.sample(range(images), images)
        takers, givers = order[:count], [*order[1:count], order[0 if count > 1 else 1]]
        to, source = torch.tensor([takers, givers]).to(device, non_blocking=True)
        views[view][to] = views[view][source]
        if geometry is not None:
            geometry.table[view][to] = geometry.table[view][source]
        foreign[view, takers] = True
    return foreign.to(device, non_blocking=True)
