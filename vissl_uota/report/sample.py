"""Fresh views of a sample of images, with what the model makes of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.batch import Views
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.evaluation.reading import read_batches
from vissl_uota.evaluation.scorer import SteeringOfRow, ViewScorer, fixed_views

_BATCH, _MOST_COSINES = 64, 1 << 22
_Batch = tuple[list[int], list[Views]]


@dataclass
class ViewSample:
    """Views of some images, with their weights.

    Attributes:
        rows: Each image's number in `images`.
        sizes: `[views]`, each view's side in pixels.
        weights: `[views, images]`.
        areas: `[views, images]`, each crop's share of its image.
        nearer_to_others: `[views, images]`, whether most other images are nearer than its own.
        make: Gives an image's views again, since their pixels are not kept.
    """

    images: ImageList
    rows: list[int]
    sizes: np.ndarray
    weights: np.ndarray
    areas: np.ndarray
    nearer_to_others: np.ndarray
    make: Callable[[ImageList, int], Views]


def sample_views(
    scorer: ViewScorer, images: ImageList, steering: SteeringOfRow | None = None, draws: int = 1
) -> ViewSample:
    """Draw each of the scorer's views `draws` times from each image, and weight them."""
    sampler = ViewSampler([*scorer.views.crops] * draws, [*scorer.views.steps] * draws)
    make = partial(fixed_views, sampler, 0, steering=steering)
    sizes = [crop.size for crop in sampler.crops]
    rows, embedded, areas = [], [], []
    for found, made in _even_batches(read_batches(images, make, _BATCH)):
        rows += found
        embedded.append(scorer.embed_as_in_training(made))
        areas += [[c.width * c.height / np.prod(v.image_size) for c in v.crops] for v in made]
    z, clean = torch.cat([z for z, _ in embedded], dim=1), torch.cat([c for _, c in embedded])
    weights, nearer = scorer.weights(z, clean, sizes).numpy(), _nearer_to_others(z, clean)
    return ViewSample(images, rows, np.array(sizes), weights, np.array(areas).T, nearer, make)


def _even_batches(batches: Iterator[_Batch]) -> Iterator[_Batch]:
    """A short one joins its neighbour, since batch norm takes its statistics from each."""
    rows, views = next(batches)
    for more_rows, more_views in batches:
        if 2 * min(len(rows), len(more_rows)) >= _BATCH:
            yield rows, views
            rows, views = [], []
        rows, views = rows + more_rows, views + more_views
    yield rows, views


def lost_share(nearer_to_others: np.ndarray) -> float:
    """The share of views that the model cannot link to their image.

    Such a view ranks its own image anywhere among the others, so in the worse half one time in
    two, where a view that kept its subject almost never does.
    """
    return min(1.0, 2 * float(nearer_to_others.mean()))


def _nearer_to_others(z: Tensor, clean: Tensor) -> np.ndarray:
    nearer, step = np.empty(z.shape[:2], bool), max(1, _MOST_COSINES // len(clean))
    for view, first in product(range(len(z)), range(0, len(clean), step)):
        cosines = z[view, first : first + step] @ clean.T
        nearer[view, first : first + step] = cosines.diagonal(first) < cosines.median(1).values
    return nearer
