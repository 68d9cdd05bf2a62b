"""A probe's mIoU on a few masks while a run trains, and how that compares with the run's start."""

from pathlib import Path

import torch
from torch import Tensor, nn

from vissl_uota import console
from vissl_uota.errors import UsageError, cause_of
from vissl_uota.evaluation.frozen_maps import FrozenMaps
from vissl_uota.evaluation.mask_probe import MaskProbe
from vissl_uota.evaluation.mask_scores import area_figures, paired_gain
from vissl_uota.evaluation.mask_trials import folds
from vissl_uota.evaluation.splits import Trial
from vissl_uota.models.batch_norm import restoring_modes
from vissl_uota.models.pyramid import Pyramid
from vissl_uota.runs.fingerprint import same_images
from vissl_uota.runs.mask_comparison import MaskComparison
from vissl_uota.runs.mask_sample import MaskSample
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.model import backbone_of
from vissl_uota.vissl_ext.task import UotaTask

_MOST_TILES = 4  # of each image


class MaskHook(Hook):
    """For rank 0. Fits a probe to the `sample` and tests it, every so many epochs.

    It changes no weight and draws from no global random generator.
    """

    def __init__(self, sample: MaskSample, every_epochs: int) -> None:
        super().__init__()
        self.sample, self.every_epochs, self._failed = sample, every_epochs, False
        rows, learnt = torch.arange(len(sample.images)), sample.learnt
        self.trials = [Trial(rows[:learnt], rows[learnt:])] if learnt else folds(len(rows))

    def on_start(self, task: UotaTask) -> None:
        self._folder = Path(task.checkpoint_folder)
        self.sample.images.datasets = task.datasets["train"].data_objs[0].images.datasets
        found = self.sample.fingerprint()
        self._comparison = MaskComparison.read(task.recipe.origin) if task.iteration else None
        if self._comparison and not _same_sample(self._comparison.fingerprint, found):
            console.warn("The start was measured on other masks: it is compared no more.")
            self._comparison = None
        if not task.iteration and (counts := self._measure(task)) is not None:
            start, tested = _miou(counts), int(counts[0].flatten(1).any(1).sum())
            learnt = min(len(trial.train) for trial in self.trials)
            areas = counts[0].tolist()
            self._comparison = MaskComparison(found, areas, start, start, learnt, tested)
            console.say(f"Before training: mIoU {start:.1f}% from {learnt} mask(s)")
        if self._comparison:
            self._comparison.write(self._folder)

    def on_phase_end(self, task: UotaTask) -> None:
        done = task.train_phase_idx + 1
        if (done % self.every_epochs or task.stopping) and done < task.num_train_phases:
            return
        if (counts := self._measure(task)) is None:
            return
        task.epoch_line["probe_miou"] = _miou(counts)
        if known := self._comparison:
            start = torch.tensor(known.start_areas, dtype=torch.float64)[None]
            both = start.any(2).any(2) & counts.any(2).any(2)  # an image may have broken
            start, counts = start[both][None], counts[both][None]
            known = known._replace(start=_miou(start), last=_miou(counts), tested=int(both.sum()))
            known._replace(epochs=done, interval=paired_gain(start, counts)[1]).write(self._folder)

    def _measure(self, task: UotaTask) -> Tensor | None:
        """Return `[1, images, 3, classes]`, with all folds together. A failure ends no run."""
        if self._failed:
            return None
        trunk, heads, sample = task.base_model.trunk, task.base_model.heads, self.sample
        try:
            with restoring_modes(trunk), restoring_modes(heads):
                backbone, pyramid = backbone_of(trunk.eval()), _trained_pyramid(heads.eval(), task)
                maps = FrozenMaps(backbone, pyramid, task.recipe.preprocessing, task.device)
                probe = MaskProbe(maps, sample.classes, _MOST_TILES, quiet=True)
                counts = probe.run(self.trials, sample, sample).sum(0, keepdim=True)
        except (UsageError, RuntimeError, AssertionError) as problem:  # as from a fixed input size
            console.warn(f"The run goes on without measuring its mIoU: {cause_of(problem)}.")
            self._failed = True
            return None
        return counts if counts.any() else None


def _trained_pyramid(heads: nn.Module, task: UotaTask) -> Pyramid | None:
    """Before the first step, a pyramid counts only if it came with the starting weights."""
    pyramid = next((each for each in heads.modules() if isinstance(each, Pyramid)), None)
    buffers = pyramid.named_buffers() if pyramid else ()
    has_learnt = any(value.item() for name, value in buffers if name.endswith("batches_tracked"))
    return pyramid if task.iteration or has_learnt else None


def _miou(counts: Tensor) -> float:
    return area_figures(counts, (), per_class=False)["miou"]


def _same_sample(known: str, found: str) -> bool:
    (masks, images), (new_masks, new_images) = known.split(" ", 1), found.split(" ", 1)
    return masks == new_masks and same_images(images, new_images)
