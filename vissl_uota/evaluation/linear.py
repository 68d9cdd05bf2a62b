"""A linear probe: multinomial logistic regression on standardised features, solved by L-BFGS."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota import console
from vissl_uota.evaluation.knn import MOST_SCORES
from vissl_uota.evaluation.splits import FOLDS, folds_of

DECAYS = (1.0, 0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5)
_ADJUSTMENTS = tuple(step / 20 for step in range(31))
_LEAST_GAIN = 0.02  # of balanced accuracy, for which an adjustment may cost the common classes
_ENOUGH_HELD_BACK = 4000
_CHUNK = 16384
Device = torch.device | str


class LinearProbe:
    """Minimises the mean cross-entropy plus `decay / 2 * |W|^2`.

    That is scikit-learn's logistic regression with `C = 1 / (decay * n)`, and with
    `class_weight="balanced"` if it is `balanced`.
    Features are read in chunks from wherever they lie, and are never copied whole.

    Args:
        copies: So many probes are fitted at once, each to its own rows. Their scores stand side
            by side.
        balanced: Each class counts as much as any other, however few images it has.
    """

    def __init__(
        self,
        features: Tensor,
        classes: int,
        device: Device = "cpu",
        copies: int = 1,
        balanced: bool = True,
    ) -> None:
        self.balanced = balanced
        variance, mean = torch.var_mean(features, dim=0, correction=0)
        self.classes, self.mean = classes, mean.to(device)
        self.scale = torch.where(variance > 1e-12, variance.rsqrt(), 1).to(device)
        self.weight = torch.zeros(copies * classes, len(mean), device=device, requires_grad=True)
        self.bias = torch.zeros(copies * classes, device=device, requires_grad=True)
        self.chunk = max(1, min(_CHUNK, 4 * MOST_SCORES // len(self.bias)))

    def fit(
        self, features: Tensor, labels: Tensor, decay: float, used: Tensor | None = None
    ) -> None:
        """Go on from the current weights.

        Args:
            features: `[n, width]`.
            labels: `[n]`.
            used: `[n, copies]`, which marks the rows that each copy learns from.
        """
        used = torch.ones(len(labels), 1, dtype=torch.bool) if used is None else used
        weights = used.float()
        if self.balanced:
            counts = torch.zeros(self.classes, used.shape[1]).index_add_(0, labels, weights)
            weights /= counts[labels].clamp(min=1)
        shares = (weights / weights.sum(0)).to(self.mean.device)
        labels = labels.to(self.mean.device)[:, None].expand_as(shares)
        optimizer = torch.optim.LBFGS(
            [self.weight, self.bias],
            max_iter=300,
            history_size=20,
            tolerance_grad=1e-4,
            tolerance_change=1e-7,
            line_search_fn="strong_wolfe",
        )

        def objective() -> Tensor:
            optimizer.zero_grad()
            total = decay / 2 * self.weight.square().sum()
            total.backward()
            for rows, logits in self._logits(features):
                by_copy = logits.view(-1, self.classes)
                losses = F.cross_entropy(by_copy, labels[rows].flatten(), reduction="none")
                loss = losses @ shares[rows].flatten()
                loss.backward()
                total = total.detach() + loss.detach()
            return total

        optimizer.step(objective)

    @torch.no_grad()
    def scores(self, features: Tensor) -> Iterator[Tensor]:
        """Yield the logits `[n, copies * classes]` of features `[n, width]`, in chunks of rows."""
        for _, logits in self._logits(features):
            yield logits.cpu()

    def predict(self, features: Tensor) -> Tensor:
        """Return the classes `[n]` of features `[n, width]`."""
        return torch.cat([logits.argmax(1) for logits in self.scores(features)])

    @torch.no_grad()
    def layer_state(self) -> dict[str, Tensor]:
        """Return the state of a linear layer that gives these scores from unscaled features."""
        weight = self.weight * self.scale
        return {"weight": weight, "bias": self.bias - weight @ self.mean}

    def _logits(self, features: Tensor) -> Iterator[tuple[slice, Tensor]]:
        for start in range(0, len(features), self.chunk):
            rows = slice(start, start + self.chunk)
            standard = (features[rows].to(self.mean.device) - self.mean).mul_(self.scale)
            yield rows, F.linear(standard, self.weight, self.bias)


class Tuning(NamedTuple):
    """What cross-validation chose, and its log loss.

    Attributes:
        adjustment: A class's logit is lowered by this times the log of its size (Menon et al.,
            2021). Class weights alone leave a rare class behind: its few images are easy to tell
            from the rest, so the boundary lies close around them.
    """

    decay: float
    adjustment: float
    loss: float


def fit_probe(
    features: Tensor,
    labels: Tensor,
    classes: int,
    device: Device = "cpu",
    quiet: bool = False,
    balanced: bool = True,
) -> tuple[LinearProbe, float]:
    """Tune a probe, fit it to `features` `[n, width]`, and return it with its weight decay."""
    features = _near(features, torch.device(device))
    decay, adjustment, _ = tune(features, labels, classes, device, quiet, balanced)
    probe = LinearProbe(features, classes, device, balanced=balanced)
    probe.fit(features, labels, decay)
    probe.bias.data += adjustment * _rarity(labels, classes).to(device)
    return probe, decay


def tune(
    features: Tensor, labels: Tensor, classes: int, device: Device, quiet: bool, balanced: bool
) -> Tuning:
    """Choose the weight decay by five-fold cross-validation, and then the logit adjustment.

    The criterion is the log loss. Unlike accuracy it does not jump by chance, and it makes the
    probe's softmax a fair confidence. A large set needs fewer of the folds.
    """
    folds = folds_of(labels)
    copies = min(int(folds.max()) + 1, -(-FOLDS * _ENOUGH_HELD_BACK // len(labels)))
    held_back = (folds[:, None] == torch.arange(copies)) & (labels.bincount()[labels] > 1)[:, None]
    if not held_back.any():  # one image a class
        return Tuning(DECAYS[2], 0.0, 0.0)
    rarity = _rarity(labels, classes)
    adjustments = _ADJUSTMENTS if balanced and rarity.any() else (0.0,)
    shifts = torch.tensor(adjustments)[:, None] * rarity
    probe, results = LinearProbe(features, classes, device, copies, balanced), []
    with console.progress_bar(quiet) as bar:
        for decay in bar.track(DECAYS, description="linear probe"):
            probe.fit(features, labels, decay, ~held_back)
            results.append(_held_back_results(probe, features, labels, held_back, shifts))
            best = int(torch.stack(results)[:, 0, 0].argmin())
            if best < len(results) - 2:
                break
    losses, accuracies = results[best].T
    chosen = int(losses.argmin())
    if accuracies[chosen] - accuracies[0] < _LEAST_GAIN:
        chosen = 0
    return Tuning(DECAYS[best], adjustments[chosen], float(losses[chosen]))


def _rarity(labels: Tensor, classes: int) -> Tensor:
    """For each class, the log of how many times larger the largest is."""
    counts = labels.bincount(minlength=classes)
    return torch.where(counts > 0, (counts.max() / counts).log(), 0)


def _held_back_results(
    probe: LinearProbe, features: Tensor, labels: Tensor, held_back: Tensor, shifts: Tensor
) -> Tensor:
    """`[shifts, 2]`: the log loss and the accuracy, with each of `shifts` added to the logits."""
    rows, copy = held_back.nonzero().T
    shares = torch.full([probe.classes], 1 / len(rows))
    if probe.balanced:
        counts = labels[rows].bincount(minlength=probe.classes)
        shares = 1 / (counts * counts.count_nonzero())
    results = torch.zeros(len(shifts), 2)
    for part, own in zip(rows.split(probe.chunk), copy.split(probe.chunk), strict=True):
        scores = next(probe.scores(features[part])).view(len(part), -1, probe.classes)
        scores, truth = scores[torch.arange(len(part)), own], labels[part]
        for result, shift in zip(results, shifts, strict=True):
            logits = scores + shift
            result[0] += F.cross_entropy(logits, truth, reduction="none") @ shares[truth]
            result[1] += shares[truth][logits.argmax(1) == truth].sum()
    return results


def _near(features: Tensor, device: torch.device) -> Tensor:
    """On the GPU if they fit there with room to spare, since they are read a thousand times."""
    fits = device.type == "cuda" and 2 * features.nbytes < torch.cuda.mem_get_info(device)[0]
    return features.to(device) if fits else features
