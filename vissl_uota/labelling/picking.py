"""Which images to label: those that cover the others best (MaxHerding).

An image is covered as far as it resembles its nearest chosen one. Once there are labels, an image
counts as far as its class is in doubt. That is where rare classes and the boundaries lie.
"""

import torch
from torch import Tensor

_MOST_CANDIDATES, _CANDIDATE_SHARE = 3000, 0.75
_BATCH = 64
_SHARPNESS = 3


def doubt(logits: Tensor) -> Tensor:
    """Return `[n]`, which is 1 where the two likeliest classes tie, and 0 where one is certain."""
    first, second = logits.softmax(1).topk(2).values.T
    return 1 - first + second


def choose(units: Tensor, taken: int, count: int, weights: Tensor, seed: int) -> list[int]:
    """Return the rows that add the most coverage, one after the other.

    Args:
        units: `[n, width]`, the images' features, of length 1.
        taken: The first so many images are chosen already.
        count: How many more to choose, if there are so many.
        weights: `[n]`, what it is worth to cover each image.
        seed: Draws the candidates, to which the search is limited.
    """
    free = len(units) - taken
    most = max(2 * count, min(_MOST_CANDIDATES, int(_CANDIDATE_SHARE * free)))
    candidates = taken + torch.randperm(free, generator=torch.Generator().manual_seed(seed))[:most]
    covered = torch.zeros(len(units))
    for part in units[:taken].split(_BATCH) if taken else ():
        covered = covered.maximum(_likeness(part, units).amax(0))
    # A candidate's gain only falls, so the last one measured is a bound, and few need measuring.
    bounds, chosen = torch.full([len(candidates)], torch.inf), []
    for _ in range(min(count, free)):
        measured = torch.zeros(len(candidates), dtype=torch.bool)
        while not measured[best := int(bounds.argmax())]:
            highest = bounds.where(~measured, -torch.inf).topk(min(_BATCH, len(bounds)))
            stale = highest.indices[highest.values > -torch.inf]
            gains = _likeness(units[candidates[stale]], units).sub_(covered).relu_()
            bounds[stale], measured[stale] = gains @ weights, True
        chosen.append(int(candidates[best]))
        covered = covered.maximum(_likeness(units[chosen[-1:]], units)[0])
        bounds[best] = -torch.inf
    return chosen


def _likeness(some: Tensor, units: Tensor) -> Tensor:
    """A Gaussian kernel, `[some, n]`."""
    return (some @ units.T).sub_(1).mul_(_SHARPNESS).exp_()
