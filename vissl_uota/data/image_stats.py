"""Choosing the channels and the intensity range for a set of images, from a fixed sample."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from vissl_uota.data.decoding import BrokenImage, RawImage, refuse_missing_extras
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.ranges import extremes, with_ranges_of
from vissl_uota.errors import UsageError
from vissl_uota.extras import MissingExtra

_IMAGES = 128
_IMAGES_FOR_A_RANGE, _IMAGES_A_CLASS = 4096, 8  # so that a rare class is among them
_ENOUGH_VALUES = 1_000_000_000


@dataclass
class ImageStats:
    """What a sample of a data set's images is like.

    Attributes:
        readable: How many of them could be opened.
        channels: An example image for each number of channels.
        extremes: `ranges.extremes` of each image that has more than 8 bits.
        stack: An example of an image with several planes, and their number.
    """

    readable: int = 0
    channels: dict[int, Path] = field(default_factory=dict)
    extremes: list[np.ndarray] = field(default_factory=list)
    stack: tuple[Path, int] | None = None

    @classmethod
    def collect(
        cls, images: ImageList, preprocessing: Preprocessing, large_sample: bool = True
    ) -> "ImageStats":
        """Examine a sample of `images`, decoded as `preprocessing` says.

        With `large_sample`, many more are examined if they have over 8 bits, to choose a range.
        """
        refuse_missing_extras(images.names())
        sample = images.sample(_IMAGES)
        stats = cls._of_all(sample, preprocessing)
        if stats.channels.keys() == {3, 4} and preprocessing.channels != 4:
            # A fourth band may look like transparency in some images, such as those of water.
            as_data = cls._of_all(sample, replace(preprocessing, channels=4))
            if as_data.channels.keys() == {4}:
                stats, preprocessing = as_data, replace(preprocessing, channels=4)
        if large_sample and stats.extremes and len(images) > len(sample):
            stats = cls._of_all(_stratified_sample(images), preprocessing)
        return stats

    @classmethod
    def _of_all(cls, images: ImageList, preprocessing: Preprocessing) -> "ImageStats":
        stats, images, values, unfit = cls(), images.read_as(preprocessing), 0, None
        for index in range(len(images)):
            try:
                with images.open_whole(index) as photo:
                    stats.readable += 1
                    stats.channels.setdefault(photo.own_channels, images.path(index))
                    raw = photo.raw if isinstance(photo, RawImage) else None
                    if raw and raw.is_scaled(preprocessing):
                        stats.extremes.append(extremes(raw.values, raw.valid_mask()))
                    if raw and raw.planes > 1:
                        stats.stack = stats.stack or (images.path(index), raw.planes)
            except BrokenImage as problem:
                if isinstance(problem.__cause__, MissingExtra):  # leaving it out would lose it
                    raise UsageError(f"{problem.path}: {problem.reason}") from problem
                unfit = problem if isinstance(problem.__cause__, UsageError) else unfit
                continue
            values += raw.values.size * raw.planes if raw else 0
            if values > _ENOUGH_VALUES:
                break
        if unfit and not stats.readable:
            raise UsageError(f"{unfit.path}: {unfit.reason}")
        return stats

    def network_channels(self) -> int:
        """Return the channels that a network needs: 3 for grey and RGB. Others do not mix."""
        kinds = {3 if count == 1 else count: count for count in self.channels}
        if len(kinds) > 1:
            named = (f"{self.channels[count]} has {count}" for count in list(kinds.values())[:3])
            hint = ' If they are stacks, save them with named axes, such as "ZYX".'
            raise UsageError(
                f"The images have different numbers of channels: {', and '.join(named)}. Only "
                f"grey and RGB can be mixed.{hint if max(kinds) > 4 else ''}"
            )
        return next(iter(kinds), 3)

    def check_channels(self, channels: int, subject: str) -> None:
        """Refuse the images if a network with `channels` cannot take them.

        `subject` comes before that number in the message, as in "the model takes".
        """
        own = self.network_channels()
        if self.channels and own != (3 if channels == 1 else channels):
            count, path = next(iter(self.channels.items()))
            raise UsageError(f"{path} has {count} channel(s), and {subject} {channels}.")

    def with_auto_range(self, preprocessing: Preprocessing) -> Preprocessing:
        """Return `preprocessing` with ranges chosen from the images, if they have over 8 bits."""
        if not self.extremes:
            return preprocessing
        return with_ranges_of(preprocessing, self.extremes, shared=self.network_channels() == 3)

    def complete(self, preprocessing: Preprocessing) -> Preprocessing:
        """Return `preprocessing` with `raw_channels`, and with a range unless it has one."""
        if preprocessing.full:
            return preprocessing
        ranges, channels = len(preprocessing.ranges), preprocessing.channels
        if ranges not in (0, 1, channels):
            found = f"There are {ranges} intensity ranges for {channels} channel(s)"
            raise UsageError(f"{found}. Give one, or one for each.")
        if ranges > 1 and 1 in self.channels:
            raise UsageError(f"{self.channels[1]} is grey, so it takes only one intensity range.")
        raw = max(self.channels) if 2 * len(self.extremes) > self.readable else 0
        preprocessing = replace(preprocessing, raw_channels=raw)
        return preprocessing if ranges else self.with_auto_range(preprocessing)

    def describe_stacks(self) -> str:
        """Return a note for the user on how stacks are read, if `stack` is set."""
        assert self.stack
        return (
            f"{self.stack[0]} is a stack of {self.stack[1]} planes. A stack is read as one image, "
            "in which each pixel lies halfway between its least and its greatest value."
        )


def _stratified_sample(images: ImageList) -> ImageList:
    """Return a fixed sample that begins with a few images of each class."""
    seen, first, others = Counter[str](), list[int](), list[int]()
    for index in np.random.RandomState(0).permutation(len(images)).tolist():
        seen[name := images.entry(index).class_name] += 1
        (first if seen[name] <= _IMAGES_A_CLASS else others).append(index)
    return images.only((first + others)[:_IMAGES_FOR_A_RANGE])


def with_range(preprocessing: Preprocessing, value: Any) -> Preprocessing:
    """Return `preprocessing` with the range "auto", "full" or `[black, white]`.

    `value` may also be a list with a pair for each channel. Anything else is a `ValueError`.
    """
    preprocessing = replace(preprocessing, usual_ranges=(), usual_shares=(), own_shares=())
    if isinstance(value, str) and value in ("auto", "full"):
        return replace(preprocessing, ranges=(), full=value == "full", windows=True)
    pairs = np.empty(0)
    with suppress(TypeError, ValueError):
        pairs = np.array(value, float)
    fits = pairs.size and pairs.ndim in (1, 2) and pairs.shape[-1] == 2 and np.isfinite(pairs).all()
    if not fits or not (pairs[..., 0] < pairs[..., 1]).all():
        raise ValueError("must be auto, full, [least, most], or such a pair for each channel")
    ranges = tuple((low, high) for low, high in pairs.reshape(-1, 2).tolist())
    return replace(preprocessing, ranges=ranges, full=False, windows=False)
