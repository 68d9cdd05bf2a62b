"""The contenders that run in VISSL's trainer: ours, and stock VISSL's own task and step."""

from typing import Any

import torch

from benchmarks.common import median_seconds
from benchmarks.stopwatch import Length, Stopwatch
from vissl_uota.config.recipe import Recipe
from vissl_uota.methods import Batch
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.engine import LauncherChannel
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask

from vissl.config import AttrDict
from vissl.hooks import default_hook_generator
from vissl.utils.distributed_launcher import launch_distributed


class _Measured(Exception):
    pass


class _TimingHook(Hook):
    def __init__(self, length: Length) -> None:
        super().__init__()
        self.stopwatch = Stopwatch(length)

    def on_step(self, task: UotaTask) -> None:
        if step := self.stopwatch.seconds_a_step(task.iteration):
            weighting = _weighting_seconds(task) if isinstance(task, UotaTask) else 0.0
            getattr(task, "close", lambda: None)()
            raise _Measured(step, weighting)


def _weighting_seconds(task: UotaTask) -> float:
    """All that UOTA adds to a step, timed alone: it is far below the spread between whole steps."""
    batch, parts = Batch(task.last_batch.sample["input"]), task.last_batch.outcome.parts
    losses = torch.ones_like(parts.losses, requires_grad=True)

    def added() -> None:
        weights = task.loss.objective.weigh(task.network, batch, parts)
        (weights * losses).mean().backward()
        task.figures.add(losses.mean(), weights)

    return median_seconds({"added": added}, rounds=100)["added"]


def time_step(recipe: Recipe, length: Length, stock: bool) -> tuple[float, float]:
    """The seconds of a step, and those of its weighting."""
    cfg = AttrDict(recipe.for_vissl())
    if stock:
        _make_stock(cfg)

    def hooks(cfg: AttrDict) -> list[Any]:
        usual = default_hook_generator(cfg) if stock else LauncherChannel(StopRequest())(cfg)
        return [*(hook for hook in usual if hook.name() != "ProgressHook"), _TimingHook(length)]

    try:
        launch_distributed(cfg, 0, "train", hooks)
    except _Measured as result:
        return result.args
    raise RuntimeError("The run ended before its steps were timed.")


def _make_stock(cfg: AttrDict) -> None:
    cfg.TRAINER.update(TASK_NAME="self_supervision_task", TRAIN_STEP_NAME="standard_train_step")
    cfg.MODEL.BASE_MODEL_NAME, cfg.MODEL.TRUNK.NAME = "multi_input_output_model", "resnet"
    cfg.MODEL.AMP_PARAMS.USE_AMP = cfg.MACHINE.DEVICE == "gpu"
    cfg.DATA.TRAIN.DATA_SOURCES = ["disk_filelist"]
    cfg.LOSS.name, cfg.LOSS.swav_loss.num_crops = "swav_loss", 8
    cfg.OPTIMIZER.use_larc = False
    cfg.OPTIMIZER.param_schedulers.lr.start_value = 0.01
