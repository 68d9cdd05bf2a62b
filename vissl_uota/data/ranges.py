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

from vissl_uota.data.preprocessing import Preprocessing, Range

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
    """One linear map to 8 bits and its weight. Both have one entry, or one for each channel."""

    ranges: tuple[Range, ...]
    weights: tuple[float, ...] = (1.0,)


def to_levels(values: np.ndarray, scalings: Sequence[Scaling]) -> np.ndarray:
    """Map `[height, width, channels]` to uint8 by a weighted sum of scalings. NaN is black."""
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
    """Map `[height, width, channels]` linearly to uint8, with `black` at 0 and `white` at 255."""
    return to_levels(values, [Scaling(((black, white),))])


def shared_scalings(preprocessing: Preprocessing) -> list[Scaling]:
    """Return the scalings that all images share. Their weights add up to `1 - own_shares`."""
    left = 1 - np.array(preprocessing.own_shares or [0.0])
    whole, usual = preprocessing.ranges, preprocessing.usual_ranges
    if not usual:
        return [Scaling(whole, tuple(left))]
    usual_weights = left * preprocessing.usual_shares
    return [Scaling(whole, tuple(left - usual_weights)), Scaling(usual, tuple(usual_weights))]


def single_image_scalings(values: np.ndarray, valid: np.ndarray) -> list[Scaling]:
    """Return scalings for an image that has no stored range.

    Bands keep their order of brightness, and a faint one keeps its contrast. `values` and the mask
    `valid` are `[height, width, channels]`.
    """
    bands = own_ranges(values, valid, shared=False)
    present = np.array(bands)[valid.any(axis=(0, 1))] if valid.any() else np.zeros(1)
    whole = (_rounded(float(present.min()), float(present.max())),)
    if values.shape[2] in (1, 3):
        return [Scaling(whole)]
    return [Scaling(whole, (1 - _OWN_SHARE,)), Scaling(bands, (_OWN_SHARE,))]


def own_ranges(values: np.ndarray, valid: np.ndarray, shared: bool) -> tuple[Range, ...]:
    """Return an image's own range for each channel, or one for all of them if `shared`."""
    found = _inner_extremes(values, valid)
    return tuple(map(tuple, np.nan_to_num(_shared(found) if shared else found).tolist()))


def _inner_extremes(values: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """Return `[channels, 2]`: the minimum and the maximum, unless far from all other values.

    Percentiles would clip a small, hot object.
    """
    step = 1 + int(np.sqrt(values.size // VALUES_AN_IMAGE))  # between the sampled rows and columns
    found = np.full((values.shape[2], 2), np.nan)
    for channel in range(values.shape[2]):
        plane = values[::step, ::step, channel]
        strays = int(STRAY_PIXELS * plane.size)
        if not (plane := plane[valid[::step, ::step, channel]]).size:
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


def extremes(values: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """Return `[2, channels, 2]`: an image's ranges without, and with, its smallest objects."""
    inner = _inner_extremes(values, valid)
    outer = [_with_objects(values[..., n], valid[..., n], *ends) for n, ends in enumerate(inner)]
    return np.stack([inner, outer])


def _with_objects(plane: np.ndarray, valid: np.ndarray, low: float, high: float) -> Range:
    """Widen a range to every patch of 2 by 2 pixels that is not a marker for no data."""
    if not valid.any():
        return low, high
    ends = plane[valid].min(), plane[valid].max()
    if not (beyond := [end for end in ends if not low <= end <= high]):
        return low, high
    for end in beyond:
        where = plane == end
        at_the_edge = where.sum() > where[1:-1, 1:-1].sum()
        if at_the_edge or abs(float(end)) >= _HUGE or end in _MARKERS:
            valid = valid & ~where
    data = np.where(valid, plane.astype(np.result_type(plane, np.float32)), np.nan)
    corners = data[1:, 1:], data[:-1, 1:], data[1:, :-1], data[:-1, :-1]
    coldest = np.fmin.reduce(reduce(np.maximum, corners), axis=None, initial=np.inf)
    hottest = np.fmax.reduce(reduce(np.minimum, corners), axis=None, initial=-np.inf)
    return min(low, float(coldest)), max(high, float(hottest))


def with_ranges_of(
    preprocessing: Preprocessing, images: Sequence[np.ndarray], shared: bool
) -> Preprocessing:
    """Return `preprocessing` with the ranges that suit a set of images.

    Args:
        preprocessing: What to add the ranges to.
        images: The `extremes` of each image.
        shared: Choose one range for all channels, which keeps their balance.
    """
    found = np.stack([_shared(each) if shared else each for each in images])
    bands = (_choose_for_channel(*band) for band in found.transpose(2, 1, 0, 3))
    whole, usual, usual_shares, own_shares = zip(*bands, strict=True)
    return replace(
        preprocessing,
        ranges=whole,
        usual_ranges=usual if any(usual_shares) else (),
        usual_shares=usual_shares if any(usual_shares) else (),
        own_shares=own_shares if any(own_shares) else (),
    )


def _choose_for_channel(inner: np.ndarray, outer: np.ndarray) -> tuple[Range, Range, float, float]:
    """Return the whole range, the usual range and the two shares, from two `[images, 2]`."""
    valid = inner[:, 0] < inner[:, 1]  # an image of one value is most often one without data
    valid = valid if valid.any() else ~np.isnan(inner[:, 0])
    if not valid.any():
        return (0.0, 1.0), (0.0, 1.0), 0.0, 0.0
    lows, highs = inner[valid].T
    whole = _rounded(float(outer[valid].min()), float(outer[valid].max()))
    least = float(np.quantile(lows, _STRAY_IMAGES, method="lower"))
    most = float(np.quantile(highs, 1 - _STRAY_IMAGES, method="higher"))
    low, high = usual = _rounded(least, most)
    filled = (high - low) / (whole[1] - whole[0])
    share = (_LEAST_FOR_USUAL - filled) / (1 - filled) if filled < _LEAST_FOR_USUAL else 0.0
    flat = 0 < np.quantile(highs - lows, _FLAT_IMAGES) < _FLAT * (high - low)
    return whole, usual if share else whole, share, _OWN_SHARE if flat else 0.0


def _shared(found: np.ndarray) -> np.ndarray:
    """Merge the channels' ranges, from `[..., channels, 2]` to `[..., 1, 2]`."""
    ends = np.fmin.reduce(found[..., 0], -1), np.fmax.reduce(found[..., 1], -1)
    return np.stack(ends, -1)[..., None, :]


def _rounded(low: float, high: float) -> Range:
    """Round a range up to a bit depth that it nearly fills, so a 16-bit photo equals its copy."""
    for white in _WHITES:
        if 0 <= low < high <= white and high - low > 0.8 * white:
            return 0.0, float(white)
    return low, high if high > low else low + 1
