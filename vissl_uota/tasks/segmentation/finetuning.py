"""Finetuning a segmenter on crops of its masks, and of pseudo-labelled images."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vissl_uota import console
from vissl_uota.devices import best_device, cpu_has_bfloat16
from vissl_uota.models.stages import stage_of, stage_rates
from vissl_uota.tasks.progress_file import ProgressFile
from vissl_uota.tasks.segmentation.crops import crop_shape, draw_crops
from vissl_uota.tasks.segmentation.decoder import Decoder
from vissl_uota.tasks.segmentation.losses import mask_loss, pseudo_label_loss
from vissl_uota.tasks.segmentation.samples import Samples
from vissl_uota.tasks.task_model import TaskModel

_BATCH, _LEAST_LABELLED = 8, 3
_STEPS, _EPOCHS = 400, 20  # by default it makes at least so many of each
_RATE, _WEIGHT_DECAY, _WARM_UP_STEPS = 2e-3, 0.05, 20
_LAYER_DECAY, _WEIGHT_SCALE = 0.6, 0.2  # as in the recipes that distil
# Layers that are trained already learn at this share of the rate, and keep their batch norm's
# statistics. With five masks, treating them as new ones cost up to nine points of mIoU.
_TRAINED_SHARE = 0.1


def step_count(labelled: Samples, unlabelled: Samples | None, epochs: int) -> int:
    """Return the steps of so many passes over the masks, or with 0 the default."""
    steps = math.ceil((epochs or _EPOCHS) * len(labelled) / _labelled_crops(labelled, unlabelled))
    return steps if epochs else max(steps, _STEPS)


def finetune(
    model: TaskModel,
    labelled: Samples,
    unlabelled: Samples | None,
    steps: int,
    progress: ProgressFile,
) -> None:
    """Train all of the model with AdamW. A step's crops depend only on its number.

    Raises:
        Stopped: A signal came, and `progress` holds all that is needed to go on.
    """
    model.to(best_device(), memory_format=torch.channels_last).head.train()  # type: ignore[call-overload]
    for part in _trained_parts_of_head(model):
        part.eval()
    optimizer = torch.optim.AdamW(_parameter_groups(model), fused=True)
    with progress.keeping(model, optimizer) as first, console.progress_bar() as bar:
        row = bar.add_task("finetuning", total=steps, completed=first)
        for step in range(first, steps):
            share = min((step + 1) / _WARM_UP_STEPS, (1 + math.cos(math.pi * step / steps)) / 2)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * share
            optimizer.zero_grad()
            _loss(model, labelled, unlabelled, np.random.default_rng(step)).backward()
            optimizer.step()
            bar.advance(row)
            progress.reached(step + 1)
    model.to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    model.finetuned = True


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
    normalization = preprocessing.normalization
    mean, std = torch.tensor([normalization.mean, normalization.std], device=device)[
        ..., None, None
    ]
    images = (torch.cat([each.pixels for each in crops]) - mean) / std
    with torch.autocast(device.type, torch.bfloat16, _has_bfloat16(device)):
        maps = model.backbone.features(images.contiguous(memory_format=torch.channels_last)).maps
        coarse, logits = (each.float() for each in decoder.coarse_and_fine(maps, shape))
    loss = mask_loss(logits[:count], crops[0].targets, labelled.areas[:classes].to(device))
    if not unlabelled:
        return loss
    areas = unlabelled.areas[:classes].to(device)
    # Pseudo-labels are coarse, and too wide around thin things. Only true masks train the branch
    # that corrects that. Without this, they cost ten points of mIoU on small defects.
    pseudo = pseudo_label_loss(coarse[count:], crops[1].targets, areas)
    return (count * loss + (_BATCH - count) * pseudo) / _BATCH


def _has_bfloat16(device: torch.device) -> bool:
    return torch.cuda.is_bf16_supported(False) if device.type == "cuda" else cpu_has_bfloat16()


def _trained_parts_of_head(model: TaskModel) -> list[nn.Module]:
    """A pyramid that came with the model, and the probe on it. A random one's is a poor start."""
    decoder = model.head.decoder
    assert isinstance(decoder, Decoder)
    return [decoder.pyramid, decoder.linear] if model.pretrained.pyramid else []


def _parameter_groups(model: TaskModel) -> list[dict[str, Any]]:
    """The backbone's earlier stages learn more slowly, and only matrices decay."""
    stages = stage_rates(model.backbone.model.state_dict(), _LAYER_DECAY, _WEIGHT_SCALE)
    own = list(model.backbone.parameters())
    shares = dict.fromkeys(model.head.parameters(), 1.0)
    shares |= {each: _TRAINED_SHARE * stages[stage_of(n, len(own))] for n, each in enumerate(own)}
    for part in _trained_parts_of_head(model):
        shares |= dict.fromkeys(part.parameters(), _TRAINED_SHARE)
    groups: dict[tuple[float, bool], list[Tensor]] = {}
    for parameter, share in shares.items():
        groups.setdefault((share, parameter.ndim > 1), []).append(parameter)
    return [
        {"params": members, "peak": _RATE * share, "weight_decay": _WEIGHT_DECAY * decays}
        for (share, decays), members in groups.items()
    ]
