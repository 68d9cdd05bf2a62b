"""The paper's Table 5: the lower a view's weight, the easier it is told from a clean image."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import distinct_rows, pixel_digests
from vissl_uota.evaluation.linear import LinearProbe
from vissl_uota.evaluation.reading import read_batches
from vissl_uota.evaluation.scorer import ViewScorer, fixed_views

GROUPS = 5
_DECAY = 1e-3
_LEAST_IMAGES = 8


def ood_table(scorer: ViewScorer, data: Collection, most_images: int) -> list[dict[str, float]]:
    """Return a row for each group of views, lowest weights first, and then for the control.

    Classifiers learn on the train split and are tested on the next. Other data is divided 3 to 1.
    """
    splits = _splits(data, scorer.model.preprocessing, most_images)
    train, test = (_groups(scorer, images, seed) for seed, images in enumerate(splits))
    rows = []
    for number, ((weight, *seen), (_, *unseen)) in enumerate(zip(train, test, strict=True), 1):
        probe = LinearProbe(seen[0], classes=2, device=scorer.device)
        probe.fit(seen[0], seen[1], _DECAY)
        row: dict[str, float] = {"group": number, "mean_weight": weight}
        for name, (features, labels) in (("train", seen), ("test", unseen)):
            hits = probe.predict(features) == labels
            row[f"{name}_accuracy"] = round(100 * hits.double().mean().item(), 2)
        rows.append(row)
    del rows[GROUPS]["mean_weight"]
    return rows


def _splits(data: Collection, preprocessing: Preprocessing, most_images: int) -> list[ImageList]:
    names = ["train", *data.splits[1:2]]
    splits = [data.select(name).read_as(preprocessing).sample(most_images) for name in names]
    digests = [pixel_digests(images) for images in splits]
    splits = [
        images.only(distinct_rows(images, np.zeros(len(images)), own, learnt).tolist())
        for images, own, learnt in zip(splits, digests, [None, digests[0]], strict=False)
    ]
    if len(splits) == 1:
        numbers = range(len(images := splits[0]))
        splits = [images.only(n for n in numbers if n % 4), images.only(numbers[::4])]
    if preprocessing.tile:
        splits = [images.tiled()[0].sample(most_images) for images in splits]
    if min(map(len, splits)) < _LEAST_IMAGES:
        raise UsageError(
            f"{data} gives {len(splits[0])} images to train on and {len(splits[1])} to test on. "
            f"Each needs at least {_LEAST_IMAGES}."
        )
    return splits


def _groups(scorer: ViewScorer, images: ImageList, seed: int) -> list[tuple[float, Tensor, Tensor]]:
    """For each group: its mean weight, its features beside the clean ones, and which are which."""
    # All five are drawn as the first view is, so that their size gives nothing away.
    alike = ViewSampler([scorer.views.crops[0]] * GROUPS, [scorer.views.steps[0]] * GROUPS)
    features, embeddings = [], []
    for _, made in read_batches(images, partial(fixed_views, alike, seed), per_batch=16):
        pixels = [view for each in made for view in (*each.pixels, each.clean) if view is not None]
        found = scorer.features(pixels)
        features.append(found.cpu().unflatten(0, (len(made), -1)))
        embeddings.append(scorer.project(found).cpu().unflatten(0, (len(made), -1)))
    by_view, z = (torch.cat(parts).transpose(0, 1) for parts in (features, embeddings))
    views, clean = by_view[:GROUPS].flatten(0, 1), by_view[GROUPS]
    weights = scorer.weights(z[:GROUPS], z[GROUPS], all_views=True).flatten()

    labels = torch.arange(2).repeat_interleave(len(clean))
    groups = [
        (round(weights[members].mean().item(), 4), torch.cat([clean, views[members]]), labels)
        for members in weights.argsort().chunk(GROUPS)
    ]
    halves = torch.from_numpy(np.random.default_rng(seed).permutation(len(clean)) % 2)
    return [*groups, (1.0, clean, halves)]
