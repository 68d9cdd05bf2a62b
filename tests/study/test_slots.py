import pytest

from vissl_uota import devices
from vissl_uota.planning.plan import plan_run
from vissl_uota.study.arms import chosen_arms
from vissl_uota.study.design import design_study
from vissl_uota.study.slots import share_machine


@pytest.mark.parametrize(
    ("at_once", "expected"),
    [
        (1, ["4,5,6,7"]),
        (2, ["4,5", "6,7"]),
        (3, ["4", "5", "6"]),
        (5, ["4", "5", "6", "7", "4"]),
    ],
)
def test_jobs_get_their_own_gpus_and_the_same_batch(
    scenes, tmp_path, gpus, monkeypatch, at_once, expected
):
    gpus(4)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6,7")
    arguments = ["config=pretrain/swav_uota_small", f"data={scenes}", f"output={tmp_path}"]
    arguments.append("config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=6")
    study = design_study(arguments, chosen_arms(["uota"], [], 0.0), 0.0, None, at_once)
    warmup = study.jobs([0])[0].recipe
    slots = share_machine(at_once, warmup["DISTRIBUTED.NUM_PROC_PER_NODE"])
    assert [slot["CUDA_VISIBLE_DEVICES"] for slot in slots] == expected
    gpus(len(expected[0].split(",")))  # as the job finds it
    found = plan_run(warmup).recipe.settings
    assert found.pass_batch == found.global_batch == study.definition.shared["global batch"] == 24


def test_a_study_is_in_float32_on_any_processor(scenes, tmp_path, gpus, monkeypatch):
    gpus(0)
    monkeypatch.setattr(devices, "cpu_has_bfloat16", lambda: True)
    arguments = ["config=pretrain/swav_uota_small", f"data={scenes}", f"output={tmp_path}"]
    arguments.append("config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=6")
    warmup, _ = design_study(arguments, chosen_arms(["uota"], [], 0.0), 0.0, None).jobs([0])
    assert not plan_run(warmup.recipe).recipe.settings.model.amp_params.use_amp
