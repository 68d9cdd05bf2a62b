"""The loop that trains a whole task model on random crops, for segmenters and detectors."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from vissl_uota import console
from vissl_uota.devices import best_device, cpu_has_bfloat16
from vissl_uota.models.depthwise import train_depthwise_in_float32
from vissl_uota.models.stages import stage_of, stage_rates
from vissl_uota.tasks.progress_file import ProgressFile
from vissl_uota.tasks.task_model import TaskModel

_WEIGHT_DECAY, _WARM_UP_STEPS = 0.05, 20
_LAYER_DECAY, _WEIGHT_SCALE = 0.6, 0.2  # as in the recipes that distil
_BRIGHTNESS = 1.25


class Schedule(NamedTuple):
    """How long and how fast a model learns.

    Attributes:
        rate: AdamW's highest rate, for new layers.
        trained_share: The share of it for layers that are trained already.
        trained: The parts of the head that are. Like the backbone, they keep their batch norm's
            statistics.
    """

    steps: int
    rate: float
    trained_share: float
    trained: Sequence[nn.Module] = ()


def finetune(
    model: TaskModel, loss_at: Callable[[int], Tensor], schedule: Schedule, progress: ProgressFile
) -> None:
    """Train all of the model with AdamW, on the loss that `loss_at` gives for each step's number.

    Raises:
        Stopped: A signal came, and `progress` holds all that is needed to go on.
    """
    model.to(best_device(), memory_format=torch.channels_last).head.train()  # type: ignore[call-overload]
    train_depthwise_in_float32(model)
    for part in schedule.trained:
        part.eval()
    optimizer = torch.optim.AdamW(_parameter_groups(model, schedule), fused=True)
    steps = schedule.steps
    with progress.keeping(model, optimizer) as first, console.progress_bar() as bar:
        row = bar.add_task("finetuning", total=steps, completed=first)
        for step in range(first, steps):
            share = min((step + 1) / _WARM_UP_STEPS, (1 + math.cos(math.pi * step / steps)) / 2)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * share
            optimizer.zero_grad()
            loss_at(step).backward()
            optimizer.step()
            bar.advance(row)
            progress.reached(step + 1)
    model.to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    model.finetuned = True


def has_diverged(model: TaskModel) -> bool:
    """Tell whether any weight or statistic is no longer finite."""
    return not all(each.isfinite().all() for each in model.state_dict().values())


def relit(pixels: Tensor, rng: np.random.Generator) -> Tensor:
    """Give each of the images `[n, channels, h, w]`, from 0 to 1, a random gain and gamma."""
    factors = _BRIGHTNESS ** rng.uniform(-1, 1, (2, len(pixels), 1, 1, 1))
    gain, gamma = torch.tensor(factors, dtype=torch.float32, device=pixels.device)
    return (gain * pixels**gamma).clamp(max=1)


def maps_of(model: TaskModel, pixels: Tensor) -> dict[int, Tensor]:
    """Return the backbone's maps of images `[n, channels, h, w]` from 0 to 1."""
    normalization = model.pretrained.preprocessing.normalization
    mean, std = pixels.new_tensor([normalization.mean, normalization.std])[..., None, None]
    images = ((pixels - mean) / std).contiguous(memory_format=torch.channels_last)
    return model.backbone.features(images).maps


def mixed_precision(device: torch.device) -> torch.autocast:
    """Return a context in which layers compute in bfloat16, if the device has that."""
    has_it = torch.cuda.is_bf16_supported(False) if device.type == "cuda" else cpu_has_bfloat16()
    return torch.autocast(device.type, torch.bfloat16, has_it)


def _parameter_groups(model: TaskModel, schedule: Schedule) -> list[dict[str, Any]]:
    """The backbone's earlier stages learn more slowly, and only matrices decay."""
    stages = stage_rates(model.backbone.model.state_dict(), _LAYER_DECAY, _WEIGHT_SCALE)
    own, slower = list(model.backbone.parameters()), schedule.trained_share
    shares = dict.fromkeys(model.head.parameters(), 1.0)
    shares |= {each: slower * stages[stage_of(n, len(own))] for n, each in enumerate(own)}
    for part in schedule.trained:
        shares |= dict.fromkeys(part.parameters(), slower)
    groups: dict[tuple[float, bool], list[Tensor]] = {}
    for parameter, share in shares.items():
        groups.setdefault((share, parameter.ndim > 1), []).append(parameter)
    return [
        {"params": members, "peak": schedule.rate * share, "weight_decay": _WEIGHT_DECAY * decays}
        for (share, decays), members in groups.items()
    ]
