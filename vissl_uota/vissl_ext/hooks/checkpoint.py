"""When checkpoints are written, and what they hold."""

import time
from pathlib import Path

import torch

from vissl_uota.arbitration.ranks import rank
from vissl_uota.config.settings import Checkpointing
from vissl_uota.errors import Stopped
from vissl_uota.runs import checkpoints
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.hooks.log_points import diverged
from vissl_uota.vissl_ext.task import UotaTask

from vissl.hooks import LogLossMetricsCheckpointHook


class CheckpointHook(Hook):
    """Saves after epochs, within long ones, and when the run is asked to stop.

    It acts only at log points, where the ranks agree, and saves only finite weights. Only rank 0
    writes: no method keeps state that differs between ranks.
    """

    def __init__(self, saving: Checkpointing) -> None:
        super().__init__()
        self.saving = saving
        self._last_save = time.monotonic()

    def on_log_point(self, task: UotaTask) -> None:
        every_steps = self.saving.checkpoint_iter_frequency
        on_schedule = every_steps > 0 and task.iteration % every_steps == 0
        if task.stopping or on_schedule or self._overdue():
            self._save(task, f"model_iteration{task.iteration}.torch", mid_epoch=True)

    def on_phase_end(self, task: UotaTask) -> None:
        epoch = task.train_phase_idx
        if task.phase_idx == len(task.phases) - 1 and not task.test_only:
            # After the last validation, if there is one: a run is not finished without its result.
            task.stopping = False
            self._save(task, f"model_final_checkpoint_phase{epoch}.torch", mid_epoch=False)
        elif task.train:
            task.stopping |= epoch + 1 == self.saving.stop_after_epochs
            on_schedule = (epoch + 1) % self.saving.checkpoint_frequency == 0
            is_last = epoch + 1 == task.num_train_phases
            if task.stopping or on_schedule or is_last or self._overdue():
                self._save(task, f"model_phase{epoch}.torch", mid_epoch=False)

    def _overdue(self) -> bool:
        return 0 < 60 * self.saving.every_minutes < time.monotonic() - self._last_save

    def _save(self, task: UotaTask, name: str, mid_epoch: bool) -> None:
        if rank() == 0:
            # The last loss was taken before the last update, so it says nothing of these weights.
            if not torch.stack([w.isfinite().all() for w in task.base_model.parameters()]).all():
                raise diverged(task, "The weights are not finite")
            state = task.get_classy_state()
            if mid_epoch:  # VISSL resumes with the phase after the saved one
                state["phase_idx"] -= 1
                state["train_phase_idx"] -= 1
            content: checkpoints.Checkpoint = {
                "type": "consolidated",
                "classy_state_dict": state,
                "phase_idx": state["phase_idx"],
                "train_phase_idx": state["train_phase_idx"],
                "iteration": task.iteration,
                "iteration_num": task.local_iteration_num,
                "loss": task.loss.state_dict(),
                "config": task.recipe.tree,
                "manifest": task.manifest.model_dump(),
                "tally": task.figures.totals if mid_epoch else {},
                "broken": task.broken,
            }
            checkpoints.save(Path(task.checkpoint_folder), name, content, self.saving.keep)
        self._last_save = time.monotonic()
        if task.stopping:
            task.wait_for_ranks()
            raise Stopped(f"Stopped and saved at step {task.iteration}.")


class MetricsHook(LogLossMetricsCheckpointHook):
    """VISSL's `metrics.json`, without its checkpoints and its wait for the device at each step."""

    def on_forward(self, task: UotaTask) -> None: ...

    def _checkpoint_model(self, task: UotaTask, **_: str | int) -> None: ...
