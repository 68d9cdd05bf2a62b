"""The one way from a file to upright 8-bit pixels, shared by every pipeline and command."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO, Protocol

import cv2
import numpy as np
import simplejpeg
from PIL import ExifTags, Image, ImageSequence, JpegImagePlugin

from vissl_uota.data import dicom, heic, jpeg2000, stacks, tiff
from vissl_uota.data.raw import Raw, to_rgb
from vissl_uota.data.reading import (
    FULL,
    TOO_LARGE,
    Reading,
    refuse_oversize,
    with_channels,
)
from vissl_uota.errors import UotaError, UsageError
from vissl_uota.extras import import_extra

REDUCTIONS = (1, 2, 4, 8)  # the scales at which a JPEG can be decoded
_PNG_DEPTH = 24  # the place of that byte in the file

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
    name
    for name in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF", "JPEG2000")
    if name in Image.OPEN
]
_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")  # a JPEG's other frames are previews and depth maps


class BrokenImage(Exception):
    """A file that cannot be decoded whole."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, reason)
        self.path, self.reason = path, reason


class Pixels(Protocol):
    """An opened image, whose `pixels` are upright uint8 `[height, width, channels]`."""

    width: int
    height: int
    reducible: bool  # whether `pixels` heeds its reduction

    def pixels(self, reduction: int = 1) -> np.ndarray: ...


class Photo:
    """An opened picture, whose upright size is known before its pixels are decoded."""

    def __init__(self, image: Image.Image, file: BinaryIO | None, channels: int) -> None:
        refuse_oversize(image.width * image.height, 1)
        if image.format == "TIFF":
            image.load()  # Pillow turns a TIFF upright as it loads, and drops the tag
        self._file, self._image, self._channels = file, image, channels
        self.own_channels = 1 if Image.getmodebase(image.mode) == "L" else 3
        self.reducible = isinstance(image, JpegImagePlugin.JpegImageFile)
        self.orientation = _orientation(image)
        self.width, self.height = image.size[:: -1 if self.orientation >= 5 else 1]

    def rgb(self, reduction: int = 1) -> Image.Image:
        """Decode. A JPEG comes up to `reduction` times smaller; other formats come whole."""
        image = self._image
        if reduction > 1 and self.reducible:
            image.draft(None, (max(1, image.width // reduction), max(1, image.height // reduction)))
        image.load()
        image = to_rgb(image)
        if self.orientation in _UPRIGHT:
            image = image.transpose(_UPRIGHT[self.orientation])
        return image

    def pixels(self, reduction: int = 1) -> np.ndarray:
        """`rgb` as an array. A plain JPEG goes straight into one, without Pillow's copies."""
        facts = self._image.format, self._image.mode, self.orientation, reduction
        if self._file and facts == ("JPEG", "RGB", 1, 1):
            self._file.seek(0)
            with suppress(ValueError):  # whether a flawed file is usable is for Pillow to say
                return with_channels(simplejpeg.decode_jpeg(self._file.read()), self._channels)
        return with_channels(np.asarray(self.rgb(reduction)), self._channels)

    def raw(self, deep_colour: bool) -> Raw | None:
        """The values, where `rgb` would lose some of their depth, or a channel that is wanted."""
        image, opacity = self._image, None
        wanted = (image.mode, self._channels) in (("LA", 2), ("RGBA", 4))
        if deep_colour and self._file:  # of which Pillow keeps the upper 8 bits
            self._file.seek(0)
            values = cv2.imdecode(np.frombuffer(self._file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
            if values is None:
                raise ValueError("its pixels are damaged or truncated")
            values[..., :3] = values[..., 2::-1].copy()
            if values.shape[2] == 4 and not wanted:
                values, opacity = values[..., :3], values[..., 3:] / 65535
        elif wanted or image.mode.startswith(("I", "F")):
            values = np.atleast_3d(np.asarray(image))
            opacity = values != image.info["transparency"] if "transparency" in image.info else None
        else:
            return None
        return Raw(values, opacity=opacity).upright(self.orientation)


class Measured:
    """An opened image whose values `reading` turns into pixels."""

    reducible = False

    def __init__(self, raw: Raw, reading: Reading) -> None:
        self.raw, self._reading = raw, reading
        self.height, self.width, self.own_channels = raw.values.shape

    def pixels(self, reduction: int = 1) -> np.ndarray:
        return with_channels(self.raw.levels(self._reading), self._reading.channels)

    def rgb(self, reduction: int = 1) -> Image.Image:
        return Image.fromarray(with_channels(self.pixels(), 3))


Opened = Photo | Measured
Content = BinaryIO | Image.Image | np.ndarray


@contextmanager
def open_photo(
    path: Path, reading: Reading = FULL, fetch: Callable[[], Content] | None = None
) -> Iterator[Opened]:
    """Open `path` by its content, whatever its extension. Failing to decode is a `BrokenImage`.

    Args:
        fetch: Gives the image, where it is no file of its own.
    """
    try:
        with ExitStack() as files, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the decoders' remarks on metadata and on large images
            yield _opened(fetch() if fetch else files.enter_context(path.open("rb")), reading)
    except Image.UnidentifiedImageError as problem:
        raise BrokenImage(path, "not an image") from problem
    except Image.DecompressionBombError as problem:
        raise BrokenImage(path, TOO_LARGE) from problem
    except UsageError as problem:  # such as an extra that one stray file lacks, hours into a run
        raise BrokenImage(path, str(problem)) from problem
    except (MemoryError, UotaError, BrokenImage):
        raise
    except Exception as problem:  # the decoders raise many kinds on damaged data
        reason = getattr(problem, "strerror", None) or " ".join(str(problem).split())
        raise BrokenImage(path, reason or type(problem).__name__) from problem


def _opened(content: Content, reading: Reading) -> Opened:
    if isinstance(content, np.ndarray):
        return Measured(Raw(content), reading)
    if isinstance(content, Image.Image):
        photo = Photo(content, None, reading.channels)
        return Measured(raw, reading) if (raw := photo.raw(deep_colour=False)) else photo
    head = content.read(dicom.HEAD)
    if not head:
        raise ValueError("an empty file")
    content.seek(0)
    if raw := _measurements(content, head, reading):
        return Measured(raw, reading)
    content.seek(0)
    image = heic.open_heic(content) if heic.is_heic(head) else Image.open(content, formats=_FORMATS)
    photo = Photo(image, content, reading.channels)
    if reading.version > 1 and image.format in _ANIMATED and getattr(image, "is_animated", False):
        frames = stacks.of_pictures(ImageSequence.Iterator(image), reading.channels)
        return Measured(frames.upright(photo.orientation), reading)
    deep_colour = image.format == "PNG" and head[_PNG_DEPTH] == 16 and photo.own_channels == 3
    raw = photo.raw(deep_colour and not _as_pillow_does(reading))
    return Measured(raw, reading) if raw else photo


def _measurements(file: BinaryIO, head: bytes, reading: Reading) -> Raw | None:
    """None for a file that is Pillow's to read."""
    if dicom.is_dicom(head):
        return dicom.read_dicom(file, reading)
    if head.startswith(jpeg2000.MAGIC):
        return jpeg2000.read_jpeg2000(file, reading)
    if not head.startswith(tiff.MAGIC):
        return None
    if reading.version == 1 and _as_pillow_does(reading) and tiff.pillow_mode(file):
        return None
    file.seek(0)
    return tiff.read_tiff(file, reading)


def _as_pillow_does(reading: Reading) -> bool:
    return reading.full and reading.channels == 3


def refuse_missing_extras(names: Iterable[str]) -> None:
    """Before any work, as far as the files' names tell."""
    missing = [each for each in (dicom, heic) if not find_spec(each.LIBRARY)]
    for name in names if missing else ():
        for module in missing:
            if name.lower().endswith(module.SUFFIXES):
                import_extra(module.LIBRARY, module.EXTRA, f"{name}: this format")


def read_image(path: Path, reading: Reading = FULL) -> Image.Image:
    with open_photo(path, reading) as photo:
        return photo.rgb()


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, TypeError, ValueError):  # damaged metadata around whole pixels
        return 1
