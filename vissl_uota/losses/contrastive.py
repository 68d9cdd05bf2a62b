"""InfoNCE, and the four alternatives to UOTA in the paper's Table 2.

Each takes logits, already divided by the temperature:
    positive: `[keys, queries, images]`, each query against each key of its image;
    negative: `[queries, images]`, the log-sum-exp over the queue;
and returns a loss for each positive pair.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor


def info_nce(positive: Tensor, negative: Tensor) -> Tensor:
    """`-log p`, where `p` is the softmax probability of the positive."""
    return -F.logsigmoid(positive - negative)


def focal(positive: Tensor, negative: Tensor, gamma: float) -> Tensor:
    """`-(1 - p)^gamma log p` (Lin et al., 2017)."""
    return (gamma * F.logsigmoid(negative - positive)).exp() * info_nce(positive, negative)


def gce(positive: Tensor, negative: Tensor, q: float) -> Tensor:
    """Generalised cross-entropy, `(1 - p^q) / q` (Zhang and Sabuncu, 2018)."""
    return -torch.expm1(-q * info_nce(positive, negative)) / q


def mil_nce(positive: Tensor, negative: Tensor, in_bag: Tensor) -> Tensor:
    """A query's positives form one bag, summed inside the logarithm (Miech et al., 2020).

    `in_bag` is `[keys, queries]`. Each of a query's pairs is given the bag's loss.
    """
    bag = positive.masked_fill(~in_bag[..., None], torch.finfo(positive.dtype).min).logsumexp(0)
    return info_nce(bag, negative).expand_as(positive)


def debiased(
    positive: Tensor, negative: Tensor, prior: float, negatives: int, temperature: float
) -> Tensor:
    """InfoNCE less the share `prior` of negatives expected to be positives (Chuang et al., 2020).

    The pair's own positive stands for those, and the corrected sum is kept above its least
    possible value, `negatives * exp(-1 / temperature)`.
    """
    top = torch.maximum(positive, negative).detach()
    corrected = ((negative - top).exp() - prior * negatives * (positive - top).exp()) / (1 - prior)
    logarithm = corrected.clamp_min(torch.finfo(top.dtype).tiny).log() + top
    return info_nce(positive, logarithm.clamp_min(math.log(negatives) - 1 / temperature))
