"""A frozen teacher's grid of patch features over a whole image, at the image's own aspect ratio."""

import math
from collections.abc import Iterable
from itertools import product

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Shape
from vissl_uota.data.views.crops import Crop, cut
from vissl_uota.evaluation.features import as_input
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.pyramid import resized
from vissl_uota.runs.manifest import PatchLayout

_OVERLAP = 0.25  # of neighbouring windows, as a share of the largest window's side


def grid_shape(layout: PatchLayout, width: int, height: int) -> Shape:
    """Return the rows and columns of an image's grid.

    Its largest view gets the layout's `box` of cells, unless the image would exceed its budget.
    """
    aspect = width / height
    rows = min(max(layout.box[0], layout.box[1] / aspect), math.sqrt(layout.cells / aspect))
    whole_rows = min(max(1, round(rows)), layout.cells)
    return whole_rows, min(max(1, round(rows * aspect)), layout.cells // whole_rows)


def teachers_view(layout: PatchLayout, images: ImageList, index: int) -> np.ndarray:
    """Return all of an image as the teacher sees it: uint8 `[height, width, channels]`."""
    return whole_at_scale(layout, layout.stride, images, index)


def whole_at_scale(layout: PatchLayout, cell: float, images: ImageList, index: int) -> np.ndarray:
    """Return all of an image, resized so that each cell of its grid is `cell` pixels wide."""
    with images.open(index) as photo:
        rows, columns = grid_shape(layout, photo.width, photo.height)
        whole = Crop(0, 0, photo.width, photo.height, max(1, round(rows * cell)), columns / rows)
        return cut(photo, [whole])[0]


def windows(length: int, most: int) -> list[slice]:
    """Cover `length` cells with the fewest and shortest overlapping windows of at `most` cells."""
    overlap = int(_OVERLAP * most)
    count = max(1, math.ceil((length - overlap) / (most - overlap)))
    side = math.ceil((length + (count - 1) * overlap) / count)
    return [slice(n, n + side) for n in np.linspace(0, length - side, count).round().astype(int)]


def joined_maps(maps: dict[int, Tensor], stride: int, shape: Shape) -> Tensor:
    """Join the maps of this `stride` and deeper into `[n, *shape, channels]`. Each counts alike."""
    deep = [F.normalize(each.float(), dim=1) for own, each in maps.items() if own >= stride]
    return torch.cat([resized(each, shape) for each in deep], 1).movedim(1, -1)


@torch.no_grad()
def patch_features(
    teacher: Pretrained, layout: PatchLayout, views: list[np.ndarray]
) -> tuple[Tensor, Tensor]:
    """Show the teacher some `teachers_view`s of one shape.

    Large ones are seen in windows, which fade into each other where they overlap.

    Returns:
        The whole images' features `[n, width]`, and their grids `[n, rows, columns, channels]`.
    """
    device, stride = next(teacher.network.parameters()).device, layout.stride
    images = as_input(views, teacher.preprocessing.normalization, device)
    rows, columns = (side // stride for side in images.shape[2:])
    total = images.new_zeros(len(images), rows, columns, layout.channels)
    weights, pooled = images.new_zeros(rows, columns, 1), []
    for down, across in product(windows(rows, layout.window), windows(columns, layout.window)):
        pixels = [slice(each.start * stride, each.stop * stride) for each in (down, across)]
        found = teacher.backbone.features(images[..., pixels[0], pixels[1]])
        fade = _tent(down, device)[:, None, None] * _tent(across, device)[:, None]
        total[:, down, across] += fade * joined_maps(found.maps, stride, (len(fade), len(fade[0])))
        weights[down, across] += fade
        pooled.append(found.pooled.float())
    return torch.stack(pooled).mean(0), total / weights


def _tent(window: slice, device: torch.device) -> Tensor:
    rising = torch.arange(1.0, window.stop - window.start + 1, device=device)
    return rising.minimum(rising.flip(0))


def principal_components(
    grids: Iterable[np.ndarray], channels: int, count: int
) -> list[np.ndarray]:
    """Return the mean of some grids' cells, and their first components `[channels, count]`."""
    products, total, cells = torch.zeros(channels, channels).double(), torch.zeros(channels), 0
    for grid in grids:
        own = torch.tensor(grid).reshape(-1, channels).double()
        products, total, cells = products.addmm_(own.T, own), total + own.sum(0), cells + len(own)
    mean = total / max(1, cells)
    covariance = products / max(1, cells) - mean.outer(mean)
    components = torch.linalg.eigh(covariance).eigenvectors.flip(1)[:, :count]
    signs = components.gather(0, components.abs().argmax(0, keepdim=True)).sign()
    return [mean.float().numpy(), (components * signs).float().numpy()]


def compressed(grid: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Project cells `[..., channels]` on the components, and keep their directions as int8."""
    cells = (torch.tensor(grid).float() - torch.tensor(mean)) @ torch.tensor(components)
    return (127 * F.normalize(cells, math.inf, dim=-1)).round().to(torch.int8).numpy()
