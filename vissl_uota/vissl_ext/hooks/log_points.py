"""Log points: the moments at which the host waits for the device and the ranks agree."""

import logging
import math
import time

import torch.distributed as dist

from vissl_uota import console
from vissl_uota.arbitration.ranks import rank, world_size
from vissl_uota.data.decoding import BROKEN_SHARE, too_many_broken
from vissl_uota.errors import UotaError
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask

_BROKEN_ON_CONSOLE = 5
_MOST_SECONDS = 5  # between log points: a stop signal may leave only 30 to save in


class LogPointHook(Hook):
    """Gathers the figures, stops a run that has gone wrong, then runs every `on_log_point`.

    All ranks see the same figures, so they stop together.

    Args:
        periods: A log point follows each step whose number one of these divides. Where steps
            are slow there are more, so that a stop signal is seen in time.
    """

    def __init__(self, stop: StopRequest, *periods: int) -> None:
        super().__init__()
        self.stop = stop
        self.periods = [period for period in periods if period > 0]
        self._most_steps, self._steps, self._since = 1, 0, time.monotonic()

    def on_phase_start(self, task: UotaTask) -> None:
        self._steps, self._since = 0, time.monotonic()

    def on_step(self, task: UotaTask) -> None:
        task.batch_time.clear()  # VISSL adds to this list for the whole run
        self._steps += 1
        on_schedule = any(task.iteration % period == 0 for period in self.periods)
        if task.train and (on_schedule or self._steps >= self._most_steps):
            self._gather_and_check(task)
            task.run_hooks("on_log_point")

    def on_phase_end(self, task: UotaTask) -> None:
        self._gather_and_check(task)

    def _gather_and_check(self, task: UotaTask) -> None:
        found = task.dataloaders[task.phase_type].broken
        news = {path: reason for path, reason in found.items() if path not in task.broken}
        found.clear()
        late = time.monotonic() - self._since > _MOST_SECONDS / 2
        task.stopping, any_news, late = task.figures.collect(self.stop.received, bool(news), late)
        if task.train and self._steps:
            doubled = max(self._most_steps, 2 * self._steps)
            self._most_steps = max(1, self._steps // 2) if late else doubled
        self._steps, self._since = 0, time.monotonic()
        if task.train and not math.isfinite(task.figures.loss()):
            raise diverged(task, f"The loss is {task.figures.loss()}")
        if any_news:
            _report_broken(task, news)


def diverged(task: UotaTask, symptom: str) -> UotaError:
    """Return the error for a run whose numbers are no longer finite, with advice."""
    return UotaError(
        f"{symptom} at step {task.iteration}, in epoch {task.train_phase_idx + 1}. No checkpoint "
        "holds this state. Resume with bfloat16 in place of float16, or with a lower learning "
        "rate or UOTA.LR_FACTOR and config.CHECKPOINT.ALLOW_TUNING=true."
    )


def _report_broken(task: UotaTask, news: dict[str, str]) -> None:
    by_rank = [news] * world_size()
    if world_size() > 1:
        dist.all_gather_object(by_rank, news)
    for path, reason in {k: v for each in by_rank for k, v in each.items()}.items():
        task.broken[path] = reason
        if rank() == 0:
            report = console.warn if len(task.broken) <= _BROKEN_ON_CONSOLE else logging.warning
            report(f"Passing over {path}: {reason}.")
    images = sum(map(len, task.datasets.values()))
    if too_many_broken(len(task.broken), images):
        raise UotaError(
            f"{len(task.broken)} of {images} images could not be read, which is over "
            f"{BROKEN_SHARE:.0%}. {task.checkpoint_folder}/log.txt names them."
        )
