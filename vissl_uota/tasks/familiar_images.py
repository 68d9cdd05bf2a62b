"""The images from which a classifier learns what is familiar, and their features."""

import torch
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation.cached_features import cached_features, poolings_of
from vissl_uota.tasks.classifier_head import HeadFitter
from vissl_uota.tasks.novelty import enough_of
from vissl_uota.tasks.task_model import TaskModel


@torch.no_grad()
def familiar_features(
    probe: TaskModel, best: TaskModel, labelled: ImageList, fitter: HeadFitter
) -> tuple[Tensor, Tensor]:
    """Return the arguments of `Classifier.fit_novelty`, for a sample of the images.

    Args:
        probe: It gives the unlabelled images their classes.
        best: The probe or its finetuned copy, whose features are returned.
    """
    pool, count = fitter.pool, len(fitter.labels)
    predicted = probe.cpu().from_pooled(pool.student[count:]).argmax(1)
    classes = torch.cat([fitter.labels, predicted])
    drawn, features, kept = enough_of(classes), [], []
    for images, part in ((labelled, slice(count)), (fitter.unlabelled, slice(count, None))):
        if rows := pool.rows[part][drawn[part]].tolist():
            read, found = (_cached if best is probe else _computed)(best, images.only(rows))
            features.append(found)
            kept.append(classes[part][drawn[part]][read])
    return torch.cat(features), torch.cat(kept)


def _cached(model: TaskModel, images: ImageList) -> tuple[Tensor, Tensor]:
    found, poolings = cached_features(model.pretrained, images), poolings_of(model.pretrained)
    chosen = poolings.index(model.head.tile_pooling)
    kinds = [each.tensor_split(len(poolings), 1)[chosen] for each in (found.values, found.early)]
    return found.rows, torch.cat(kinds, 1)


def _computed(model: TaskModel, images: ImageList) -> tuple[Tensor, Tensor]:
    batches = model.feature_batches(images)
    rows, features = zip(
        *((torch.tensor(n), each.pooled.cpu()) for n, each in batches), strict=True
    )
    return torch.cat(rows), torch.cat(features)
