"""The one way from a file to upright 8-bit RGB, shared by every pipeline and command."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Protocol

import numpy as np
import simplejpeg
from PIL import ExifTags, Image, JpegImagePlugin

REDUCTIONS = (1, 2, 4, 8)  # the scales at which a JPEG can be decoded
MAX_PIXELS = 150_000_000
_TOO_LARGE = f"it has over {MAX_PIXELS:,} pixels"

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
Image.init()
_FORMATS: list[str] = [
    f for f in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF") if f in Image.OPEN
]


class BrokenImage(Exception):
    """A file that cannot be decoded whole."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, reason)
        self.path, self.reason = path, reason


class Pixels(Protocol):
    """An opened image, whose `pixels` are upright uint8 `[height, width, 3]`."""

    width: int
    height: int
    reducible: bool  # whether `pixels` heeds its reduction

    def pixels(self, reduction: int = 1) -> np.ndarray: ...


class Photo:
    """An opened image, whose upright size is known before its pixels are decoded."""

    def __init__(self, file: BinaryIO) -> None:
        image: Image.Image = Image.open(file, formats=_FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise ValueError(_TOO_LARGE)
        if image.format == "TIFF":
            image.load()  # Pillow turns a TIFF upright as it loads, and drops the tag
        self._file, self._image = file, image
        self.reducible = isinstance(image, JpegImagePlugin.JpegImageFile)
        self._orientation = _orientation(image)
        self.width, self.height = image.size[:: -1 if self._orientation >= 5 else 1]

    def rgb(self, reduction: int = 1) -> Image.Image:
        """Decode. A JPEG comes up to `reduction` times smaller; other formats come whole."""
        image = self._image
        if reduction > 1:
            image.draft(None, (max(1, image.width // reduction), max(1, image.height // reduction)))
        image.load()
        image = _to_rgb(image)
        if self._orientation in _UPRIGHT:
            image = image.transpose(_UPRIGHT[self._orientation])
        return image

    def pixels(self, reduction: int = 1) -> np.ndarray:
        """`rgb` as an array. A plain JPEG goes straight into one, without Pillow's copies."""
        image = self._image
        if (image.format, image.mode, self._orientation, reduction) == ("JPEG", "RGB", 1, 1):
            self._file.seek(0)
            with suppress(ValueError):  # whether a flawed file is usable is for Pillow to say
                return simplejpeg.decode_jpeg(self._file.read())
        return np.asarray(self.rgb(reduction))


@contextmanager
def open_photo(path: Path) -> Iterator[Photo]:
    """Open `path` by its content, whatever its extension. Failing to decode is a `BrokenImage`."""
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's remarks on metadata and on large images
            yield Photo(file)
    except Image.UnidentifiedImageError as problem:
        reason = "not an image" if path.stat().st_size else "an empty file"
        raise BrokenImage(path, reason) from problem
    except Image.DecompressionBombError as problem:
        raise BrokenImage(path, _TOO_LARGE) from problem
    except MemoryError:
        raise
    except Exception as problem:  # Pillow's decoders raise many kinds on damaged data
        raise BrokenImage(path, getattr(problem, "strerror", None) or str(problem)) from problem


def read_image(path: Path) -> Image.Image:
    with open_photo(path) as photo:
        return photo.rgb()


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, TypeError, ValueError):  # damaged metadata around whole pixels
        return 1


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        image = _to_eight_bits(image)
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Scale deep grey values, which Pillow's own conversion would clip to white."""
    values = np.asarray(image)
    white = 1.0 if image.mode == "F" else 65535.0
    white = max(white, float(np.nanmax(values)))
    grey = np.nan_to_num(values * np.float32(255 / white)).round().clip(0, 255).astype(np.uint8)
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)
