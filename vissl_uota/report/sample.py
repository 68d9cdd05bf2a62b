"""Fresh views of a sample of images, with what the model makes of each."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.batch import Views
from vissl_uota.evaluation.features import read_batches
from vissl_uota.evaluation.scorer import ViewScorer, view_maker

_BATCH = 64


@dataclass
class ViewSample:
    """
    Attributes:
        rows: Each image's number in `images`.
        weights: `[views, images]`.
        areas: `[views, images]`, each crop's share of its image.
        nearer_to_others: `[views, images]`, whether most other images are nearer than its own.
    """

    images: ImageList
    rows: list[int]
    views: list[Views]
    weights: np.ndarray
    areas: np.ndarray
    nearer_to_others: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        """Each view's side in pixels."""
        return np.array([crop.size for crop in self.views[0].crops])


def sample_views(scorer: ViewScorer, images: ImageList) -> ViewSample:
    rows, views = [], []
    for found, made in read_batches(images, view_maker(scorer.views, seed=0)):
        rows += found
        views += made
    batches = np.array_split(np.arange(len(views)), max(1, len(views) // _BATCH))
    embedded = [scorer.embed_as_in_training([views[n] for n in batch]) for batch in batches]
    z, clean = torch.cat([z for z, _ in embedded], dim=1), torch.cat([c for _, c in embedded])
    areas = [[c.width * c.height / np.prod(each.image_size) for c in each.crops] for each in views]
    weights = scorer.weights(z, clean, [crop.size for crop in views[0].crops]).numpy()
    return ViewSample(images, rows, views, weights, np.array(areas).T, _nearer_to_others(z, clean))


def lost_share(nearer_to_others: np.ndarray) -> float:
    """The share of views that the model cannot link to their image.

    Such a view ranks its own image anywhere among the others, so in the worse half one time in
    two, where a view that kept its subject almost never does.
    """
    return min(1.0, 2 * float(nearer_to_others.mean()))


def _nearer_to_others(z: Tensor, clean: Tensor) -> np.ndarray:
    cosines = (view @ clean.T for view in z)
    return np.stack([(each.diagonal() < each.median(1).values).numpy() for each in cosines])
