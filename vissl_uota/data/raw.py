"""An image's values as its file stores them, and their conversion to 8 bits and to channels."""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from vissl_uota.data import ranges
from vissl_uota.data.preprocessing import Preprocessing, Range

MAX_PIXELS, MAX_CHANNELS = 150_000_000, 512
MAX_VALUES = 3 * MAX_PIXELS
TOO_LARGE = f"it has over {MAX_PIXELS:,} pixels"
LUMA = np.array([0.299, 0.587, 0.114])  # the weights of red, green and blue in grey


@dataclass
class RawPixels:
    """An image's stored values, with what its file says about them.

    Attributes:
        values: `[height, width, channels]`, of any numeric dtype.
        inverted: The least value is white.
        opacity: `[height, width, 1]`, from 0 to 1. Transparent pixels are blended with white.
        windowed: The uint8 pixels that the file's own DICOM window gives.
        min_max_scaled: If no range is chosen, the least and greatest values are black and white.
        missing: A mask of the no-data pixels, for each channel or for all. They become black.
        planes: How many planes of a stack it was made from.
    """

    values: np.ndarray = field(repr=False)
    inverted: bool = False
    opacity: np.ndarray | None = field(default=None, repr=False)
    windowed: np.ndarray | None = field(default=None, repr=False)
    min_max_scaled: bool = False
    missing: np.ndarray | None = field(default=None, repr=False)
    planes: int = 1

    def valid_mask(self) -> np.ndarray:
        """Return a mask of the values that are finite, not missing and not fully transparent."""
        known = np.isfinite(self.values)
        if self.missing is not None:
            known &= ~self.missing
        if self.opacity is not None:
            known &= self.opacity > 0
        return known

    def upright(self, orientation: int) -> "RawPixels":
        """Return it turned upright by an EXIF or TIFF `orientation`."""
        opacity, windowed, missing = (
            None if each is None else upright(each, orientation)
            for each in (self.opacity, self.windowed, self.missing)
        )
        values = upright(self.values, orientation)
        return replace(self, values=values, opacity=opacity, windowed=windowed, missing=missing)

    def is_scaled(self, preprocessing: Preprocessing) -> bool:
        """Return whether an intensity range applies: it is not 8-bit, and has no window in use."""
        has_window = self.windowed is not None and preprocessing.windows
        return self.values.dtype != np.uint8 and not has_window

    def levels(self, preprocessing: Preprocessing) -> np.ndarray:
        """Return uint8 `[height, width, channels]`, with the file's own channels."""
        if self.is_scaled(preprocessing):
            levels = ranges.to_levels(self.values, self._scalings(preprocessing))
        else:
            levels = self.values if self.windowed is None else self.windowed
        if self.inverted:
            levels = ~levels
        if self.missing is not None:
            levels = levels * ~self.missing
        if self.opacity is not None:
            levels = (255 - ~levels * self.opacity).round().astype(np.uint8)
        return levels

    def _scalings(self, preprocessing: Preprocessing) -> list[ranges.Scaling]:
        if preprocessing.ranges:
            scalings = ranges.shared_scalings(preprocessing)
            if shares := preprocessing.own_shares:
                own = ranges.own_ranges(self.values, self.valid_mask(), shared=len(shares) == 1)
                scalings.append(ranges.Scaling(own, shares))
            return scalings
        if preprocessing.full or self.min_max_scaled:
            return [ranges.Scaling((self._range_of_type(),))]
        return ranges.single_image_scalings(self.values, self.valid_mask())

    def _range_of_type(self) -> Range:
        values = self.values[self.valid_mask()]
        if self.min_max_scaled and values.size:
            return float(values.min()), float(values.max())
        white = 1.0 if values.dtype.kind == "f" else 65535.0
        return 0.0, max(white, float(values.max(initial=0)))


def with_alpha(raw: RawPixels, band: int, opaque: float, premultiplied: bool = False) -> RawPixels:
    """Return `raw` with the channel `band` as its opacity. `opaque` is that band's maximum."""
    alpha, values = raw.values[..., band, None], np.delete(raw.values, band, axis=2)
    opacity = (alpha / _opaque_in(alpha, opaque)).clip(0, 1)
    if premultiplied:
        plain = values / np.where(opacity > 0, opacity, 1)
        plain = plain if values.dtype.kind == "f" else plain.round().clip(max=opaque)
        values = plain.astype(values.dtype)
    return replace(raw, values=values, opacity=None if (opacity == 1).all() else opacity)


def is_mask(band: np.ndarray, opaque: float) -> bool:
    """Return whether a band looks like transparency: over half of its non-zero part is opaque."""
    solid = np.count_nonzero(band == _opaque_in(band, opaque))
    return bool(np.count_nonzero(band) <= 2 * solid)


def _opaque_in(alpha: np.ndarray, opaque: float) -> float:
    """Return the value that means opaque. GDAL writes 255 beside bands of any type."""
    return 255 if alpha.max() == 255 else opaque


def to_rgb(image: Image.Image) -> Image.Image:
    """Convert a PIL image to RGB, and blend any transparency with white."""
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def refuse_oversize(pixels: int, channels: int) -> None:
    """Raise a `ValueError` if an image is beyond the limits on its size."""
    if pixels > MAX_PIXELS:
        raise ValueError(TOO_LARGE)
    if channels > MAX_CHANNELS or pixels * channels > MAX_VALUES:
        raise ValueError(f"it has over {MAX_CHANNELS} channels or {MAX_VALUES:,} values")


def with_channels(levels: np.ndarray, channels: int) -> np.ndarray:
    """Convert uint8 `[height, width, c]` to `channels`. Only grey and RGB convert."""
    found = levels.shape[2]
    if found == channels:
        return np.ascontiguousarray(levels)
    if (found, channels) == (1, 3):
        return levels.repeat(3, axis=2)
    if (found, channels) == (3, 1):
        return (levels @ LUMA.astype(np.float32)).round().astype(np.uint8)[..., None]
    raise ValueError(f"it has {found} channel(s), where {channels} are needed")


def to_displayable_rgb(levels: np.ndarray) -> np.ndarray:
    """Return RGB for display: the first three channels, or the first of fewer as grey."""
    return with_channels(levels[..., : 3 if levels.shape[2] >= 3 else 1], 3)


def upright(values: np.ndarray, orientation: int) -> np.ndarray:
    """Turn `[height, width, ...]` upright by an EXIF or TIFF `orientation`."""
    flipped = {2: [1], 3: [0, 1], 4: [0], 6: [0], 7: [0, 1], 8: [1]}.get(orientation, [])
    values = np.flip(values, tuple(flipped))
    return values.swapaxes(0, 1) if 5 <= orientation <= 8 else values
