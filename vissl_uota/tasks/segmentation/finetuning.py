"""Finetuning a segmenter on crops of its masks, and of pseudo-labelled images."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from vissl_uota.tasks.finetuning import Schedule, finetune, maps_of, mixed_precision
from vissl_uota.tasks.progress_file import ProgressFile
from vissl_uota.tasks.segmentation.crops import crop_shape, draw_crops
from vissl_uota.tasks.segmentation.decoder import Decoder
from vissl_uota.tasks.segmentation.losses import mask_loss, pseudo_label_loss
from vissl_uota.tasks.segmentation.samples import Samples
from vissl_uota.tasks.task_model import TaskModel

_BATCH, _LEAST_LABELLED = 8, 3
_STEPS, _EPOCHS = 400, 20  # by default it makes at least so many of each
_RATE = 2e-3
# Layers that are trained already learn at this share of the rate, and keep their batch norm's
# statistics. With five masks, treating them as new ones cost up to nine points of mIoU.
_TRAINED_SHARE = 0.1


def step_count(labelled: Samples, unlabelled: Samples | None, epochs: int) -> int:
    """Return the steps of so many passes over the masks, or with 0 the default."""
    steps = math.ceil((epochs or _EPOCHS) * len(labelled) / _labelled_crops(labelled, unlabelled))
    return steps if epochs else max(steps, _STEPS)


def finetune_segmenter(
    model: TaskModel,
    labelled: Samples,
    unlabelled: Samples | None,
    steps: int,
    progress: ProgressFile,
) -> None:
    """Train all of the model. A step's crops depend only on its number."""

    def loss_at(step: int) -> Tensor:
        return _loss(model, labelled, unlabelled, np.random.default_rng(step))

    schedule = Schedule(steps, _RATE, _TRAINED_SHARE, _trained_parts_of_head(model))
    finetune(model, loss_at, schedule, progress)


def _labelled_crops(labelled: Samples, unlabelled: Samples | None) -> int:
    """A batch has labelled and unlabelled crops in the proportion of their images."""
    share = len(labelled) / (len(labelled) + len(unlabelled or ()))
    return min(max(round(_BATCH * share), _LEAST_LABELLED), _BATCH - bool(unlabelled))


def _loss(
    model: TaskModel, labelled: Samples, unlabelled: Samples | None, rng: np.random.Generator
) -> Tensor:
    decoder, preprocessing = model.head.decoder, model.pretrained.preprocessing
    assert isinstance(decoder, Decoder)
    device, classes = decoder.linear.weight.device, decoder.linear.out_channels
    shape, count = (
        crop_shape(model.backbone, preprocessing.shape),
        _labelled_crops(labelled, unlabelled),
    )
    crops = [draw_crops(labelled, count, shape, rng, device)]
    crops += [draw_crops(unlabelled, _BATCH - count, shape, rng, device)] if unlabelled else []
    with mixed_precision(device):
        maps = maps_of(model, torch.cat([each.pixels for each in crops]))
        coarse, logits = (each.float() for each in decoder.coarse_and_fine(maps, shape))
    loss = mask_loss(logits[:count], crops[0].targets, labelled.areas[:classes].to(device))
    if not unlabelled:
        return loss
    areas = unlabelled.areas[:classes].to(device)
    # Pseudo-labels are coarse, and too wide around thin things. Only true masks train the branch
    # that corrects that. Without this, they cost ten points of mIoU on small defects.
    pseudo = pseudo_label_loss(coarse[count:], crops[1].targets, areas)
    return (count * loss + (_BATCH - count) * pseudo) / _BATCH


def _trained_parts_of_head(model: TaskModel) -> list[nn.Module]:
    """A pyramid that came with the model, and the probe on it. A random one's is a poor start."""
    decoder = model.head.decoder
    assert isinstance(decoder, Decoder)
    return [decoder.pyramid, decoder.linear] if model.pretrained.pyramid else []
