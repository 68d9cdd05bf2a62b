"""TIFF files that hold measurements: more than 8 bits, other channels than a photo's, or stacks."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import tifffile
from PIL import Image, ImageSequence

from vissl_uota.data import stacks
from vissl_uota.data.raw import Raw, is_mask, to_rgb, with_alpha
from vissl_uota.data.reading import Reading, refuse_oversize, upright
from vissl_uota.extras import import_extra

MAGIC = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB = 0, 1, 2
_PREMULTIPLIED = 1
_ORIENTATION, _NO_DATA = 274, 42113
_GEO_TAGS = (33550, 33922, 34264, 34735)
_MASK, _OVERVIEW = 4, 1  # bits of a page's subfile type

# It complains of each file whose no-data tag is empty or rounded, which is read well here.
logging.getLogger("tifffile").addFilter(lambda record: "GDAL_NODATA" not in record.getMessage())


def read_tiff(file: BinaryIO, reading: Reading) -> Raw | None:
    """None for a single picture, which is Pillow's to read."""
    with tifffile.TiffFile(file) as tiff:
        layout = _Layout(tiff, reading)
        page, stack, mask = layout.page, layout.stack, layout.mask
        marked = mask is not None or bool(layout.no_data)  # 0 is black as it is
        picture = not stack and (layout.coloured or (layout.picture and not layout.doubtful))
        if picture and not marked and not layout.page_number:
            return None
        refuse_oversize(layout.pixels, layout.bands)
        refuse_oversize(layout.values // max(3, layout.bands), 1)
        if stack and (layout.coloured or page.bitspersample < 8):
            numbers = {each.index for part in layout.parts for each in part.pages}
            frames = enumerate(ImageSequence.Iterator(Image.open(file, formats=["TIFF"])))
            return stacks.of_pictures((each for n, each in frames if n in numbers), 3)
        if picture:
            image = _by_pillow(file, layout.page_number)
            stored = np.atleast_3d(np.asarray(image))[..., :3]
            raw = Raw(np.asarray(to_rgb(image)), missing=_missing(stored, layout.no_data))
        elif not _is_decodable(page) and layout.suits_pillow and _pillow_keeps_values(file, layout):
            if reading.version == 1:
                return None
            # Pillow has LZW without an extra, and turns the image upright itself.
            values = np.atleast_3d(np.asarray(_by_pillow(file, layout.page_number)))
            raw = _described(values, layout, reading)
        else:
            raw = _decoded(layout, reading).upright(layout.orientation)
        if mask is not None:
            outside = upright(mask.asarray()[..., None] == 0, layout.orientation)
            raw.missing = outside if raw.missing is None else outside | raw.missing
        return raw


class _Layout:
    """What a file's tags say of its image.

    Attributes:
        parts: The series that hold its planes.
        page_number: That of its first plane, which a preview may come before.
        alpha: The band that is declared as transparency.
        doubtful: That band may be a measurement all the same.
        picture: Its planes have the depth and the bands of a photo.
        coloured: Its values are no intensities, as with a palette or CMYK.
    """

    def __init__(self, tiff: tifffile.TiffFile, reading: Reading) -> None:
        present = reading.version > 1
        self.parts: list[Any] = _parts_of_image(tiff) if present else tiff.series[:1]
        series: Any = self.parts[0]
        self.page = page = series.keyframe
        self.page_number = page.treeindex[0] if present else 0
        rows, columns, bands = _axes(series.axes, series.shape)
        self.bands = count = 1 if bands is None else series.shape[bands]
        self.pixels = series.shape[rows] * series.shape[columns]
        self.values = sum(each.size for each in self.parts)
        self.stack = present and self.values > self.pixels * count
        self.alpha = _alpha_band(page, count, reading)
        self.doubtful = self.alpha is not None and _may_be_data(tiff, page, reading)
        self.mask = _mask_page(tiff, page) if present else None
        self.no_data = _no_data_value(page) if present else None
        self.orientation = page.tags.valueof(_ORIENTATION) or 1
        colours = (3 if page.photometric == _RGB else 1,) if present else (1, 3)
        plain = count == page.samplesperpixel and count - (self.alpha is not None) in colours
        shallow = page.bitspersample <= 8 and page.sampleformat == 1
        self.picture = shallow and plain and (present or rows == 0)
        self.coloured = page.photometric not in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB)
        self.suits_pillow = not self.stack and (series.ndim == 2 or (present and self.picture))


def _decoded(layout: _Layout, reading: Reading) -> Raw:
    if not _is_decodable(layout.page):
        import_extra("imagecodecs", "tiff", "Its compression")
    planes = (_described(each, layout, reading) for part in layout.parts for each in _planes(part))
    return next(planes) if reading.version == 1 else stacks.projected(planes)


def _parts_of_image(tiff: tifffile.TiffFile) -> list[Any]:
    """The series that hold its planes, without previews, overviews and masks."""
    whole = [each for each in tiff.series if not each.keyframe.subfiletype & (_MASK | _OVERVIEW)]
    whole = whole or tiff.series[:1]
    area = max(_area(each) for each in whole)
    parts = [each for each in whole if 2 * _area(each) > area]
    kinds = {(each.keyframe.shape, each.dtype, each.keyframe.photometric) for each in parts}
    if len(kinds) > 1 or (len(parts) > 1 and tiff.is_ome):
        raise ValueError(f"it holds {len(parts)} separate images. Save each as a file of its own")
    return parts


def _area(series: Any) -> int:
    return series.keyframe.imagelength * series.keyframe.imagewidth


def _axes(names: str, shape: tuple[int, ...]) -> tuple[int, int, int | None]:
    """Those of the rows, the columns and the channels."""
    if names == "QYX":  # an array that was saved without naming its axes
        square = shape[0] == shape[1] or shape[1] == shape[2]  # and may have more bands than rows
        bands_first = shape[0] != shape[1] if square else shape[0] < shape[2]
        return (1, 2, 0) if bands_first else (0, 1, 2)
    if names == "QQYX" and shape[3] < min(*shape[1:3], 16):  # such arrays, with a few bands last
        return 1, 2, 3
    bands = next((names.index(name) for name in "SC" if name in names), None)
    return names.index("Y"), names.index("X"), bands


def _planes(series: Any) -> Iterator[np.ndarray]:
    kept = [axis for axis in _axes(series.axes, series.shape) if axis is not None]
    values = np.moveaxis(series.asarray(), kept, range(-len(kept), 0))
    if values.dtype.kind not in "uif":
        raise ValueError(f"its values are of the type {values.dtype}")
    return (np.atleast_3d(values[index]) for index in np.ndindex(values.shape[: -len(kept)]))


def _alpha_band(page: Any, count: int, reading: Reading) -> int | None:
    """The one that the file calls transparency, unless the network has a channel for it."""
    declared = [number for number, kind in enumerate(page.extrasamples) if kind]
    if not declared or (count in (2, 4) and count == reading.channels):
        return None
    if reading.version == 1:
        return count - 1 if count in (2, 4) else None
    return count - len(page.extrasamples) + declared[0]


def _may_be_data(tiff: tifffile.TiffFile, page: Any, reading: Reading) -> bool:
    """Unless told otherwise, tifffile and GDAL call any fourth band transparency, infrared too."""
    if reading.version == 1:
        return tiff.is_shaped
    as_by_default = page.photometric == _RGB and page.extrasamples[0] not in (0, _PREMULTIPLIED)
    return as_by_default and (tiff.is_shaped or any(tag in page.tags for tag in _GEO_TAGS))


def _mask_page(tiff: tifffile.TiffFile, page: Any) -> Any:
    """GDAL's, which is 0 where there is no data."""
    masks = (each.keyframe for each in tiff.series if each.keyframe.subfiletype == _MASK)
    return next((each for each in masks if each.shape == (page.imagelength, page.imagewidth)), None)


def _described(values: np.ndarray, layout: _Layout, reading: Reading) -> Raw:
    """A plane, with what the tags say of it."""
    raw = Raw(values, layout.page.photometric == _WHITE_IS_ZERO)
    if layout.alpha is not None:
        band = values[..., layout.alpha]
        opaque = 1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max
        if reading.version == 1:
            if not layout.doubtful or (band == opaque).all():
                opacity = (band[..., None] / opaque).clip(0, 1)
                raw = replace(raw, values=values[..., :-1], opacity=opacity)
        elif not layout.doubtful or is_mask(band, opaque):
            premultiplied = _PREMULTIPLIED in layout.page.extrasamples
            raw = with_alpha(raw, layout.alpha, opaque, premultiplied)
    return replace(raw, missing=_missing(raw.values, layout.no_data))


def _no_data_value(page: Any) -> float | None:
    """GDAL's tag is text. None where that is absent, empty or no number."""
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
    """By tifffile, with the codecs that are installed."""
    known = page.compression in tifffile.TIFF.DECOMPRESSORS
    return known and page.predictor in tifffile.TIFF.UNPREDICTORS and not page.bitspersample % 8


def _by_pillow(file: BinaryIO, page_number: int) -> Image.Image:
    image = Image.open(file, formats=["TIFF"])
    image.seek(page_number)
    return image


def _pillow_keeps_values(file: BinaryIO, layout: _Layout) -> bool:
    return pillow_mode(file, layout.page_number).startswith(("I", "F", "RGBA"))


def pillow_mode(file: BinaryIO, page_number: int = 0) -> str:
    """Nothing, for a file that Pillow cannot open."""
    try:
        return _by_pillow(file, page_number).mode
    except Image.UnidentifiedImageError:
        return ""
