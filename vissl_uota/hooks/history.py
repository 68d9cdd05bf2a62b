"""The record of a run: `epochs.jsonl`, TensorBoard events, and step lines in log.txt."""

import logging
import time
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from vissl_uota.hooks.base import Hook, Task
from vissl_uota.runs import epochs


class HistoryHook(Hook):
    """For rank 0. Leaves the epoch's line in `task.epoch_line`, for the hooks after it."""

    def __init__(self, every_steps: int) -> None:
        super().__init__()
        self.every_steps = every_steps

    def on_start(self, task: Task) -> None:
        self._folder = Path(task.checkpoint_folder)
        self._events = SummaryWriter(self._folder / "tb_logs", purge_step=task.iteration + 1)

    def on_phase_start(self, task: Task) -> None:
        self._started = time.monotonic()

    def on_log_point(self, task: Task) -> None:
        if task.iteration % self.every_steps == 0:
            loss, lr = task.tally.recent_loss, task.learning_rate
            logging.info("step %d: loss %.5f, lr %.6g", task.iteration, loss, lr)
            self._events.add_scalar("step/loss", loss, task.iteration)
            self._events.add_scalar("step/lr", lr, task.iteration)

    def on_phase_end(self, task: Task) -> None:
        if not task.train:
            return
        task.epoch_line = {
            "epoch": task.train_phase_idx,
            "lr": task.learning_rate,
            "uota_active": getattr(task.loss, "weighting", False),
            **task.tally.summary(),
            **task.epoch_line,
            "broken_images": len(task.broken),
            "seconds": round(time.monotonic() - self._started, 2),
        }
        epochs.record(self._folder, task.epoch_line)
        for name, value in task.epoch_line.items():
            if not isinstance(value, list):
                self._events.add_scalar(f"epoch/{name}", float(value), task.iteration)
        self._events.flush()

    def on_end(self, task: Task) -> None:
        if hasattr(self, "_events"):  # not if an earlier hook failed to start
            self._events.close()
