"""The paper's Eq. 9-11, and this project's own estimator, in plain PyTorch."""

from vissl_uota.arbitration.covariance import COVARIANCES, RunningCovariance
from vissl_uota.arbitration.robust import robust_view_weights
from vissl_uota.arbitration.weights import effective_sample_size, view_weights

__all__ = [
    "COVARIANCES",
    "RunningCovariance",
    "effective_sample_size",
    "robust_view_weights",
    "view_weights",
]
