"""Spreading a few labels over all images of a feature space, and finding those that look wrong.

Each of several ridge regressions gives an answer. They differ in their features and their decay,
and count by how well they predict each label from the others, which has a closed form.
"""

from collections.abc import Iterator
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.few_labels.space import FeatureSpace

MOST_LABELS = 2000  # since the cost grows with their cube
# The shares of the plain, the smooth and the standard features, and the log of the prior odds.
_MIXES = {(0.2, 0.8, 0.0): 0.0, (1.0, 0.0, 0.0): -2.0, (0.0, 0.0, 1.0): -3.0}
_DECAYS = {0.01: -2.0, 0.03: -1.0, 0.1: 0.0, 0.3: 0.0, 1.0: -1.0, 3.0: -2.0}
# A regression's scores are multiplied by one of these to give logits. Its log has Student's t as a
# prior, since a few labels cannot tell the scale, but can show that the scores mean nothing.
_USUAL_SCALE = 10
_LOG_SCALES = torch.linspace(-4, 3, 29)
_SCALES = _USUAL_SCALE * _LOG_SCALES.exp()
_SCALE_PRIOR = -2 * ((_LOG_SCALES / 0.3).square() / 3).log1p()
# The shares of labels that may be wrong, and the log of their prior odds.
_ERROR_RATES = torch.tensor([0.003, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4])
_ERROR_PRIOR = -20 * _ERROR_RATES
_EVIDENCE = 0.5  # held-out predictions are not independent, so each counts for less
# Weights alone leave a class with few labels behind, so its logit gains this times its log rarity.
_ADJUSTMENT = 0.7


class Spread(NamedTuple):
    """What `m` labels say about `n` images.

    Attributes:
        logits: `[n, classes]`, for classes that are equally common.
        held_out: `[m, classes]`, each labelled image's logits without its own label.
        wrong: `[m]`, the probability that each label is wrong.
    """

    logits: Tensor
    held_out: Tensor
    wrong: Tensor


def spread_labels(space: FeatureSpace, rows: Tensor, labels: Tensor) -> Spread:
    """Learn from the `labels` `[m]` of the space's `rows`. Each class from 0 on must have one.

    It learns twice. The second time, a label counts only as far as it is likely to be right.
    """
    first = _spread(space, rows, labels, torch.ones(len(labels)))
    return _spread(space, rows, labels, (1 - first.wrong).clamp_min(0.02))


def _spread(space: FeatureSpace, rows: Tensor, labels: Tensor, trust: Tensor) -> Spread:
    sizes = torch.zeros(int(labels.max()) + 1).index_add_(0, labels, trust)
    weights = trust * (sizes.mean() / sizes)[labels]
    targets = F.one_hot(labels).float() - 1 / len(sizes)
    testable = labels.bincount()[labels] > 1
    merits, scales, rates, duals, held_out, shares = [], [], [], [], [], []
    for mix, mix_prior in _MIXES.items():
        parts = (share**0.5 * each[rows] for share, each in zip(mix, space, strict=True) if share)
        inputs = torch.cat([*parts, torch.ones(len(rows), 1)], 1)  # the ones give it a bias
        kernel = inputs @ inputs.T
        answers = _regressions(kernel, targets, weights)
        for decay_prior, (dual, scores) in zip(_DECAYS.values(), answers, strict=True):
            evidence, scale, rate = _calibrated(scores[testable], labels[testable])
            merits.append(_EVIDENCE * evidence + mix_prior + decay_prior)
            scales.append(scale)
            rates.append(rate)
            duals.append(scale * dual)
            held_out.append(scale * scores)
            shares.append(mix)
    votes = torch.tensor(merits).softmax(0)
    by_form = torch.einsum("r,rf,rmc->fmc", votes, torch.tensor(shares), torch.stack(duals))
    logits = sum(each @ (each[rows].T @ dual) for each, dual in zip(space, by_form, strict=True))
    logits = logits + torch.einsum("r,rmc->c", votes, torch.stack(duals))
    # Where the scores mean little, the full adjustment would give every image the rarest class.
    strength = (votes @ torch.tensor(scales) / _USUAL_SCALE).clamp_max(1)
    adjustment = _ADJUSTMENT * strength * (sizes.max() / sizes.clamp_min(1)).log()
    alone = torch.einsum("r,rmc->mc", votes, torch.stack(held_out)) + adjustment
    # A label gets the benefit of the doubt: a rare class may be as common as any, or truly rare.
    either = alone.softmax(1).maximum((alone + sizes.log()).softmax(1))
    right = either[torch.arange(len(labels)), labels]
    kept, changed = _label_odds(right, votes @ torch.tensor(rates), len(sizes))
    return Spread(logits + adjustment, alone, testable * changed / (kept + changed))


def _regressions(
    kernel: Tensor, targets: Tensor, weights: Tensor
) -> Iterator[tuple[Tensor, Tensor]]:
    """For each decay, yield the dual coefficients and the leave-one-out scores, `[m, classes]`."""
    root = weights.sqrt()[:, None]
    values, vectors = torch.linalg.eigh(root * kernel * root.T)
    vectors = root * vectors
    for decay in _DECAYS:
        inverse = 1 / (values.clamp_min(0) + decay)
        dual = vectors @ (inverse[:, None] * (vectors.T @ targets))
        yield dual, targets - dual / (vectors.square() @ inverse)[:, None]


def _calibrated(scores: Tensor, labels: Tensor) -> tuple[float, float, float]:
    """Return the log evidence of held-out scores, their best scale, and the labels' error rate."""
    own = torch.arange(len(labels)), labels
    right = torch.stack([(scale * scores).softmax(1)[own] for scale in _SCALES])
    kept, changed = _label_odds(right[:, None], _ERROR_RATES[:, None], scores.shape[1])
    joint = (kept + changed).log().sum(2) + _SCALE_PRIOR[:, None] + _ERROR_PRIOR
    posterior = joint.flatten().softmax(0).view_as(joint)
    scale, rate = posterior.sum(1) @ _SCALES, posterior.sum(0) @ _ERROR_RATES
    return float(joint.logsumexp((0, 1))), float(scale), float(rate)


def _label_odds(right: Tensor, rate: Tensor, classes: int) -> tuple[Tensor, Tensor]:
    """Return the probabilities of getting a label rightly, and by a slip to a random other class.

    `right` is the probability that the image is of that class.
    """
    return (1 - rate) * right, rate * (1 - right) / (classes - 1)
