"""The switch: after the warm-up, weighting turns on and the learning rate jumps."""

from collections.abc import Mapping
from typing import Any

from fvcore.common.param_scheduler import ParamScheduler

from vissl_uota.hooks.base import Hook, Task


def switch_epoch(config: Mapping[str, Any]) -> int | None:
    """The first weighted epoch of a run with this config, or None when there is none."""
    uota, epochs = config["UOTA"], config["OPTIMIZER"]["num_epochs"]
    warmup = epochs // 2 if uota["WARMUP_EPOCHS"] is None else uota["WARMUP_EPOCHS"]
    return warmup if uota["ENABLED"] and warmup < epochs else None


class JumpingSchedule(ParamScheduler):
    """A schedule that is stretched so that its `peak` is `factor` times as high.

    `floor`, the value that a cosine ends at, stays where it is.
    """

    def __init__(self, schedule: Any, floor: float, peak: float) -> None:
        self.schedule, self.floor, self.peak, self.factor = schedule, floor, peak, 1.0
        self.update_interval = schedule.update_interval

    def __call__(self, where: float) -> float:
        value = self.schedule(where)
        height = (value - self.floor) / (self.peak - self.floor) if self.peak > self.floor else 1
        return value + (self.factor - 1) * self.peak * max(0.0, height)


class UotaSwitchHook(Hook):
    """Keeps no state: both effects follow from the epoch, so a resumed run cannot lose them."""

    def __init__(self, epoch: int | None, lr_factor: float) -> None:
        super().__init__()
        self.epoch, self.lr_factor = epoch, lr_factor

    def on_phase_start(self, task: Task) -> None:
        if not task.train:
            return
        active = self.epoch is not None and task.train_phase_idx >= self.epoch
        task.loss.weighting = active
        for schedule in task.optimizer_schedulers.values():
            if isinstance(schedule, JumpingSchedule):
                schedule.factor = self.lr_factor if active else 1.0
        # A schedule that moves once an epoch has been read already, with the old factor.
        task.optimizer.on_epoch(task.train_phase_idx / task.num_train_phases)
