"""SwAV's equipartitioned assignment (Caron et al., 2020, Sec. 3.1), over the global batch."""

import torch
from torch import Tensor

from vissl_uota.arbitration.ranks import global_max, global_sum


@torch.no_grad()
def sinkhorn(scores: Tensor, epsilon: float, iterations: int) -> Tensor:
    """Assignments for `scores` of shape `[..., images, prototypes]`; each image's sum to 1.

    The first iteration runs on logarithms. After it every image and every prototype holds an
    entry of at least `1 / (images * prototypes)`, so no later sum can vanish, whatever the scale
    of the scores. Half precision is raised to float32.
    """
    logits = scores.to(torch.promote_types(scores.dtype, torch.float32)) / epsilon
    if iterations > 0:
        logits -= global_max(logits.amax(-2, keepdim=True))
        logits -= global_sum(logits.exp().sum(-2, keepdim=True)).log_()
    assignments = logits.softmax(-1)
    for _ in range(iterations - 1):
        assignments /= global_sum(assignments.sum(-2, keepdim=True))
        assignments /= assignments.sum(-1, keepdim=True)
    return assignments
