"""Whole runs on GPUs, with mixed precision as the recipes ship it. dev/gpu_check runs these."""

import numpy as np
import pytest
import torch

import vissl_uota as uota
from tests.labelling.test_pick import label_all
from tests.support import (
    TWO_RANKS,
    Command,
    final_state,
    losses,
    needs_cuda,
    relative_error,
    succeed,
    tiny,
    tiny_dense,
)
from vissl_uota.runs.image_tables import SUBJECT_MAPS

pytestmark = [needs_cuda, pytest.mark.cuda]
ONE_GPU = ["config.MACHINE.DEVICE=gpu", "config.DISTRIBUTED.NUM_PROC_PER_NODE=1"]
ONE_GPU += ["config.MODEL.AMP_PARAMS.USE_AMP=true"]
two_gpus = pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_nccl_autocast_and_workers_train_as_the_cpu_does(trained, dtype):
    settings = [f"config.MODEL.AMP_PARAMS.DTYPE={dtype}", "config.DATA.NUM_DATALOADER_WORKERS=2"]
    assert losses(trained("moco", *ONE_GPU, *settings)) == pytest.approx(
        losses(trained("moco")), rel=0.1
    )


def test_passes_and_the_device_pipeline_train_as_on_the_cpu(trained):
    settings = [TWO_RANKS[1], "config.DATA.TRAIN.GLOBAL_BATCH=12"]
    settings += ["config.DATA.VIEW_PIPELINE=device"]
    on_gpu = trained("swav", *settings, *ONE_GPU, "config.DATA.NUM_DATALOADER_WORKERS=2")
    assert losses(on_gpu) == pytest.approx(losses(trained("swav", *settings)), rel=0.1)


@two_gpus
@pytest.mark.parametrize(
    ("precision", "tolerance"),
    [("USE_AMP=false", 0.02), ("DTYPE=bfloat16", 0.1), ("DTYPE=float16", 0.1)],
)
def test_two_gpus_with_sync_batch_norm_equal_one(trained, precision, tolerance):
    """This recipe embeds the clean images after the switch."""
    settings = [*ONE_GPU, f"config.MODEL.AMP_PARAMS.{precision}"]
    one, two = (losses(trained("byol", *settings, *ranks)) for ranks in ((), TWO_RANKS))
    assert two == pytest.approx(one, rel=tolerance)


def test_resumes(trained, scenes, tmp_path):
    settings = [
        *ONE_GPU,
        "config.REPRODUCIBILITY.CUDDN_DETERMINISTIC=true",
        "config.OPTIMIZER.num_epochs=30",
    ]
    command = Command(*tiny("byol", scenes, tmp_path, *settings))
    command.wait_until((tmp_path / "model_phase15.torch").exists)
    command.process.kill()
    assert command.wait().code != 0
    assert "resuming" in succeed(*tiny("byol", scenes, tmp_path, *settings)).out
    resumed, whole = final_state(tmp_path), final_state(trained("byol", *settings))
    assert all(relative_error(resumed[key], value) < 1e-3 for key, value in whole.items())


def test_subject_maps_are_the_cpus(trained, teacher):
    settings = ["config.UOTA.STEER=0.8", "config.OPTIMIZER.param_schedulers.lr.start_value=1e-9"]
    settings += [f"teacher={teacher}"]
    on_gpu = [*ONE_GPU[:2], "config.DATA.NUM_DATALOADER_WORKERS=2"]
    maps = (np.load(trained("swav", *settings, *more) / SUBJECT_MAPS) for more in (on_gpu, ()))
    assert relative_error(*maps) < 0.05


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_dense_distillation_trains_as_on_the_cpu(scenes, teacher, tmp_path, dtype):
    on_gpu = [*ONE_GPU, f"config.MODEL.AMP_PARAMS.DTYPE={dtype}"]
    on_gpu += ["config.DATA.NUM_DATALOADER_WORKERS=2"]
    for name, settings in {"gpu": on_gpu, "cpu": []}.items():
        out = succeed(*tiny_dense(scenes, teacher, tmp_path / name / "run", *settings)).out
        assert "The teacher saw 48" in out
    assert losses(tmp_path / "gpu/run") == pytest.approx(losses(tmp_path / "cpu/run"), rel=0.1)
    succeed("report", tmp_path / "gpu/run", "--images", 8)


def test_the_linear_protocol_trains_as_on_the_cpu(trained, scenes, tmp_path):
    arguments = ["train", "config=benchmark/linear_in100", f"model={trained('swav')}", "epochs=2"]
    arguments += [f"data={scenes}", "batch=8", "config.DATA.NUM_DATALOADER_WORKERS=1", ONE_GPU[1]]
    arguments += ["config.OPTIMIZER.param_schedulers.lr.start_value=0.1"]
    for device in ("gpu", "cpu"):
        succeed(*arguments, f"output={tmp_path / device}", f"config.MACHINE.DEVICE={device}")
    assert losses(tmp_path / "gpu") == pytest.approx(losses(tmp_path / "cpu"), rel=0.05)


@pytest.mark.parametrize("finetune", [False, True])
def test_picked_labels_give_the_cpus_classifier(trained, scenes, tmp_path, monkeypatch, finetune):
    label_all(labels := uota.pick(trained("swav"), scenes, 18, tmp_path / "labels.csv", test=6))
    options = {"finetune": True, "epochs": 1} if finetune else {}

    def predicted(device):
        monkeypatch.setenv("VISSL_UOTA_CACHE", str(tmp_path / device))
        file = uota.fit_classifier(trained("swav"), labels, tmp_path / f"{device}.st", **options)
        rows = uota.predict(file, scenes / "val")
        return np.array([[row["confidence"], row["novelty"]] for row in rows])

    on_gpu = predicted("gpu")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert relative_error(on_gpu, predicted("cpu")) < 0.1
