"""`model=` in a recipe whose rate is meant for training from scratch."""

import pytest

from tests.support import planned, tiny
from vissl_uota.launch.plan import with_models
from vissl_uota.study.design import design_study
from vissl_uota.study.results import Key, add_result

GENTLE = pytest.approx([0.1 * 0.6**depth for depth in (4, 3, 2, 1, 0)], rel=5e-3)
SGD = "config.OPTIMIZER.name=sgd"


def rates(*arguments):
    return planned(*arguments).recipe.settings.optimizer.stage_rates


@pytest.mark.parametrize(
    ("method", "settings", "expected"),
    [
        ("simclr", [], GENTLE),
        ("swav", [], []),  # which the model was trained by, from scratch
        ("simclr", ["config.OPTIMIZER.param_schedulers.lr.start_value=0.001"], []),
        ("simclr", ["config.OPTIMIZER.layer_decay=1"], []),
    ],
)
def test_the_trunk_learns_gently(scenes, trained, tmp_path, method, settings, expected):
    arguments = tiny(method, scenes, tmp_path, f"model={trained('swav')}", SGD, *settings)
    assert rates(*arguments[1:]) == expected


@pytest.mark.slow
def test_a_study_that_began_at_the_full_rate_keeps_it(scenes, trained, tmp_path):
    def designed(name, *settings):
        arguments = tiny("simclr", scenes, tmp_path / name, f"model={trained('swav')}", SGD)
        study = design_study([*arguments[1:], *settings], {"control": []}, 0.0, None)
        add_result(study.csv, Key("control", 0, 0.0), {"knn_top1": 1.0, "linear_top1": 1.0})
        return with_models(study.recipes["control"]).settings.optimizer.stage_rates

    assert designed("old", "config.OPTIMIZER.layer_decay=1") == designed("old") == []
    assert designed("new") == designed("new") == GENTLE
