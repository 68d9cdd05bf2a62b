"""How often kNN accuracy is measured when the user has not said."""

import pytest

from tests.support import succeed, tiny
from vissl_uota.runs import epochs
from vissl_uota.vissl_ext.hooks.knn_monitor import usual_period


@pytest.mark.parametrize(
    ("training_images", "from_weights", "measured"),
    [
        (2_000, True, []),
        (10_000, True, [5, 10, 15]),
        (1_000_000, True, [2, 4, 6, 8, 10, 12, 14, 16, 18]),
        (2_000, False, [2, 4, 6, 8, 10, 12, 14, 16, 18]),
    ],
)
def test_passes_between_the_start_and_the_end_of_20_epochs(training_images, from_weights, measured):
    period = usual_period(20, training_images, 2_500, from_weights)
    assert list(range(period, 20, period)) == measured


@pytest.mark.slow
def test_a_short_run_from_weights_still_gets_its_verdict(scenes, trained, tmp_path):
    own = f"model={trained('swav')}", "config.HOOKS.KNN.EVERY_EPOCHS=null"
    _, *arguments = tiny("swav", scenes, tmp_path / "run")
    said = succeed("train", *(each for each in arguments if "KNN" not in each), *own).out
    assert ["knn_top1" in line for line in epochs.read(tmp_path / "run")] == [False] * 3 + [True]
    assert "kNN accuracy went from" in said
