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
from vissl_uota.data.views.sampler import Steering, ViewSampler
from vissl_uota.data.views.transforms import swav_steps
from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import as_input
from vissl_uota.methods import Method, Network
from vissl_uota.models.batch_norm import batch_statistics
from vissl_uota.models.loading import Pretrained

SteeringOfRow = Callable[[int], Steering | None]


@dataclass
class ViewScorer:
    """Embeds views and weights them, as the run that a model comes from would.

    A run's checkpoint brings its own heads, method, estimator and views. Without them, a model
    is judged on its backbone's features, with SwAV's views.
    """

    model: Pretrained
    heads: Sequence[nn.Module] = ()
    method: type[Method] = Method
    uota: UotaSettings | None = None
    own_views: ViewSampler | None = None

    def __post_init__(self) -> None:
        self.device, size = best_device(), self.model.preprocessing.size
        self.network = Network(self.model.network, self.heads).to(self.device).eval()
        crop = partial(RandomCrop, aspect=self.model.preprocessing.aspect)
        crops = 2 * [crop(size, (0.14, 1))] + 6 * [crop(size * 3 // 7, (0.05, 0.14))]
        self.views = self.own_views or ViewSampler(crops, [swav_steps()] * len(crops))

    @torch.no_grad()
    def features(self, views: list[np.ndarray]) -> Tensor:
        """Return the backbone's features `[n, width]` of uint8 views `[h, w, channels]`."""
        return self.network.backbone(self._input(views))

    @torch.no_grad()
    def project(self, features: Tensor) -> Tensor:
        """Return the embeddings `[n, dim]` of features `[n, width]`."""
        outputs = self.network.heads(features)
        return self.method.embed(outputs if isinstance(outputs, list) else [outputs])

    @torch.no_grad()
    def head_map(self, view: np.ndarray) -> Tensor:
        """Return the map `[width, h, w]` that a dense method's head makes of one uint8 view."""
        network = Network(self.model.backbone, list(self.network.heads))
        _, (own,) = network.with_maps([self._input([view])])
        return own[0].cpu()

    @torch.no_grad()
    def embed_as_in_training(self, images: Sequence[Views]) -> tuple[Tensor, Tensor]:
        """Embed the views `[views, images, dim]` and the clean images `[images, dim]`.

        Batch norm uses the statistics of these batches.
        """
        by_view = zip(*(image.pixels for image in images), strict=True)
        with batch_statistics(self.network, enabled=len(images) > 1):
            z = self.method.embed(self.network([self._input(list(each)) for each in by_view]))
            clean = self.project(self.features([np.asarray(image.clean) for image in images]))
        return z.cpu(), clean.cpu()

    def weights(
        self, z: Tensor, clean: Tensor, sizes: Sequence[int] | None = None, all_views: bool = False
    ) -> Tensor:
        """Return the weights `[views, images]`, with the whole sample as one batch.

        Args:
            z: `[views, images, dim]`, the views' embeddings.
            clean: `[images, dim]`, the clean images' embeddings.
            sizes: Each view's side in pixels.
            all_views: Centre each image on all of its views, whatever the run did.
        """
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
        return as_input(views, self.model.preprocessing.normalization, self.device)


def fixed_views(
    sampler: ViewSampler,
    seed: int,
    images: ImageList,
    row: int,
    steering: SteeringOfRow | None = None,
) -> Views:
    """Draw an image's views and its clean view. They are the same on every call."""
    rng, steered = image_rng(seed, -1, row), steering(row) if steering else None
    return make_views(images, row, sampler, rng, clean=True, steering=steered)
