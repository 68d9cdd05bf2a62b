"""From files to uint8 batches in the workers, and from those to the model's input."""

from collections.abc import Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple, TypedDict

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.cache import DecodedCache
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Normalization, Shape
from vissl_uota.data.views import device, opencv
from vissl_uota.data.views.buffers import join, stack
from vissl_uota.data.views.crops import Crop, boxes, central_crop, resize
from vissl_uota.data.views.geometry import geometry_row
from vissl_uota.data.views.operations import Operation
from vissl_uota.data.views.sampler import Steering, ViewSampler

# A box over this many times its view's side is cheaper to shrink than to send to the device.
_LARGEST_SENT = 2


class Views(NamedTuple):
    """One image's views. Each list has an entry for each view.

    Attributes:
        crops: Where the views were cut.
        pixels: uint8 `[height, width, channels]`.
        pending: The operations that are left to the device.
        clean: The unaugmented image, if it was asked for.
        image_size: The whole image's width and height.
        geometry: What `geometry_row` gives.
    """

    crops: list[Crop]
    pixels: list[np.ndarray]
    pending: list[list[Operation]]
    clean: np.ndarray | None
    image_size: tuple[int, int]
    geometry: list[tuple[float, ...]]


class Packed(TypedDict):
    """A batch on its way to the device. Each list has an entry for each crop size."""

    pixels: list[Tensor]
    unresized: list[tuple[np.ndarray, Shape] | None]
    stages: list[list[device.Stage]]
    images: int
    channels: int


def image_rng(seed: int, epoch: int, index: int) -> Random:
    """The source of all of one image's randomness in one epoch."""
    return Random(f"{seed}/{epoch}/{index}")


def make_views(
    images: ImageList | DecodedCache,
    index: int,
    sampler: ViewSampler,
    rng: Random,
    *,
    defer: bool = False,
    clean: bool = False,
    steering: Steering | None = None,
) -> Views:
    """Draw and cut the views. With `defer`, resizing and all the rest are left to the device."""
    with images.open(index) as photo:
        crops = sampler.draw_crops(rng, photo.width, photo.height, steering)
        size, aspect = crops[0].size, crops[0].aspect
        extra = [central_crop(photo.width, photo.height, size, aspect=aspect)] if clean else []
        pixels = boxes(photo, crops + extra)
    clean_view = resize(pixels.pop(), crops[0].shape) if clean else None
    for view, crop in enumerate(crops):
        if not defer or max(pixels[view].shape[:2]) > _LARGEST_SENT * max(crop.shape):
            pixels[view] = resize(pixels[view], crop.shape)
    operations = sampler.draw_operations(rng)
    image_size = photo.width, photo.height
    geometry = [geometry_row(*view, *image_size) for view in zip(crops, operations, strict=True)]
    if not defer:
        pixels = [opencv.apply(*view) for view in zip(pixels, operations, strict=True)]
        operations = [[] for _ in crops]
    return Views(crops, pixels, operations, clean_view, image_size, geometry)


def pack(images: Sequence[Views]) -> Packed:
    """Put a batch's views, view by view, into one uint8 tensor for each crop size."""
    channels = images[0].pixels[0].shape[2]
    packed = Packed(pixels=[], unresized=[], stages=[], images=len(images), channels=channels)
    sizes = [crop.shape for crop in images[0].crops]
    for number, (size, group) in enumerate(groupby(range(len(sizes)), key=sizes.__getitem__)):
        members = [(image, view) for view in group for image in images]
        parts = [image.pixels[view] for image, view in members]
        shapes = np.array([part.shape[:2] for part in parts])
        if (shapes == size).all():
            packed["pixels"].append(stack(parts, number))
            packed["unresized"].append(None)
        else:
            packed["pixels"].append(join(parts, number, slack=channels * int(shapes.max())))
            packed["unresized"].append((shapes, size))
        packed["stages"].append(device.schedule([image.pending[view] for image, view in members]))
    return packed


def geometry_table(images: Sequence[Views]) -> np.ndarray:
    """Return a batch's `CropGeometry.table`, as an array."""
    rows = [[(*row, source) for row in image.geometry] for source, image in enumerate(images)]
    return np.array(rows, np.float32).swapaxes(0, 1)


def unpack(packed: Packed, normalization: Normalization) -> list[Tensor]:
    """Finish a packed batch on its device: one `[images, channels, h, w]` tensor for each view."""
    views: list[Tensor] = []
    groups = zip(packed["pixels"], packed["unresized"], packed["stages"], strict=True)
    for pixels, unresized, stages in groups:
        if unresized:
            pixels = device.resize_boxes(pixels, *unresized, packed["channels"])
        views += normalize(device.apply(pixels, stages), normalization).split(packed["images"])
    return views


def normalize(pixels: Tensor, normalization: Normalization) -> Tensor:
    """ToTensor and Normalize on uint8 `[n, h, w, channels]`. The result is channels-last."""
    mean, std = torch.tensor(normalization.mean), torch.tensor(normalization.std)
    # Whole rows, not triples, are the innermost dimension, which lets the CPU use its vector units.
    per_row = torch.stack([1 / (255 * std), -mean / std]).expand(2, pixels.shape[3])
    per_row = per_row.repeat(1, pixels.shape[2])
    scale, shift = per_row.to(pixels.device, non_blocking=True)
    rows = pixels.new_empty(pixels.shape, dtype=torch.float32).view(-1, len(scale))
    # On the CPU, in pieces that stay in the cache between the two passes.
    piece = len(rows) if pixels.is_cuda else max(1, 65536 // len(scale))
    sources = pixels.reshape(rows.shape).split(piece)
    for source, target in zip(sources, rows.split(piece), strict=True):
        torch.addcmul(shift, target.copy_(source), scale, out=target)
    return rows.view(pixels.shape).permute(0, 3, 1, 2)
