"""SwAV (Caron et al., 2020). The predicting view is weighted, as in the UOTA authors' code."""

import math
import statistics
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from typing_extensions import Self

from vissl_uota.arbitration.ranks import gather, global_max, global_sum, rank, world_size
from vissl_uota.errors import UsageError
from vissl_uota.methods import Batch, Method, MethodSettings, Network, Progress, Setup, ViewLosses
from vissl_uota.methods.pairs import chosen_views, cross_entropies, pair_shares
from vissl_uota.methods.registry import register_method
from vissl_uota.models.network import at_least_float32
from vissl_uota.validation import Count, Positive, Section, Whole


class Queue(Section):
    """The queue of earlier embeddings that joins each batch's assignment."""

    queue_length: Whole = 0
    start_iter: Whole = 0


class SwavSettings(MethodSettings):
    """The keys of `config.LOSS.swav_uota_loss`, which docs/configuration.md explains."""

    crops_for_assign: list[Whole] = [0, 1]
    temperature: Positive = 0.1
    epsilon: Positive = 0.05
    num_iters: Count = 3
    normalize_last_layer: bool = True
    use_double_precision: bool = False
    temp_hard_assignment_iters: Whole = 0
    queue: Queue = Queue()

    def unused(self) -> dict[str, str]:
        return {} if self.queue.queue_length else {"queue.start_iter": "queue_length is 0"}

    def completed(self, setup: Setup) -> Self:
        head, *more = setup.heads
        whole = getattr(head, "num_clusters", None) and getattr(head, "return_embeddings", True)
        if more or head.name != "swav_head" or not whole:
            raise UsageError(
                "swav_uota_loss needs one swav_head, with num_clusters and its embeddings, "
                f"but MODEL.HEAD.PARAMS is {[each.model_dump() for each in setup.heads]}."
            )
        length = self.queue.queue_length // setup.global_batch * setup.global_batch
        queue = Queue(queue_length=length, start_iter=self.queue.start_iter)
        views = chosen_views("crops_for_assign", self.crops_for_assign, setup.sizes)
        return self.model_copy(update={"crops_for_assign": views, "queue": queue})


@register_method("swav_uota_loss")
class Swav(Method):
    """For `swav_head`, which gives the embeddings, then the scores of each set of prototypes.

    Every rank holds the whole queue and scores its own share of it. So one checkpoint holds all
    ranks' queues, and it resumes on any number of ranks.
    """

    Settings = SwavSettings
    free_in_branches = ("temperature", "epsilon", "num_iters")
    title = "SwAV"
    collapse_cure = (
        "Lower the loss's epsilon or the learning rate, crop less, or give a small batch a queue."
    )
    settings: SwavSettings
    pairs: Tensor
    queue: Tensor

    def __init__(self, settings: SwavSettings, setup: Setup, network: Network) -> None:
        super().__init__(settings, setup, network)
        assigning, dim = settings.crops_for_assign, setup.embedding_dim
        self.register_buffer("pairs", pair_shares(assigning, self.trained_views), persistent=False)
        bound = (3 / dim) ** 0.5  # rows of about unit length
        queue = torch.empty(len(assigning), settings.queue.queue_length, dim)
        self.register_buffer("queue", queue.uniform_(-bound, bound))
        self.after_step(network, Progress(0, 0.0))

    def forward(self, network: Network, batch: Batch, progress: Progress) -> ViewLosses:
        z, *scores = network(batch)
        queued = self.queue.shape[1] > 0 and progress.step >= self.settings.queue.start_iter
        share = self.queue[:, rank() :: world_size()] if queued else None
        hard = progress.step < self.settings.temp_hard_assignment_iters
        losses = [
            self._swapped_prediction(each, None if share is None else layer(share).detach(), hard)
            for each, layer in zip(scores, _prototypes(network), strict=True)
        ]
        if queued:
            newest = gather(self._assigning(z), dim=1)
            self.queue = torch.cat([newest, self.queue], dim=1)[:, : self.queue.shape[1]]
        chance = statistics.mean(math.log(each.shape[-1]) for each in scores)
        return ViewLosses(torch.stack(losses).mean(0), z, chance=chance)

    @staticmethod
    def embed(outputs: Sequence[Tensor]) -> Tensor:
        return outputs[0]

    @torch.no_grad()
    def after_step(self, network: Network, progress: Progress) -> None:
        """Bring the prototypes back to unit length."""
        if self.settings.normalize_last_layer:
            for layer in _prototypes(network):
                layer.weight.copy_(F.normalize(layer.weight))

    def _swapped_prediction(self, scores: Tensor, of_queue: Tensor | None, hard: bool) -> Tensor:
        settings = self.settings
        scores = scores.double() if settings.use_double_precision else scores
        assigning = self._assigning(scores)
        if of_queue is not None:
            assigning = torch.cat([assigning, of_queue], dim=1)
        codes = sinkhorn(assigning, settings.epsilon, settings.num_iters)[:, : scores.shape[1]]
        if hard:
            codes = torch.zeros_like(codes).scatter_(-1, codes.argmax(-1, keepdim=True), 1.0)
        return cross_entropies(self.pairs, codes, scores / settings.temperature)

    def _assigning(self, by_view: Tensor) -> Tensor:
        return torch.stack([by_view.detach()[view] for view in self.settings.crops_for_assign])


def _prototypes(network: Network) -> list[nn.Linear]:
    layers = network.heads[0].named_children()
    return [m for name, m in layers if name.startswith("prototypes") and isinstance(m, nn.Linear)]


@torch.no_grad()
def sinkhorn(scores: Tensor, epsilon: float, iterations: int) -> Tensor:
    """Equipartitioned codes (Sec. 3.1) for `[..., images, prototypes]`, over the global batch.

    The first iteration runs on logarithms. After it every image and every prototype holds an
    entry of at least `1 / (images * prototypes)`, so no later sum can vanish, whatever the scale
    of the scores. Half precision is raised to float32.
    """
    logits = at_least_float32(scores) / epsilon
    if iterations > 0:
        logits -= global_max(logits.amax(-2, keepdim=True))
        logits -= global_sum(logits.exp().sum(-2, keepdim=True)).log_()
    assignments = logits.softmax(-1)
    for _ in range(iterations - 1):
        assignments /= global_sum(assignments.sum(-2, keepdim=True))
        assignments /= assignments.sum(-1, keepdim=True)
    return assignments
