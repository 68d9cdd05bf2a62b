"""Differences between arms, paired by seed, with 95% intervals over seeds and test images."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vissl_uota.intervals import FEWEST_TEST_IMAGES, student_margin, unseen_share
from vissl_uota.runs.migrations import REMOVED_ARMS
from vissl_uota.study.arms import BUILT_IN, STEERED
from vissl_uota.study.results import Key, Results

_MOST_TOLD_APART = 10_000  # test images, by percentages with two decimals


@dataclass
class Difference:
    """`arm` less `reference`, in points, at each seed that has both.

    Attributes:
        by_image: The difference on each test image, from -1 to 1, averaged over the seeds.
    """

    arm: str
    reference: str
    values: list[float]
    by_image: np.ndarray

    @property
    def title(self) -> str:
        return f"{self.arm} - {self.reference}"

    @property
    def mean(self) -> float:
        return statistics.mean(self.values)

    @property
    def margin(self) -> float:
        """Half the interval's width, which is infinite with one seed."""
        if len(self.values) < 2:
            return math.inf
        over_images = math.hypot(student_margin(self.by_image), unseen_share(len(self.by_image)))
        return math.hypot(student_margin(np.array(self.values)), 100 * over_images)

    @property
    def verdict(self) -> str:
        """What the interval allows one to say, in words."""
        if abs(self.mean) > self.margin:
            return "better" if self.mean > 0 else "worse"
        if len(self.values) < 2:
            return "needs another seed"
        if len(self.by_image) < FEWEST_TEST_IMAGES:
            return "too few labels to tell"
        return "no detectable difference"


def arms_at(results: Results, foreign_rate: float) -> list[str]:
    """The arms that have rows at this foreign rate, the built-in ones first."""
    present = {key.arm for key in results if key.foreign_rate == foreign_rate}
    return [arm for arm in BUILT_IN if arm in present] + sorted(present - set(BUILT_IN))


def differences(
    results: Results, foreign_rate: float, metric: str, hits: Mapping[Key, np.ndarray]
) -> list[Difference]:
    """Compare every arm with its control, or else with the first arm, and some with their rivals.

    Args:
        metric: A column of the CSV.
        hits: 1 or 0 for each test image of a row. They are empty or missing where not known.
    """
    arms = arms_at(results, foreign_rate)
    reference = "control" if "control" in arms else arms[0]
    steered = [arm for arm in arms if arm in (*STEERED, *REMOVED_ARMS)]
    controls = dict.fromkeys(steered, "unsteered") if "unsteered" in arms else {}
    pairs = [(arm, controls.get(arm, reference)) for arm in arms]
    pairs = [(arm, other) for arm, other in pairs if arm not in (other, "baseline")]
    pairs += [(arm, "steer_center") for arm in steered if arm != "steer_center"]
    pairs = [("control", "baseline"), *pairs, ("uota_robust", "uota"), ("uota_robust", "by_size")]
    found = []
    for arm, other in dict.fromkeys(pairs):
        seeds = sorted(k.seed for k in results if (k.arm, k.foreign_rate) == (arm, foreign_rate))
        keys = [(Key(arm, seed, foreign_rate), Key(other, seed, foreign_rate)) for seed in seeds]
        if not (keys := [(a, b) for a, b in keys if b in results]):
            continue
        values = [results[a][metric] - results[b][metric] for a, b in keys]
        counts = {len(hits.get(key, ())) for pair in keys for key in pair}
        if len(counts) == 1 and 0 not in counts:
            by_image = np.mean([hits[a] - hits[b] for a, b in keys], 0)
        else:
            by_image = _fewest_changes(statistics.mean(values), _fewest_images(results))
        found.append(Difference(arm, other, values, by_image))
    return found


def _fewest_images(results: Results) -> int:
    """The smallest test set on which each accuracy is a whole number of images."""
    shares = np.unique([value for row in results.values() for value in row.values()]) / 100
    for images in range(1, _MOST_TOLD_APART):
        if np.abs(np.round(shares * images) / images - shares).max() < 0.51 / _MOST_TOLD_APART:
            return images
    return _MOST_TOLD_APART


def _fewest_changes(points: float, images: int) -> np.ndarray:
    """For rows without hits: as few images differ as the difference allows."""
    return np.sign(points) * (np.arange(images) < math.ceil(abs(points) * images / 100 - 0.01))
