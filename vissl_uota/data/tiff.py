"""TIFF files that hold measurements: more than 8 bits, or other channels than a photo's."""

from typing import Any, BinaryIO

import numpy as np
import tifffile
from PIL import Image

from vissl_uota.data.reading import Raw, refuse_oversize, upright
from vissl_uota.extras import import_extra

MAGIC = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB = 0, 1, 2
_ORIENTATION = 274


def read_tiff(file: BinaryIO, channels: int) -> Raw | None:
    """None for a picture, which is Pillow's to read. Of a stack in depth or time, the first plane.

    Args:
        channels: Where the file has so many, none of them is transparency.
    """
    with tifffile.TiffFile(file) as tiff:
        series: Any = tiff.series[0]
        page, (rows, columns, bands) = series.keyframe, _axes(series.axes, series.shape)
        count = 1 if bands is None else series.shape[bands]
        # tifffile itself calls the last of an array's four channels transparency.
        alpha = any(page.extrasamples) and count in (2, 4) and count != channels
        plain = count == page.samplesperpixel and count - alpha in (1, 3) and rows == 0
        picture = page.bitspersample <= 8 and page.sampleformat == 1 and plain
        if page.photometric not in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB) or (
            picture and not (alpha and tiff.is_shaped)
        ):
            return None
        pixels = series.shape[rows] * series.shape[columns]
        refuse_oversize(pixels, count)
        refuse_oversize(series.size // max(3, count), 1)
        if page.compression not in tifffile.TIFF.DECOMPRESSORS or (
            page.predictor not in tifffile.TIFF.UNPREDICTORS or page.bitspersample % 8
        ):
            if series.ndim == 2 and pillow_mode(file).startswith(("I", "F")):
                return None
            import_extra("imagecodecs", "tiff", "Its compression")
        kept = [rows, columns, *([] if bands is None else [bands])]
        values = np.moveaxis(series.asarray(), kept, range(len(kept)))
        values = np.atleast_3d(values[(..., *[0] * (values.ndim - len(kept)))])
        values = upright(values, page.tags.valueof(_ORIENTATION, 1))
        inverted, shaped = page.photometric == _WHITE_IS_ZERO, tiff.is_shaped
    if values.dtype.kind not in "uif":
        raise ValueError(f"its values are of the type {values.dtype}")
    if not alpha:
        return Raw(values, inverted)
    opacity = values[..., -1:] / (1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max)
    if (opacity == 1).all():
        return Raw(values[..., :-1], inverted)
    return Raw(values, inverted) if shaped else Raw(values[..., :-1], inverted, opacity.clip(0, 1))


def _axes(names: str, shape: tuple[int, ...]) -> tuple[int, int, int | None]:
    """Those of the rows, the columns and the channels."""
    if names == "QYX":  # an array that was saved without naming its axes
        square = shape[0] == shape[1] or shape[1] == shape[2]  # and may have more bands than rows
        bands_first = shape[0] != shape[1] if square else shape[0] < shape[2]
        return (1, 2, 0) if bands_first else (0, 1, 2)
    bands = next((names.index(name) for name in "SC" if name in names), None)
    return names.index("Y"), names.index("X"), bands


def pillow_mode(file: BinaryIO) -> str:
    """Nothing, for a file that Pillow cannot open."""
    try:
        return Image.open(file, formats=["TIFF"]).mode
    except Image.UnidentifiedImageError:
        return ""
