"""SwAV (Caron et al., 2020) with UOTA. The predicting view is weighted, as in the authors' code."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vissl_uota.arbitration.ranks import global_batch, rank, world_size
from vissl_uota.errors import UsageError
from vissl_uota.losses.arbiter import Arbiter
from vissl_uota.losses.base import UotaLoss, checked_views, cross_view_pairs
from vissl_uota.losses.sinkhorn import sinkhorn

from classy_vision.losses import register_loss
from vissl.config import AttrDict


@register_loss("swav_uota_loss")
class SwavUotaLoss(UotaLoss):
    """Takes `swav_head`'s output: the embeddings, then the scores of each set of prototypes.

    Every rank holds the whole queue and scores its own share of it. So one checkpoint holds all
    ranks' queues, and it resumes on any number of ranks.
    """

    title = "SwAV"
    collapse_cure = (
        "Lower the loss's epsilon or the learning rate, crop less, or give a small batch a queue."
    )
    pairs: Tensor
    queue: Tensor

    def __init__(
        self,
        arbiter: Arbiter,
        num_crops: int,
        embedding_dim: int,
        crops_for_assign: Sequence[int] = (0, 1),
        temperature: float = 0.1,
        epsilon: float = 0.05,
        num_iters: int = 3,
        queue_length: int = 0,
        queue_start: int = 0,
        hard_assignment_steps: int = 0,
        normalize_prototypes: bool = True,
        double_precision: bool = False,
    ) -> None:
        super().__init__(arbiter, range(num_crops))
        self.crops_for_assign = list(crops_for_assign)
        self.temperature, self.epsilon, self.num_iters = temperature, epsilon, num_iters
        self.queue_start, self.hard_assignment_steps = queue_start, hard_assignment_steps
        self.normalize_prototypes, self.double_precision = normalize_prototypes, double_precision
        pairs = cross_view_pairs(crops_for_assign, self.trained_views)
        self.register_buffer("pairs", pairs, persistent=False)
        bound = (3 / embedding_dim) ** 0.5  # rows of about unit length
        queue = torch.empty(len(crops_for_assign), queue_length, embedding_dim)
        self.register_buffer("queue", queue.uniform_(-bound, bound))
        self._queue_scores: list[Tensor] = []
        self._hard = False

    @classmethod
    def from_config(cls, config: AttrDict) -> "SwavUotaLoss":
        return cls(
            Arbiter.from_config(config.uota, config.embedding_dim),
            config.num_crops,
            config.embedding_dim,
            config.crops_for_assign,
            config.temperature,
            config.epsilon,
            config.num_iters,
            config.queue.queue_length,
            config.queue.start_iter,
            config.temp_hard_assignment_iters,
            config.normalize_last_layer,
            config.use_double_precision,
        )

    @classmethod
    def complete_config(cls, settings: AttrDict, heads: list[Any], sizes: list[int]) -> None:
        name, head = heads[0]
        fits = len(heads) == 1 and name == "swav_head" and head.get("num_clusters")
        if not fits or not head.get("return_embeddings", True):
            raise UsageError(
                "swav_uota_loss needs one swav_head, with num_clusters and its embeddings, "
                f"but MODEL.HEAD.PARAMS is {heads}."
            )
        assigning = checked_views("crops_for_assign", settings.crops_for_assign, sizes)
        settings.crops_for_assign = assigning

    def embed(self, output: list[Tensor]) -> Tensor:
        return output[0]

    def chance_loss(self, output: list[Tensor]) -> float:
        return statistics.mean(math.log(scores.shape[1]) for scores in output[1:])

    def attach(self, model: nn.Module) -> None:
        self.after_update(model, 0.0)

    @torch.no_grad()
    def before_loss(self, model: nn.Module, views: list[Tensor], step: int) -> None:
        self._hard = step < self.hard_assignment_steps
        self._queue_scores = []
        if self.queue.shape[1] > 0 and step >= self.queue_start:
            share = self.queue[:, rank() :: world_size()]
            with torch.autocast(share.device.type, enabled=False):
                self._queue_scores = [layer(share) for layer in _prototypes(model)]

    def view_losses(self, output: list[Tensor]) -> Tensor:
        embeddings, *scores = (x.unflatten(0, (len(self.trained_views), -1)) for x in output)
        losses = [self._swapped_prediction(each, index) for index, each in enumerate(scores)]
        if self._queue_scores:
            newest = global_batch(self._assigning(embeddings), dim=1)
            self.queue = torch.cat([newest, self.queue], dim=1)[:, : self.queue.shape[1]]
        return torch.stack(losses).mean(0)

    @torch.no_grad()
    def after_update(self, model: nn.Module, progress: float) -> None:
        if self.normalize_prototypes:
            for layer in _prototypes(model):
                layer.weight.copy_(F.normalize(layer.weight))

    def _swapped_prediction(self, scores: Tensor, head: int) -> Tensor:
        least = torch.float64 if self.double_precision else torch.float32
        scores = scores.to(torch.promote_types(scores.dtype, least))
        assigning = self._assigning(scores)
        if self._queue_scores:
            assigning = torch.cat([assigning, self._queue_scores[head]], dim=1)
        codes = sinkhorn(assigning, self.epsilon, self.num_iters)[:, : scores.shape[1]]
        if self._hard:
            codes = torch.zeros_like(codes).scatter_(-1, codes.argmax(-1, keepdim=True), 1.0)
        # Cross-entropy is linear in its target, so a view's codes are summed before it is taken.
        targets = torch.tensordot(-self.pairs.T.to(codes), codes, dims=1)
        return torch.linalg.vecdot(targets, (scores / self.temperature).log_softmax(-1))

    def _assigning(self, by_view: Tensor) -> Tensor:
        return torch.stack([by_view.detach()[view] for view in self.crops_for_assign])


def _prototypes(model: Any) -> list[nn.Linear]:
    (head,) = model.heads
    return [getattr(head, f"prototypes{index}") for index in range(head.nmb_heads)]
