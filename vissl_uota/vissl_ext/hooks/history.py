"""The record of a run: `epochs.jsonl`, the trackers' figures, and step lines in log.txt."""

import logging
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from vissl_uota import console
from vissl_uota.config.defaults import default_config
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import leaves
from vissl_uota.evaluation.collapse import effective_rank, sign_of_collapse
from vissl_uota.runs import epochs
from vissl_uota.runs.tracker_calls import TrackerProcess, TrackerThread, close_all
from vissl_uota.runs.trackers import SERVICES, Point, TensorBoard
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask


class HistoryHook(Hook):
    """For rank 0. Leaves the epoch's line in `task.epoch_line`, for the hooks after it.

    It also records the rank of an epoch's last embeddings, and warns once of a collapse.
    """

    def __init__(self, stop: StopRequest, recipe: Recipe) -> None:
        super().__init__()
        self.stop, self.recipe, self._processes = stop, recipe, ExitStack()
        self._trackers: list[TrackerThread] = []
        self._warned = False

    def on_start(self, task: UotaTask) -> None:
        self._folder = Path(task.checkpoint_folder)
        self._trackers = [TrackerThread("TensorBoard", TensorBoard(self._folder, task.iteration))]
        for name in dict.fromkeys(task.settings.hooks.trackers):
            process = TrackerProcess(SERVICES[name](self._folder, _tracked_settings(self.recipe)))
            self._processes.callback(process.kill)
            self._trackers.append(TrackerThread(name, process))

    def on_phase_start(self, task: UotaTask) -> None:
        self._started = time.monotonic()

    def on_log_point(self, task: UotaTask) -> None:
        if task.iteration % task.settings.log_frequency == 0:
            loss, lr = task.figures.recent_loss, task.learning_rate
            logging.info("step %d: loss %.5f, lr %.6g", task.iteration, loss, lr)
            self._log({"step/loss": loss, "step/lr": lr}, task.iteration)

    def on_phase_end(self, task: UotaTask) -> None:
        if not task.train:
            return
        self._watch_for_collapse(task)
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

    def _watch_for_collapse(self, task: UotaTask) -> None:
        method, outcome = task.settings.method, getattr(task.last_batch, "outcome", None)
        if method is None or outcome is None:  # VISSL's loss, or resumed after the last step
            return
        rank = effective_rank(outcome.parts.embeddings.detach().flatten(0, 1))
        task.epoch_line["embedding_rank"] = round(rank, 2)
        earlier = epochs.before(self._folder, task.train_phase_idx)
        losses = [*(line["loss"] for line in earlier), task.figures.loss()]
        ranks = [*(line["embedding_rank"] for line in earlier if "embedding_rank" in line), rank]
        if not self._warned and (sign := sign_of_collapse(losses, ranks, outcome.parts.chance)):
            self._warned = True
            console.warn(f"The run seems to be collapsing: {sign}. {method.collapse_cure}")

    def _log(self, figures: Mapping[str, float], step: int) -> None:
        for tracker in self._trackers:
            tracker.log(Point(figures, step, time.time()))


def _tracked_settings(recipe: Recipe) -> dict[str, str]:
    """UOTA's settings, and of the several hundred others those that are not at their default."""
    settings, defaults = leaves(recipe.tree), default_config()
    return {k: str(v) for k, v in settings if k.startswith("UOTA.") or v != defaults.get(k)}
