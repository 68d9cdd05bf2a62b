"""Studies of format 1 keep their weighting, where the shipped recipes have changed."""

import pytest

from vissl_uota.config.compose import compose_recipe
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
    given = compose_recipe([f"config=pretrain/{name}", *overrides])
    record = Record(shared={"LOSS.name": given["LOSS.name"], "global batch": 64})
    recipe = Origin.find(given, set(), record, folder).applied_to(given)
    return tuple(recipe[key] for key in KEYS)


@pytest.mark.parametrize("name", RECIPES)
def test_a_study_goes_on_with_the_weights_that_it_began_with(name, tmp_path):
    assert continued(tmp_path, name) == RECIPES[name]
    assert continued(tmp_path, name, "config.UOTA.TAU=175") == (175, *RECIPES[name][1:])
