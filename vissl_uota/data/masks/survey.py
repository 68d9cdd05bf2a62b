"""One pass over a set of masks: whether they fit their images, and what they hold."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from vissl_uota import console
from vissl_uota.data.decoding import BrokenImage, PillowImage, too_many_broken
from vissl_uota.data.masks.legend import COLOURED, WHITE
from vissl_uota.data.masks.mask_files import MaskFile, StoredMask, distinct, read_stored
from vissl_uota.data.masks.masked_images import MaskedImages
from vissl_uota.data.masks.outlines import Outlines
from vissl_uota.errors import UsageError, first_few

_MOST_CODES = 4096  # of one mask, or of a set. Any more are blends.
_FLAT_SHARE, _SOFT_SHARE = 0.05, 0.25
_JPEG_NOISE, _JPEG_NOISY_SHARE = 24, 0.1
_SQUARE = np.ones((3, 3), np.uint8)


class Kind(NamedTuple):
    """What decides how a mask is read: the values in it, and their colours if it has a palette."""

    values: tuple[int, ...]
    shown: tuple[int, ...] | None

    @property
    def codes(self) -> tuple[int, ...]:
        """The codes of what a viewer shows."""
        return self.shown or self.values


@dataclass
class Survey:
    """What mask files hold. A palette's indices count as their colours.

    Attributes:
        kinds: The first file of each kind.
        pixels: How many pixels have each code.
        flat: How many of them have only neighbours of that code.
        between: How many lie between a darker and a brighter neighbour, as blends do.
        lossy: One of the files with lossy compression, if there are any.
    """

    kinds: dict[Kind, Path] = field(default_factory=dict)
    pixels: Counter[int] = field(default_factory=Counter)
    flat: Counter[int] = field(default_factory=Counter)
    between: Counter[int] = field(default_factory=Counter)
    lossy: Path | None = None

    @classmethod
    def of(cls, stored: StoredMask, file: Path) -> "Survey":
        """Survey one mask."""
        used, palette = distinct(stored.values)[0][:_MOST_CODES], stored.palette
        shown = None if palette is None else tuple(palette[used].tolist())
        codes = stored.values if palette is None else palette[stored.values]
        levels = _levels(codes)
        low, high = cv2.erode(levels, _SQUARE), cv2.dilate(levels, _SQUARE)
        flat, between = (np.atleast_3d(e) for e in (low == high, (low < levels) & (levels < high)))
        parts = codes, codes[flat.all(axis=2)], codes[between.any(axis=2)]
        pixels, flats, blends = map(_counted, parts)
        survey = cls({Kind(tuple(used.tolist()), shown): file}, pixels, flats, blends)
        if stored.lossy:  # whose blocks may be flat, and a little off
            noise = [code for code in survey.flat if 0 < min(code, WHITE - code) <= _JPEG_NOISE]
            if sum(map(survey.flat.__getitem__, noise)) < _JPEG_NOISY_SHARE * codes.size:
                survey.flat.subtract({code: survey.flat[code] for code in noise})
            survey.lossy = file
        return survey

    def add(self, other: "Survey") -> None:
        """Add the masks of another survey."""
        for kind, file in other.kinds.items():
            if len(kind.values) <= WHITE + 1 or len(self.pixels) < _MOST_CODES:
                self.kinds.setdefault(kind, file)
        for name in ("pixels", "flat", "between"):
            counts, room = getattr(self, name), len(self.pixels) < 16 * _MOST_CODES
            added = getattr(other, name).items()
            counts.update({c: n for c, n in added if room or c in self.pixels or other.flat[c]})
        self.lossy = self.lossy or other.lossy

    @property
    def solid(self) -> set[int]:
        """The codes that fill areas."""
        return {code for code, n in self.pixels.items() if self.flat[code] > _FLAT_SHARE * n}

    @property
    def blends(self) -> set[int]:
        """The codes that look like a blended edge's. Just a few are taken for thin classes."""
        solid = self.solid
        found = {c for c, n in self.pixels.items() if c not in solid and 2 * self.between[c] > n}
        return found if solid and 3 * len(found) >= len(self.pixels) else set()

    @property
    def has_soft_edges(self) -> bool:
        """Whether many edges are ramps, even if every value on them is a class's."""
        edges = self.pixels.total() - self.flat.total()
        return bool(self.solid) and self.between.total() > _SOFT_SHARE * edges

    def file_with(self, code: int) -> Path:
        """Return a mask that holds this code."""
        having = (file for kind, file in self.kinds.items() if code in (*kind.codes, *kind.values))
        return next(having, next(iter(self.kinds.values())))


class _Look(NamedTuple):
    """An image's upright size and EXIF orientation, and its mask's size and content."""

    size: tuple[int, int]
    orientation: int
    mask_size: tuple[float, float]
    survey: Survey


def checked(masked: MaskedImages) -> tuple[MaskedImages, Survey]:
    """Return the masks of the images that can be read, with their sizes, and what they hold."""
    survey, looks, broken = Survey(), dict[int, _Look](), list[str]()
    with console.progress_bar() as bar:
        found = masked.images.map(partial(_look, masked))
        for row, look in enumerate(bar.track(found, len(masked), description="Checking masks")):
            if isinstance(look, str):
                broken.append(look)
            else:
                survey.add(look.survey)
                looks[row] = look._replace(survey=survey)
    if broken:
        text = f"{len(broken):,} image(s) with a mask cannot be read: {first_few(broken, 3)}."
        if too_many_broken(len(broken), len(masked)):
            raise UsageError(text)
        console.warn(f"{text} They are left out.")
    sizes = np.array([look.size for look in looks.values()])
    return _fitted(replace(masked.only(looks), sizes=sizes), list(looks.values())), survey


def _look(masked: MaskedImages, row: int) -> _Look | str:
    """Return what there is to know of a row, or why its image cannot be read."""
    try:
        with masked.images.open_whole(row) as photo:
            size = photo.width, photo.height
            orientation = photo.orientation if isinstance(photo, PillowImage) else 1
    except BrokenImage as problem:
        return f"{problem.path} ({problem.reason})"
    if isinstance(source := masked.sources[row], Outlines):
        return _Look(size, 1, source.image.size or size, Survey())
    stored = read_stored(source.path)
    height, width = stored.values.shape
    turn = 1 if stored.turned else orientation
    return _Look(size, turn, (width, height), Survey.of(stored, source.path))


def _fitted(masked: MaskedImages, looks: list[_Look]) -> MaskedImages:
    """Refuse masks that do not cover their images, and turn those that ignore the EXIF tag.

    The shape does not show that for a square or upside-down image, so those follow the others.
    """
    upright = [_same_shape(look.mask_size, look.size) for look in looks]
    across = [e.orientation >= 5 and _same_shape(e.mask_size[::-1], e.size) for e in looks]
    sideways = (row for row, look in enumerate(looks) if look.orientation >= 5)
    telling = {across[row] for row in sideways if upright[row] != across[row]}
    sources, scaled, doubtful = list(masked.sources), [], []
    for row, (look, source) in enumerate(zip(looks, masked.sources, strict=True)):
        if not (upright[row] or across[row]):
            raise _other_size(source.path, masked.images.path(row), look)
        doubt = look.orientation > 1 and upright[row] and (across[row] or look.orientation < 5)
        if doubt and len(telling) != 1:
            doubtful.append(str(masked.images.path(row)))
        turned = not upright[row] or (doubt and telling == {True})
        if turned and isinstance(source, MaskFile):
            sources[row] = source._replace(orientation=look.orientation)
        if sorted(look.mask_size) != sorted(look.size):
            scaled.append(_sizes(source.path, masked.images.path(row), look))
    if scaled:
        console.warn(f"{len(scaled):,} mask(s) are scaled to their images' size. {scaled[0]}.")
    if doubtful:
        console.warn(
            f"{len(doubtful):,} image(s) are turned by their EXIF tag: {first_few(doubtful, 2)}. "
            "Their masks are taken to fit them as viewers show them. `inspect` draws both."
        )
    return replace(masked, sources=sources)


def _same_shape(one: tuple[float, float], other: tuple[float, float]) -> bool:
    """Return whether one size is the other scaled, up to the rounding of the smaller."""
    small, large = sorted((one, other))
    scale = max(small) / max(large)
    cropped = 0 < max(large) - max(small) <= 2 or (max(large) == max(small) and small != large)
    return not cropped and all(abs(a - scale * b) < 1 for a, b in zip(small, large, strict=True))


def _sizes(mask: Path, image: Path, look: _Look) -> str:
    own, wanted = (" x ".join(f"{n:.0f}" for n in size) for size in (look.mask_size, look.size))
    return f"The mask in {mask} is {own}, and its image {image} is {wanted}"


def _other_size(mask: Path, image: Path, look: _Look) -> UsageError:
    fix = "Save the mask at the image's size, without cropping or padding either."
    if _same_shape(look.mask_size[::-1], look.size):
        fix = "One of them is turned, perhaps by an EXIF tag. Save both upright."
    return UsageError(f"{_sizes(mask, image, look)}. {fix}")


def _levels(codes: np.ndarray) -> np.ndarray:
    """Return the grey values, or else the red, green and blue ones, in a type that OpenCV takes."""
    if codes.max() < COLOURED:
        return codes.astype(np.float32)
    channels = [np.where(codes < COLOURED, codes, codes >> shift) for shift in (16, 8, 0)]
    return np.dstack([each.astype(np.uint8) for each in channels])


def _counted(codes: np.ndarray) -> Counter[int]:
    used, counts = distinct(codes)
    commonest = np.argsort(-counts, kind="stable")[:_MOST_CODES]
    return Counter(dict(zip(used[commonest].tolist(), counts[commonest].tolist(), strict=True)))
