"""An order of images in which similar ones stand together."""

import torch
from scipy.cluster import hierarchy
from torch import Tensor

_MOST_AT_ONCE = 2000  # clustering compares all pairs


def similar_together(features: Tensor) -> Tensor:
    """Return the rows of features `[n, width]` in the order of their dendrogram's leaves."""
    if len(features) < 3:
        return torch.arange(len(features))
    if len(features) <= _MOST_AT_ONCE:
        return torch.from_numpy(hierarchy.leaves_list(hierarchy.ward(features.numpy()))).long()
    centred = features - features.mean(0)
    widest = torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    halves = (centred @ widest).argsort().chunk(2)
    return torch.cat([half[similar_together(features[half])] for half in halves])
