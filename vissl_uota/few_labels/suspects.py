"""The labels that look wrong, however many labels there are."""

from typing import NamedTuple

import torch
from torch import Tensor

from vissl_uota.few_labels.pool import Pool
from vissl_uota.few_labels.space import FeatureSpace
from vissl_uota.few_labels.spreading import Spread, spread_labels

_SUSPECT_ABOVE = 0.5
_GROUP = 1000


class Doubts(NamedTuple):
    """What the other labels say about each of `m` labels.

    Attributes:
        wrong: `[m]`, the probability that the label is wrong.
        likelier: `[m]`, the most likely other class.
    """

    wrong: Tensor
    likelier: Tensor

    @classmethod
    def of(cls, spread: Spread, labels: Tensor) -> "Doubts":
        """Read them from the result of spreading `labels`."""
        others = spread.held_out.scatter(1, labels[:, None], -torch.inf)
        return cls(spread.wrong, others.argmax(1))

    @classmethod
    def among(cls, labelled: Pool, labels: Tensor) -> "Doubts":
        """Judge labels without unlabelled images. Many are judged in groups, in linear time."""
        doubts = cls(torch.zeros(len(labels)), labels.clone())
        order = torch.randperm(len(labels), generator=torch.Generator().manual_seed(0))
        for rows in order.tensor_split(-(-len(labels) // _GROUP)):
            classes, numbers = labels[rows].unique(return_inverse=True)
            if len(classes) > 1:
                space = FeatureSpace.of(labelled.student[rows], labelled.teacher[rows])
                own = cls.of(spread_labels(space, torch.arange(len(rows)), numbers), numbers)
                doubts.wrong[rows], doubts.likelier[rows] = own.wrong, classes[own.likelier]
        return doubts

    def ranked(self) -> list[int]:
        """Return all labels' places, the most doubtful first."""
        return self.wrong.argsort(descending=True, stable=True).tolist()

    def suspects(self) -> list[int]:
        """Return the places of those that are more likely wrong than right, the worst first."""
        return self.ranked()[: int((self.wrong > _SUSPECT_ABOVE).sum())]
