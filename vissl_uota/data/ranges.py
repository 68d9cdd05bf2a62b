"""The intensity range: which of a deep image's values become black and white.

One range for a whole set keeps what an absolute value says, and 256 levels may be too few for it.
So the levels are a weighted mean of up to three scalings: by the range of all images, by that of
the usual ones, and by the image's own.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from vissl_uota.data.reading import Range, Reading

STRAY_PIXELS = 1e-4  # the share of an image's pixels, at either end, that may be faulty
_STRAY_IMAGES = 0.02  # the share of the images, at either end, that are not the usual ones
_LEAST_FOR_USUAL = 1 / 8  # the share of the levels that rare extremes must leave the usual images
_OWN_SHARE = 0.5
_FLAT = 1 / 8  # an image that fills less of the usual range is flat in it
_FLAT_IMAGES = 0.25  # if so many are, each is also scaled by its own range
VALUES_AN_IMAGE = 500_000
_WHITES = (1, 255, 1023, 4095, 16383, 65535)
# What files hold for no data without saying so, as well as the ends of wide types. Away from the
# image's edge, 65,535 is taken for an object that saturates the sensor.
_MARKERS = (0, -999, 9999, -9999, -99999, -32767, -32768)
_HUGE = 2**31 - 1


class Scaling(NamedTuple):
    """Both have one entry for all channels, or one for each."""

    ranges: tuple[Range, ...]
    weights: tuple[float, ...] = (1.0,)


def mixed(values: np.ndarray, scalings: Sequence[Scaling]) -> np.ndarray:
    """uint8: the weighted sum of `values` with each range spread over the levels. NaN is black."""
    levels = np.empty(values.shape, np.uint8)
    for channel in range(values.shape[2]):
        total: Any = 0
        for ranges, weights in scalings:
            low, high = ranges[channel if len(ranges) > 1 else 0]
            gain = np.float32(255 / (high - low or 1))
            with np.errstate(over="ignore"):  # by a marker for no data, such as -3.4e38
                plane = (values[..., channel] - np.float32(low)) * gain
            np.fmin(np.fmax(plane, 0, out=plane), 255, out=plane)
            plane *= weights[channel if len(weights) > 1 else 0]
            total += plane
        levels[..., channel] = total.round()
    return levels


def scaled(values: np.ndarray, black: float, white: float) -> np.ndarray:
    return mixed(values, [Scaling(((black, white),))])


def shared_scalings(reading: Reading) -> list[Scaling]:
    """Those that are the same for every image. Their weights leave `reading.own_shares` over."""
    left = 1 - np.array(reading.own_shares or [0.0])
    if not reading.usual_ranges:
        return [Scaling(reading.ranges, tuple(left))]
    usual = left * reading.usual_shares
    return [
        Scaling(reading.ranges, tuple(left - usual)),
        Scaling(reading.usual_ranges, tuple(usual)),
    ]


def lone_scalings(values: np.ndarray, known: np.ndarray) -> list[Scaling]:
    """For an image that belongs to no set. Bands keep their order, and a faint one its contrast."""
    bands = own_ranges(values, known, shared=False)
    present = np.array(bands)[known.any(axis=(0, 1))] if known.any() else np.zeros(1)
    whole = (_rounded(float(present.min()), float(present.max())),)
    if values.shape[2] in (1, 3):
        return [Scaling(whole)]
    return [Scaling(whole, (1 - _OWN_SHARE,)), Scaling(bands, (_OWN_SHARE,))]


def own_ranges(values: np.ndarray, known: np.ndarray, shared: bool) -> tuple[Range, ...]:
    found = _inner_extremes(values, known)
    return tuple(map(tuple, np.nan_to_num(_shared(found) if shared else found).tolist()))


def _stride(values: int) -> int:
    """Of the rows and columns that stand for an image of so many values."""
    return 1 + int(np.sqrt(values // VALUES_AN_IMAGE))


def _inner_extremes(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """`[channels, 2]`: the least and the greatest value, unless it lies far from all others.

    Percentiles would clip a small, hot object.
    """
    step, found = _stride(values.size), np.full((values.shape[2], 2), np.nan)
    for channel in range(values.shape[2]):
        plane = values[::step, ::step, channel]
        strays = int(STRAY_PIXELS * plane.size)
        if not (plane := plane[known[::step, ::step, channel]]).size:
            continue
        least, most = found[channel] = float(plane.min()), float(plane.max())
        inner = np.sort(plane[(plane > least) & (plane < most)])
        if inner.size <= strays:
            continue
        low, high = float(inner[strays]), float(inner[-1 - strays])
        if (span := high - low) > 0:
            found[channel, 0] = least if low - least <= span else low
            found[channel, 1] = most if most - high <= span else high
    return found


def extremes(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """`[2, channels, 2]`: an image's own ranges, and those that also hold its smallest objects."""
    inner = _inner_extremes(values, known)
    outer = [
        _with_objects(values[..., channel], known[..., channel], low, high)
        for channel, (low, high) in enumerate(inner)
    ]
    return np.stack([inner, outer])


def _with_objects(plane: np.ndarray, known: np.ndarray, low: float, high: float) -> Range:
    """`low` to `high`, widened to every patch of 2 by 2 pixels that is no marker for no data."""
    if not known.any():
        return low, high
    ends = plane[known].min(), plane[known].max()
    if not (beyond := [end for end in ends if not low <= end <= high]):
        return low, high
    for end in beyond:
        where = plane == end
        at_the_edge = where.sum() > where[1:-1, 1:-1].sum()
        if at_the_edge or abs(float(end)) >= _HUGE or end in _MARKERS:
            known = known & ~where
    data = np.where(known, plane.astype(np.result_type(plane, np.float32)), np.nan)
    corners = data[1:, 1:], data[:-1, 1:], data[1:, :-1], data[:-1, :-1]
    coldest = np.fmin.reduce(reduce(np.maximum, corners), axis=None, initial=np.inf)
    hottest = np.fmax.reduce(reduce(np.minimum, corners), axis=None, initial=-np.inf)
    return min(low, float(coldest)), max(high, float(hottest))


def with_ranges_of(reading: Reading, images: Sequence[np.ndarray], shared: bool) -> Reading:
    """`reading` with the ranges for a set, given the `extremes` of its images.

    Args:
        shared: One range serves all channels, and keeps their balance.
    """
    found = np.stack([_shared(each) if shared else each for each in images])
    bands = (_chosen(*band) for band in found.transpose(2, 1, 0, 3))
    whole, usual, usual_shares, own_shares = zip(*bands, strict=True)
    return replace(
        reading,
        ranges=whole,
        usual_ranges=usual if any(usual_shares) else (),
        usual_shares=usual_shares if any(usual_shares) else (),
        own_shares=own_shares if any(own_shares) else (),
    )


def _chosen(inner: np.ndarray, outer: np.ndarray) -> tuple[Range, Range, float, float]:
    """A channel's whole range, its usual range and the two shares, from two `[images, 2]`."""
    known = inner[:, 0] < inner[:, 1]  # an image of one value is most often one without data
    known = known if known.any() else ~np.isnan(inner[:, 0])
    if not known.any():
        return (0.0, 1.0), (0.0, 1.0), 0.0, 0.0
    lows, highs = inner[known].T
    whole = _rounded(float(outer[known].min()), float(outer[known].max()))
    low, high = usual = _rounded(
        float(np.quantile(lows, _STRAY_IMAGES, method="lower")),
        float(np.quantile(highs, 1 - _STRAY_IMAGES, method="higher")),
    )
    filled = (high - low) / (whole[1] - whole[0])
    share = (_LEAST_FOR_USUAL - filled) / (1 - filled) if filled < _LEAST_FOR_USUAL else 0.0
    flat = 0 < np.quantile(highs - lows, _FLAT_IMAGES) < _FLAT * (high - low)
    return whole, usual if share else whole, share, _OWN_SHARE if flat else 0.0


def _shared(found: np.ndarray) -> np.ndarray:
    """From `[..., channels, 2]` to `[..., 1, 2]`."""
    ends = np.fmin.reduce(found[..., 0], -1), np.fmax.reduce(found[..., 1], -1)
    return np.stack(ends, -1)[..., None, :]


def _rounded(low: float, high: float) -> Range:
    """Values that nearly fill a usual depth keep it, so a 16-bit photo equals its 8-bit copy."""
    for white in _WHITES:
        if 0 <= low < high <= white and high - low > 0.8 * white:
            return 0.0, float(white)
    return low, high if high > low else low + 1
