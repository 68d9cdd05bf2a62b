"""Watching the features while they train: kNN accuracy, and signs of collapse."""

import contextlib
import math
import time
from pathlib import Path

import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.decoding import BrokenImage, read_image
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.plan import first_view_size
from vissl_uota.evaluation.features import extract_features
from vissl_uota.evaluation.knn import knn_votes, top_k_accuracy
from vissl_uota.hooks.base import Hook, Task
from vissl_uota.runs import epochs

_PROBE_IMAGES, _MOST_SECONDS = 32, 120


class KnnHook(Hook):
    """For rank 0. Classifies a sample of val/ by a sample of train/, every so many epochs.

    Args:
        images: Both samples, named `train/CLASS/...` and `val/CLASS/...`.
    """

    def __init__(self, images: ImageList, every_epochs: int) -> None:
        super().__init__()
        self.images, self.every_epochs = images, every_epochs

    def on_start(self, task: Task) -> None:
        """Slow images get a smaller sample, since the other ranks' wait has a time limit."""
        probe, start = self.images.sample(_PROBE_IMAGES), time.monotonic()
        for path in map(probe.path, range(len(probe))):
            with contextlib.suppress(BrokenImage):
                read_image(path)
        affordable = int(_MOST_SECONDS * len(probe) / (time.monotonic() - start))
        if affordable < len(self.images):
            self.images = self.images.sample(max(affordable, _PROBE_IMAGES))
        splits, classes = zip(*(name.split("/")[:2] for name in self.images.names()), strict=True)
        number = {name: index for index, name in enumerate(sorted(set(classes)))}
        self.labels = torch.tensor([number[name] for name in classes])
        self.in_bank = torch.tensor([split == "train" for split in splits])

    def on_phase_end(self, task: Task) -> None:
        done = task.train_phase_idx + 1
        if task.stopping or (done % self.every_epochs and done < task.num_train_phases):
            return
        dataset, trunk = task.datasets["train"], task.base_model.trunk.eval()
        found = extract_features(
            lambda images: trunk.forward(images, [])[0].flatten(1),  # `forward` is not compiled
            self.images,
            first_view_size(dataset.settings.TRANSFORMS) or 224,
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

    def __init__(self) -> None:
        super().__init__()
        self._warned = False

    def on_phase_end(self, task: Task) -> None:
        output = getattr(task.last_batch, "model_output", None)
        if output is None:  # resumed after the epoch's last step
            return
        rank = effective_rank(task.loss.embed(output).detach())
        task.epoch_line["embedding_rank"] = round(rank, 2)
        now = {"epoch": task.train_phase_idx, "loss": task.tally.loss(), "embedding_rank": rank}
        earlier = epochs.read(Path(task.checkpoint_folder))[: task.train_phase_idx]
        sign = sign_of_collapse([*earlier, now], task.loss.chance_loss(output))
        if sign and not self._warned:
            self._warned = True
            console.warn(f"The run seems to be collapsing: {sign}. {task.loss.collapse_cure}")


def effective_rank(z: Tensor) -> float:
    """The exponential of the entropy of `z`'s singular values (RankMe; Garrido et al., 2023)."""
    values = torch.linalg.svdvals(z.cpu().double().nan_to_num())
    return math.exp(torch.special.entr(values / values.sum().clamp_min(1e-30)).sum().item())


def sign_of_collapse(lines: list[dict[str, float]], chance_loss: float | None) -> str | None:
    losses = [line["loss"] for line in lines[2:][-3:]]  # a run may begin at chance
    if chance_loss and len(losses) == 3 and all(abs(x / chance_loss - 1) < 0.005 for x in losses):
        return f"for three epochs the loss has stayed at {chance_loss:.2f}, which guessing gives"
    ranks = [line["embedding_rank"] for line in lines if "embedding_rank" in line]
    if len(ranks) > 1 and ranks[-1] < max(1.5, max(ranks[1:]) / 4):
        return f"the embeddings' effective rank is {ranks[-1]:.1f}, from {max(ranks):.1f}"
    return None
