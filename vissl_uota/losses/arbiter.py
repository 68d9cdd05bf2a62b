"""A choice of estimator for the weights, with the state that it keeps between steps."""

from collections.abc import Mapping
from typing import Any

from torch import Tensor, nn

from vissl_uota.arbitration import RunningCovariance, view_weights


class Arbiter(nn.Module):
    """`view_weights` with fixed settings.

    Args:
        center: "all" views, the first so many views, or the "clean" image.
        momentum: Above 0, Sigma is a `RunningCovariance` with this momentum.
    """

    def __init__(
        self,
        dim: int,
        tau: float = 350.0,
        center: str | int = "all",
        covariance: str = "global",
        shrinkage: float = 0.0,
        momentum: float = 0.0,
    ) -> None:
        super().__init__()
        self.tau, self.center, self.covariance, self.shrinkage = tau, center, covariance, shrinkage
        self.running = RunningCovariance(dim, momentum) if momentum else None

    @classmethod
    def from_config(cls, uota: Mapping[str, Any], dim: int) -> "Arbiter":
        keys = ("TAU", "CENTER", "COVARIANCE", "SHRINKAGE", "COVARIANCE_MOMENTUM")
        return cls(dim, *(uota[key] for key in keys))

    def forward(self, z: Tensor, clean: Tensor | None = None) -> Tensor:
        """Weights `[views, images]` for `z`. `clean` is needed when it is the centre."""
        if self.center == "clean" and clean is None:
            raise ValueError("With the clean image as centre, its embedding must be passed.")
        return view_weights(
            z,
            self.tau,
            self.center if isinstance(self.center, int) else None,
            center=clean if self.center == "clean" else None,
            covariance=self.covariance,
            shrinkage=self.shrinkage,
            running=self.running,
        )
