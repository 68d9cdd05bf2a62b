"""The paper's Eq. 9-11, in plain PyTorch."""

from vissl_uota.arbitration.covariance import COVARIANCES, RunningCovariance
from vissl_uota.arbitration.weights import effective_sample_size, view_weights

__all__ = ["COVARIANCES", "RunningCovariance", "effective_sample_size", "view_weights"]
