"""Decoding any image file to upright 8-bit pixels. Every pipeline and command uses this."""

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

from vissl_uota.data import dicom, jpeg2000, stacks, tiff
from vissl_uota.data.preprocessing import FULL, Preprocessing
from vissl_uota.data.raw import TOO_LARGE, RawPixels, refuse_oversize, to_rgb, with_channels
from vissl_uota.errors import UotaError, UsageError, cause_of
from vissl_uota.extras import import_extra

REDUCTIONS = (1, 2, 4, 8)  # the scales at which a JPEG can be decoded
BROKEN_SHARE, BROKEN_FILES = 0.05, 10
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
_KNOWN = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF", "JPEG2000")
_FORMATS = [name for name in _KNOWN if name in Image.OPEN]
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
# The extensions that need an extra, by the library and the extra's name.
_EXTRAS = {
    ("pydicom", "dicom"): (".dcm", ".dicom"),
    ("pi_heif", "heic"): (".heic", ".heif", ".hif"),
}
_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")  # a JPEG's other frames are previews and depth maps


class BrokenImage(Exception):
    """The file at `path` cannot be decoded completely, for `reason`."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, reason)
        self.path, self.reason = path, reason


def too_many_broken(broken: int, images: int) -> bool:
    """Return whether so many of the images are broken or missing that a command must stop."""
    return (broken >= BROKEN_FILES and broken > BROKEN_SHARE * images) or 2 * broken > images


class Pixels(Protocol):
    """An opened image or tile, with its upright size."""

    width: int
    height: int
    reducible: bool  # whether `pixels` heeds its reduction

    def pixels(self, reduction: int = 1) -> np.ndarray:
        """Decode to upright uint8 `[height, width, channels]`.

        If the image is `reducible`, it comes up to `reduction` times smaller, which is faster.
        """


class PillowImage:
    """An image that Pillow has opened. Its upright size is known before it is decoded.

    Args:
        image: The opened image.
        file: Its file, if it has one, which faster or deeper decoders read again.
        channels: How many channels `pixels` returns.
    """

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
        """Decode to upright RGB. A JPEG comes up to `reduction` times smaller."""
        image = self._image
        if reduction > 1 and self.reducible:
            image.draft(None, (max(1, image.width // reduction), max(1, image.height // reduction)))
        image.load()
        turn = _UPRIGHT.get(self.orientation)
        return to_rgb(image) if turn is None else to_rgb(image).transpose(turn)

    def pixels(self, reduction: int = 1) -> np.ndarray:
        """Return `rgb` as `[height, width, channels]`. A plain JPEG skips Pillow's copies."""
        facts = self._image.format, self._image.mode, self.orientation, reduction
        if self._file and facts == ("JPEG", "RGB", 1, 1):
            self._file.seek(0)
            with suppress(ValueError):  # whether a flawed file is usable is for Pillow to say
                return with_channels(simplejpeg.decode_jpeg(self._file.read()), self._channels)
        return with_channels(np.asarray(self.rgb(reduction)), self._channels)

    def raw(self, deep_colour: bool) -> RawPixels | None:
        """Return the stored values if `rgb` would lose bits or a wanted channel, else None.

        `deep_colour` says that the file is a 16-bit colour PNG.
        """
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
        return RawPixels(values, opacity=opacity).upright(self.orientation)


class RawImage:
    """An opened image whose stored values are scaled to 8 bits as `preprocessing` says."""

    reducible = False

    def __init__(self, raw: RawPixels, preprocessing: Preprocessing) -> None:
        self.raw, self._preprocessing = raw, preprocessing
        self.height, self.width, self.own_channels = raw.values.shape

    def pixels(self, reduction: int = 1) -> np.ndarray:
        """Return uint8 `[height, width, channels]`, always at full scale."""
        return with_channels(self.raw.levels(self._preprocessing), self._preprocessing.channels)

    def rgb(self) -> Image.Image:
        """Return the pixels as a PIL image in RGB."""
        return Image.fromarray(with_channels(self.pixels(), 3))


OpenedImage = PillowImage | RawImage
Content = BinaryIO | Image.Image | np.ndarray


@contextmanager
def open_image(
    path: Path, preprocessing: Preprocessing = FULL, fetch: Callable[[], Content] | None = None
) -> Iterator[OpenedImage]:
    """Open an image by its content, whatever its extension.

    A failure to decode it, here or inside the `with` block, is a `BrokenImage`.

    Args:
        path: The image's file. With `fetch`, it is only used in messages.
        preprocessing: How deep images are scaled, and how many channels are wanted.
        fetch: Returns the image's content, if it is not a file of its own.
    """
    try:
        with ExitStack() as files, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the decoders' remarks on metadata and on large images
            yield _opened(fetch() if fetch else files.enter_context(path.open("rb")), preprocessing)
    except Image.UnidentifiedImageError as problem:
        raise BrokenImage(path, "not an image") from problem
    except Image.DecompressionBombError as problem:
        raise BrokenImage(path, TOO_LARGE) from problem
    except UsageError as problem:  # such as an extra that one stray file lacks, hours into a run
        raise BrokenImage(path, str(problem)) from problem
    except (MemoryError, UotaError, BrokenImage):
        raise
    except Exception as problem:  # the decoders raise many kinds on damaged data
        raise BrokenImage(path, cause_of(problem)) from problem


def _opened(content: Content, preprocessing: Preprocessing) -> OpenedImage:
    if isinstance(content, np.ndarray):
        return RawImage(RawPixels(content), preprocessing)
    if isinstance(content, Image.Image):
        photo = PillowImage(content, None, preprocessing.channels)
        return RawImage(raw, preprocessing) if (raw := photo.raw(deep_colour=False)) else photo
    head = content.read(dicom.HEAD)
    if not head:
        raise ValueError("an empty file")
    content.seek(0)
    if raw := _read_raw(content, head, preprocessing):
        return RawImage(raw, preprocessing)
    content.seek(0)
    image = _open_with_pillow(content, head)
    photo = PillowImage(image, content, preprocessing.channels)
    animated = image.format in _ANIMATED and getattr(image, "is_animated", False)
    if animated and not preprocessing.plain_decoding:
        frames = stacks.project_frames(ImageSequence.Iterator(image), preprocessing.channels)
        return RawImage(frames.upright(photo.orientation), preprocessing)
    deep_colour = image.format == "PNG" and head[_PNG_DEPTH] == 16 and photo.own_channels == 3
    raw = photo.raw(deep_colour and not preprocessing.is_full_rgb)
    return RawImage(raw, preprocessing) if raw else photo


def _read_raw(file: BinaryIO, head: bytes, preprocessing: Preprocessing) -> RawPixels | None:
    """Read DICOM, JPEG 2000 or TIFF. Return None for a file that is left to Pillow."""
    plain, channels = preprocessing.plain_decoding, preprocessing.channels
    if dicom.is_dicom(head):
        return dicom.read_dicom(file, first_frame=plain)
    if head.startswith(jpeg2000.MAGIC):
        return jpeg2000.read_jpeg2000(file, channels)
    if not head.startswith(tiff.MAGIC):
        return None
    return tiff.read_first_plane(file, preprocessing) if plain else tiff.read_tiff(file, channels)


def _open_with_pillow(file: BinaryIO, head: bytes) -> Image.Image:
    brands = head[8 : int.from_bytes(head[:4], "big")]
    # AVIF has HEIC's container, and may begin with one of its brands.
    if head[4:8] == b"ftyp" and brands.startswith(_HEIC_BRANDS) and b"avi" not in brands:
        return import_extra("pi_heif", "heic", "HEIC").HeifImageFile(file)  # upright already
    return Image.open(file, formats=_FORMATS)


def refuse_missing_extras(names: Iterable[str]) -> None:
    """Raise `MissingExtra` if one of these file names needs a library that is missing."""
    missing = {key: suffixes for key, suffixes in _EXTRAS.items() if not find_spec(key[0])}
    for name in names if missing else ():
        for (library, extra), suffixes in missing.items():
            if name.lower().endswith(suffixes):
                import_extra(library, extra, f"{name}: this format")


def _orientation(image: Image.Image) -> int:
    with suppress(SyntaxError, TypeError, ValueError):  # damaged metadata around whole pixels
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1
