"""A choice of estimator for the weights, with the state that it keeps between steps."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from vissl_uota.arbitration import RunningCovariance, robust_view_weights, view_weights
from vissl_uota.arbitration.robust import mean_by_size
from vissl_uota.arbitration.weights import with_mean_one

# Each estimator, with the keys of `config.UOTA` that it alone reads.
ESTIMATOR_SETTINGS = {
    "paper": ("TAU", "COVARIANCE", "SHRINKAGE", "COVARIANCE_MOMENTUM"),
    "robust": ("SHARPNESS",),
    "oracle": (),
}


class Arbiter(nn.Module):
    """An estimator with fixed settings.

    Args:
        center: "all" views, the first so many views, or the "clean" image. The robust estimator
            always takes all views, and with "clean" that image besides.
        momentum: Above 0, the paper's Sigma is a `RunningCovariance` with this momentum.
        estimator: "paper" is `view_weights` and "robust" is `robust_view_weights`. "oracle" drops
            the views that are known to be foreign.
        by_size: Average the weights within each crop size.
    """

    def __init__(
        self,
        dim: int,
        tau: float = 350.0,
        center: str | int = "all",
        covariance: str = "global",
        shrinkage: float = 0.0,
        momentum: float = 0.0,
        *,
        estimator: str = "paper",
        sharpness: float = 1.0,
        by_size: bool = False,
    ) -> None:
        super().__init__()
        self.tau, self.center, self.covariance, self.shrinkage = tau, center, covariance, shrinkage
        self.estimator, self.sharpness, self.by_size = estimator, sharpness, by_size
        running = momentum and estimator == "paper"
        self.running = RunningCovariance(dim, momentum) if running else None
        self.register_load_state_dict_pre_hook(_fit_state)

    @classmethod
    def from_config(cls, uota: Mapping[str, Any], dim: int) -> "Arbiter":
        keys = ("TAU", "CENTER", "COVARIANCE", "SHRINKAGE", "COVARIANCE_MOMENTUM")
        optional = ("ESTIMATOR", "SHARPNESS", "BY_SIZE")  # a stored config may lack them
        chosen = {key.lower(): uota[key] for key in optional if key in uota}
        return cls(dim, *(uota[key] for key in keys), **chosen)

    def forward(
        self,
        z: Tensor,
        clean: Tensor | None = None,
        sizes: Sequence[int] | None = None,
        foreign: Tensor | None = None,
    ) -> Tensor:
        """Weights `[views, images]` for `z`.

        Args:
            clean: The clean images' embeddings, needed when they are the centre.
            sizes: Each view's side in pixels. None is one size for all.
            foreign: `[views, images]`, which views show another image. None is none.
        """
        if self.center != "clean":
            clean = None
        elif clean is None:
            raise ValueError("With the clean image as centre, its embedding must be passed.")
        if self.estimator == "robust":
            weights = robust_view_weights(z, self.sharpness, sizes, clean=clean)
        elif self.estimator == "oracle":
            own = torch.ones(z.shape[:2], device=z.device) if foreign is None else ~foreign
            weights = with_mean_one(own.float())
        else:
            weights = view_weights(
                z,
                self.tau,
                self.center if isinstance(self.center, int) else None,
                center=clean,
                covariance=self.covariance,
                shrinkage=self.shrinkage,
                running=self.running,
            )
        return mean_by_size(weights, sizes or [1] * len(z)) if self.by_size else weights


def describe_estimator(uota: Mapping[str, Any]) -> str:
    text = f"tau {uota['TAU']:g}"
    if uota.get("ESTIMATOR") == "robust":
        text = f"robust estimator at sharpness {uota['SHARPNESS']:g}"
    elif uota.get("ESTIMATOR") == "oracle":
        text = "dropping the foreign views"
    return text + (", averaged by crop size" if uota.get("BY_SIZE") else "")


def unused_settings(uota: Mapping[str, Any]) -> set[str]:
    """The keys of `uota` whose values make no difference to the run."""
    if not uota["ENABLED"]:
        return set(uota)
    unused = {key for keys in ESTIMATOR_SETTINGS.values() for key in keys}
    if uota["ESTIMATOR"] == "paper" and math.isinf(uota["TAU"]):
        return unused - {"TAU"} | {"CENTER", "BY_SIZE"}
    if uota["ESTIMATOR"] != "paper" and uota["CENTER"] != "clean":
        unused.add("CENTER")
    return unused - set(ESTIMATOR_SETTINGS[uota["ESTIMATOR"]])


def _fit_state(arbiter: Arbiter, state: dict[str, Any], prefix: str, *_: Any) -> None:
    """A branch may keep a running covariance where its origin kept none, or the reverse."""
    own = arbiter.state_dict(prefix=prefix)
    for key in [key for key in state if key.startswith(prefix) and key not in own]:
        del state[key]
    state.update(own | state)
