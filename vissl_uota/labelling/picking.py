"""Which images to label: those that cover the others best (MaxHerding).

An image is covered as far as it resembles its nearest chosen one. Once there are labels, an image
counts as far as its class is in doubt, which is where the boundaries lie. A quarter of such a
round goes to doubtful images that are also far from every chosen one, as a rare class is.
"""

import torch
from torch import Tensor

_MOST_CANDIDATES, _CANDIDATE_SHARE = 3000, 0.75
_BATCH = 64
_SHARPNESS = 3


def choose_round(
    units: Tensor, listed: int, count: int, logits: Tensor | None, seed: int
) -> list[int]:
    """Return `count` more rows to label, or all that are left.

    Args:
        units: `[n, width]`, the images' features, of length 1.
        listed: The first so many images are chosen already.
        logits: `[n, classes]`, from the labels so far, if they have two classes.
        seed: Draws the candidates, to which the search is limited.
    """
    taken = list(range(listed))
    if logits is None:
        return choose(units, taken, count, torch.ones(len(units)), seed)
    first, second = logits.softmax(1).topk(2).values.T
    doubt, distance = 1 - first + second, (1 - _nearest_cosine(units, taken)).relu()
    chosen = choose(units, taken, count - count // 4, doubt, seed)
    return chosen + choose(units, taken + chosen, count // 4, doubt * distance**3, seed)


def choose(units: Tensor, taken: list[int], count: int, weights: Tensor, seed: int) -> list[int]:
    """Return the rows that add the most coverage to those `taken`, one after the other.

    `weights` `[n]` say what it is worth to cover each image.
    """
    order = torch.randperm(len(units), generator=torch.Generator().manual_seed(seed))
    free = order[~torch.isin(order, torch.tensor(taken))]
    candidates = free[: max(2 * count, min(_MOST_CANDIDATES, int(_CANDIDATE_SHARE * len(free))))]
    covered = _likeness(_nearest_cosine(units, taken))
    # A candidate's gain only falls, so the last one measured is a bound, and few need measuring.
    bounds, chosen = torch.full([len(candidates)], torch.inf), []
    for _ in range(min(count, len(free))):
        measured = torch.zeros(len(candidates), dtype=torch.bool)
        while not measured[best := int(bounds.argmax())]:
            highest = bounds.where(~measured, -torch.inf).topk(min(_BATCH, len(bounds)))
            stale = highest.indices[highest.values > -torch.inf]
            gains = _likeness(units[candidates[stale]] @ units.T).sub_(covered).relu_()
            bounds[stale], measured[stale] = gains @ weights, True
        chosen.append(int(candidates[best]))
        covered = covered.maximum(_likeness(units @ units[chosen[-1]]))
        bounds[best] = -torch.inf
    return chosen


def _nearest_cosine(units: Tensor, rows: list[int]) -> Tensor:
    """Return `[n]`, each image's cosine with the nearest of `rows`."""
    nearest = torch.full([len(units)], -torch.inf)
    for first in range(0, len(rows), _BATCH):
        nearest = nearest.maximum((units[rows[first : first + _BATCH]] @ units.T).amax(0))
    return nearest


def _likeness(cosines: Tensor) -> Tensor:
    """A Gaussian kernel of the distance between unit vectors."""
    return (cosines - 1).mul_(_SHARPNESS).exp_()
