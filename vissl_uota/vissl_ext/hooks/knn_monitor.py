"""kNN accuracy while a run trains, and how that compares with the weights that it started from."""

import contextlib
import math
import shutil
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.labels import class_names, encode_labels
from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation.duplicates import first_copies, pixel_digests
from vissl_uota.evaluation.features import extract_features
from vissl_uota.evaluation.knn import Answers, knn_votes
from vissl_uota.evaluation.splits import places_in_class
from vissl_uota.files import atomic_write
from vissl_uota.intervals import percent
from vissl_uota.models.batch_norm import restoring_modes
from vissl_uota.runs import checkpoints
from vissl_uota.runs.fingerprint import fingerprint, same_images
from vissl_uota.runs.start_comparison import BEST, Comparison
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask

_PROBE_IMAGES, _MOST_SECONDS = 32, 120
_LEAST_TILED = 600  # images, however many tiles each has
_MOST_PASSES = 10
_TRAINED_PER_MEASURED = 20  # images between two passes, in a run that starts from weights


def usual_period(epochs: int, training_images: int, knn_images: int, from_weights: bool) -> int:
    """Return the epochs between two passes, if the user has not chosen them.

    A run from scratch has only its curve to show that it learns. A run from weights is judged by
    its start and its end, so it gets more passes only where they are a small part of the work.
    """
    period = math.ceil(epochs / _MOST_PASSES)
    affordable = math.ceil(_TRAINED_PER_MEASURED * knn_images / training_images)
    return max(period, affordable) if from_weights else period


class KnnHook(Hook):
    """For rank 0. Classifies a sample of val by a sample of train, every so many epochs.

    Args:
        images: With their labels. Where they have no splits, a third of each class stands for val.
        every_epochs: None is `usual_period`. The last epoch is always measured.
    """

    def __init__(self, images: ImageList, every_epochs: int | None) -> None:
        super().__init__()
        self.images, self.every_epochs = images, every_epochs

    def on_start(self, task: UotaTask) -> None:
        self._folder = Path(task.checkpoint_folder)
        self._comparison = self._inherited(task) if task.iteration else None
        self.images.datasets = task.datasets["train"].data_objs[0].images.datasets
        self._choose_images()
        found = fingerprint(self.images)
        if self._comparison and not same_images(self._comparison.fingerprint, found):
            console.warn("The start was measured on other labelled images: it is compared no more.")
            self._comparison = None
        if self._comparison:  # the start is compared with the same view of the images
            share = self._comparison.crop_share
            self.images = self.images.read_as(replace(self.images.preprocessing, crop_share=share))
        if task.iteration or not task.manifest.start:
            return
        if not np.isnan(hits := self._hits(task)).all():
            known = Comparison.at_the_start(len(self.images), found, hits)
            console.say(f"Before training: kNN {known.start:.1f}%")
            self._record(task, known, is_best=True)

    def on_phase_end(self, task: UotaTask) -> None:
        done, epochs = task.train_phase_idx + 1, task.num_train_phases
        sizes = len(task.datasets["train"]), len(self.images)
        period = self.every_epochs or usual_period(epochs, *sizes, bool(task.manifest.start))
        if (done % period or task.stopping) and done < epochs:
            return
        if np.isnan(hits := self._hits(task)).all():
            return
        task.epoch_line["knn_top1"] = percent(np.nanmean(hits))
        if self._comparison:
            known = self._comparison.after(done, hits)
            self._record(task, known, is_best=known.best > self._comparison.best)

    def _inherited(self, task: UotaTask) -> Comparison | None:
        """The run's own, or that of the run that it branches from."""
        origin = task.recipe.origin
        comparison = Comparison.read(origin)
        if comparison and origin != self._folder and (origin / BEST).exists():
            with (origin / BEST).open("rb") as best, atomic_write(self._folder / BEST) as copy:
                shutil.copyfileobj(best, copy)
            comparison.write(self._folder)
        return comparison

    def _choose_images(self) -> None:
        """Slow images get a smaller sample, since the other ranks' wait has a time limit."""
        probe, start = self.images.sample(_PROBE_IMAGES), time.monotonic()
        for index in range(len(probe)):
            with contextlib.suppress(BrokenImage), probe.open(index) as photo:
                photo.pixels()
        count = max(_PROBE_IMAGES, int(_MOST_SECONDS * len(probe) / (time.monotonic() - start)))
        tiles = len(probe.tiled()[0]) / len(probe)
        count = min(count, max(_LEAST_TILED, int(len(self.images) / tiles)))
        if self._comparison:
            count = self._comparison.images
        if count < len(self.images):
            self.images = self.images.sample(count)
        self.labels = torch.from_numpy(encode_labels(class_names(self.images), "The kNN sample")[0])
        self.in_bank = torch.tensor([each.split == "train" for each in self.images.entries()])
        if not self.images.entry(0).split:
            self.in_bank = places_in_class(self.labels, 0) % 3 < 2
        digests, bank = pixel_digests(self.images, quiet=True), self.in_bank.numpy()
        repeated = first_copies(digests) != np.arange(len(digests))
        self.is_copy = torch.from_numpy(~bank & (repeated | np.isin(digests, digests[bank])))

    def _hits(self, task: UotaTask) -> np.ndarray:
        """For each test image 1 or 0, or NaN where it cannot be read, or is a copy."""
        trunk = task.base_model.trunk

        def pooled(images: torch.Tensor) -> torch.Tensor:
            return trunk.forward(images, [])[0].flatten(1)  # `forward` is not compiled

        with restoring_modes(trunk):
            trunk.eval()
            found = extract_features(pooled, self.images, task.device, quiet=True)
        labels, bank = self.labels[found.rows], self.in_bank[found.rows]
        hits = torch.full((len(self.images),), torch.nan)
        if bank.any() and not bank.all():
            classes = int(self.labels.max()) + 1
            votes = knn_votes(found.values[bank], labels[bank], found.values[~bank], classes)
            hits[found.rows[~bank]] = (Answers.of(votes, labels[~bank]).ranks == 1).float()
        hits[self.is_copy] = torch.nan
        return hits[~self.in_bank].double().numpy()

    def _record(self, task: UotaTask, comparison: Comparison, is_best: bool) -> None:
        if is_best:  # without the optimiser, since no run goes on from it
            state = {"base_model": task.base_model.get_classy_state()}
            best: checkpoints.Checkpoint = {
                "classy_state_dict": state,
                "config": task.recipe.tree,
                "manifest": task.manifest.model_dump(),
            }
            checkpoints.write(self._folder / BEST, best)
        self._comparison = comparison
        comparison.write(self._folder)
