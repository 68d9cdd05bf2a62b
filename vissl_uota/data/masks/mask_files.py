"""Reading a mask file: what it stores, and the class numbers that a legend makes of that."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image

from vissl_uota.data.masks.legend import COLOURED, IGNORE, WHITE, Legend, code_of, describe_code
from vissl_uota.data.raw import upright
from vissl_uota.errors import UsageError, as_usage_error

_FORMATS = ("PNG", "TIFF", "BMP", "GIF", "PPM", "WEBP", "JPEG", "JPEG2000")
_PNG_DEPTH = 24  # the place of that byte in the file


class StoredMask(NamedTuple):
    """The content of a mask file.

    Attributes:
        values: int64 `[height, width]`: codes, or indices into `palette`.
        palette: The code of each index's colour, if the file has a palette.
        lossy: It is a JPEG, or a lossy WebP.
        turned: It has an EXIF orientation of its own, which `values` has had applied.
    """

    values: np.ndarray
    palette: np.ndarray | None
    lossy: bool
    turned: bool


class MaskFile(NamedTuple):
    """An image's mask, in a file.

    Attributes:
        orientation: The image's EXIF orientation, if the mask was drawn without heeding it.
        blended: The masks of its set have blended edges.
    """

    path: Path
    orientation: int = 1
    blended: bool = False

    def read(self, legend: Legend, size: tuple[int, int]) -> np.ndarray:
        """Return uint8 class numbers, for an upright image of this width and height."""
        stored = read_stored(self.path)
        used = distinct(stored.values)[0]
        numbers = class_numbers(used, stored.palette, legend, self.blended, self.path)
        mask = np.asarray(numbers, np.uint8)[np.searchsorted(used, stored.values)]
        return resized(upright(mask, self.orientation).copy(), size)


def read_stored(file: Path) -> StoredMask:
    """Read a mask file by its content, whatever its extension."""
    with (
        as_usage_error(f"Cannot read the mask {file}", Exception),  # decoders raise many kinds
        Image.open(file, formats=[each for each in _FORMATS if each in Image.OPEN]) as image,
    ):
        if getattr(image, "n_frames", 1) > 1:
            raise ValueError("it has several pages or frames, and a mask has one")
        image.load()
        orientation, palette = image.getexif().get(ExifTags.Base.Orientation, 1), None
        if image.mode == "P":
            strip = image.resize((256, 1))
            strip.putdata(range(256))
            values, palette = np.asarray(image, np.int64), np.asarray(strip.convert("RGBA"))
            palette = _codes(palette, shown=palette[0, distinct(values)[0]])[0]
        elif image.mode == "L" or image.mode.startswith(("I", "F")):
            if not np.array_equal(values := np.asarray(image), values.round()):
                raise ValueError("it holds fractions, and a mask holds whole numbers")
        else:
            values = _codes(pixels := _rgba(image, file), shown=pixels.reshape(-1, 4))
        values = upright(values.astype(np.int64), orientation)
        return StoredMask(values, palette, _is_lossy(image, file), orientation != 1)


def distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted distinct values and their counts, by way of a mask's long runs."""
    flat = values.ravel()
    starts = np.flatnonzero(np.r_[len(flat) > 0, flat[1:] != flat[:-1]])
    used, runs = np.unique(flat[starts], return_inverse=True)
    return used, np.bincount(runs, np.diff(starts, append=len(flat))).astype(np.int64)


def class_numbers(
    used: np.ndarray, palette: np.ndarray | None, legend: Legend, blended: bool, file: Path
) -> list[int]:
    """Return the class number of each value that is `used` in a mask, or refuse an unknown one.

    In `blended` masks, a grey between black and white goes to the nearer of them, and any other
    blend is ignored.
    """
    readings = list(_readings(used, palette, legend))
    for codes, numbers in readings:
        if numbers.keys() >= set(codes):
            return [numbers[code] for code in codes]
    codes, numbers = readings[-1]
    if blended and legend.is_binary:
        return [numbers[WHITE if _green(code) > WHITE // 2 else 0] for code in codes]
    if blended:
        return [numbers.get(code, IGNORE) for code in codes]
    raise unknown_code(file, min(set(codes) - numbers.keys()), legend)


def unknown_code(file: Path, code: int, legend: Legend) -> UsageError:
    """Return the error for a mask that holds a code of no class."""
    known = "listed colours" if code >= COLOURED else f"values 0 to {len(legend.classes) - 1}"
    if legend.codes and code < COLOURED:
        known = f"codes such as {describe_code(legend.codes[-1][0])}"
    fix = "add its class" if code >= COLOURED else f"add its class, or pass --ignore {code}"
    return UsageError(
        f"The mask {file} holds {describe_code(code)}, which is of no class: the "
        f"{len(legend.classes)} classes have the {known}. Correct the mask, or, before fitting, "
        f"{fix}. The class list is given with --classes."
    )


def resized(mask: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Return a mask at this width and height. No values are blended."""
    if mask.shape[::-1] == size:
        return mask
    return np.array(Image.fromarray(mask).resize(size, Image.Resampling.NEAREST))


def _readings(
    used: np.ndarray, palette: np.ndarray | None, legend: Legend
) -> Iterator[tuple[list[int], dict[int, int]]]:
    """Yield the ways to read a mask, the likeliest first: its codes, and each code's class."""
    values = used.tolist()
    if palette is None:
        yield values, legend.by_colour | (legend.by_code if max(values) < COLOURED else {})
        return
    shown, own = palette[used].tolist(), dict(enumerate(map(code_of, legend.colours)))
    if all(own.get(i) == code or i == IGNORE for i, code in zip(values, shown, strict=True)):
        written = {number: number for number in (*own, IGNORE)}  # as by `write_mask`
        yield values, written if legend.codes else legend.by_code | {IGNORE: IGNORE}
    if len(set(shown)) == len(shown) and max(shown) < COLOURED:  # an optimiser's palette of greys
        yield shown, legend.by_code
    if legend.codes or len(set(shown)) == len(shown):
        yield shown, legend.by_colour
    if not legend.codes:
        yield values, legend.by_code


def _is_lossy(image: Image.Image, file: Path) -> bool:
    return image.format == "JPEG" or (image.format == "WEBP" and b"VP8L" not in file.read_bytes())


def _rgba(image: Image.Image, file: Path) -> np.ndarray:
    with file.open("rb") as content:
        deep = image.format == "PNG" and content.read(_PNG_DEPTH + 1)[-1] == 16
    if deep:  # of which Pillow keeps the upper 8 bits, where small indices are all 0
        raise ValueError("it has 16 bits in each of several channels. Save it with one channel")
    return np.asarray(image.convert("RGBA"))


def _codes(pixels: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """Return the codes of RGBA `pixels`. `shown` is `[n, 4]`, the colours that the mask uses.

    What is transparent is black. Black on a transparent ground is therefore made white.
    """
    half = shown[:, 3].max() / 2
    red, green, blue, alpha = np.moveaxis(pixels.astype(np.int64), -1, 0)
    if (clear := shown[:, 3] < half).any() and not shown[~clear, :3].any():
        return WHITE * (alpha >= half)
    grey = (red == green) & (green == blue)
    return np.where(grey, red, COLOURED + (red << 16 | green << 8 | blue)) * (alpha >= half)


def _green(code: int) -> int:
    return code >> 8 & 255 if code >= COLOURED else code
