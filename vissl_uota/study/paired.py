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

_POWER, _MOST_SEEDS = 0.8, 1000
_MOST_TOLD_APART = 10_000  # test images, by percentages with two decimals


@dataclass
class Difference:
    """`arm` less `reference`, in points, at each seed that has both.

    Attributes:
        by_image: `[seeds, test images]`, the difference from -1 to 1. Where the rows' hits are not
            known, one row stands for all seeds.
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
        means = self.by_image.mean(0)
        over_images = math.hypot(student_margin(means), unseen_share(len(means)))
        return math.hypot(student_margin(np.array(self.values)), 100 * over_images)

    @property
    def verdict(self) -> str:
        """What the interval allows one to say, in words."""
        if abs(self.mean) > self.margin:
            return "better" if self.mean > 0 else "worse"
        if len(self.values) < 2:
            return "needs another seed"
        if self.by_image.shape[1] < FEWEST_TEST_IMAGES:
            return "too few labels to tell"
        return "no detectable difference"

    def seeds_to_detect(self, points: float) -> int | None:
        """How many seeds give the right verdict four times in five, if the truth is `points`.

        None is for a single seed, which shows no spread, and for more than `_MOST_SEEDS`. Seeds
        average out their own luck, also on each image, but never that of the choice of images.
        """
        from scipy import stats

        rows, images = self.by_image.shape
        if len(self.values) < 2 or images < 2:
            return None
        # Variances, in squared points: of a seed's mean, of its luck on one image, and of an image.
        of_seed, by_image = statistics.variance(self.values), 100 * self.by_image
        of_luck = by_image.var(0, ddof=1).mean() if rows > 1 else 0.0
        of_image = max(0.0, by_image.mean(0).var(ddof=1) - of_luck / rows)
        seeds = np.arange(2, _MOST_SEEDS + 1)
        margin = np.sqrt(
            stats.t.ppf(0.975, seeds - 1) ** 2 * of_seed / seeds
            + stats.t.ppf(0.975, images - 1) ** 2 * (of_image + of_luck / seeds) / images
            + (100 * unseen_share(images)) ** 2
        )
        error = np.sqrt(of_seed / seeds + of_image / images)
        enough = seeds[margin + stats.t.ppf(_POWER, seeds - 1) * error <= points]
        return int(enough[0]) if len(enough) else None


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
            by_image = np.stack([hits[a] - hits[b] for a, b in keys])
        else:
            by_image = _fewest_changes(statistics.mean(values), _fewest_images(results))[None]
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
