"""An image's values as they were measured, and the 256 levels that they become."""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from vissl_uota.data import ranges
from vissl_uota.data.reading import Range, Reading, upright


@dataclass
class Raw:
    """
    Attributes:
        values: `[height, width, channels]`.
        inverted: The least value is white.
        opacity: From 0 to 1, `[height, width, 1]`. What is transparent lies on white.
        shown: The uint8 levels that the file's own window gives.
        spans_levels: Where no range is chosen, its least and greatest values are black and white.
        missing: Where the file says that it has no data, for each channel or for all. It is black.
        planes: Those of the stack that it was made of.
    """

    values: np.ndarray = field(repr=False)
    inverted: bool = False
    opacity: np.ndarray | None = field(default=None, repr=False)
    shown: np.ndarray | None = field(default=None, repr=False)
    spans_levels: bool = False
    missing: np.ndarray | None = field(default=None, repr=False)
    planes: int = 1

    def known(self) -> np.ndarray:
        """Which of `values` are finite, are data, and are not wholly transparent."""
        known = np.isfinite(self.values)
        if self.missing is not None:
            known &= ~self.missing
        if self.opacity is not None:
            known &= self.opacity > 0
        return known

    def upright(self, orientation: int) -> "Raw":
        opacity, shown, missing = (
            None if each is None else upright(each, orientation)
            for each in (self.opacity, self.shown, self.missing)
        )
        values = upright(self.values, orientation)
        return replace(self, values=values, opacity=opacity, shown=shown, missing=missing)

    def is_scaled(self, reading: Reading) -> bool:
        return self.values.dtype != np.uint8 and (self.shown is None or not reading.windows)

    def levels(self, reading: Reading) -> np.ndarray:
        """uint8, with the file's own channels."""
        if self.is_scaled(reading):
            levels = ranges.mixed(self.values, self._scalings(reading))
        else:
            levels = self.values if self.shown is None else self.shown
        if self.inverted:
            levels = ~levels
        if self.missing is not None:
            levels = levels * ~self.missing
        if self.opacity is not None:
            levels = (255 - ~levels * self.opacity).round().astype(np.uint8)
        return levels

    def _scalings(self, reading: Reading) -> list[ranges.Scaling]:
        if reading.ranges:
            scalings = ranges.shared_scalings(reading)
            if reading.own_shares:
                own = ranges.own_ranges(self.values, self.known(), len(reading.own_shares) == 1)
                scalings.append(ranges.Scaling(own, reading.own_shares))
            return scalings
        if reading.full or self.spans_levels:
            return [ranges.Scaling((self._range_of_type(),))]
        return ranges.lone_scalings(self.values, self.known())

    def _range_of_type(self) -> Range:
        values = self.values[self.known()]
        if self.spans_levels and values.size:
            return float(values.min()), float(values.max())
        white = 1.0 if values.dtype.kind == "f" else 65535.0
        return 0.0, max(white, float(values.max(initial=0)))


def with_alpha(raw: Raw, band: int, opaque: float, premultiplied: bool = False) -> Raw:
    """`raw` with that band as its opacity."""
    alpha, values = raw.values[..., band, None], np.delete(raw.values, band, axis=2)
    opacity = (alpha / _opaque_in(alpha, opaque)).clip(0, 1)
    if premultiplied:
        plain = values / np.where(opacity > 0, opacity, 1)
        plain = plain if values.dtype.kind == "f" else plain.round().clip(max=opaque)
        values = plain.astype(values.dtype)
    return replace(raw, values=values, opacity=None if (opacity == 1).all() else opacity)


def is_mask(band: np.ndarray, opaque: float) -> bool:
    """Whether no more of it is partly transparent than opaque, which a measurement hardly is."""
    solid = np.count_nonzero(band == _opaque_in(band, opaque))
    return bool(np.count_nonzero(band) <= 2 * solid)


def _opaque_in(alpha: np.ndarray, opaque: float) -> float:
    """GDAL writes a mask of 0 and 255 beside bands of any type."""
    return 255 if alpha.max() == 255 else opaque


def to_rgb(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
