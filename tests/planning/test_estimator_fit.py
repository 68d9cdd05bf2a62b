"""A run's defaults give weights that are not flat, and a run keeps what it began with."""

import pytest

from tests.arbitration.test_weights import planted
from tests.support import assert_same_run, composed, planned, succeed, tiny
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.planning.estimator_fit import with_fitted_weighting
from vissl_uota.planning.plan import with_models
from vissl_uota.runs import epochs
from vissl_uota.vissl_ext.losses import loss_of

SMALL = "config=pretrain/dino_uota_small"
NO_MEMORY = "config.UOTA.COVARIANCE_MOMENTUM=0"
TWO_VIEWS = "config.DATA.TRAIN.TRANSFORMS.0.num_crops=[2,0]"


@pytest.mark.parametrize(
    ("settings", "shape"),
    [
        (["batch=8", NO_MEMORY], (6, 8, 64)),
        ([TWO_VIEWS], (2, 64, 64)),
        (["config.MODEL.HEAD.PARAMS.0.1.dims=[null,64,4]"], (6, 64, 4)),
    ],
)
def test_the_defaults_are_fitted_to_the_run(many, tmp_path, capsys, settings, shape):
    recipe = planned(SMALL, f"data={many}", f"output={tmp_path}", *settings).recipe
    said = capsys.readouterr()
    assert "Using config.UOTA." in said.out and "flat" not in said.err
    z, arbiter = (
        planted(*shape),
        Arbiter(shape[2], loss_of(recipe).uota),
    )
    weights = arbiter(z, z[0])
    assert weights[-1, ::8].mean() < 0.5 * weights[0, ::8].mean()


def resumed(recipe, fitted=()):
    return recipe.with_facts(resumed_from=str(recipe.folder / "a.torch"), fitted=dict(fitted))


def test_a_run_that_began_unfitted_stays_so(capsys):
    recipe = with_models(composed(SMALL, "batch=8", NO_MEMORY))
    assert with_fitted_weighting(resumed(recipe))["UOTA.SHRINKAGE"] == 0
    assert "In a new run, set config.UOTA.SHRINKAGE=1" in capsys.readouterr().err


def test_a_fitted_run_stays_so_with_a_larger_batch():
    before = with_fitted_weighting(with_models(composed(SMALL, "batch=8", NO_MEMORY)))
    larger = with_models(composed(SMALL, "batch=64", NO_MEMORY))
    assert with_fitted_weighting(larger)["UOTA.SHRINKAGE"] == 0
    assert with_fitted_weighting(resumed(larger, before.manifest.fitted))["UOTA"] == before["UOTA"]


@pytest.mark.slow
def test_a_fitted_run_has_uneven_weights_and_resumes(scenes, tmp_path):
    whole, parts = (tiny("dino", scenes, tmp_path / n, NO_MEMORY, TWO_VIEWS) for n in "ab")
    succeed(*whole)
    succeed(*parts, "config.CHECKPOINT.STOP_AFTER_EPOCHS=3")
    succeed(*parts)
    assert_same_run(tmp_path / "a", tmp_path / "b")
    assert epochs.read(tmp_path / "a")[-1]["weight_ess"] < 0.99
