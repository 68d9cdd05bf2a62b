"""Telling the unlabelled images that belong to none of the classes."""

import torch.nn.functional as F
from torch import Tensor

from vissl_uota.few_labels.space import nearest_neighbours

_QUANTILE = 0.9


def near_the_labelled(labelled: Tensor, unlabelled: Tensor) -> Tensor:
    """Mark the `unlabelled` `[n, width]` that lie about as near `labelled` as those lie apart."""
    labelled = F.normalize(labelled)
    apart = 1 - nearest_neighbours(labelled, 1)[0]
    distances = 1 - (F.normalize(unlabelled) @ labelled.T).amax(1)
    return distances <= apart.quantile(_QUANTILE)
