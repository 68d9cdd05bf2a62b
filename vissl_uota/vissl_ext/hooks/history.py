"""The record of a run: `epochs.jsonl`, the trackers' figures, and step lines in log.txt."""

import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from vissl_uota.runs import epochs
from vissl_uota.runs.tracker_process import TrackerProcess
from vissl_uota.runs.tracker_thread import TrackerThread, close_all
from vissl_uota.runs.trackers import SERVICES, Point, TensorBoard
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask


class HistoryHook(Hook):
    """For rank 0. Leaves the epoch's line in `task.epoch_line`, for the hooks after it.

    Args:
        services: The trackers beside TensorBoard, which are also told the `settings`.
    """

    def __init__(
        self,
        stop: StopRequest,
        every_steps: int,
        services: Sequence[str] = (),
        settings: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self.every_steps, self.services, self.settings = every_steps, services, settings or {}
        self.stop, self._processes = stop, ExitStack()
        self._trackers: list[TrackerThread] = []

    def on_start(self, task: UotaTask) -> None:
        self._folder = Path(task.checkpoint_folder)
        self._trackers = [TrackerThread("TensorBoard", TensorBoard(self._folder, task.iteration))]
        for name in dict.fromkeys(self.services):
            process = TrackerProcess(SERVICES[name](self._folder, self.settings))
            self._processes.callback(process.kill)
            self._trackers.append(TrackerThread(name, process))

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
        trackers, self._trackers = self._trackers, []
        with self._processes:
            close_all(trackers, task.iteration == task.max_iteration, self.stop)

    def _log(self, figures: Mapping[str, float], step: int) -> None:
        for tracker in self._trackers:
            tracker.log(Point(figures, step, time.time()))
