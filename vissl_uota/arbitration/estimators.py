"""The estimators of the weights, one class each, and the settings that choose among them."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Literal, NamedTuple

import torch
from pydantic import ConfigDict, Field
from torch import Tensor, nn

from vissl_uota.arbitration.covariance import AUTHORS_DIM, AUTHORS_TAU, RunningCovariance
from vissl_uota.arbitration.robust import robust_view_weights
from vissl_uota.arbitration.weights import view_weights, with_mean_one
from vissl_uota.errors import UsageError
from vissl_uota.validation import BelowOne, Count, Positive, Share, UpperSection, Whole, called

AUTHORS_TAU_PER_DIMENSION = AUTHORS_TAU / AUTHORS_DIM
# Just above one residual a dimension, Sigma has full rank and the weights are still nearly flat.
_LEAST_RESIDUALS_PER_DIMENSION, _MOST_TAU_PER_DIMENSION = 1.5, 10


class UotaSettings(UpperSection):
    """`config.UOTA`, which docs/configuration.md explains."""

    model_config = ConfigDict(extra="forbid")

    enabled: bool = False
    warmup_epochs: Whole | None = None
    estimator: Literal["paper", "robust", "oracle"] = "paper"
    sharpness: Positive = 1.0
    by_size: bool = False
    tau: Annotated[float, Field(gt=0, allow_inf_nan=True), called("a positive number")] = 350.0
    center: Annotated[
        Literal["all", "clean"] | Count, called("all, clean, or a number of leading views")
    ] = "all"
    covariance: Literal["global", "per_image", "identity"] = "global"
    shrinkage: Share = 0.0
    covariance_momentum: BelowOne = 0.0
    lr_factor: Positive = 1.0
    steer: Share = 0.0
    subjects: Literal["auto", "teacher", "boxes", "center"] = "auto"
    boxes: str | None = None

    def switch_epoch(self, epochs: int) -> int | None:
        """The first weighted epoch of a run of `epochs`, or None when there is none."""
        warmup = epochs // 2 if self.warmup_epochs is None else self.warmup_epochs
        return warmup if self.enabled and warmup < epochs else None


class Evidence(NamedTuple):
    """The inputs of an estimator for one batch.

    Attributes:
        z: The views' embeddings, `[views, images, dim]`.
        clean: The unaugmented images' embeddings, `[images, dim]`, when they are the centre.
        sizes: Each view's side in pixels. None is one size for all.
        foreign: `[views, images]`, which views are known to show another image.
    """

    z: Tensor
    clean: Tensor | None = None
    sizes: Sequence[int] | None = None
    foreign: Tensor | None = None


class Cure(NamedTuple):
    """A fix for flat weights: the field of `UotaSettings` at fault, why, and a value that works."""

    setting: str
    cause: str
    value: float | str


class Estimator(nn.Module):
    """Turns `Evidence` into weights `[views, images]` with mean 1 over the global batch.

    Attributes:
        own_settings: The fields of `UotaSettings` that this estimator alone reads.
    """

    own_settings: ClassVar[tuple[str, ...]] = ()

    def __init__(self, settings: UotaSettings, dim: int) -> None:
        super().__init__()
        self.settings, self.dim = settings, dim

    def describe(self) -> str:
        """Name the estimator and its main settings in a few words."""
        raise NotImplementedError

    def unused_settings(self) -> set[str]:
        """The fields of `UotaSettings` that it ignores, besides other estimators' own settings."""
        return set() if self.settings.center == "clean" else {"center"}

    def check(self, views: int, foreign_rate: float) -> None:
        """Raise a `UsageError` if batches with so many weighted `views` cannot be weighted."""

    def cures(self, views: int, images: int) -> Iterator[Cure]:
        """Yield a fix for each setting that would flatten the weights of a global batch."""
        if views == 2 and self.settings.center != "clean":
            yield Cure("center", "two views are equally far from a centre made of them", "clean")


class PaperEstimator(Estimator):
    """The paper's Eq. 9-11: a view far from its image's centre gets a low weight."""

    own_settings = ("tau", "covariance", "shrinkage", "covariance_momentum")

    def __init__(self, settings: UotaSettings, dim: int) -> None:
        super().__init__(settings, dim)
        memory = settings.covariance_momentum
        self.running = RunningCovariance(dim, memory) if memory else None

    def forward(self, evidence: Evidence) -> Tensor:
        settings = self.settings
        return view_weights(
            evidence.z,
            settings.tau,
            settings.center if isinstance(settings.center, int) else None,
            center=evidence.clean,
            covariance=settings.covariance,
            shrinkage=settings.shrinkage,
            running=self.running,
        )

    def describe(self) -> str:
        settings = self.settings
        if settings.shrinkage and settings.covariance == "global":
            return f"tau {settings.tau:g}, shrinkage {settings.shrinkage:g}"
        return f"tau {settings.tau:g}"

    def unused_settings(self) -> set[str]:
        flat = math.isinf(self.settings.tau)
        return {*self.own_settings, "center", "by_size"} - {"tau"} if flat else set()

    def check(self, views: int, foreign_rate: float) -> None:
        settings = self.settings
        if isinstance(settings.center, int) and views < settings.center:
            raise UsageError(
                f"config.UOTA.CENTER is {settings.center}, but there are {views} views."
            )
        if views == 1 and settings.covariance == "per_image":
            raise UsageError("config.UOTA.COVARIANCE=per_image needs more than one weighted view.")

    def cures(self, views: int, images: int) -> Iterator[Cure]:
        settings, dim = self.settings, self.dim
        if math.isinf(settings.tau):  # which asks for flat weights
            return
        yield from super().cures(views, images)
        free = views if settings.center == "clean" else views - 1
        residuals = images * free / (1 - settings.covariance_momentum)
        estimated = settings.covariance == "global" and not settings.shrinkage
        if estimated and residuals < _LEAST_RESIDUALS_PER_DIMENSION * dim:
            cause = f"{residuals:.0f} residuals are too few for a covariance in {dim} dimensions"
            yield Cure("shrinkage", cause, 1.0)
        if settings.tau > _MOST_TAU_PER_DIMENSION * dim:
            cause = f"tau {settings.tau:g} is large for {dim} dimensions"
            yield Cure("tau", cause, AUTHORS_TAU_PER_DIMENSION * dim)


class RobustEstimator(Estimator):
    """Weights by `robust_view_weights`, from all views and from the clean image if there is one."""

    own_settings = ("sharpness",)

    def forward(self, evidence: Evidence) -> Tensor:
        z, clean, sizes, _ = evidence
        return robust_view_weights(z, self.settings.sharpness, sizes, clean=clean)

    def describe(self) -> str:
        return f"robust estimator at sharpness {self.settings.sharpness:g}"


class OracleEstimator(Estimator):
    """Drops the views that are known to show another image. It is the upper bound in a study."""

    def forward(self, evidence: Evidence) -> Tensor:
        z, _, _, foreign = evidence
        own = torch.ones(z.shape[:2], device=z.device) if foreign is None else ~foreign
        return with_mean_one(own.float())

    def describe(self) -> str:
        return "dropping the foreign views"

    def check(self, views: int, foreign_rate: float) -> None:
        if not foreign_rate:
            raise UsageError("The oracle drops foreign crops, so it needs a foreign rate above 0.")

    def cures(self, views: int, images: int) -> Iterator[Cure]:
        return iter(())


ESTIMATORS: dict[str, type[Estimator]] = {
    "paper": PaperEstimator,
    "robust": RobustEstimator,
    "oracle": OracleEstimator,
}
