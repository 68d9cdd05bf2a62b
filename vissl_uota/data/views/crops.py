"""Choosing crops as torchvision's RandomResizedCrop does, and cutting them from a photo."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from vissl_uota.data.decoding import REDUCTIONS, Pixels
from vissl_uota.data.preprocessing import Shape, shape_of


class Crop(NamedTuple):
    """A box in the upright image's pixels, and the height and aspect of its view."""

    left: int
    top: int
    width: int
    height: int
    size: int
    aspect: float = 1.0

    @property
    def shape(self) -> Shape:
        """The view's height and width."""
        return shape_of(self.size, self.aspect)

    def as_shares(self, width: int, height: int) -> tuple[float, float, float, float]:
        """Return the left, top, right and bottom as shares of an image of this size."""
        right, bottom = self.left + self.width, self.top + self.height
        return self.left / width, self.top / height, right / width, bottom / height


@dataclass(frozen=True)
class RandomCrop:
    """How a view's crop is drawn.

    Attributes:
        size: The view's height, and `aspect` is its width over that.
        scale: The least and the most of the image's area that the box covers.
        ratio: The least and the most of the box's width over its height.
    """

    size: int
    scale: Sequence[float] = (0.08, 1.0)
    ratio: Sequence[float] = (3 / 4, 4 / 3)
    aspect: float = 1.0

    @classmethod
    def of_shape(cls, shape: Shape, scale: Sequence[float]) -> "RandomCrop":
        """Make one whose boxes are about as oblong as its view, so that they are not stretched."""
        aspect = shape[1] / shape[0]
        return cls(shape[0], scale, (aspect * 3 / 4, aspect * 4 / 3), aspect)

    def draw(self, rng: Random, width: int, height: int, x: int = 0, y: int = 0) -> Crop:
        """Draw a crop inside the region of `width` and `height` whose corner is at `x`, `y`."""
        low, high = math.log(self.ratio[0]), math.log(self.ratio[1])
        for _ in range(10):
            area = width * height * rng.uniform(*self.scale)
            aspect = math.exp(rng.uniform(low, high))
            w, h = round(math.sqrt(area * aspect)), round(math.sqrt(area / aspect))
            if 0 < w <= width and 0 < h <= height:
                left, top = rng.random() * (width - w + 1), rng.random() * (height - h + 1)
                return Crop(x + int(left), y + int(top), w, h, self.size, self.aspect)
        w = max(1, min(width, round(height * self.ratio[1])))
        h = max(1, min(height, round(width / self.ratio[0])))
        return Crop(x + (width - w) // 2, y + (height - h) // 2, w, h, self.size, self.aspect)


def central_crop(
    width: int, height: int, size: int, share: float = 1.0, aspect: float = 1.0
) -> Crop:
    """`share` of the largest central box of that aspect. It stands for the unaugmented image."""
    tall = share * min(width / aspect, height)
    w, h = max(1, round(tall * aspect)), max(1, round(tall))
    return Crop((width - w) // 2, (height - h) // 2, w, h, size, aspect)


def cut(photo: Pixels, crops: Sequence[Crop], interpolation: str = "bilinear") -> list[np.ndarray]:
    """Decode `photo` once, and return each crop as uint8 `[height, width, channels]`."""
    parts = zip(boxes(photo, crops), crops, strict=True)
    return [resize(box, crop.shape, interpolation) for box, crop in parts]


def boxes(photo: Pixels, crops: Sequence[Crop]) -> list[np.ndarray]:
    """Decode `photo` once, and return each crop's part of it, not yet resized."""
    pixels = photo.pixels(harmless_reduction(crops))
    x, y = pixels.shape[1] / photo.width, pixels.shape[0] / photo.height
    parts = []
    for left, top, width, height, *_ in crops:
        rows = slice(round(top * y), round((top + height) * y))
        columns = slice(round(left * x), round((left + width) * x))
        parts.append(pixels[rows, columns])
    return parts


def harmless_reduction(crops: Sequence[Crop]) -> int:
    """The largest JPEG reduction that leaves every crop twice the pixels it needs along a side."""
    spare = min(min(crop.width / crop.aspect, crop.height) / crop.size for crop in crops)
    return max((factor for factor in REDUCTIONS if 2 * factor <= spare), default=1)


def resize(pixels: np.ndarray, shape: Shape, interpolation: str = "bilinear") -> np.ndarray:
    """Pillow's resize, to within a level. OpenCV's does not antialias, so it only enlarges."""
    height, width, channels = pixels.shape
    if interpolation == "bilinear" and height <= shape[0] and width <= shape[1] and channels <= 4:
        return cv2.resize(pixels, shape[::-1], interpolation=cv2.INTER_LINEAR).reshape(*shape, -1)
    if interpolation not in ("bilinear", "bicubic"):
        return resize_in_pillow(pixels, shape, interpolation)
    import torch  # which is slow to import, and an ONNX file does without

    # Only with exactly these strides does PyTorch take its vectorised path and keep the layout.
    packed = torch.from_numpy(pixels.copy().reshape(1, *pixels.shape).transpose(0, 3, 1, 2))
    shrunk = torch.nn.functional.interpolate(packed, shape, mode=interpolation, antialias=True)
    return np.ascontiguousarray(shrunk.numpy()[0].transpose(1, 2, 0))


def resize_in_pillow(pixels: np.ndarray, shape: Shape, interpolation: str) -> np.ndarray:
    """Resize uint8 `[height, width, channels]`. It is slower than `resize`."""
    method, channels = Image.Resampling[interpolation.upper()], pixels.shape[2]
    parts = [pixels] if channels == 3 else [pixels[..., each] for each in range(channels)]
    return np.dstack([np.asarray(Image.fromarray(p).resize(shape[::-1], method)) for p in parts])
