"""The record of a run: `epochs.jsonl`, the trackers' figures, and step lines in log.txt."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from vissl_uota import console
from vissl_uota.runs import epochs
from vissl_uota.runs.trackers import SERVICES, TensorBoard, Tracker
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask


class HistoryHook(Hook):
    """For rank 0. Leaves the epoch's line in `task.epoch_line`, for the hooks after it.

    Args:
        services: The trackers beside TensorBoard, which are also told the `settings`.
    """

    def __init__(
        self,
        every_steps: int,
        services: Sequence[str] = (),
        settings: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self.every_steps, self.services, self.settings = every_steps, services, settings or {}
        self._trackers: dict[str, Tracker] = {}

    def on_start(self, task: UotaTask) -> None:
        self._folder = Path(task.checkpoint_folder)
        self._trackers["TensorBoard"] = TensorBoard(self._folder, task.iteration)
        for name in dict.fromkeys(self.services):
            with self._surviving(name):
                self._trackers[name] = SERVICES[name](self._folder, self.settings)

    def on_phase_start(self, task: UotaTask) -> None:
        self._started = time.monotonic()

    def on_log_point(self, task: UotaTask) -> None:
        if task.iteration % self.every_steps == 0:
            loss, lr = task.figures.recent_loss, task.learning_rate
            logging.info("step %d: loss %.5f, lr %.6g", task.iteration, loss, lr)
            self._log({"step/loss": loss, "step/lr": lr}, task.iteration)

    def on_phase_end(self, task: UotaTask) -> None:
        if not task.train:
            return
        task.epoch_line = {
            "epoch": task.train_phase_idx,
            "lr": task.learning_rate,
            "uota_active": task.weighted,
            **task.figures.summary(),
            **task.epoch_line,
            "broken_images": len(task.broken),
            "seconds": round(time.monotonic() - self._started, 2),
        }
        epochs.record(self._folder, task.epoch_line)
        numbers = {k: v for k, v in task.epoch_line.items() if isinstance(v, int | float)}
        self._log({f"epoch/{k}": float(v) for k, v in numbers.items()}, task.iteration)

    def on_end(self, task: UotaTask) -> None:
        while self._trackers:
            name, tracker = self._trackers.popitem()
            with self._surviving(name):
                tracker.close(finished=task.iteration == task.max_iteration)

    def _log(self, figures: Mapping[str, float], step: int) -> None:
        for name, tracker in list(self._trackers.items()):
            with self._surviving(name):
                tracker.log(figures, step)

    @contextmanager
    def _surviving(self, name: str) -> Iterator[None]:
        """A service that is down must not end a run."""
        try:
            yield
        except Exception as problem:
            if name not in SERVICES:
                raise
            self._trackers.pop(name, None)
            console.warn(f"Going on without {name}, which failed: {problem}")
