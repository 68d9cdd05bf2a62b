"""The module that a loss calls for its weights. It wraps the estimator that the settings choose."""

from collections.abc import Sequence

from torch import Tensor, nn

from vissl_uota.arbitration.estimators import ESTIMATORS, Evidence, UotaSettings
from vissl_uota.arbitration.robust import mean_by_size
from vissl_uota.validation import explained


class Arbiter(nn.Module):
    """Weights the views of embeddings in `dim` dimensions, and keeps its state between steps.

    Args:
        changes: Fields of `UotaSettings`, such as `tau=50.0`, that replace those of `settings`.
    """

    def __init__(
        self, dim: int = 128, settings: UotaSettings | None = None, **changes: float | str
    ) -> None:
        super().__init__()
        with explained():
            self.settings = UotaSettings.model_validate({**dict(settings or ()), **changes})
        self.estimator = ESTIMATORS[self.settings.estimator](self.settings, dim)

    @property
    def needs_clean(self) -> bool:
        """Whether `forward` must be given the embeddings of the unaugmented images."""
        return self.settings.center == "clean"

    def forward(
        self,
        z: Tensor,
        clean: Tensor | None = None,
        sizes: Sequence[int] | None = None,
        foreign: Tensor | None = None,
    ) -> Tensor:
        """Return the weights `[views, images]` of Eq. 11, with mean 1 over the global batch.

        Args:
            z: The views' embeddings, `[views, images, dim]`.
            clean: The unaugmented images' embeddings, `[images, dim]`, if `needs_clean`.
            sizes: Each view's side in pixels. None is one size for all.
            foreign: `[views, images]`, True for a view that is known to show another image.
        """
        if self.needs_clean and clean is None:
            raise ValueError("With the clean image as centre, its embedding must be passed.")
        weights = self.estimator(Evidence(z, clean if self.needs_clean else None, sizes, foreign))
        return mean_by_size(weights, sizes or [1] * len(z)) if self.settings.by_size else weights

    def describe(self) -> str:
        """Name the estimator and its main settings, for the console and the report."""
        words = self.estimator.describe()
        return f"{words}, averaged by crop size" if self.settings.by_size else words

    def unused_settings(self) -> set[str]:
        """The fields of `UotaSettings` whose values make no difference to a run."""
        if not self.settings.enabled:
            return set(UotaSettings.model_fields)
        of_any = {name for kind in ESTIMATORS.values() for name in kind.own_settings}
        return of_any - set(self.estimator.own_settings) | self.estimator.unused_settings()
