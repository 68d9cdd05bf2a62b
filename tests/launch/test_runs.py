"""Whole runs through VISSL's launcher."""

import json
import math
import os
import pty
import subprocess
import sys

import pytest
import torch
import yaml
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tests.support import (
    METHODS,
    ROOT,
    TWO_RANKS,
    assert_same_run,
    final_state,
    spawning_ranks,
    succeed,
    tiny,
    with_trunk,
)
from vissl_uota.runs import checkpoints, epochs

QUEUE = "config.LOSS.swav_uota_loss.queue.queue_length=30"


@pytest.mark.parametrize("ranks", [(), TWO_RANKS], ids=["one process", "two ranks"])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_every_method_trains_across_the_switch(trained, method, ranks):
    run = trained(method, *ranks)
    lines = epochs.read(run)
    assert [line["epoch"] for line in lines] == [0, 1, 2, 3]
    assert [line["uota_active"] for line in lines] == [False, False, True, True]
    assert [line["weight_ess"] for line in lines[:2]] == [1, 1]
    assert all(0.2 < line["weight_ess"] < 0.999 for line in lines[2:])
    assert all(math.isfinite(line["loss"]) for line in lines)
    mass = None if method in ("dino", "moco_multicrop") else pytest.approx((1 - 0.9**8) / 0.1)
    assert final_state(run).get("loss.arbiter.running.mass") == mass
    assert len((run.parent / "console.txt").read_text().splitlines()) <= 14


def test_console_has_one_line_an_epoch_and_the_chatter_is_in_the_log(trained):
    run = trained("swav")
    lines = (run.parent / "console.txt").read_text().splitlines()
    assert "SwAV+UOTA" in lines[0] and str(run) in lines[-1]
    assert "because the global batch is 12 and the recipe's is 128" in lines[2]
    assert [line[:9] for line in lines[-6:-1]] == [
        *("epoch 1/4", "epoch 2/4", "UOTA weig", "epoch 3/4", "epoch 4/4")
    ]
    assert "Model is" in (run / "log.txt").read_text()


def test_features_are_monitored_without_changing_the_run(trained):
    lines = epochs.read(trained("swav"))
    assert ["knn_top1" in line for line in lines] == [False, True, False, True]
    assert all(1 < line["embedding_rank"] < 64 for line in lines)
    assert_same_run(trained("swav", "config.HOOKS.KNN.EVERY_EPOCHS=0"), trained("swav"))


def test_run_folder(trained):
    run = trained("swav")
    assert yaml.safe_load((run / "train_config.yaml").read_text())["UOTA"]["LR_FACTOR"] == 2
    assert str((run / "checkpoint.torch").readlink()) == "model_final_checkpoint_phase3.torch"
    assert torch.load(run / "checkpoint.torch")["format_version"] == 2
    events = EventAccumulator(str(run / "tb_logs")).Reload().Scalars("epoch/loss")
    assert [e.value for e in events] == pytest.approx([line["loss"] for line in epochs.read(run)])


def test_the_jump_doubles_the_cosines_peak_and_keeps_its_end(trained):
    lr = "config.OPTIMIZER.param_schedulers.lr"
    run = trained(
        "swav",
        f"{lr}.start_value=0.006",
        f"{lr}.end_value=0.001",
        "config.OPTIMIZER.lr_warmup_share=0",
    )
    expected = [
        0.001 + (peak - 0.001) * (1 + math.cos(math.pi * last_step / 16)) / 2
        for peak, last_step in [(0.006, 3), (0.006, 7), (0.012, 11), (0.012, 15)]
    ]
    assert [line["lr"] for line in epochs.read(run)] == pytest.approx(expected)


def test_baseline_shares_the_warm_up_and_has_neither_weights_nor_jump(trained):
    baseline, uota = (epochs.read(trained("swav", *s)) for s in (["config.UOTA.ENABLED=false"], []))
    assert [line["loss"] for line in baseline[:2]] == [line["loss"] for line in uota[:2]]
    assert not any(line["uota_active"] for line in baseline)
    assert uota[3]["lr"] == pytest.approx(2 * baseline[3]["lr"])


def test_queue_fills_and_prototypes_stay_normalised(trained):
    state = final_state(trained("swav", QUEUE))
    torch.testing.assert_close(state["loss.queue"].norm(dim=2), torch.ones(2, 24))
    torch.testing.assert_close(state["heads.0.prototypes0.weight"].norm(dim=1), torch.ones(100))


@pytest.mark.parametrize("start", ["fork", pytest.param("forkserver", marks=pytest.mark.slow)])
def test_result_does_not_depend_on_the_workers(trained, start):
    workers = "config.DATA.NUM_DATALOADER_WORKERS=2", f"config.MULTI_PROCESSING_METHOD={start}"
    assert_same_run(trained("swav", *workers), trained("swav"))


@pytest.mark.slow
def test_spawned_ranks_end_as_forked_ones_do(trained, scenes, tmp_path):
    succeed(*tiny("moco", scenes, tmp_path, *TWO_RANKS), prepare=spawning_ranks)
    assert_same_run(tmp_path, trained("moco", *TWO_RANKS))


@pytest.mark.parametrize(
    "setting",
    [
        "config.DATA.VIEW_PIPELINE=vissl",
        "config.DATA.VIEW_PIPELINE=device",
        "config.MODEL.AMP_PARAMS.USE_AMP=true",
        "config.MODEL.AMP_PARAMS.USE_AMP=true config.MODEL.AMP_PARAMS.DTYPE=float16",
    ],
)
@pytest.mark.slow
def test_other_pipelines_and_precisions_train_alike(trained, setting):
    run, usual = trained("moco", *setting.split()), trained("moco")
    losses, expected = ([line["loss"] for line in epochs.read(each)] for each in (run, usual))
    assert losses != expected and losses == pytest.approx(expected, rel=0.1)


@pytest.mark.slow
def test_paper_recipe_trains_from_the_catalog(scenes, tmp_path):
    catalog = {"imagenet1k_folder": {"train": [str(scenes / "train"), "<unused>"]}}
    (tmp_path / "configs/config").mkdir(parents=True)
    (tmp_path / "configs/config/dataset_catalog.json").write_text(json.dumps(catalog), "utf-8-sig")
    result = succeed(
        *("train", "config=pretrain/swav_uota_8crop", "config.OPTIMIZER.num_epochs=2"),
        *("config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=2", "config.DATA.TRAIN.DATA_LIMIT=2"),
        *("config.CHECKPOINT.CHECKPOINT_FREQUENCY=2", "config.MACHINE.DEVICE=cpu"),
        cwd=tmp_path,
    )
    assert "0.004687, scaled from 0.6" in result.out
    assert [line["uota_active"] for line in epochs.read(tmp_path / "runs/swav_uota_8crop")] == [
        False,
        True,
    ]


@pytest.mark.parametrize(("method", "layers"), [("swav", "projection_head"), ("dino", "projector")])
def test_a_vit_trains_on_mixed_crop_sizes(scenes, tmp_path, method, layers):
    succeed(*with_trunk("test_vit", tiny(method, scenes, tmp_path, "epochs=2")))
    assert final_state(tmp_path)[f"heads.0.{layers}.0.weight"].shape == (512, 64)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["dino", "simclr"])
def test_a_run_and_its_teacher_start_from_a_given_model(scenes, teacher, tmp_path, method):
    still = "config.OPTIMIZER.param_schedulers.lr.start_value=1e-12"
    arguments = [each for each in tiny(method, scenes, tmp_path, still) if "widths" not in each]
    succeed(*arguments, f"model={teacher}", "epochs=2")
    given = load_file(teacher / "model.safetensors")["blocks.0.mlp.fc1.weight"]
    found = [
        v for key, v in final_state(tmp_path).items() if key.endswith("blocks.0.mlp.fc1.weight")
    ]
    torch.testing.assert_close(found, [given] * (2 if method == "dino" else 1))


@pytest.mark.slow
def test_dinos_decay_rises_and_its_prototypes_wait(trained):
    run = trained("dino", "config.MODEL.TEMP_FROZEN_PARAMS_ITER_MAP.0.1=13")
    second, third, last = (
        checkpoints.read(run / f"model_{name}.torch")["classy_state_dict"]
        for name in ("phase1", "phase2", "final_checkpoint_phase3")
    )
    groups = third["optimizer"]["optim"]["param_groups"]
    decay = 0.4 - 0.36 * (1 + math.cos(math.pi * 11 / 16)) / 2
    assert sorted({group["weight_decay"] for group in groups}) == pytest.approx([0, decay])
    a, b, c = (
        x["base_model"]["model"]["heads"]["0.prototypes.weight"] for x in (second, third, last)
    )
    assert torch.equal(a, b) and not torch.equal(b, c)


@pytest.mark.slow
def test_vissls_simclr_recipe_trains_through_the_script_with_a_bar_on_a_terminal(scenes, tmp_path):
    output = tmp_path / "a run, [é] ${x}"
    command = [
        *(sys.executable, ROOT / "tools/run_distributed_engines.py", f"data={scenes}"),
        *("config=pretrain/simclr/simclr_8node_resnet", f"output={output}"),
        *("config.OPTIMIZER.num_epochs=1", "config.DATA.TRAIN.TRANSFORMS.1.size=32"),
        *("config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=12", "config.MACHINE.DEVICE=cpu"),
    ]
    reader, terminal = pty.openpty()
    subprocess.run(command, stdout=terminal, env={**os.environ, "TERM": "xterm"}, check=True)
    shown = os.read(reader, 1 << 16).decode(errors="ignore")
    assert "━" in shown and "loss" in shown and "ETA" in shown
    assert 0 < epochs.read(output)[0]["loss"] < 10
