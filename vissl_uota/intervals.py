"""95% intervals of accuracies and of their differences, which allow for the test images."""

import math
from typing import Any, SupportsFloat

import numpy as np

FEWEST_TEST_IMAGES = 30  # with fewer, finding no difference says nothing


def student_margin(values: np.ndarray) -> float:
    """Return half the width of Student's 95% interval for the mean of `values`."""
    from scipy import stats  # slow to import, and most users of a run's folder do not need it

    if len(values) < 2:
        return 0.0
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))


def bootstrap_draws(images: int, resamples: int) -> np.ndarray:
    """Return how often each image is drawn, `[resamples, images]`. It is the same in every call."""
    return np.random.RandomState(0).multinomial(images, np.full(images, 1 / images), resamples)


def bootstrap_margin(by_resample: np.ndarray, images: int) -> float:
    """Return half the 95% interval of a fraction, from its values in resamples of the images.

    Their spread is widened as Student's is, because it is too small for few images. NaN stands for
    a resample that gives no value.
    """
    from scipy import stats

    if images < 2:
        return 1.0
    spread = np.nanstd(by_resample, ddof=1) * math.sqrt(images / (images - 1))
    return min(1.0, float(stats.t.ppf(0.975, images - 1) * spread))


def unseen_share(images: int) -> float:
    """Return the largest rate of an event that so many test images miss one time in 40.

    This is the Clopper-Pearson bound for no event. A spread that is measured on the test images
    cannot show such events, and is zero if all images agree.
    """
    return 1 - 0.025 ** (1 / images) if images else 1.0


def mean_and_margin(values: np.ndarray) -> tuple[float, float]:
    """Return the mean and half its 95% interval over test images and trials, in percent.

    Args:
        values: `[trials, test images]`. Hits, or the differences between two models' hits. NaN
            stands where a trial did not test an image.
    """
    tested = ~np.isnan(values)
    by_image = np.nanmean(values[:, tested.any(0)], 0)
    over_trials = student_margin(np.nanmean(values, 1)) if tested.sum(0).max() > 1 else 0.0
    margin = math.hypot(student_margin(by_image), unseen_share(len(by_image)), over_trials)
    return percent(np.nanmean(values)), percent(min(margin, 1.0))


def paired_verdict(first: np.ndarray, second: np.ndarray) -> dict[str, Any]:
    """Return whether the `second` classifier is "better" than the `first`, "worse" or "unclear".

    Both are hits, 0 or 1, on the same images. McNemar's exact test looks only at the images on
    which they differ, and holds its 5% level however few those are.
    """
    from scipy import stats

    won, lost = int((second > first).sum()), int((second < first).sum())
    p_value = float(stats.binomtest(won, won + lost).pvalue) if won + lost else 1.0
    verdict = "unclear" if p_value > 0.05 else "better" if won > lost else "worse"
    return {"verdict": verdict, "newly_right": won, "newly_wrong": lost, "p_value": p_value}


def percent(share: SupportsFloat) -> float:
    """Convert a fraction to percent, with two decimals."""
    return round(100 * float(share), 2)
