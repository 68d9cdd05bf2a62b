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
    """`[queries, classes]` in chunks: the `k` nearest each vote `exp(cosine / temperature)`.

    Only one chunk of `bank` is ever copied or moved to `device`.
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
    """For each image, the class with the highest score, and the true class's place from 1."""

    said: Tensor
    places: Tensor

    @classmethod
    def of(cls, scores: Iterable[Tensor], labels: Tensor) -> "Answers":
        """A tie counts against the true class, so classes without votes score no hits."""
        answers, done = cls(torch.empty_like(labels), torch.empty_like(labels)), 0
        for chunk in scores:
            rows = slice(done, done := done + len(chunk))
            answers.said[rows] = chunk.argmax(1)
            beaten = chunk < chunk.gather(1, labels[rows, None])
            answers.places[rows] = chunk.shape[1] - beaten.sum(1, dtype=torch.int32)
        return answers

    def accuracy(self, k: int = 1) -> float:
        """In percent."""
        return 100 * (self.places <= k).double().mean().item()
