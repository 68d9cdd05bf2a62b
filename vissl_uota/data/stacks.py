"""One image from the planes of a stack in depth or time."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from PIL import Image

from vissl_uota.data.raw import Raw, to_rgb


def projected(planes: Iterable[Raw]) -> Raw:
    """Each pixel lies halfway between its least and its greatest value in any plane.

    So a bright or a dark object shows, in however few planes it is. A maximum would hide the dark
    one, and a mean would fade both.
    """
    values, shown, opacity, count = _Bounds(), _Bounds(), _Bounds(), 0
    for plane in planes:
        if count == 0:
            first = plane
        else:
            for each in (first, plane) if count == 1 else (plane,):
                values.add(each.values, each.known())
                shown.add(each.shown)
                opacity.add(each.opacity)
        count += 1
    if count == 1:
        return first
    return replace(
        first,
        values=values.middle(),
        shown=shown.middle() if shown.count == count else None,
        opacity=opacity.most if opacity.count == count else None,
        missing=np.isnan(values.most),
        planes=count,
    )


def of_pictures(frames: Iterable[Image.Image], channels: int) -> Raw:
    """The frames of an animation, or the pages of a TIFF that only Pillow gives colours to."""
    return projected(_plane(frame, channels) for frame in frames)


def _plane(frame: Image.Image, channels: int) -> Raw:
    if not frame.mode.startswith("I"):  # of 16 bits, which a conversion would clip
        frame = frame.convert("RGBA") if channels == 4 else to_rgb(frame)
    return Raw(np.atleast_3d(np.asarray(frame)))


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
        """In the planes' own type."""
        middle = self.least / 2 + self.most / 2
        whole = self._dtype.kind != "f"
        return (np.nan_to_num(middle).round() if whole else middle).astype(self._dtype)
