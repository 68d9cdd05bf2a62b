"""Eq. 12, written once: a method's per-view losses, times the arbiter's weights."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.arbitration.weights import with_mean_one
from vissl_uota.methods import Batch, Method, MomentumTeacher, Network, Progress, ViewLosses
from vissl_uota.models.batch_norm import noiseless, untracked


class Outcome(NamedTuple):
    """The loss to descend on, the weights in it as `[trained views, images]`, and its parts."""

    loss: Tensor
    weights: Tensor | None
    parts: ViewLosses


class Objective(nn.Module):
    """A method and the arbiter that weights its views: all that turns a batch into one loss."""

    def __init__(self, method: Method, arbiter: Arbiter) -> None:
        super().__init__()
        self.method, self.arbiter = method, arbiter

    def forward(
        self, network: Network, batch: Batch, progress: Progress, weighted: bool
    ) -> Outcome:
        """Return the mean of the method's per-view losses, with the weights if `weighted`."""
        parts = self.method(network, batch, progress)
        expected = (len(self.method.trained_views), len(batch[0]))
        if not parts.losses.shape == parts.embeddings.shape[:-1] == expected:
            raise ValueError(
                f"{type(self.method).__name__} must return losses of the shape {list(expected)}, "
                f"which is [trained views, images], and an embedding for each, not "
                f"{list(parts.losses.shape)} and {list(parts.embeddings.shape)}."
            )
        if not weighted:
            return Outcome(parts.losses.mean(), None, parts)
        weights = self.weigh(network, batch, parts)
        return Outcome((weights * parts.losses).mean(), weights, parts)

    @torch.no_grad()
    def weigh(self, network: Network, batch: Batch, parts: ViewLosses) -> Tensor:
        """Return weights `[trained views, images]` whose mean is 1."""
        trained, clean = self.method.trained_views, None
        by_view = dict(zip(trained, parts.embeddings, strict=True))
        if self.arbiter.needs_clean and parts.centres is not None:
            clean = parts.centres
        elif self.arbiter.needs_clean and batch.clean is not None:
            with untracked(network), noiseless(network):
                (clean,) = self.method.embed(network([batch.clean]))
        elif parts.targets is not None:
            by_view = dict(zip(self.method.teacher_views, parts.targets, strict=False)) | by_view
        views = sorted(by_view)
        weights = self.arbiter(
            torch.stack([by_view[view] for view in views]),
            clean,
            [batch[view].shape[-1] for view in views],
            None if batch.foreign is None else torch.stack([batch.foreign[v] for v in views]),
        )
        if views == trained:
            return weights
        return with_mean_one(torch.stack([weights[views.index(view)] for view in trained]))

    @torch.no_grad()
    def after_step(self, network: Network, progress: Progress) -> None:
        """Call this when the optimiser has moved the network."""
        for part in self.method.modules():
            if isinstance(part, MomentumTeacher):
                part.follow(progress.done)
        self.method.after_step(network, progress)
