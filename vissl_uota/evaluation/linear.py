"""A linear probe: multinomial logistic regression on standardised features, solved by L-BFGS."""

from collections.abc import Iterator

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota import console

DECAYS = (1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5)
_HELD_BACK = 0.2
_CHUNK = 16384


class LinearProbe:
    """Minimises the mean cross-entropy plus `decay / 2 * |W|^2`.

    That is scikit-learn's logistic regression with `C = 1 / (decay * n)`.
    Features are read in chunks from wherever they lie, and are never copied whole.
    """

    def __init__(self, features: Tensor, classes: int, device: torch.device | str = "cpu") -> None:
        variance, mean = torch.var_mean(features, dim=0, correction=0)
        self.mean = mean.to(device)
        self.scale = torch.where(variance > 1e-12, variance.rsqrt(), 1).to(device)
        self.weight = torch.zeros(classes, len(mean), device=device, requires_grad=True)
        self.bias = torch.zeros(classes, device=device, requires_grad=True)

    def fit(
        self, features: Tensor, labels: Tensor, decay: float, used: Tensor | None = None
    ) -> None:
        """Go on from the current weights. `used` marks the rows to learn from; by default, all."""
        used = torch.ones(len(labels), dtype=torch.bool) if used is None else used
        shares, labels = (used / used.sum()).to(self.mean.device), labels.to(self.mean.device)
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
                loss = F.cross_entropy(logits, labels[rows], reduction="none") @ shares[rows]
                loss.backward()
                total = total.detach() + loss.detach()
            return total

        optimizer.step(objective)

    @torch.no_grad()
    def scores(self, features: Tensor) -> Tensor:
        return torch.cat([logits.cpu() for _, logits in self._logits(features)])

    @torch.no_grad()
    def predict(self, features: Tensor) -> Tensor:
        return torch.cat([logits.argmax(1).cpu() for _, logits in self._logits(features)])

    def _logits(self, features: Tensor) -> Iterator[tuple[slice, Tensor]]:
        for start in range(0, len(features), _CHUNK):
            rows = slice(start, start + _CHUNK)
            standard = (features[rows].to(self.mean.device) - self.mean).mul_(self.scale)
            yield rows, F.linear(standard, self.weight, self.bias)


def fit_probe(
    features: Tensor, labels: Tensor, classes: int, device: torch.device | str = "cpu"
) -> tuple[LinearProbe, float]:
    """Choose the decay on a held-back fifth of these features, then fit all of them with it."""
    features = _near(features, torch.device(device))
    order = torch.randperm(len(labels), generator=torch.Generator().manual_seed(0))
    held_back = order < max(1, _HELD_BACK * len(labels))
    probe, hits = LinearProbe(features, classes, device), {}
    with console.progress_bar() as bar:
        for decay in bar.track(DECAYS, description="linear probe"):
            probe.fit(features, labels, decay, ~held_back)
            hits[decay] = (probe.predict(features) == labels)[held_back].sum().item()
    best = max(hits, key=hits.__getitem__)
    probe = LinearProbe(features, classes, device)
    probe.fit(features, labels, best)
    return probe, best


def _near(features: Tensor, device: torch.device) -> Tensor:
    """On the GPU if they fit there with room to spare, since they are read a thousand times."""
    fits = device.type == "cuda" and 2 * features.nbytes < torch.cuda.mem_get_info(device)[0]
    return features.to(device) if fits else features
