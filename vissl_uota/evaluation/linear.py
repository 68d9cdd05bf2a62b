"""A linear probe: multinomial logistic regression on standardised features, solved by L-BFGS."""

from collections.abc import Iterator

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota import console
from vissl_uota.evaluation.knn import MOST_SCORES
from vissl_uota.evaluation.splits import FOLDS, folds_of

DECAYS = (1.0, 0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5)
_ENOUGH_HELD_BACK = 4000
_CHUNK = 16384


class LinearProbe:
    """Minimises the mean cross-entropy plus `decay / 2 * |W|^2`.

    That is scikit-learn's logistic regression with `C = 1 / (decay * n)`.
    Features are read in chunks from wherever they lie, and are never copied whole.

    Args:
        copies: So many probes are fitted at once, each to its own rows. Their scores stand side
            by side.
    """

    def __init__(
        self, features: Tensor, classes: int, device: torch.device | str = "cpu", copies: int = 1
    ) -> None:
        variance, mean = torch.var_mean(features, dim=0, correction=0)
        self.classes, self.mean = classes, mean.to(device)
        self.scale = torch.where(variance > 1e-12, variance.rsqrt(), 1).to(device)
        self.weight = torch.zeros(copies * classes, len(mean), device=device, requires_grad=True)
        self.bias = torch.zeros(copies * classes, device=device, requires_grad=True)
        self.chunk = max(1, min(_CHUNK, 4 * MOST_SCORES // len(self.bias)))

    def fit(
        self, features: Tensor, labels: Tensor, decay: float, used: Tensor | None = None
    ) -> None:
        """Go on from the current weights. `used[row, copy]` marks the rows to learn from."""
        used = torch.ones(len(labels), 1, dtype=torch.bool) if used is None else used
        shares = (used / used.sum(0)).to(self.mean.device)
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
                losses = F.cross_entropy(
                    logits.view(-1, self.classes), labels[rows].flatten(), reduction="none"
                )
                loss = losses @ shares[rows].flatten()
                loss.backward()
                total = total.detach() + loss.detach()
            return total

        optimizer.step(objective)

    @torch.no_grad()
    def scores(self, features: Tensor) -> Iterator[Tensor]:
        """In chunks of rows."""
        for _, logits in self._logits(features):
            yield logits.cpu()

    @torch.no_grad()
    def predict(self, features: Tensor) -> Tensor:
        return torch.cat([logits.argmax(1).cpu() for _, logits in self._logits(features)])

    @torch.no_grad()
    def as_layer(self) -> tuple[Tensor, Tensor]:
        """The weight and bias that give its scores from the features as they are."""
        weight = self.weight * self.scale
        return weight.cpu(), (self.bias - weight @ self.mean).cpu()

    def _logits(self, features: Tensor) -> Iterator[tuple[slice, Tensor]]:
        for start in range(0, len(features), self.chunk):
            rows = slice(start, start + self.chunk)
            standard = (features[rows].to(self.mean.device) - self.mean).mul_(self.scale)
            yield rows, F.linear(standard, self.weight, self.bias)


def fit_probe(
    features: Tensor,
    labels: Tensor,
    classes: int,
    device: torch.device | str = "cpu",
    quiet: bool = False,
) -> tuple[LinearProbe, float]:
    """Choose the decay by cross-validation, then fit all of these features with it."""
    features = _near(features, torch.device(device))
    decay = _best_decay(features, labels, classes, device, quiet)
    probe = LinearProbe(features, classes, device)
    probe.fit(features, labels, decay)
    return probe, decay


def _best_decay(
    features: Tensor, labels: Tensor, classes: int, device: torch.device | str, quiet: bool
) -> float:
    """By the held-back rows' log loss, which unlike a count of hits does not jump by chance.

    That also makes the probe's softmax a fair confidence. A large set needs fewer of the folds.
    """
    folds = folds_of(labels)
    copies = min(int(folds.max()) + 1, -(-FOLDS * _ENOUGH_HELD_BACK // len(labels)))
    held_back = (folds[:, None] == torch.arange(copies)) & (labels.bincount()[labels] > 1)[:, None]
    rows, copy = held_back.nonzero().T
    if not len(rows):  # one image a class
        return DECAYS[2]
    probe, losses = LinearProbe(features, classes, device, copies), []
    with console.progress_bar(quiet) as bar:
        for decay in bar.track(DECAYS, description="linear probe"):
            probe.fit(features, labels, decay, ~held_back)
            loss = 0.0
            for part, own in zip(rows.split(probe.chunk), copy.split(probe.chunk), strict=True):
                scores = next(probe.scores(features[part])).view(len(part), copies, classes)
                scores = scores[torch.arange(len(part)), own]
                loss += F.cross_entropy(scores, labels[part], reduction="sum").item()
            losses.append(loss)
            if min(losses) in losses[:-2]:
                break
    return DECAYS[losses.index(min(losses))]


def _near(features: Tensor, device: torch.device) -> Tensor:
    """On the GPU if they fit there with room to spare, since they are read a thousand times."""
    fits = device.type == "cuda" and 2 * features.nbytes < torch.cuda.mem_get_info(device)[0]
    return features.to(device) if fits else features
