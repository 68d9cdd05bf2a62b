"""How soon the ranks of a GPU run, which meet only at log points, see what they must act on."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from vissl_uota import UotaError
from vissl_uota.runs.epoch_figures import EpochFigures
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.hooks import log_points


def task_with(images=100, broken=0, run_hooks=lambda name: None):
    found = {f"{number}.jpg": "it is empty" for number in range(broken)}
    return SimpleNamespace(
        **{"train": True, "phase_type": "train", "iteration": 0, "batch_time": [], "broken": {}},
        **{"datasets": {"train": range(images)}, "checkpoint_folder": "run"},
        dataloaders={"train": SimpleNamespace(broken=found)},
        figures=EpochFigures(torch.device("cpu")),
        run_hooks=run_hooks,
    )


def log_points_of(monkeypatch, seconds_a_step):
    steps = []
    task = task_with(run_hooks=lambda name: steps.append(task.iteration))
    clock = SimpleNamespace(monotonic=lambda: task.iteration * seconds_a_step)
    monkeypatch.setattr(log_points, "time", clock, raising=False)
    hook = log_points.LogPointHook(StopRequest(), 20)
    for task.iteration in range(1, 201):
        hook.on_step(task)
    return steps


@pytest.mark.parametrize("seconds", [0.3, 1, 2.4, 4, 60])
def test_slow_steps_do_not_use_up_the_grace_time(monkeypatch, seconds):
    steps = log_points_of(monkeypatch, seconds)
    assert np.diff([0, *steps]).max() * seconds <= max(5, seconds)
    assert set(steps) >= set(range(20, 201, 20))


def test_fast_steps_wait_for_the_device_no_more_often_than_asked(monkeypatch):
    assert [step for step in log_points_of(monkeypatch, 0.1) if step > 40] == [*range(60, 201, 20)]


def test_a_small_set_that_is_mostly_broken_stops_the_run():
    hook = log_points.LogPointHook(StopRequest(), 1)
    hook.on_step(task_with(images=12, broken=2))
    with pytest.raises(UotaError, match="9 of 12 images could not be read"):
        hook.on_step(task_with(images=12, broken=9))
