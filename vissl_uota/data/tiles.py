"""Cutting a large image into tiles, each of which then counts as an image."""

from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vissl_uota.data.decoding import BrokenImage, Pixels


class Box(NamedTuple):
    """`number` counts an image's tiles from 0."""

    number: int
    left: int
    top: int
    width: int
    height: int


def grid(width: int, height: int, shape: tuple[int, int]) -> list[Box]:
    """The fewest tiles of that height and width that cover the image. They overlap evenly."""
    tops, lefts = (
        np.linspace(0, max(0, length - side), -(-length // side)).round().astype(int).tolist()
        for length, side in zip((height, width), shape, strict=True)
    )
    return [
        Box(number, left, top, min(shape[1], width), min(shape[0], height))
        for number, (top, left) in enumerate(product(tops, lefts))
    ]


class Tile:
    reducible = False

    def __init__(self, whole: Pixels, box: Box, path: Path) -> None:
        if box.left + box.width > whole.width or box.top + box.height > whole.height:
            raise BrokenImage(path, "it has shrunk since its tiles were listed")
        self._whole, self._box, self.width, self.height = whole, box, box.width, box.height

    def pixels(self, reduction: int = 1) -> np.ndarray:
        return self._whole.pixels()[self._box.top :, self._box.left :][: self.height, : self.width]


class Decoded:
    """An image that is decoded once for all of its tiles."""

    reducible = False

    def __init__(self, photo: Pixels) -> None:
        self._pixels, self.width, self.height = photo.pixels(), photo.width, photo.height

    def pixels(self, reduction: int = 1) -> np.ndarray:
        return self._pixels
