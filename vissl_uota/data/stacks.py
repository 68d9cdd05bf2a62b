"""One image from the planes of a stack in depth or time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from PIL import Image

from vissl_uota.data.raw import RawPixels, to_rgb


def project(planes: Iterator[RawPixels]) -> RawPixels:
    """Merge planes into one, with each pixel halfway between its minimum and its maximum.

    So a bright or a dark object shows, in however few planes it is. A maximum would hide the dark
    one, and a mean would fade both.
    """
    values, windowed, opacity = _Bounds(), _Bounds(), _Bounds()
    first, second = next(planes), next(planes, None)
    if second is None:
        return first
    for plane in chain([first, second], planes):
        values.add(plane.values, plane.valid_mask())
        windowed.add(plane.windowed)
        opacity.add(plane.opacity)
    return replace(
        first,
        values=values.middle(),
        windowed=windowed.middle() if windowed.count == values.count else None,
        opacity=opacity.most if opacity.count == values.count else None,
        missing=np.isnan(values.most),
        planes=values.count,
    )


def project_frames(frames: Iterable[Image.Image], channels: int) -> RawPixels:
    """`project` the frames of an animation, or TIFF pages that only Pillow can colour."""
    return project(_plane(frame, channels) for frame in frames)


def _plane(frame: Image.Image, channels: int) -> RawPixels:
    if not frame.mode.startswith("I"):  # of 16 bits, which a conversion would clip
        frame = frame.convert("RGBA") if channels == 4 else to_rgb(frame)
    return RawPixels(np.atleast_3d(np.asarray(frame)))


class _Bounds:
    """Each pixel's least and greatest value so far, or NaN where it has had none."""

    least: np.ndarray
    most: np.ndarray

    def __init__(self) -> None:
        self.count = 0

    def add(self, plane: np.ndarray | None, known: np.ndarray | bool = True) -> None:
        if plane is None:
            return
        exact = np.where(known, plane.astype(np.result_type(plane, np.float32)), np.nan)
        if self.count == 0:
            self.least, self.most, self._dtype = exact, exact, plane.dtype
        self.least, self.most = np.fmin(self.least, exact), np.fmax(self.most, exact)
        self._dtype, self.count = np.result_type(self._dtype, plane), self.count + 1

    def middle(self) -> np.ndarray:
        """Return the midpoints, in the planes' own dtype."""
        middle = self.least / 2 + self.most / 2
        whole = self._dtype.kind != "f"
        return (np.nan_to_num(middle).round() if whole else middle).astype(self._dtype)
