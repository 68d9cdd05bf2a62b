"""Training a whole classifier on a few labels, from its probe (Kumar et al., 2022)."""

from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.batch import image_rng, make_views
from vissl_uota.data.views.crops import RandomCrop
from vissl_uota.data.views.operations import Always, Sometimes
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.errors import UotaError
from vissl_uota.evaluation.features import as_input, read_batches
from vissl_uota.models.classifier import Classifier

_BATCH, _AREAS = 32, (0.4, 1.0)
# AdamW's. Networks without batch norm, such as ViTs, need the lower one.
_RATE, _RATE_WITHOUT_BATCH_NORM = 1e-4, 1e-5


def finetune(
    classifier: Classifier, images: ImageList, labels: Tensor, epochs: int, device: torch.device
) -> None:
    """It stays in eval mode: a few images would spoil batch norm's statistics."""
    images, owners = images.tiled()
    labels = labels[owners]
    model, steps = classifier.model, epochs * -(-len(images) // _BATCH)
    aspect = model.reading.aspect
    crop = RandomCrop(model.image_size, _AREAS, (aspect * 3 / 4, aspect * 4 / 3), aspect)
    sampler = ViewSampler([crop], [[Sometimes(0.5, [Always("flip")])]])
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
            shuffled, make = images.only(order.tolist()), partial(_view, sampler, epoch)
            for rows, views in read_batches(shuffled, make, _BATCH, quiet=True):
                logits = classifier(as_input(views, model.normalization, device))
                optimizer.zero_grad()
                F.cross_entropy(logits, labels[order[rows]].to(device)).backward()
                torch.nn.utils.clip_grad_norm_(classifier.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                bar.advance(task)
    if not all(each.isfinite().all() for each in classifier.parameters()):
        raise UotaError("Finetuning diverged. Leave it out to keep the probe.")


def _view(sampler: ViewSampler, epoch: int, images: ImageList, row: int) -> np.ndarray:
    return make_views(images, row, sampler, image_rng(0, epoch, row)).pixels[0]
