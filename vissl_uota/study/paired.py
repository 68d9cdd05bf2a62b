"""Differences between arms, paired by seed, with Student's 95% intervals."""

import math
import statistics
from dataclasses import dataclass

from scipy.stats import t as student

from vissl_uota.study.arms import BUILT_IN, STEERED
from vissl_uota.study.results import Key, Results


@dataclass
class Difference:
    """`arm` less `reference`, in points, at each seed that has both."""

    arm: str
    reference: str
    values: list[float]

    @property
    def title(self) -> str:
        return f"{self.arm} - {self.reference}"

    @property
    def mean(self) -> float:
        return statistics.mean(self.values)

    @property
    def margin(self) -> float:
        """Half the interval's width, which is infinite until the seeds show a spread."""
        seeds = len(self.values)
        if math.isclose(min(self.values), max(self.values), abs_tol=1e-9):
            return math.inf
        return student.ppf(0.975, seeds - 1) * statistics.stdev(self.values) / math.sqrt(seeds)

    @property
    def verdict(self) -> str:
        if len(self.values) < 2 or (self.mean and math.isinf(self.margin)):
            return "needs another seed"
        if abs(self.mean) <= self.margin:
            return "no detectable difference"
        return "better" if self.mean > 0 else "worse"


def arms_at(results: Results, foreign_rate: float) -> list[str]:
    present = {key.arm for key in results if key.foreign_rate == foreign_rate}
    return [arm for arm in BUILT_IN if arm in present] + sorted(present - set(BUILT_IN))


def differences(results: Results, foreign_rate: float, metric: str) -> list[Difference]:
    """Every arm against its control, or else the first arm, and some against their rivals."""
    arms = arms_at(results, foreign_rate)
    reference = "control" if "control" in arms else arms[0]
    controls = dict.fromkeys(STEERED, "unsteered") if "unsteered" in arms else {}
    pairs = [(arm, controls.get(arm, reference)) for arm in arms]
    pairs = [(arm, other) for arm, other in pairs if arm not in (other, "baseline")]
    pairs += [(arm, "steer_center") for arm in arms if arm in STEERED.keys() - {"steer_center"}]
    pairs = [("control", "baseline"), *pairs, ("uota_robust", "uota"), ("uota_robust", "by_size")]
    found = []
    for arm, other in dict.fromkeys(pairs):
        seeds = sorted(k.seed for k in results if (k.arm, k.foreign_rate) == (arm, foreign_rate))
        keys = [(Key(arm, seed, foreign_rate), Key(other, seed, foreign_rate)) for seed in seeds]
        values = [results[a][metric] - results[b][metric] for a, b in keys if b in results]
        if values:
            found.append(Difference(arm, other, values))
    return found
