"""Telling a mask from a picture by its pixels."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vissl_uota.data.decoding import BrokenImage, RawImage, open_image

LOSSY_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif")
_FEW_VALUES, _FLAT_SHARE, _JPEG_NOISE = 24, 0.9, 24
_FLATTER = 0.25  # sketches or digits of different classes differ by less
_DIMMEST_PICTURE = 32


class _Look(NamedTuple):
    """A file's largest value, and the share of it that is flat. That is 1 with few values."""

    brightest: float
    flat: float


def looks_like_mask(file: str) -> bool:
    """Return whether a file has few values or is mostly flat. A JPEG must be black and white."""
    return _look(file).flat > _FLAT_SHARE


def looks_like_mask_of(file: str, image: str) -> bool:
    """Return whether a file looks like a mask, and is not just another picture like `image`.

    Sketches and scans are flat too. So it must be far flatter, or hold indices too dark to see.
    """
    mask, other = _look(file), _look(image)
    indices = mask.brightest < _DIMMEST_PICTURE <= other.brightest
    return mask.flat > _FLAT_SHARE and (indices or mask.flat - other.flat > _FLATTER)


def _look(file: str) -> _Look:
    with suppress(BrokenImage), open_image(Path(file)) as photo:
        values = photo.raw.values if isinstance(photo, RawImage) else photo.pixels()
        if file.lower().endswith(LOSSY_SUFFIXES):
            pure = (values <= _JPEG_NOISE).all(axis=2) | (values >= 255 - _JPEG_NOISE).all(axis=2)
            flat = pure.mean()
        elif len(np.unique(values)) <= _FEW_VALUES:
            flat = 1
        else:
            flat = (values[:, 1:] == values[:, :-1]).all(axis=2).sum() / values[..., 0].size
        return _Look(float(values.max()), float(flat))
    return _Look(0, 0)
