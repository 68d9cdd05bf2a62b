"""How a model reads image files: its channels, its intensity range, its tiles and its shape."""

import json
from dataclasses import asdict, dataclass, field

import numpy as np

Range = tuple[float, float]
MAX_PIXELS, MAX_CHANNELS = 150_000_000, 512
MAX_VALUES = 3 * MAX_PIXELS
TOO_LARGE = f"it has over {MAX_PIXELS:,} pixels"
PAPER_CROP_SHARE = 224 / 256  # the usual central crop of ImageNet's benchmarks
LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class Reading:
    """It is chosen once for a set of images, and stored with the model.

    Attributes:
        channels: Those of the network. Grey and RGB files become each other.
        ranges: The values that become black and white, in images of more than 8 bits. There is one
            for all channels, or one for each. With none, the range is that of the file's type.
        full: That is the model's choice, and no range is to be chosen for it.
        windows: A DICOM file's own window takes the place of `ranges`.
        raw_channels: Those of the files, if most of them are scaled by `ranges`. Otherwise 0.
        tile: The height of the tiles that an image is cut into, in its own pixels.
        aspect: The width of a view over its height.
        crop_share: Outside training, the model sees only this share of the largest central box.
            With None it sees the whole image, squeezed into the shape of its views.
        interpolation: How an image is resized outside training, "bilinear" or "bicubic".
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

    @classmethod
    def stored(cls, text: str | None) -> "Reading":
        """A model that was stored without one has the full range."""
        if not text:
            return FULL
        facts = json.loads(text)
        return cls(**{**facts, "ranges": tuple(map(tuple, facts["ranges"]))})

    def as_text(self) -> str:
        return json.dumps(asdict(self))

    def ranges_in_words(self) -> str:
        named = ", ".join(f"{low:.6g} to {high:.6g}" for low, high in self.ranges[:4])
        return named + f" and {len(self.ranges) - 4} more" * (len(self.ranges) > 4)


FULL = Reading(full=True)


@dataclass
class Raw:
    """An image's values as they were measured.

    Attributes:
        values: Upright, `[height, width, channels]`.
        inverted: The least value is white.
        opacity: From 0 to 1, `[height, width, 1]`.
        shown: The uint8 levels that the file's own window gives.
        usual: Black and white where no range is chosen, if the type of `values` does not tell.
    """

    values: np.ndarray = field(repr=False)
    inverted: bool = False
    opacity: np.ndarray | None = field(default=None, repr=False)
    shown: np.ndarray | None = field(default=None, repr=False)
    usual: Range | None = None

    def is_scaled(self, reading: Reading) -> bool:
        return self.values.dtype != np.uint8 and (self.shown is None or not reading.windows)

    def levels(self, reading: Reading) -> np.ndarray:
        """uint8, with the file's own channels."""
        if self.is_scaled(reading):
            levels = scaled(self.values, reading.ranges or (self._range_of_type(),))
        else:
            levels = self.values if self.shown is None else self.shown
        if self.inverted:
            levels = ~levels
        if self.opacity is not None:
            levels = (255 - ~levels * self.opacity).round().astype(np.uint8)
        return levels

    def _range_of_type(self) -> Range:
        white = 1.0 if self.values.dtype.kind == "f" else 65535.0
        return self.usual or (
            0.0,
            float(self.values.max(initial=white, where=self.values < np.inf)),
        )


def scaled(values: np.ndarray, ranges: tuple[Range, ...]) -> np.ndarray:
    """Each range spread over the 256 levels. NaN is black."""
    levels = np.empty(values.shape, np.uint8)
    each = ranges * values.shape[2] if len(ranges) == 1 else ranges
    for channel, (low, high) in enumerate(each):
        with np.errstate(over="ignore"):  # by a marker for no data, such as -3.4e38
            plane = (values[..., channel] - np.float32(low)) * np.float32(255 / (high - low or 1))
        levels[..., channel] = np.fmin(np.fmax(plane, 0, out=plane), 255, out=plane).round()
    return levels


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
