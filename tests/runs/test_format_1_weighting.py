"""Runs and studies of format 1 keep their weighting, where the shipped recipes have changed."""

import pytest

from tests.support import ROOT
from vissl_uota.config.compose import compose_recipe
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.resuming import going_on_from
from vissl_uota.runs import checkpoints
from vissl_uota.study.continuing import Origin
from vissl_uota.study.ledger import Record

KEYS = [f"UOTA.{name}" for name in ("TAU", "COVARIANCE", "SHRINKAGE", "COVARIANCE_MOMENTUM")]
# From the manual of release 0.2. A distillation's tau follows its teacher later.
FIRST = {
    "swav_uota_8crop swav_uota_in100 moco_multicrop_uota_in100": (350, "global", 0, 0),
    "dino_uota_in100": (700, "global", 0, 0.9),
    "simclr_uota_in100 moco_uota_in100 moco_uota_in100_resnet50": (128, "global", 0.5, 0.9),
    "byol_uota_in100": (256, "global", 0.5, 0.9),
    "swav_uota_small dino_uota_small moco_multicrop_uota_small": (50, "global", 0, 0.9),
    "simclr_uota_small moco_uota_small byol_uota_small": (64, "global", 0.5, 0.9),
    "distil_uota distil_uota_small adapt_uota": (350, "identity", 0, 0),
}
RECIPES = {name: values for names, values in FIRST.items() for name in names.split()}


def continued(folder, name, *overrides):
    given = compose_recipe([f"config={name}", *overrides])
    record = Record(shared={"LOSS.name": given["LOSS.name"], "global batch": 64})
    recipe = Origin.find(given, set(), record, folder).applied_to(given)
    return tuple(recipe[key] for key in KEYS)


@pytest.mark.parametrize("name", RECIPES)
def test_a_study_goes_on_with_the_weights_that_it_began_with(name, tmp_path):
    assert continued(tmp_path, f"pretrain/{name}") == RECIPES[name]


def test_a_study_of_an_own_recipe_keeps_what_that_does_not_set(tmp_path):
    (file := tmp_path / "own.yaml").write_text(
        "defaults: [/config/pretrain/moco_multicrop_uota_small, _self_]\n"
        "config: {UOTA: {CENTER: all}, LOSS: {name: simclr_uota_loss}}\n"
    )
    assert continued(tmp_path, file, "config.UOTA.TAU=100") == (100, "global", 0, 0.9)


@pytest.mark.parametrize(("resumes", "expected"), [(True, (4, 0)), (False, (64, 0.5))])
def test_a_run_keeps_its_weighting_and_a_branch_takes_its_recipes(resumes, expected, tmp_path):
    file = ROOT / "tests/fixtures/format_1/swav/run/model_iteration10.torch"
    stored = Recipe.from_checkpoint(checkpoints.read(file))
    given = compose_recipe(["config=pretrain/swav_uota_small", f"output={tmp_path}"])
    stored = stored.with_facts(resumed_from=str(tmp_path / file.name if resumes else file))
    recipe = going_on_from(stored, given)
    assert (recipe["UOTA.TAU"], recipe["UOTA.SHRINKAGE"]) == expected


def test_a_later_study_whose_recipe_has_moved_is_not_taken_for_format_1(tmp_path):
    def found(name, record):
        (file := tmp_path / name).write_text("defaults: [/config/pretrain/distil_uota, _self_]\n")
        given = compose_recipe([f"config={file}", f"output={tmp_path}"])
        return Origin.find(given, set(), record, tmp_path).command

    began = found("here.yaml", Record())
    record = Record(shared={"LOSS.name": "distil_uota_loss"}, command=began.model_dump())
    assert found("there.yaml", record).settings == began.settings
