"""Drawing a mask over its image, and writing it to a file."""

from typing import BinaryIO

import numpy as np
from PIL import Image

from vissl_uota.data.masks.legend import Legend
from vissl_uota.data.raw import with_channels


def overlay(pixels: np.ndarray, mask: np.ndarray, legend: Legend) -> np.ndarray:
    """Return uint8 `[height, width, 3]`: the image, half covered by its classes' colours.

    Ignored pixels stay as they are, and so does a black class, which is the usual background.

    Args:
        pixels: uint8 `[height, width, channels]`.
        mask: Class numbers, `[height, width]`.
    """
    picture, palette = with_channels(pixels, 3), _palette(legend)
    colours = palette[mask]  # black for `IGNORE`
    return np.where(colours.any(axis=2, keepdims=True), picture // 2 + colours // 2, picture)


def write_mask(file: BinaryIO, mask: np.ndarray, legend: Legend) -> None:
    """Write class numbers as an index PNG, which viewers show in the legend's colours."""
    image = Image.fromarray(np.asarray(mask, np.uint8))
    image.putpalette(_palette(legend).tobytes())
    image.save(file, "PNG")


def _palette(legend: Legend) -> np.ndarray:
    palette = np.zeros((256, 3), np.uint8)
    palette[: len(legend.colours)] = legend.colours
    return palette
