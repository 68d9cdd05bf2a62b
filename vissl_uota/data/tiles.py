"""Cutting a large image into tiles, each of which then counts as an image."""

from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vissl_uota.data.decoding import BrokenImage, Pixels


class Box(NamedTuple):
    """A tile's number within its image, from 0, and its place there in pixels."""

    number: int
    left: int
    top: int
    width: int
    height: int


def grid(width: int, height: int, shape: tuple[int, int]) -> list[Box]:
    """Return the fewest tiles of `shape`, a height and a width, that cover an image.

    They overlap evenly.
    """
    corners = product(_starts(height, shape[0]), _starts(width, shape[1]))
    size = min(shape[1], width), min(shape[0], height)
    return [Box(number, left, top, *size) for number, (top, left) in enumerate(corners)]


def _starts(length: int, side: int) -> list[int]:
    return np.linspace(0, max(0, length - side), -(-length // side)).round().astype(int).tolist()


class Tile:
    """The part `box` of an opened image. It implements `Pixels`."""

    reducible = False

    def __init__(self, whole: Pixels, box: Box, path: Path) -> None:
        if box.left + box.width > whole.width or box.top + box.height > whole.height:
            raise BrokenImage(path, "it has shrunk since its tiles were listed")
        self._whole, self._box, self.width, self.height = whole, box, box.width, box.height

    def pixels(self, reduction: int = 1) -> np.ndarray:
        """Return uint8 `[height, width, channels]`, always at full scale."""
        return self._whole.pixels()[self._box.top :, self._box.left :][: self.height, : self.width]
