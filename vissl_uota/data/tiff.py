"""TIFF files that hold measurements: more than 8 bits, other channels than a photo's, or stacks."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import tifffile
from PIL import Image, ImageSequence

from vissl_uota.data import stacks
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.raw import RawPixels, is_mask, refuse_oversize, to_rgb, upright, with_alpha
from vissl_uota.extras import import_extra

MAGIC = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB = 0, 1, 2
_PREMULTIPLIED = 1
_ORIENTATION, _NO_DATA = 274, 42113
_GEO_TAGS = (33550, 33922, 34264, 34735)
_MASK, _OVERVIEW = 4, 1  # bits of a page's subfile type

# It complains of each file whose no-data tag is empty or rounded, which is read well here.
logging.getLogger("tifffile").addFilter(lambda record: "GDAL_NODATA" not in record.getMessage())


def read_tiff(file: BinaryIO, channels: int) -> RawPixels | None:
    """Read a TIFF for a network with `channels`, or return None for a photo that Pillow reads."""
    with tifffile.TiffFile(file) as tiff:
        tags = _Tags(tiff, channels)
        page, stack, mask = tags.page, tags.stack, _mask_page(tiff, tags.page)
        marked = mask is not None or bool(tags.no_data)  # 0 is black as it is
        plain = tags.picture and not tags.alpha_may_be_data
        picture = not stack and (_is_coloured(page) or plain)
        if picture and not marked and not tags.page_number:
            return None
        refuse_oversize(tags.pixels, tags.bands)
        refuse_oversize(tags.values // max(3, tags.bands), 1)
        if stack and (_is_coloured(page) or page.bitspersample < 8):
            numbers = {each.index for part in tags.parts for each in part.pages}
            frames = enumerate(ImageSequence.Iterator(Image.open(file, formats=["TIFF"])))
            return stacks.project_frames((each for n, each in frames if n in numbers), 3)
        if picture:
            image = _by_pillow(file, tags.page_number)
            stored = np.atleast_3d(np.asarray(image))[..., :3]
            raw = RawPixels(np.asarray(to_rgb(image)), missing=_missing(stored, tags.no_data))
        elif tags.suits_pillow and _needs_pillow(file, page, tags.page_number):
            # Pillow has LZW without an extra, and turns the image upright itself.
            values = np.atleast_3d(np.asarray(_by_pillow(file, tags.page_number)))
            raw = _apply_tags(values, tags)
        else:
            planes = (_apply_tags(each, tags) for part in tags.parts for each in _planes(part))
            raw = stacks.project(planes).upright(tags.orientation)
        if mask is not None:
            outside = upright(mask.asarray()[..., None] == 0, tags.orientation)
            raw.missing = outside if raw.missing is None else outside | raw.missing
        return raw


def read_first_plane(file: BinaryIO, preprocessing: Preprocessing) -> RawPixels | None:
    """Read a TIFF for `Preprocessing.plain_decoding`. Return None if it is left to Pillow.

    Only the first plane of the first series is read, and masks and no-data values are ignored.
    """
    if preprocessing.is_full_rgb and _pillow_mode(file):
        return None
    file.seek(0)
    with tifffile.TiffFile(file) as tiff:
        series: Any = tiff.series[0]
        page, (rows, pixels, bands) = series.keyframe, _dimensions(series)
        alpha = any(page.extrasamples) and bands in {2, 4} - {preprocessing.channels}
        photo = rows == 0 and _is_8_bit(page, bands) and bands - alpha in (1, 3)
        if _is_coloured(page) or (photo and not (alpha and tiff.is_shaped)):
            return None
        refuse_oversize(pixels, bands)
        refuse_oversize(series.size // max(3, bands), 1)
        if series.ndim == 2 and _needs_pillow(file, page):
            return None
        values = next(_planes(series))
        raw = RawPixels(values, page.photometric == _WHITE_IS_ZERO)
        if alpha and (not tiff.is_shaped or (values[..., -1] == _opaque(values)).all()):
            opacity = (values[..., -1:] / _opaque(values)).clip(0, 1)
            raw = replace(raw, values=values[..., :-1], opacity=opacity)
        return raw.upright(page.tags.valueof(_ORIENTATION) or 1)


class _Tags:
    """What a file's tags say about its image.

    Attributes:
        parts: The series that hold its planes.
        page_number: The page of its first plane, which may come after a preview.
        alpha: The band that is declared as transparency.
        alpha_may_be_data: That band may be a measurement nonetheless.
        picture: Its planes have the depth and the bands of a photo.
    """

    def __init__(self, tiff: tifffile.TiffFile, channels: int) -> None:
        self.parts = _parts_of_image(tiff)
        series = self.parts[0]
        self.page = page = series.keyframe
        self.page_number = page.treeindex[0]
        _, self.pixels, self.bands = _dimensions(series)
        self.values = sum(each.size for each in self.parts)
        self.stack = self.values > self.pixels * self.bands
        self.alpha = _alpha_band(page, self.bands, channels)
        self.alpha_may_be_data = self.alpha is not None and _may_be_data(tiff, page)
        self.no_data = _no_data_value(page)
        self.orientation = page.tags.valueof(_ORIENTATION) or 1
        colours = self.bands - (self.alpha is not None)
        photo_colours = 3 if page.photometric == _RGB else 1
        self.picture = _is_8_bit(page, self.bands) and colours == photo_colours
        self.suits_pillow = not self.stack and (series.ndim == 2 or self.picture)


def _dimensions(series: Any) -> tuple[int, int, int]:
    """Return the axis of the rows, the pixels in a plane, and the number of bands."""
    shape = series.shape
    rows, columns, axis = _axes(series.axes, shape)
    return rows, shape[rows] * shape[columns], 1 if axis is None else shape[axis]


def _is_8_bit(page: Any, bands: int) -> bool:
    """Return whether all bands are in one page, unsigned and of 8 bits or fewer, as in a photo."""
    return page.bitspersample <= 8 and page.sampleformat == 1 and bands == page.samplesperpixel


def _is_coloured(page: Any) -> bool:
    """Return whether the values are not intensities, as with a palette or CMYK."""
    return page.photometric not in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB)


def _opaque(values: np.ndarray) -> int:
    return 1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max


def _parts_of_image(tiff: tifffile.TiffFile) -> list[Any]:
    """Return the series that hold the image's planes, without previews, overviews and masks."""
    whole = [each for each in tiff.series if not each.keyframe.subfiletype & (_MASK | _OVERVIEW)]
    whole = whole or tiff.series[:1]
    areas = [each.keyframe.imagelength * each.keyframe.imagewidth for each in whole]
    largest = max(areas)
    parts = [each for each, area in zip(whole, areas, strict=True) if 2 * area > largest]
    kinds = {(each.keyframe.shape, each.dtype, each.keyframe.photometric) for each in parts}
    if len(kinds) > 1 or (len(parts) > 1 and tiff.is_ome):
        raise ValueError(f"it holds {len(parts)} separate images. Save each as a file of its own")
    return parts


def _axes(names: str, shape: tuple[int, ...]) -> tuple[int, int, int | None]:
    """Return the axes of the rows, the columns and the channels."""
    if names == "QYX":  # an array that was saved without naming its axes
        square = shape[0] == shape[1] or shape[1] == shape[2]  # and may have more bands than rows
        bands_first = shape[0] != shape[1] if square else shape[0] < shape[2]
        return (1, 2, 0) if bands_first else (0, 1, 2)
    if names == "QQYX" and shape[3] < min(*shape[1:3], 16):  # such arrays, with a few bands last
        return 1, 2, 3
    bands = next((names.index(name) for name in "SC" if name in names), None)
    return names.index("Y"), names.index("X"), bands


def _planes(series: Any) -> Iterator[np.ndarray]:
    if not _is_decodable(series.keyframe):
        import_extra("imagecodecs", "tiff", "Its compression")
    kept = [axis for axis in _axes(series.axes, series.shape) if axis is not None]
    values = np.moveaxis(series.asarray(), kept, range(-len(kept), 0))
    if values.dtype.kind not in "uif":
        raise ValueError(f"its values are of the type {values.dtype}")
    return (np.atleast_3d(values[index]) for index in np.ndindex(values.shape[: -len(kept)]))


def _alpha_band(page: Any, count: int, channels: int) -> int | None:
    """Return the band that is declared as transparency, unless the network takes it."""
    declared = [number for number, kind in enumerate(page.extrasamples) if kind]
    if not declared or (count in (2, 4) and count == channels):
        return None
    return count - len(page.extrasamples) + declared[0]


def _may_be_data(tiff: tifffile.TiffFile, page: Any) -> bool:
    """Return whether tifffile or GDAL may have called a band such as infrared alpha by default."""
    as_by_default = page.photometric == _RGB and page.extrasamples[0] not in (0, _PREMULTIPLIED)
    return as_by_default and (tiff.is_shaped or any(tag in page.tags for tag in _GEO_TAGS))


def _mask_page(tiff: tifffile.TiffFile, page: Any) -> Any:
    """Return GDAL's mask page, which is 0 where there is no data, or None."""
    masks = (each.keyframe for each in tiff.series if each.keyframe.subfiletype == _MASK)
    return next((each for each in masks if each.shape == (page.imagelength, page.imagewidth)), None)


def _apply_tags(values: np.ndarray, tags: _Tags) -> RawPixels:
    """Return a plane with its inversion, transparency and no-data pixels."""
    raw, alpha = RawPixels(values, tags.page.photometric == _WHITE_IS_ZERO), tags.alpha
    if alpha is not None:
        opaque = _opaque(values)
        if not tags.alpha_may_be_data or is_mask(values[..., alpha], opaque):
            raw = with_alpha(raw, alpha, opaque, _PREMULTIPLIED in tags.page.extrasamples)
    return replace(raw, missing=_missing(raw.values, tags.no_data))


def _no_data_value(page: Any) -> float | None:
    """Return GDAL's no-data value, or None if its tag is absent, empty or not a number."""
    try:
        return float(page.tags.valueof(_NO_DATA, "").replace(",", "."))
    except ValueError:
        return None


def _missing(values: np.ndarray, marker: float | None) -> np.ndarray | None:
    if marker is None:
        return None
    if values.dtype == np.uint8:  # where one band of a real colour often has the marker's value
        return (values == marker).all(axis=2, keepdims=True)
    if abs(marker) > 1e38:  # the least float32 is often rounded to -3.40282e+38
        return values * np.sign(marker) > 1e38
    return values == marker


def _is_decodable(page: Any) -> bool:
    """Return whether tifffile can decode the page with the codecs that are installed."""
    known = page.compression in tifffile.TIFF.DECOMPRESSORS
    return known and page.predictor in tifffile.TIFF.UNPREDICTORS and not page.bitspersample % 8


def _by_pillow(file: BinaryIO, page_number: int) -> Image.Image:
    image = Image.open(file, formats=["TIFF"])
    image.seek(page_number)
    return image


def _needs_pillow(file: BinaryIO, page: Any, number: int = 0) -> bool:
    """Return whether tifffile lacks the page's codec, and Pillow can read it without loss."""
    return not _is_decodable(page) and _pillow_mode(file, number).startswith(("I", "F", "RGBA"))


def _pillow_mode(file: BinaryIO, page_number: int = 0) -> str:
    """Return the mode that Pillow opens a page in, or "" if it cannot open it."""
    try:
        return _by_pillow(file, page_number).mode
    except Image.UnidentifiedImageError:
        return ""
