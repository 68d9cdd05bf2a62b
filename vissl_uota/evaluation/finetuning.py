"""Training a whole classifier on a few labels, from its probe (Kumar et al., 2022)."""

from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.batch import image_rng
from vissl_uota.data.views.crops import Crop, cut
from vissl_uota.data.views.transforms import Normalization
from vissl_uota.errors import UotaError
from vissl_uota.evaluation.features import as_input, read_batches
from vissl_uota.models.classifier import Classifier
from vissl_uota.models.tile_pooling import pool_tiles

_BATCH, _LEAST_TILED_IMAGES = 32, 4
_LEAST_SIDE = 0.7  # of a view's box, as a share of the image's
# AdamW's. Networks without batch norm, such as ViTs, need the lower one.
_RATE, _RATE_WITHOUT_BATCH_NORM = 1e-4, 1e-5


def finetune(
    classifier: Classifier, images: ImageList, labels: Tensor, epochs: int, device: torch.device
) -> None:
    """It stays in eval mode: a few images would spoil batch norm's statistics.

    The classes are weighted as in the probe. No image is mirrored, which could change its class.
    """
    model, (tiles, owners) = classifier.to(device).model, images.tiled()
    firsts = np.searchsorted(owners, np.arange(len(images) + 1)).tolist()
    batch = max(_LEAST_TILED_IMAGES, _BATCH * len(images) // len(tiles))
    steps = epochs * -(-len(images) // batch)
    weights = len(labels) / len(classifier.classes) / labels.bincount()[labels]
    normed = any(isinstance(layer, torch.nn.BatchNorm2d) for layer in classifier.modules())
    rate = _RATE if normed else _RATE_WITHOUT_BATCH_NORM
    optimizer = torch.optim.AdamW(classifier.parameters(), rate, weight_decay=0.0)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min(10 * (step + 1) / steps, 1 - step / steps)
    )
    with console.progress_bar() as bar:
        task = bar.add_task("finetuning", total=steps)
        for epoch in range(epochs):
            order = torch.randperm(len(images), generator=torch.Generator().manual_seed(epoch))
            spans = [range(firsts[row], firsts[row + 1]) for row in order.tolist()]
            make = partial(_views, tiles, spans, model.image_size, epoch)
            for rows, views in read_batches(images.only(order.tolist()), make, batch, quiet=True):
                logits, taken = _logits(classifier, views, model.normalization, device), order[rows]
                losses = F.cross_entropy(logits, labels[taken].to(device), reduction="none")
                optimizer.zero_grad()
                (losses * weights[taken].to(device)).mean().backward()
                torch.nn.utils.clip_grad_norm_(classifier.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                bar.advance(task)
    if not all(each.isfinite().all() for each in classifier.parameters()):
        raise UotaError("Finetuning diverged. Leave it out to keep the probe.")


def _logits(
    classifier: Classifier,
    images: list[list[np.ndarray]],
    normalization: Normalization,
    device: torch.device,
) -> Tensor:
    """Each image is a list of its tiles. Many tiles are computed twice, to bound the memory."""
    parts = as_input([view for views in images for view in views], normalization, device).split(
        _BATCH
    )
    backbone = classifier.backbone
    run = backbone if len(parts) == 1 else partial(checkpoint, backbone, use_reentrant=False)
    by_image = torch.cat([run(part) for part in parts]).split([len(views) for views in images])
    pooled = [pool_tiles(features, [classifier.tile_pooling]) for features in by_image]
    return classifier.layer(torch.cat(pooled))


def _views(
    tiles: ImageList, spans: list[range], size: int, epoch: int, _: ImageList, row: int
) -> list[np.ndarray]:
    """A random box of each tile, or of the whole image, squeezed as `predict` squeezes it."""
    views = []
    for number in spans[row]:
        rng = image_rng(0, epoch, number)
        with tiles.open(number) as photo:
            width, height = (
                max(1, round(side * rng.uniform(_LEAST_SIDE, 1)))
                for side in (photo.width, photo.height)
            )
            left, top = rng.randint(0, photo.width - width), rng.randint(0, photo.height - height)
            box = Crop(left, top, width, height, size, tiles.reading.aspect)
            views += cut(photo, [box], tiles.reading.interpolation)
    return views
