"""How unlike its training images an image is, by the paper's own distance (Eq. 9 and 10).

Each class takes the place of an instance, its images that of the views, and all share one Sigma.
"""

import torch
from torch import Tensor, nn

from vissl_uota.arbitration.covariance import whitened
from vissl_uota.evaluation.splits import places_in_class

_FALSE_ALARMS, _LEAST_FALSE_ALARMS = 0.04, 0.015
_LENGTH_POWER = 0.95  # stored classifiers depend on it
_SHRINKAGE = 0.05
_MOST_IMAGES, _LEAST_OF_A_CLASS = 5000, 10
# As if so many more images had shown this spread of log d², since two or three may show none.
_PRIOR_IMAGES, _PRIOR_SPREAD = 2, 0.5
_MARGIN = 20  # that spread times this, over the number of images, is added to log tau


class Novelty(nn.Module):
    """From features `[n, width]` to `d² / (d² + tau)`, `[n]`, which is 0.5 at `d² = tau`.

    `d²` is the squared Mahalanobis distance to the nearest class's centre. The order is that of the
    paper's weight `exp(-d² / tau)`, which in float32 would give all far images the same value.

    Args:
        pooled, early: The `width` is their sum, as in `Backbone.with_early_means`.

    Attributes:
        mean: `[width]`, of the features.
        whitening: `[width, width]`. It turns Mahalanobis distances into Euclidean ones.
        centres: `[classes, width]`, whitened.
        scales: `[classes]`, `k / (k + 1)` for a centre of `k` images, which allows for its error.
        tau: The squared distance beyond which an image is unknown. It is 0 until `fit`.
    """

    mean: Tensor
    whitening: Tensor
    centres: Tensor
    scales: Tensor
    tau: Tensor

    def __init__(self, classes: int, pooled: int, early: int) -> None:
        super().__init__()
        self.pooled, width = pooled, pooled + early
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("whitening", torch.zeros(width, width))
        self.register_buffer("centres", torch.zeros(classes, width))
        self.register_buffer("scales", torch.zeros(classes))
        self.register_buffer("tau", torch.zeros(()))

    def forward(self, features: Tensor) -> Tensor:
        points = self._embedded(features) @ self.whitening
        nearest = (_squared_distances(points, self.centres) * self.scales).amin(1, keepdim=True)
        return (nearest / (nearest + self.tau)).flatten()  # OpenCV 4 miscomputes with one axis

    @torch.no_grad()
    def fit(self, features: Tensor, classes: Tensor) -> None:
        """Estimate the centres, Sigma and `tau` from `features` `[n, width]` of `classes` `[n]`."""
        present, classes = classes.cpu().unique(return_inverse=True)
        drawn = enough_of(classes)
        features, classes = features.cpu()[drawn].float(), classes[drawn]
        self.cpu().mean.copy_(features.mean(0))
        z, counts, width = self._embedded(features), classes.bincount(), features.shape[1]
        gains = _gains(z, self.pooled)
        z *= gains
        centres = z.new_zeros(len(counts), width).index_add_(0, classes, z) / counts[:, None]
        residuals = z - centres[classes]
        freedom = max(1, len(z) - len(counts))
        sigma = (residuals.T @ residuals).double() / freedom
        whitening = whitened(torch.eye(width).double(), sigma, _SHRINKAGE).float()
        points, centres = z @ whitening, centres @ whitening
        distances = _held_out_distances(points, classes, centres, (1 - _SHRINKAGE) / freedom)
        # A class without an image repeats the first one's centre, which changes no distance.
        slots = torch.zeros(len(self.centres), dtype=torch.long)
        slots[present] = torch.arange(len(present))
        self.whitening.copy_(gains[:, None] * whitening)
        self.centres.copy_(centres[slots])
        self.scales.copy_((counts / (counts + 1))[slots])
        self.tau.copy_(_threshold(distances, classes))

    def _embedded(self, features: Tensor) -> Tensor:
        """Centre the features, and bring the pooled ones nearly to unit length.

        A last layer answers weakly to what it has never seen, which would put foreign images near
        every centre. The little that is left of the length still tells of one that is very far.
        """
        centred = features - self.mean
        pooled, early = centred[:, : self.pooled], centred[:, self.pooled :]
        lengths = pooled.norm(dim=1, keepdim=True).clamp_min(1e-12)
        return torch.cat([pooled / lengths**_LENGTH_POWER, early], 1)


def _gains(z: Tensor, pooled: int) -> Tensor:
    """Return `[width]`, which puts both kinds of features on one scale, as shrinkage needs."""
    gains, variances = torch.ones(z.shape[1]), z.square().mean(0) + 1e-12
    gains[pooled:] = (variances[:pooled].mean() / variances[pooled:].mean()).sqrt()
    return gains


def enough_of(classes: Tensor) -> Tensor:
    """Return a mask of about `_MOST_IMAGES` rows, which keeps the rare classes."""
    quotas = (classes.bincount() * _MOST_IMAGES / len(classes)).clamp_min(_LEAST_OF_A_CLASS)
    return places_in_class(classes, 0) < quotas[classes]


def _squared_distances(points: Tensor, centres: Tensor) -> Tensor:
    """Return `[points, centres]`, without a tensor of all their differences."""
    lengths = points.square().sum(1, keepdim=True) + centres.square().sum(1)
    return (lengths - 2 * points @ centres.T).clamp_min(0)


def _held_out_distances(points: Tensor, classes: Tensor, centres: Tensor, share: float) -> Tensor:
    """Return each image's `d²`, `[n]`, as if it had been left out of its centre and of Sigma.

    An image that has helped to shape those lies far nearer than a new one. Leaving it out changes
    Sigma by rank one, so the Sherman-Morrison formula gives all the distances without a new fit.

    Args:
        points: `[n, width]`, whitened, as are the `centres`.
        classes: `[n]`. The only image of a class is measured to the other classes.
        share: The weight of one residual's outer product in the shrunk Sigma.
    """
    counts, rows = classes.bincount(), torch.arange(len(points))
    residuals, size = points - centres[classes], counts[classes]
    growth = size / (size - 1).clamp_min(1)
    gain = 1 / (1 / (share * growth) - residuals.square().sum(1)).clamp_min(1e-6)
    along = (points * residuals).sum(1, keepdim=True) - residuals @ centres.T
    distances = _squared_distances(points, centres) + gain[:, None] * along.square()
    to_own = (distances[rows, classes] * growth).where(size > 1, torch.inf)
    distances *= counts / (counts + 1)
    distances[rows, classes] = to_own
    return distances.amin(1)


def _threshold(distances: Tensor, classes: Tensor) -> Tensor:
    """Return the `d²` that about `_FALSE_ALARMS` of new images exceed, or fewer when in doubt.

    Images that stand out both from all others and from their class are foreign, and do not count.
    """
    logs = distances.clamp(1e-6, 1e12).log()
    fences = torch.stack([_fence(logs[classes == each]) for each in classes.unique()])
    logs = logs[logs <= fences.clamp_min(_fence(logs))[classes]]
    squares = (logs - logs.mean()).square().sum() + _PRIOR_IMAGES * _PRIOR_SPREAD**2
    spread = (squares / (len(logs) - 1 + _PRIOR_IMAGES)).sqrt()
    # Those that were taken for foreign may be the first of the false alarms.
    beyond = max(_LEAST_FALSE_ALARMS, _FALSE_ALARMS - (1 - len(logs) / len(distances)))
    return (logs.quantile(1 - beyond) + _MARGIN * spread / (len(logs) + _PRIOR_IMAGES)).exp()


def _fence(values: Tensor) -> Tensor:
    """Return Tukey's upper fence."""
    low, high = values.quantile(torch.tensor([0.25, 0.75]))
    return high + 1.5 * (high - low)
