"""How a model reads image files: its channels, its intensity range, its tiles and its shape."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

Range = tuple[float, float]
MAX_PIXELS, MAX_CHANNELS = 150_000_000, 512
MAX_VALUES = 3 * MAX_PIXELS
TOO_LARGE = f"it has over {MAX_PIXELS:,} pixels"
PAPER_CROP_SHARE = 224 / 256  # the usual central crop of ImageNet's benchmarks
VERSION = 2
LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class Reading:
    """It is chosen once for a set of images, and stored with the model.

    Attributes:
        channels: Those of the network. Grey and RGB files become each other.
        ranges: The values that become black and white, in images of more than 8 bits. There is one
            for all channels, or one for each. With none, each image has its own.
        full: The range is that of the file's type.
        windows: A DICOM file's own window takes the place of `ranges`.
        raw_channels: Those of the files, if most of them are scaled by `ranges`. Otherwise 0.
        tile: The height of the tiles that an image is cut into, in its own pixels.
        aspect: The width of a view over its height.
        crop_share: Outside training, the model sees only this share of the largest central box.
            With None it sees the whole image, squeezed into the shape of its views.
        interpolation: How an image is resized outside training, by Pillow's name for the filter.
        usual_ranges: Those of most images, where a few reach far beyond.
        usual_shares: For each of those, its share of the levels that `own_shares` leaves.
        own_shares: For each of `ranges`, the share of the levels that an image's own range gets.
        version: Of the rules that turn a file into values. A model keeps those that it was fitted
            with. Version 1 takes a stack's first plane, and passes over no-data values and
            DICOM's functional groups.
    """

    channels: int = 3
    ranges: tuple[Range, ...] = ()
    full: bool = False
    windows: bool = True
    raw_channels: int = 0
    tile: int | None = None
    aspect: float = 1.0
    crop_share: float | None = None
    interpolation: str = "bilinear"
    usual_ranges: tuple[Range, ...] = ()
    usual_shares: tuple[float, ...] = ()
    own_shares: tuple[float, ...] = ()
    version: int = VERSION

    @classmethod
    def stored(cls, text: str | None) -> "Reading":
        """A model that was stored without one has the full range."""
        if not text:
            return cls(full=True, version=1)
        facts = {"version": 1, **json.loads(text)}
        return cls(**{name: _frozen(value) for name, value in facts.items()})

    @property
    def has_range(self) -> bool:
        return bool(self.ranges) or self.full

    def for_fitting(self) -> "Reading":
        """With the present rules, unless it has a range that was chosen under others."""
        return self if self.has_range else replace(self, version=VERSION)

    def as_text(self) -> str:
        return json.dumps(asdict(self))

    def ranges_in_words(self) -> str:
        named = ", ".join(f"{low:.6g} to {high:.6g}" for low, high in self.ranges[:4])
        return named + f" and {len(self.ranges) - 4} more" * (len(self.ranges) > 4)

    def scaling_in_words(self) -> str:
        """What a program that feeds the bare network must do to a deep image."""
        scale = f"First scale {self.ranges_in_words()} to 0 to 1, and clip."
        if not self.usual_ranges and not self.own_shares:
            return scale
        return (
            f"{scale} Then mix in the other scalings of its `reading`, as "
            "docs/pixels.md explains. The format onnx does all this itself."
        )


FULL = Reading(full=True)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def refuse_oversize(pixels: int, channels: int) -> None:
    if pixels > MAX_PIXELS:
        raise ValueError(TOO_LARGE)
    if channels > MAX_CHANNELS or pixels * channels > MAX_VALUES:
        raise ValueError(f"it has over {MAX_CHANNELS} channels or {MAX_VALUES:,} values")


def with_channels(levels: np.ndarray, channels: int) -> np.ndarray:
    found = levels.shape[2]
    if found == channels:
        return np.ascontiguousarray(levels)
    if (found, channels) == (1, 3):
        return levels.repeat(3, axis=2)
    if (found, channels) == (3, 1):
        return (levels @ LUMA.astype(np.float32)).round().astype(np.uint8)[..., None]
    raise ValueError(f"it has {found} channel(s), where {channels} are needed")


def for_the_eye(levels: np.ndarray) -> np.ndarray:
    """RGB from the first three channels, or grey from the first of fewer."""
    return with_channels(levels[..., : 3 if levels.shape[2] >= 3 else 1], 3)


def upright(values: np.ndarray, orientation: int) -> np.ndarray:
    """By the tag of EXIF and TIFF."""
    flipped = {2: [1], 3: [0, 1], 4: [0], 6: [0], 7: [0, 1], 8: [1]}.get(orientation, [])
    values = np.flip(values, tuple(flipped))
    return values.swapaxes(0, 1) if 5 <= orientation <= 8 else values
