"""A trained model's verdict on new views: the weights that its run would give them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.arbitration.estimators import UotaSettings
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.batch import Views, image_rng, make_views
from vissl_uota.data.views.crops import RandomCrop
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.data.views.transforms import swav_steps
from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import as_input
from vissl_uota.methods import Method, Network
from vissl_uota.models.batch_norm import batch_statistics
from vissl_uota.models.loading import Pretrained


@dataclass
class ViewScorer:
    """A run's checkpoint brings its own heads, method, estimator and views.

    Without them, a model is judged on its backbone's features, with SwAV's views.
    """

    model: Pretrained
    heads: Sequence[nn.Module] = ()
    method: type[Method] = Method
    uota: UotaSettings | None = None
    own_views: ViewSampler | None = None

    def __post_init__(self) -> None:
        self.device, size = best_device(), self.model.image_size
        self.network = Network(self.model.network, self.heads).to(self.device).eval()
        crop = partial(RandomCrop, aspect=self.model.reading.aspect)
        crops = 2 * [crop(size, (0.14, 1))] + 6 * [crop(size * 3 // 7, (0.05, 0.14))]
        self.views = self.own_views or ViewSampler(crops, [swav_steps()] * len(crops))

    @torch.no_grad()
    def features(self, views: list[np.ndarray]) -> Tensor:
        return self.network.backbone(self._input(views))

    @torch.no_grad()
    def project(self, features: Tensor) -> Tensor:
        outputs = self.network.heads(features)
        return self.method.embed(outputs if isinstance(outputs, list) else [outputs])

    @torch.no_grad()
    def embed_as_in_training(self, images: Sequence[Views]) -> tuple[Tensor, Tensor]:
        """`z` and the clean images' embeddings, with the statistics of these batches."""
        by_view = zip(*(image.pixels for image in images), strict=True)
        with batch_statistics(self.network, enabled=len(images) > 1):
            z = self.method.embed(self.network([self._input(list(each)) for each in by_view]))
            clean = self.project(self.features([np.asarray(image.clean) for image in images]))
        return z.cpu(), clean.cpu()

    def weights(
        self, z: Tensor, clean: Tensor, sizes: Sequence[int] | None = None, all_views: bool = False
    ) -> Tensor:
        """The whole sample is one batch, so it needs no running covariance."""
        views, images, dim = z.shape
        uota = self.uota or UotaSettings(tau=dim, shrinkage=0.5)
        changes: dict[str, float | str] = {"covariance_momentum": 0}
        if uota.estimator == "oracle":  # these views have no ground truth
            changes["estimator"] = "robust"
        if all_views:
            changes |= {"center": "all", "by_size": False}
        if (views - 1) * images < 2 * dim:  # too few residuals would give flat weights
            changes["shrinkage"] = max(uota.shrinkage, 0.5)
        return Arbiter(dim, uota, **changes)(z, clean, sizes)

    def _input(self, views: list[np.ndarray]) -> Tensor:
        return as_input(views, self.model.normalization, self.device)


def view_maker(sampler: ViewSampler, seed: int) -> Callable[[ImageList, int], Views]:
    """For `read_batches`: an image's views and its clean view, the same on every call."""
    return partial(_views_of, sampler, seed)


def _views_of(sampler: ViewSampler, seed: int, images: ImageList, row: int) -> Views:
    return make_views(images, row, sampler, image_rng(seed, -1, row), clean=True)
