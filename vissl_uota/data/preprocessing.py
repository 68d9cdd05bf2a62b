"""The one description of a model's input: how an image file becomes the tensor that it sees."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import cycle, islice
from typing import Any

from vissl_uota.errors import first_few

Range = tuple[float, float]
Shape = tuple[int, int]  # height and width
PAPER_CROP_SHARE = 224 / 256  # the usual central crop of ImageNet's benchmarks


@dataclass(frozen=True)
class Normalization:
    """The mean and the standard deviation of each channel, for pixels from 0 to 1."""

    mean: Sequence[float] = (0.0, 0.0, 0.0)
    std: Sequence[float] = (1.0, 1.0, 1.0)

    def for_channels(self, channels: int) -> "Normalization":
        """Adapt it to `channels`. Grey takes the mean, and more channels repeat the values."""
        if channels == 1:
            return Normalization((statistics.fmean(self.mean),), (statistics.fmean(self.std),))
        return Normalization(*(tuple(islice(cycle(x), channels)) for x in (self.mean, self.std)))


IMAGENET = Normalization((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))


@dataclass(frozen=True)
class Preprocessing:
    """How images are decoded, scaled, cut, resized and normalised for one model.

    It is chosen once for a set of images and stored with the model. Training, evaluation,
    prediction and every export follow it.

    Attributes:
        channels: The network's input channels. Grey and RGB files are converted into each other.
        ranges: The values that become black and white in images of more than 8 bits: one pair for
            all channels, or one for each. With none, each image is scaled by its own range.
        full: Use the full range of the file's dtype.
        windows: Use a DICOM file's own window in place of `ranges`.
        raw_channels: The files' channels, if `ranges` applies to most files. Otherwise 0.
        tile: The height of the tiles that an image is cut into, in its own pixels.
        aspect: The input's width divided by its height.
        crop_share: Outside training, the model sees only this fraction of the largest central box.
            With None it sees the whole image, squeezed to the input's shape.
        interpolation: Pillow's name for the filter that resizes images outside training.
        usual_ranges: The ranges of most images, if a few reach far beyond. See `ranges.py`.
        usual_shares: The weight of each usual range, within what `own_shares` leaves.
        own_shares: For each of `ranges`, the weight of an image's own range.
        plain_decoding: Read only the first plane of a stack or animation, and ignore no-data
            values, masks and DICOM's functional groups.
        size: The height of the model's input, in pixels.
        normalization: What is subtracted from the pixels, and what they are divided by.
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
    plain_decoding: bool = False
    size: int = 224
    normalization: Normalization = IMAGENET

    @classmethod
    def from_json(cls, text: str) -> "Preprocessing":
        """Parse what `as_json` has written."""
        return cls(**{name: _frozen(value) for name, value in json.loads(text).items()})

    def as_json(self) -> str:
        """Serialise it, to be stored with a model."""
        return json.dumps(asdict(self))

    @property
    def shape(self) -> Shape:
        """The height and width of the model's input."""
        return shape_of(self.size, self.aspect)

    @property
    def has_range(self) -> bool:
        """Whether the intensity range is fixed, and not each image's own."""
        return bool(self.ranges) or self.full

    @property
    def is_full_rgb(self) -> bool:
        """Whether it asks for RGB over the full range, which Pillow's own conversion gives."""
        return self.full and self.channels == 3

    def for_fitting(self) -> "Preprocessing":
        """Return it for a new fit: without `plain_decoding`, unless a range depends on that."""
        return self if self.has_range else replace(self, plain_decoding=False)

    def describe_ranges(self) -> str:
        """Describe the ranges for the user, as in "7800 to 7930"."""
        return first_few([f"{low:.6g} to {high:.6g}" for low, high in self.ranges], 4)

    def in_words(self) -> str:
        """Say what a program that feeds the bare network must do to an image."""
        mean, std = self.normalization.mean, self.normalization.std
        text = f"It takes {self.size} pixels, with mean {mean} and std {std}."
        if self.ranges:
            text += f" First scale {self.describe_ranges()} to 0 to 1, and clip."
        if self.usual_ranges or self.own_shares:
            text += (
                " Then mix in the other scalings of its `reading`, as docs/pixels.md explains. The "
                "format onnx does all this itself."
            )
        return text


FULL = Preprocessing(full=True)


def shape_of(size: int, aspect: float) -> Shape:
    """Return the height and width of an input that is `size` high and `aspect` times as wide."""
    return size, max(1, round(size * aspect))


def whole_cells(side: float, cell: int) -> int:
    """Round a side to the nearest multiple of a backbone's `cell`, and to at least one."""
    return cell * max(1, round(side / cell))


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return Normalization(tuple(value["mean"]), tuple(value["std"]))
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
