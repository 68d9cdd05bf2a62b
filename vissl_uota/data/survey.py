"""Choosing how a set of images is read, from a fixed sample of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from vissl_uota.data.decoding import BrokenImage, Measured
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import Range, Reading
from vissl_uota.errors import UsageError

_IMAGES, _ENOUGH_VALUES, _VALUES_AN_IMAGE = 128, 500_000_000, 500_000
_STRAY_PIXELS, _STRAY_IMAGES = 1e-4, 0.02
_WHITES = (1, 255, 1023, 4095, 16383, 65535)


@dataclass
class Survey:
    """
    Attributes:
        channels: An image of each number of channels.
        extremes: `[2, channels]` for each image that a range would scale.
    """

    readable: int = 0
    channels: dict[int, Path] = field(default_factory=dict)
    extremes: list[np.ndarray] = field(default_factory=list)

    @classmethod
    def of(cls, images: ImageList, reading: Reading) -> "Survey":
        survey, sample, values, lacking = cls(), images.sample(_IMAGES).read_as(reading), 0, None
        for index in range(len(sample)):
            try:
                with sample.open_whole(index) as photo:
                    survey.readable += 1
                    survey.channels.setdefault(photo.own_channels, sample.path(index))
                    raw = photo.raw if isinstance(photo, Measured) else None
                    if raw and raw.is_scaled(reading):
                        survey.extremes.append(extremes(raw.values))
            except BrokenImage as problem:
                lacking = problem if isinstance(problem.__cause__, UsageError) else lacking
                continue
            values += raw.values.size if raw else 0
            if values > _ENOUGH_VALUES:
                break
        if lacking and not survey.readable:
            raise UsageError(f"{lacking.path}: {lacking.reason}")
        return survey

    def network_channels(self) -> int:
        """3 for grey and RGB alike. Other numbers do not mix."""
        kinds = {3 if count == 1 else count: count for count in self.channels}
        if len(kinds) > 1:
            named = (f"{self.channels[count]} has {count}" for count in list(kinds.values())[:3])
            raise UsageError(
                f"The images have different numbers of channels: {', and '.join(named)}. Only "
                "grey and RGB can be mixed."
            )
        return next(iter(kinds), 3)

    def refuse_misfit(self, channels: int, subject: str) -> None:
        own = self.network_channels()
        if self.channels and own != (3 if channels == 1 else channels):
            count, path = next(iter(self.channels.items()))
            raise UsageError(f"{path} has {count} channel(s), and {subject} {channels}.")

    def ranges(self) -> tuple[Range, ...]:
        """One for grey and RGB, whose balance it keeps, and otherwise one for each channel."""
        if not self.extremes:
            return ()
        shared = self.network_channels() == 3
        found = np.stack([_shared(each) if shared else each for each in self.extremes])
        ranges = []
        for lows, highs in found.transpose(2, 1, 0):
            known = ~np.isnan(lows)
            if not known.any():
                ranges.append((0.0, 1.0))
                continue
            low = np.quantile(lows[known], _STRAY_IMAGES, method="lower")
            high = np.quantile(highs[known], 1 - _STRAY_IMAGES, method="higher")
            ranges.append(_rounded(float(low), float(high)))
        return tuple(ranges)

    def completed(self, reading: Reading) -> Reading:
        """`reading` with a range for these images, unless it has one."""
        if reading.full:
            return reading
        if len(reading.ranges) not in (0, 1, reading.channels):
            raise UsageError(
                f"There are {len(reading.ranges)} intensity ranges for {reading.channels} "
                "channel(s). Give one, or one for each."
            )
        if len(reading.ranges) > 1 and 1 in self.channels:
            raise UsageError(f"{self.channels[1]} is grey, so it takes only one intensity range.")
        raw = max(self.channels) if 2 * len(self.extremes) > self.readable else 0
        return replace(reading, ranges=reading.ranges or self.ranges(), raw_channels=raw)


def extremes(values: np.ndarray) -> np.ndarray:
    """Each channel's least and greatest value, without markers for no data and stray pixels.

    Percentiles would clip a small, hot object.
    """
    step = 1 + int(np.sqrt(values.size // _VALUES_AN_IMAGE))
    found = np.full((2, values.shape[2]), np.nan)
    for channel in range(values.shape[2]):
        plane = values[::step, ::step, channel].astype(float)
        if not (plane := plane[np.isfinite(plane)]).size:
            continue
        least, most = found[:, channel] = plane.min(), plane.max()
        inner = plane[(plane > least) & (plane < most)]
        low, high = np.quantile(inner, [_STRAY_PIXELS, 1 - _STRAY_PIXELS]) if inner.size else (0, 0)
        if span := high - low:
            found[0, channel] = least if low - least <= span else low
            found[1, channel] = most if most - high <= span else high
    return found


def _shared(found: np.ndarray) -> np.ndarray:
    return np.array([[np.fmin.reduce(found[0])], [np.fmax.reduce(found[1])]])


def _rounded(low: float, high: float) -> Range:
    """Values that nearly fill a usual depth keep it, so a 16-bit photo equals its 8-bit copy."""
    for white in _WHITES:
        if 0 <= low < high <= white and high - low > 0.8 * white:
            return 0.0, float(white)
    return low, high if high > low else low + 1


def as_ranges(value: Any) -> tuple[Range, ...]:
    """From `[black, white]`, or a list of those. Anything else is a `ValueError`."""
    try:
        pairs = np.array(value if isinstance(value, Sequence | np.ndarray) else (), float)
    except (TypeError, ValueError):
        pairs = np.empty(0)
    fits = pairs.size and pairs.ndim in (1, 2) and pairs.shape[-1] == 2 and np.isfinite(pairs).all()
    if not fits or not (pairs[..., 0] < pairs[..., 1]).all():
        raise ValueError("must be auto, full, [least, most], or such a pair for each channel")
    return tuple((low, high) for low, high in pairs.reshape(-1, 2).tolist())


def with_range(reading: Reading, value: Any) -> Reading:
    """`value` is "auto", "full", or what `as_ranges` takes."""
    if isinstance(value, str) and value in ("auto", "full"):
        return replace(reading, ranges=(), full=value == "full", windows=True)
    return replace(reading, ranges=as_ranges(value), full=False, windows=False)
