from itertools import product

import numpy as np
import pytest
from scipy import stats

from vissl_uota.intervals import mean_and_margin, paired_verdict


def test_with_many_images_the_interval_is_that_of_a_paired_t_test():
    ours, theirs = (np.random.RandomState(0).rand(2, 5000) < [[0.7], [0.5]]).astype(float)
    low, high = 100 * np.array(stats.ttest_rel(ours, theirs).confidence_interval())
    expected = (high + low) / 2, (high - low) / 2
    assert mean_and_margin((ours - theirs)[None]) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("images", [5, 11, 600])
def test_where_all_images_agree_it_is_clopper_and_pearsons(images):
    low, _ = stats.binomtest(images, images).proportion_ci()
    assert mean_and_margin(np.ones((1, images))) == pytest.approx((100, 100 - 100 * low), abs=0.01)


@pytest.mark.parametrize(
    ("images", "gains", "losses"), [(11, 0.1, 0), (40, 0.05, 0), (40, 0.3, 0.2)]
)
def test_it_covers_the_true_gain_with_few_images(images, gains, losses):
    chances = [gains, losses, 1 - gains - losses]
    samples = np.random.default_rng(0).choice([1.0, -1.0, 0.0], (300, 1, images), p=chances)
    means, margins = np.array([mean_and_margin(each) for each in samples]).T
    assert np.mean(abs(means - 100 * (gains - losses)) <= margins) > 0.94


@pytest.mark.parametrize(
    ("won", "lost", "verdict"),
    [(5, 0, "unclear"), (6, 0, "better"), (1, 8, "worse"), (1, 7, "unclear"), (3, 3, "unclear")],
)
def test_the_paired_verdict_counts_the_coin_tosses_that_are_as_uneven(won, lost, verdict):
    first, second = np.array([(0, 1)] * won + [(1, 0)] * lost + [(1, 1), (0, 0)] * 20).T
    tosses = np.array(list(product((-1, 1), repeat=won + lost)))
    assert paired_verdict(first, second) == {
        "verdict": verdict,
        "newly_right": won,
        "newly_wrong": lost,
        "p_value": pytest.approx(np.mean(abs(tosses.sum(1)) >= abs(won - lost))),
    }
