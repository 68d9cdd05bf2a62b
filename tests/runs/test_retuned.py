"""Runs and studies that began before their recipe was retuned go on as they began."""

import pytest

from tests.support import assert_same_run, planned, succeed, tiny
from vissl_uota import UsageError
from vissl_uota.config.machine import fitted_to_machine
from vissl_uota.data.scenes import write_scenes
from vissl_uota.study.design import design_study
from vissl_uota.study.results import Key, add_result

LR = "OPTIMIZER.param_schedulers.lr"
HEADS = {
    "moco": "[[mlp,{dims:[null,512,64],use_bn:true,use_relu:true}]]",
    "byol": "[[byol_head,{dims:[null,512,64],predictor_hidden:512}]]",
}
STOP = "config.CHECKPOINT.STOP_AFTER_EPOCHS"


def former(method):
    settings = [f"MODEL.HEAD.PARAMS={HEADS[method]}", f"LOSS.{method}_uota_loss.momentum=0.99"]
    settings += ["LOSS.moco_uota_loss.queue_size=2048"] * (method == "moco")
    settings += [f"{LR}.start_value=0.004", f"{LR}.auto_lr_scaling.base_value=0.004"]
    settings += [f"{LR}.auto_lr_scaling.base_lr_batch_size=128"]
    return [f"config.{each}" for each in settings]


@pytest.mark.slow
@pytest.mark.parametrize("method", HEADS)
def test_a_run_ends_as_it_would_have(method, trained, scenes, tmp_path):
    plain = tiny(method, scenes, tmp_path)
    succeed(*plain, *former(method), f"{STOP}=1")
    for change in (f"LOSS.{method}_uota_loss.momentum=0.5", "MODEL.HEAD.PARAMS.0.1.dims.2=32"):
        with pytest.raises(UsageError, match="another recipe"):
            planned(*plain[1:], f"config.{change}")
    succeed(*plain, "config.MODEL.HEAD.PARAMS.0.1.dims.2=64", f"{STOP}=3")
    succeed(*plain)
    assert_same_run(tmp_path, trained(method, *former(method)))


@pytest.mark.slow
@pytest.mark.parametrize("method", HEADS)
def test_a_study_trains_new_seeds_as_it_did_the_first(method, tmp_path):
    for split in ("train", "val"):
        write_scenes(tmp_path / split, 128, seed=0)
    plain = [f"config=pretrain/{method}_uota_small", f"data={tmp_path}", f"output={tmp_path}/study"]
    plain += ["config.MACHINE.DEVICE=cpu", "config.DATA.TRAIN.GLOBAL_BATCH=128"]
    old = design_study([*plain, *former(method), "batch=128"], {"control": []}, 0.0, None)
    add_result(old.csv, Key("control", 0, 0.0), {"knn_top1": 1.0, "linear_top1": 1.0})
    again = design_study(plain, {"control": []}, 0.0, None)
    assert again.definition == old.definition
    for name, recipe in again.recipes.items():
        now, before = (fitted_to_machine(each, False) for each in (recipe, old.recipes[name]))
        assert now.tree == before.tree
