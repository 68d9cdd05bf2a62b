"""Self-supervised pretraining with Unsupervised OuTlier Arbitration (Wang et al., NeurIPS 2021).

The names here load on first use. All but `load_backbone` need only PyTorch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vissl_uota.arbitration import RunningCovariance, robust_view_weights, view_weights
    from vissl_uota.models.loading import load_backbone

__all__ = ["RunningCovariance", "load_backbone", "robust_view_weights", "view_weights"]

_HOMES = {
    "RunningCovariance": "arbitration",
    "load_backbone": "models.loading",
    "robust_view_weights": "arbitration",
    "view_weights": "arbitration",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
