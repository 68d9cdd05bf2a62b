"""The console during training: a bar on a terminal, and one line an epoch everywhere."""

import datetime

from vissl_uota import console
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask


class ProgressHook(Hook):
    """Shows the progress bar and prints each epoch's line. Only rank 0 has it."""

    def __init__(self) -> None:
        super().__init__()
        self._bar = console.progress_bar()

    def on_start(self, task: UotaTask) -> None:
        self._row = self._bar.add_task("", total=task.max_iteration, completed=task.iteration)

    def on_phase_start(self, task: UotaTask) -> None:
        if not task.train:
            return
        if task.train_phase_idx == task.settings.switch_epoch:
            factor = task.settings.uota.lr_factor
            jump = f", and the learning rate is multiplied by {factor:g}" if factor != 1 else ""
            console.say(f"UOTA weighting is on from {_epoch(task)}{jump}.", "bold green")
        self._steps_before = task.iteration
        self._bar.update(self._row, description=_epoch(task))
        self._bar.start()

    def on_log_point(self, task: UotaTask) -> None:
        description = f"{_epoch(task)}  loss {task.figures.recent_loss:.3f}"
        self._bar.update(self._row, description=description, completed=task.iteration)

    def on_phase_end(self, task: UotaTask) -> None:
        if not task.train:
            for meter in task.meters:
                console.say(f"{_epoch(task)}  validation  {_meter_text(meter.value)}")
            return
        line = task.epoch_line
        parts = [_epoch(task), f"loss {line['loss']:.4f}", f"lr {line['lr']:.3g}"]
        if line["uota_active"]:
            parts.append(f"weight ESS {line['weight_ess']:.3f}")
        if "foreign_auroc" in line:
            parts.append(f"foreign AUROC {line['foreign_auroc']:.3f}")
        if "knn_top1" in line:
            parts.append(f"kNN {line['knn_top1']:.1f}%")
        if "probe_miou" in line:
            parts.append(f"mIoU {line['probe_miou']:.1f}%")
        if line["broken_images"]:
            parts.append(f"broken images {line['broken_images']}")
        pace = line["seconds"] / max(1, task.iteration - self._steps_before)
        left = datetime.timedelta(seconds=round(pace * (task.max_iteration - task.iteration)))
        console.say("  ".join([*parts, f"{line['seconds']:.0f} s", f"ETA {left}"]))

    def on_end(self, task: UotaTask) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


def _epoch(task: UotaTask) -> str:
    return f"epoch {task.train_phase_idx + 1}/{task.num_train_phases}"


def _meter_text(value: object) -> str:
    if not isinstance(value, dict):
        return f"{value:.2f}" if isinstance(value, float) else str(value)
    if len(value) == 1:
        return _meter_text(*value.values())
    return "  ".join(f"{key} {_meter_text(inner)}" for key, inner in value.items())
