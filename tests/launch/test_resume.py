"""Kills, signals, damage and changed commands."""

import os
import shutil
import signal
import time
from pathlib import Path

import pytest
import torch

from tests import faults
from tests.faults import before_step
from tests.support import (
    METHODS,
    TWO_RANKS,
    Command,
    assert_same_run,
    planned,
    refusal,
    spawning_ranks,
    succeed,
    tiny,
)
from vissl_uota.errors import UsageError
from vissl_uota.runs import epochs, lock

EVERY_THIRD_STEP = "config.CHECKPOINT.CHECKPOINT_ITER_FREQUENCY=3"
# The queue and dropout are state that the shipped small recipes do not exercise.
EXTRAS = {
    "swav": ["config.LOSS.swav_uota_loss.queue.queue_length=30"],
    "moco_multicrop": ["+config.MODEL.HEAD.PARAMS.0.1.use_dropout=true"],
}


def processes_in_group(group):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group = stat.read_text().rpartition(")")[2].split()[:3]
            command = stat.with_name("cmdline").read_text()
        except OSError:
            continue
        if int(its_group) == group and state != "Z":
            found.append((int(stat.parent.name), command))
    return found


def assert_group_ends(group):
    deadline = time.monotonic() + 20
    while left := processes_in_group(group):
        assert time.monotonic() < deadline, left
        time.sleep(0.1)


@pytest.mark.parametrize(
    "method", [METHODS[0], *(pytest.param(each, marks=pytest.mark.slow) for each in METHODS[1:])]
)
def test_sigkill_before_the_switch_after_it_and_inside_a_save(trained, scenes, tmp_path, method):
    arguments = tiny(method, scenes, tmp_path, EVERY_THIRD_STEP, *EXTRAS.get(method, ()))
    for fault in (
        before_step(7, faults.signal_the_group, signal.SIGKILL),
        before_step(10, faults.signal_the_group, signal.SIGKILL),
        before_step(13, faults.kill_in_the_next_save),
    ):
        assert Command(*arguments, prepare=fault).wait().code == -signal.SIGKILL
    assert any(tmp_path.glob(".*.partial"))
    assert "resuming from model_phase2.torch" in succeed(*arguments).out
    assert_same_run(tmp_path, trained(method, *EXTRAS.get(method, ())))
    assert len(list(tmp_path.glob("model_*"))) == 3 and not any(tmp_path.glob(".*.partial"))


@pytest.mark.parametrize(("number", "step"), [(signal.SIGINT, 9), (signal.SIGTERM, 11)])
def test_a_signal_to_all_processes_saves_and_exits(trained, scenes, tmp_path, number, step):
    arguments = tiny("moco", scenes, tmp_path, "config.MULTI_PROCESSING_METHOD=fork")
    fault = before_step(step, faults.signal_the_group, number)
    result = Command(*arguments, "config.DATA.NUM_DATALOADER_WORKERS=1", prepare=fault).wait()
    assert result.code == 75
    assert result.err == f"Stopped and saved at step {step + 1}. The same command resumes.\n"
    assert (tmp_path / "checkpoint.torch").resolve().name == f"model_iteration{step + 1}.torch"
    succeed(*arguments)
    assert_same_run(tmp_path, trained("moco"))


@pytest.mark.parametrize("start", ["fork", pytest.param("forkserver", marks=pytest.mark.slow)])
def test_workers_end_when_their_run_is_killed(scenes, tmp_path, start):
    settings = ["config.DATA.NUM_DATALOADER_WORKERS=1", "config.OPTIMIZER.num_epochs=9999"]
    settings.append(f"config.MULTI_PROCESSING_METHOD={start}")
    command = Command(*tiny("swav", scenes, tmp_path, *settings))
    command.wait_until((tmp_path / "epochs.jsonl").exists)
    assert len(processes_in_group(command.process.pid)) > 1
    command.process.kill()
    assert_group_ends(command.process.pid)


@pytest.mark.slow
def test_one_dead_rank_ends_the_run_which_resumes_in_one_process(scenes, tmp_path):
    arguments = tiny("swav", scenes, tmp_path, "config.OPTIMIZER.num_epochs=12")
    command = Command(*arguments, *TWO_RANKS, prepare=spawning_ranks)
    command.wait_until((tmp_path / "checkpoint.torch").exists)
    ranks = [pid for pid, text in processes_in_group(command.process.pid) if "spawn_main" in text]
    os.kill(max(ranks), signal.SIGKILL)
    result = command.wait(60)
    assert result.code == 1 and "A rank died" in result.err
    assert_group_ends(command.process.pid)

    assert (
        "global batch 12" in succeed(*(each for each in arguments if "BATCHSIZE" not in each)).out
    )
    assert len(epochs.read(tmp_path)) == 12


@pytest.mark.parametrize("damage", ["cut short", "flipped byte"])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(trained, scenes, unfinished, damage):
    newest = unfinished / "model_phase2.torch"
    content = bytearray(newest.read_bytes())
    content[len(content) // 2] ^= 0xFF
    newest.write_bytes(content[: 1000 if damage == "cut short" else None])
    result = succeed(*tiny("swav", scenes, unfinished))
    assert "model_phase2.torch is damaged, so model_phase1.torch is used" in result.err
    assert_same_run(unfinished, trained("swav"))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(faults.fill_the_disk, "File too large"), (faults.spoil_the_weights, "loss is nan")],
)
def test_a_failure_names_its_cause_and_leaves_the_last_checkpoint(
    trained, scenes, tmp_path, fault, cause
):
    arguments = tiny("swav", scenes, tmp_path)
    assert cause in refusal(*arguments, code=1, prepare=before_step(9, fault))
    assert (tmp_path / "checkpoint.torch").resolve().name == "model_phase1.torch"
    succeed(*arguments)
    assert_same_run(tmp_path, trained("swav"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["config.UOTA.TAU=9"], r"config\.UOTA\.TAU: was 64\.0, is now 9$"),
        (["config.OPTIMIZER.num_epochs=5"], "num_epochs: was 4, is now 5"),
        (["config.DISTRIBUTED.NUM_PROC_PER_NODE=2"], "BATCHSIZE_PER_REPLICA=6"),
        (["config.DISTRIBUTED.NUM_PROC_PER_NODE=5"], "1, 2, 3, 4, 6, 12"),
        (["+config.MODEL.TRUNK.TIMM.ARGS.strides=[1,1,1,1,1]"], "strides: was unset"),
        (["config.SEED_VALUE=1", "config.CHECKPOINT.ALLOW_TUNING=true"], "SEED_VALUE"),
        (["config.CHECKPOINT.AUTO_RESUME=false"], "already holds a run"),
    ],
)
def test_a_changed_command_is_refused_with_what_differs(scenes, unfinished, settings, cause):
    with pytest.raises(UsageError, match=cause):
        planned(*tiny("swav", scenes, unfinished, *settings)[1:])


def test_moved_data_a_local_copy_and_slurm_settings_are_no_change(
    trained, scenes, unfinished, tmp_path
):
    data, local = shutil.copytree(scenes, tmp_path / "data"), tmp_path / "local"
    local.mkdir()
    (local / "someone's file").touch()
    settings = ["config.DATA.TRAIN.COPY_TO_LOCAL_DISK=true", "config.SLURM.TIME_HOURS=1"]
    settings += [
        f"config.DATA.TRAIN.COPY_DESTINATION_DIR={local}",
        "config.HOOKS.KNN.EVERY_EPOCHS=0",
    ]
    remove = before_step(12, _remove, data)  # from here on, only the copy can be read
    succeed(*tiny("swav", data, unfinished, *settings), prepare=remove)
    assert_same_run(unfinished, trained("swav"))
    assert [path.name for path in local.iterdir()] == ["someone's file"]


def _remove(folder, task):
    shutil.rmtree(folder)


def test_a_second_live_run_is_refused(scenes, unfinished):
    with lock.exclusive(unfinished):
        assert f"process {os.getpid()} on" in refusal(*tiny("swav", scenes, unfinished))


def test_a_finished_run_says_so(trained, scenes, tmp_path):
    run = shutil.copytree(trained("swav"), tmp_path / "run", symlinks=True)
    assert "already finished" in succeed(*tiny("swav", scenes, run)).out


def test_a_later_format_is_refused(scenes, unfinished):
    newest = unfinished / "model_phase2.torch"
    torch.save({**torch.load(newest), "format_version": 99}, newest)
    assert "Upgrade" in refusal(*tiny("swav", scenes, unfinished))


def test_more_images_under_another_path_are_other_data(scenes, unfinished, tmp_path):
    data = shutil.copytree(scenes / "train", tmp_path / "data")
    shutil.copy(data / "dots/00001.png", data / "stripes/new.png")
    assert "48 other images than the 49" in refusal(*tiny("swav", data, unfinished))


def test_a_folder_of_stock_vissl_is_left_alone(scenes, unfinished):
    newest = unfinished / "model_phase2.torch"
    torch.save({k: v for k, v in torch.load(newest).items() if k != "config"}, newest)
    assert "stock VISSL" in refusal(*tiny("swav", scenes, unfinished))


def test_an_export_named_like_a_final_checkpoint_does_not_end_the_run(trained, scenes, unfinished):
    (unfinished / "model_final.torch").touch()
    succeed(*tiny("swav", scenes, unfinished))
    assert_same_run(unfinished, trained("swav"))


def test_diverged_weights_are_not_saved_and_a_lower_rate_resumes(trained, scenes, tmp_path):
    saving = ["config.CHECKPOINT.CHECKPOINT_ITER_FREQUENCY=1", "config.CHECKPOINT.KEEP=1"]
    arguments = tiny("swav", scenes, tmp_path, *saving)
    assert "weights are not finite" in refusal(*arguments, "config.UOTA.LR_FACTOR=1e45", code=1)
    assert "LR_FACTOR" in succeed(*arguments, "config.CHECKPOINT.ALLOW_TUNING=true").err
    assert_same_run(tmp_path, trained("swav"))


def test_a_run_killed_in_its_last_validation_is_not_finished(trained, scenes, tmp_path):
    arguments = ["train", "config=benchmark/linear_in100", f"data={scenes}", f"output={tmp_path}"]
    arguments += [
        f"config.MODEL.WEIGHTS_INIT.PARAMS_FILE={trained('swav')}",
        "config.MACHINE.DEVICE=cpu",
    ]
    arguments += ["config.OPTIMIZER.num_epochs=1", "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=24"]
    killed = Command(*arguments, prepare=before_step(2, _kill_in_validation)).wait()
    assert killed.code == -signal.SIGKILL
    assert "validation  top_1" in succeed(*arguments).out
    assert "already finished" in succeed(*arguments).out


def _kill_in_validation(task):
    if not task.train:
        os.kill(os.getpid(), signal.SIGKILL)


def test_resuming_needs_little_more_memory_than_starting(scenes, tmp_path):
    wide = "config.MODEL.HEAD.PARAMS.0.1.dims=[null,3000,3000,64]"  # a checkpoint of 110 MB
    arguments = tiny("swav", scenes, tmp_path / "run", wide)
    for epoch, name in enumerate(["fresh", "resumed"], start=1):
        noting = before_step(4 * epoch - 1, faults.note_peak_memory, tmp_path / name)
        succeed(*arguments, f"config.CHECKPOINT.STOP_AFTER_EPOCHS={epoch}", prepare=noting)
    fresh, resumed = (int((tmp_path / name).read_text()) for name in ("fresh", "resumed"))
    assert resumed < 1.3 * fresh
