"""Choosing how a set of images is read, from a fixed sample of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from vissl_uota.data.decoding import BrokenImage, Measured, refuse_missing_extras
from vissl_uota.data.listing import ImageList
from vissl_uota.data.ranges import extremes, with_ranges_of
from vissl_uota.data.reading import Range, Reading
from vissl_uota.errors import UsageError
from vissl_uota.extras import MissingExtra

_IMAGES = 128
_IMAGES_FOR_A_RANGE, _IMAGES_A_CLASS = 4096, 8  # so that a rare class is among them
_ENOUGH_VALUES = 1_000_000_000


@dataclass
class Survey:
    """
    Attributes:
        channels: An image of each number of channels.
        extremes: Those of each image that a range would scale.
        stack: An image that is made of several planes, and their number.
    """

    readable: int = 0
    channels: dict[int, Path] = field(default_factory=dict)
    extremes: list[np.ndarray] = field(default_factory=list)
    stack: tuple[Path, int] | None = None

    @classmethod
    def of(cls, images: ImageList, reading: Reading, for_a_range: bool = True) -> "Survey":
        """With `for_a_range`, many more images are looked at where they are deep."""
        refuse_missing_extras(images.names())
        sample = images.sample(_IMAGES)
        survey = cls._of_all(sample, reading)
        if survey.channels.keys() == {3, 4} and reading.channels != 4:
            # A fourth band may look like transparency in some images, such as those of water.
            as_data = cls._of_all(sample, replace(reading, channels=4))
            if as_data.channels.keys() == {4}:
                survey, reading = as_data, replace(reading, channels=4)
        if for_a_range and survey.extremes and len(images) > len(sample):
            survey = cls._of_all(_each_class_first(images), reading)
        return survey

    @classmethod
    def _of_all(cls, images: ImageList, reading: Reading) -> "Survey":
        survey, images, values, unfit = cls(), images.read_as(reading), 0, None
        for index in range(len(images)):
            try:
                with images.open_whole(index) as photo:
                    survey.readable += 1
                    survey.channels.setdefault(photo.own_channels, images.path(index))
                    raw = photo.raw if isinstance(photo, Measured) else None
                    if raw and raw.is_scaled(reading):
                        survey.extremes.append(extremes(raw.values, raw.known()))
                    if raw and raw.planes > 1:
                        survey.stack = survey.stack or (images.path(index), raw.planes)
            except BrokenImage as problem:
                if isinstance(problem.__cause__, MissingExtra):  # leaving it out would lose it
                    raise UsageError(f"{problem.path}: {problem.reason}") from problem
                unfit = problem if isinstance(problem.__cause__, UsageError) else unfit
                continue
            values += raw.values.size * raw.planes if raw else 0
            if values > _ENOUGH_VALUES:
                break
        if unfit and not survey.readable:
            raise UsageError(f"{unfit.path}: {unfit.reason}")
        return survey

    def network_channels(self) -> int:
        """3 for grey and RGB alike. Other numbers do not mix."""
        kinds = {3 if count == 1 else count: count for count in self.channels}
        if len(kinds) > 1:
            named = (f"{self.channels[count]} has {count}" for count in list(kinds.values())[:3])
            as_stacks = ' If they are stacks, save them with named axes, such as "ZYX".'
            raise UsageError(
                f"The images have different numbers of channels: {', and '.join(named)}. Only "
                f"grey and RGB can be mixed.{as_stacks * (max(kinds) > 4)}"
            )
        return next(iter(kinds), 3)

    def refuse_misfit(self, channels: int, subject: str) -> None:
        own = self.network_channels()
        if self.channels and own != (3 if channels == 1 else channels):
            count, path = next(iter(self.channels.items()))
            raise UsageError(f"{path} has {count} channel(s), and {subject} {channels}.")

    def chosen(self, reading: Reading) -> Reading:
        """`reading` with the ranges that suit these images, if they are deep."""
        if not self.extremes:
            return reading
        return with_ranges_of(reading, self.extremes, shared=self.network_channels() == 3)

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
        return replace(reading if reading.ranges else self.chosen(reading), raw_channels=raw)

    def stacks_in_words(self) -> str:
        """Nothing, where there are no stacks."""
        if not self.stack:
            return ""
        return (
            f"{self.stack[0]} is a stack of {self.stack[1]} planes. A stack is read as one image, "
            "in which each pixel lies halfway between its least and its greatest value."
        )


def _each_class_first(images: ImageList) -> ImageList:
    """A fixed sample, which begins with a few images of each class."""
    seen, first, others = Counter[str](), list[int](), list[int]()
    for index in np.random.RandomState(0).permutation(len(images)).tolist():
        seen[name := images.entry(index).class_name] += 1
        (first if seen[name] <= _IMAGES_A_CLASS else others).append(index)
    return images.only((first + others)[:_IMAGES_FOR_A_RANGE])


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
    reading = replace(reading, usual_ranges=(), usual_shares=(), own_shares=())
    if isinstance(value, str) and value in ("auto", "full"):
        return replace(reading, ranges=(), full=value == "full", windows=True)
    return replace(reading, ranges=as_ranges(value), full=False, windows=False)
