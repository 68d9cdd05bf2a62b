"""Weighted k-nearest-neighbour classification (Wu et al., 2018), in bounded memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

_BANK_CHUNK, _QUERY_CHUNK = 16384, 1024
MOST_SCORES = 1 << 22  # rows times classes, at a time


@torch.no_grad()
def knn_votes(
    bank: Tensor,
    labels: Tensor,
    queries: Tensor,
    classes: int,
    k: int = 20,
    temperature: float = 0.07,
    device: torch.device | str = "cpu",
) -> Iterator[Tensor]:
    """Yield the votes `[queries, classes]`, in chunks of queries.

    Each of the `k` nearest neighbours votes for its class with `exp(cosine / temperature)`.

    Args:
        bank: `[n, width]`, the training images' features. Only one chunk of it is ever copied or
            moved to `device`.
        labels: `[n]`, their classes.
        queries: `[queries, width]`, the test images' features.
    """
    cosines = torch.full((len(queries), min(k, len(bank))), -torch.inf, device=device)
    voters = torch.zeros_like(cosines, dtype=torch.long)
    for rows, row_labels in zip(bank.split(_BANK_CHUNK), labels.split(_BANK_CHUNK), strict=True):
        rows, row_labels = F.normalize(rows.to(device)), row_labels.to(device)
        for start in range(0, len(queries), _QUERY_CHUNK):
            part = slice(start, start + _QUERY_CHUNK)
            near, index = (F.normalize(queries[part].to(device)) @ rows.T).topk(min(k, len(rows)))
            cosines[part], best = torch.cat([cosines[part], near], 1).topk(cosines.shape[1])
            voters[part] = torch.cat([voters[part], row_labels[index]], 1).gather(1, best)
    step = max(1, MOST_SCORES // classes)
    for near, voting in zip(cosines.split(step), voters.split(step), strict=True):
        votes = torch.zeros(len(near), classes, device=device)
        yield votes.scatter_add_(1, voting, ((near - 1) / temperature).exp()).cpu()


class Answers(NamedTuple):
    """Each image's predicted class, and the rank of its true class, where 1 is the best."""

    predicted: Tensor
    ranks: Tensor

    @classmethod
    def of(cls, scores: Iterable[Tensor], labels: Tensor) -> "Answers":
        """Read chunks of scores `[n, classes]`. A tie counts against the true class."""
        answers, done = cls(torch.empty_like(labels), torch.empty_like(labels)), 0
        for chunk in scores:
            rows = slice(done, done := done + len(chunk))
            answers.predicted[rows] = chunk.argmax(1)
            beaten = chunk < chunk.gather(1, labels[rows, None])
            answers.ranks[rows] = chunk.shape[1] - beaten.sum(1, dtype=torch.int32)
        return answers
