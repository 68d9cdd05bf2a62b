"""GPUs that are counted and cannot be used, and processors that differ."""

import os
import shutil

import pytest
import torch

from tests.support import planned, succeed, tiny
from vissl_uota import devices
from vissl_uota.errors import UsageError

CUDA_13 = ("sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120", "compute_120")


@pytest.fixture
def plan(scenes, tmp_path):
    arguments = ["config=pretrain/swav_uota_small", f"data={scenes}", f"output={tmp_path}"]
    arguments.append("config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=12")
    return lambda *settings: planned(*arguments, *settings).recipe.settings


@pytest.mark.parametrize(
    ("capability", "kernels", "usable"),
    [
        ((7, 0), CUDA_13, False),
        ((8, 9), CUDA_13, True),
        ((11, 0), CUDA_13, False),
        ((13, 0), CUDA_13, True),
        ((12, 0), ("sm_70", "sm_90a"), False),
        ((9, 4), ("gfx90a", "gfx942"), True),
    ],
)
def test_which_gpus_a_build_has_kernels_for(gpus, capability, kernels, usable):
    gpus(1, capability, kernels)
    assert (devices.gpu_fault(1) is None) == usable


def test_a_gpu_without_kernels_stops_training_but_not_evaluation(gpus, plan, capsys):
    gpus(1, (7, 0), CUDA_13)
    with pytest.raises(UsageError, match=r"no kernels for GPU 0, Tesla \(sm_70\).*DEVICE=cpu"):
        plan()
    assert plan("config.MACHINE.DEVICE=cpu").machine.device == "cpu"
    assert devices.best_device().type == "cpu" and "sm_70" in capsys.readouterr().err


def test_an_old_driver_is_named(gpus, plan, monkeypatch):
    def start():
        raise RuntimeError("The NVIDIA driver on your system is too old (found version 11040). Go")

    gpus(1)
    monkeypatch.setattr(torch.cuda, "init", start)
    with pytest.raises(UsageError, match=r"too old \(found version 11040\)\. Update the NVIDIA"):
        plan()


def test_a_build_without_cuda_is_named(gpus, plan, monkeypatch, capsys):
    gpus(0)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: False)
    with pytest.raises(UsageError, match="a build without CUDA"):
        plan("config.MACHINE.DEVICE=gpu")
    monkeypatch.setattr(shutil, "which", lambda name: name == "nvidia-smi")
    assert plan().machine.device == "cpu" and "a build without CUDA" in capsys.readouterr().err


@pytest.mark.parametrize("native", [False, True])
def test_the_cpu_uses_bfloat16_where_it_has_it(plan, monkeypatch, native):
    monkeypatch.setattr(devices, "cpu_has_bfloat16", lambda: native)
    amp = plan("config.MACHINE.DEVICE=cpu").model.amp_params
    assert (native, "bfloat16") == (amp.use_amp, amp.dtype)


def test_vissls_own_losses_stay_in_float32_on_the_cpu(plan, monkeypatch):
    monkeypatch.setattr(devices, "cpu_has_bfloat16", lambda: True)
    settings = plan("config=pretrain/swav/swav_8node_resnet", "config.MACHINE.DEVICE=cpu")
    assert not settings.model.amp_params.use_amp


def test_a_run_begun_in_float32_stays_so(plan, scenes, tmp_path, monkeypatch):
    arguments = [each for each in tiny("swav", scenes, tmp_path) if "USE_AMP" not in each]
    succeed(*tiny("swav", scenes, tmp_path, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1"))
    monkeypatch.setattr(devices, "cpu_has_bfloat16", lambda: True)
    assert not planned(*arguments[1:]).recipe.settings.model.amp_params.use_amp


def _as_on_macos():
    del os.sched_getaffinity, os.sched_setaffinity


def test_commands_run_without_linuxs_affinity_calls(scenes, tmp_path):
    succeed(*tiny("swav", scenes, tmp_path, "config.OPTIMIZER.num_epochs=1"), prepare=_as_on_macos)
    assert "kNN" in succeed("eval", tmp_path, "--data", scenes, prepare=_as_on_macos).out
