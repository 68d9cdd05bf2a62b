"""Watching the features while they train: kNN accuracy, and signs of collapse."""

import contextlib
import time
from pathlib import Path

import torch

from vissl_uota import console
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.evaluation.collapse import effective_rank, sign_of_collapse
from vissl_uota.evaluation.features import extract_features
from vissl_uota.evaluation.knn import knn_votes, top_k_accuracy
from vissl_uota.runs import epochs
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask

_PROBE_IMAGES, _MOST_SECONDS = 32, 120


class KnnHook(Hook):
    """For rank 0. Classifies a sample of val/ by a sample of train/, every so many epochs.

    Args:
        images: Both samples, named `train/CLASS/...` and `val/CLASS/...`.
    """

    def __init__(self, images: ImageList, every_epochs: int) -> None:
        super().__init__()
        self.images, self.every_epochs = images, every_epochs

    def on_start(self, task: UotaTask) -> None:
        """Slow images get a smaller sample, since the other ranks' wait has a time limit."""
        probe, start = self.images.sample(_PROBE_IMAGES), time.monotonic()
        for index in range(len(probe)):
            with contextlib.suppress(BrokenImage), probe.open(index) as photo:
                photo.pixels()
        affordable = int(_MOST_SECONDS * len(probe) / (time.monotonic() - start))
        if affordable < len(self.images):
            self.images = self.images.sample(max(affordable, _PROBE_IMAGES))
        splits, classes = zip(*(name.split("/")[:2] for name in self.images.names()), strict=True)
        number = {name: index for index, name in enumerate(sorted(set(classes)))}
        self.labels = torch.tensor([number[name] for name in classes])
        self.in_bank = torch.tensor([split == "train" for split in splits])

    def on_phase_end(self, task: UotaTask) -> None:
        done = task.train_phase_idx + 1
        if task.stopping or (done % self.every_epochs and done < task.num_train_phases):
            return
        dataset, trunk = task.datasets["train"], task.base_model.trunk.eval()
        found = extract_features(
            lambda images: trunk.forward(images, [])[0].flatten(1),  # `forward` is not compiled
            self.images,
            first_view_size(dataset.settings.transforms) or 224,
            dataset.normalization,
            task.device,
            quiet=True,
        )
        trunk.train()
        labels, bank = self.labels[found.rows], self.in_bank[found.rows]
        classes = int(self.labels.max()) + 1
        votes = knn_votes(found.values[bank], labels[bank], found.values[~bank], classes)
        if len(votes):
            task.epoch_line["knn_top1"] = round(top_k_accuracy(votes, labels[~bank], 1), 2)


class CollapseHook(Hook):
    """For rank 0. Records the rank of an epoch's last embeddings, and warns once of a collapse."""

    def __init__(self, cure: str) -> None:
        super().__init__()
        self.cure, self._warned = cure, False

    def on_phase_end(self, task: UotaTask) -> None:
        outcome = getattr(task.last_batch, "outcome", None)
        if outcome is None:  # resumed after the epoch's last step
            return
        rank = effective_rank(outcome.parts.embeddings.detach().flatten(0, 1))
        task.epoch_line["embedding_rank"] = round(rank, 2)
        earlier = epochs.before(Path(task.checkpoint_folder), task.train_phase_idx)
        losses = [*(line["loss"] for line in earlier), task.figures.loss()]
        ranks = [*(line["embedding_rank"] for line in earlier if "embedding_rank" in line), rank]
        if not self._warned and (sign := sign_of_collapse(losses, ranks, outcome.parts.chance)):
            self._warned = True
            console.warn(f"The run seems to be collapsing: {sign}. {self.cure}")
