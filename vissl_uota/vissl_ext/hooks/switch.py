"""The switch: after the warm-up, weighting turns on and the learning rate jumps."""

from vissl_uota.vissl_ext.classy_optimizers import JumpingSchedule
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask

from classy_vision.hooks import register_hook


@register_hook("uota_switch")
class UotaSwitchHook(Hook):
    """Turns weighting on from `epoch`, and multiplies the learning rate by `lr_factor`.

    It keeps no state: both effects follow from the epoch, so a resumed run cannot lose them.
    """

    def __init__(self, epoch: int | None, lr_factor: float) -> None:
        super().__init__()
        self.epoch, self.lr_factor = epoch, lr_factor

    def on_phase_start(self, task: UotaTask) -> None:
        if not task.train:
            return
        task.weighted = self.epoch is not None and task.train_phase_idx >= self.epoch
        for schedule in task.optimizer_schedulers.values():
            if isinstance(schedule, JumpingSchedule):
                schedule.factor = self.lr_factor if task.weighted else 1.0
        # A schedule that moves once an epoch has been read already, with the old factor.
        task.optimizer.on_epoch(task.train_phase_idx / task.num_train_phases)
