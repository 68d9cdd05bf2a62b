"""The photometric operations, and the random steps that draw them as VISSL's transforms do."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Protocol

import numpy as np


class Operation(NamedTuple):
    """An operation that `opencv` and `device` both have, by name, with its parameter."""

    name: str
    value: float = 0.0

    def draw(self, rng: Random) -> list["Operation"]:
        """As a `Step`, an operation is not random, and gives itself."""
        return [self]


SKIP = Operation("skip")


class Step(Protocol):
    """A random part of an augmentation."""

    def draw(self, rng: Random) -> list[Operation]:
        """Draw a fixed number of operations, padded with `SKIP`, so that views line up."""


class Uniform(NamedTuple):
    """An operation whose parameter is uniform between `low` and `high`."""

    name: str
    low: float
    high: float

    def draw(self, rng: Random) -> list[Operation]:
        return [Operation(self.name, rng.uniform(self.low, self.high))]


class Solarize:
    """Solarisation at a random threshold."""

    def draw(self, rng: Random) -> list[Operation]:
        return [Operation("solarize", int(rng.random() * 257))]


class Shuffled(NamedTuple):
    """Steps in a random order."""

    steps: Sequence[Step]

    def draw(self, rng: Random) -> list[Operation]:
        return sorted(draw_all(self.steps, rng), key=lambda _: rng.random())


@dataclass(frozen=True)
class Sometimes:
    """Steps that are all taken with `probability`, and otherwise all skipped."""

    probability: float
    steps: Sequence[Step]

    def draw(self, rng: Random) -> list[Operation]:
        return draw_all(self.steps, rng) if rng.random() < self.probability else self._skipped

    @functools.cached_property
    def _skipped(self) -> list[Operation]:
        return [SKIP] * len(draw_all(self.steps, Random(0)))


def draw_all(steps: Sequence[Step], rng: Random) -> list[Operation]:
    """Draw the operations of each step in turn."""
    return [operation for step in steps for operation in step.draw(rng)]


def hue_shift(value: float) -> int:
    """torchvision's turn of the 8-bit hue channel for a hue factor between -0.5 and 0.5."""
    return int(value * 255) % 256


def blur_kernel(radius: float) -> np.ndarray:
    """The taps of Pillow's GaussianBlur, for `radius` to the nearest 0.005."""
    return _three_boxes(round(radius * 200) / 200)


@functools.cache
def _three_boxes(radius: float) -> np.ndarray:
    """Pillow's blur is three passes of a box, and not a true Gaussian.

    Each box has `2 * half + 1` whole taps, and one fractional tap at either end that brings its
    variance to a third of `radius ** 2`.
    """
    variance = radius * radius / 3
    half = math.floor((math.sqrt(12 * variance + 1) - 1) / 2)
    whole = 2 * half + 1
    end = whole * (variance - half * (half + 1) / 3) / (2 * ((half + 1) ** 2 - variance))
    box = np.array([end, *[1.0] * whole, end]) / (whole + 2 * end)
    taps = np.convolve(np.convolve(box, box), box)
    taps = taps[taps > 0.0005]  # the outermost cost time and change no level
    return (taps / taps.sum()).astype(np.float32)
