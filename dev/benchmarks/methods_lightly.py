"""A plain PyTorch loop around lightly's transform, heads and losses, set up from our recipe.

It has our backbone, precision and channels-last, and a loader worker for each core.
"""

import copy
import json
from pathlib import Path

import torch
import torch.nn.functional as F
from lightly import loss
from lightly.data import LightlyDataset
from lightly.models.modules import heads
from lightly.models.utils import get_weight_decay_parameters, update_momentum
from lightly.transforms import SwaVTransform
from lightly.utils.scheduler import CosineWarmupScheduler, cosine_schedule
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.utils.data import DataLoader

from vissl_uota.config.recipe import Recipe
from vissl_uota.data.preprocessing import IMAGENET
from vissl_uota.devices import core_count
from vissl_uota.models.architectures import create_model

Views = list[Tensor]


class _Encoder(nn.Module):
    """One pass of the backbone for each crop size. Gives a tensor for each view."""

    def __init__(self, backbone: nn.Module, head: nn.Module, mixed: torch.dtype | None) -> None:
        super().__init__()
        self.backbone, self.head, self.mixed = backbone, head, mixed

    def forward(self, views: Views) -> Views:
        batches = [torch.cat(alike) for alike in (views[:2], views[2:]) if alike]
        with torch.autocast(views[0].device.type, self.mixed, self.mixed is not None):
            features = [self.backbone(x.to(memory_format=torch.channels_last)) for x in batches]
        return list(self.head(torch.cat(features).float()).chunk(len(views)))


class _Method(nn.Module):
    """`forward(views, step)` is the loss."""

    def __init__(self, recipe: Recipe, steps: int) -> None:
        super().__init__()
        model = recipe.settings.model
        self.recipe, self.steps, self.own = recipe, steps, recipe[f"LOSS.{recipe['LOSS.name']}"]
        self.shape = recipe["MODEL.HEAD.PARAMS.0.1"]
        backbone = create_model(recipe["MODEL.TRUNK.TIMM.NAME"], {})
        mixed = getattr(torch, model.amp_params.dtype) if model.amp_params.use_amp else None
        self.student = _Encoder(backbone, self.build(*self.shape["dims"]), mixed)
        if "momentum" in self.own:
            self.teacher = copy.deepcopy(self.student).requires_grad_(False)

    def build(self, width: int, hidden: int, dim: int) -> nn.Module:
        """Makes the criterion, and returns the head."""
        raise NotImplementedError

    def taught(self, views: Views, step: int, rising: bool = True) -> Views:
        first = self.own["momentum"]
        momentum = cosine_schedule(step, self.steps, first, 1) if rising else first
        update_momentum(self.student, self.teacher, momentum)
        return self.teacher(views[:2])

    def before_update(self, step: int) -> None:
        pass


class _Swav(_Method):
    def build(self, width: int, hidden: int, dim: int) -> nn.Module:
        self.prototypes = heads.SwaVPrototypes(dim, self.shape["num_clusters"][0])
        self.criterion = loss.SwaVLoss(
            self.own["temperature"], sinkhorn_epsilon=self.own["epsilon"]
        )
        return heads.SwaVProjectionHead(width, hidden, dim)

    def forward(self, views: Views, step: int) -> Tensor:
        self.prototypes.normalize()
        scores = [self.prototypes(F.normalize(z)) for z in self.student(views)]
        return self.criterion(scores[:2], scores[2:])


class _Moco(_Method):
    def build(self, width: int, hidden: int, dim: int) -> nn.Module:
        self.criterion = loss.NTXentLoss(self.own["temperature"], (self.own["queue_size"], dim))
        return heads.MoCoProjectionHead(width, hidden, dim, batch_norm=True)

    def forward(self, views: Views, step: int) -> Tensor:
        (a, b), (key_a, key_b) = self.student(views), self.taught(views, step, rising=False)
        return self.criterion(torch.cat([a, b]), torch.cat([key_b, key_a]))


class _Byol(_Method):
    def build(self, width: int, hidden: int, dim: int) -> nn.Module:
        self.predictor = heads.BYOLPredictionHead(dim, self.shape["predictor_hidden"], dim)
        for layer in self.predictor.layers[::3]:  # the linear ones
            for parameter in layer.parameters():
                parameter.data *= self.shape["predictor_scale"]
        self.criterion = loss.NegativeCosineSimilarity()
        projector = heads.BYOLProjectionHead(width, hidden, dim)
        return nn.Sequential(projector, nn.BatchNorm1d(dim, affine=False))

    def forward(self, views: Views, step: int) -> Tensor:
        predictions = self.predictor(torch.cat(self.student(views)))
        return self.criterion(predictions, torch.cat(self.taught(views, step)[::-1]))


class _Dino(_Method):
    def build(self, width: int, hidden: int, dim: int) -> nn.Module:
        own, count = self.own, self.shape["prototypes"]
        self.criterion = loss.DINOLoss(
            count, student_temp=own["student_temperature"], center_momentum=own["center_momentum"]
        )
        ((_, frozen),) = self.recipe["MODEL.TEMP_FROZEN_PARAMS_ITER_MAP"]
        head = heads.DINOProjectionHead(width, hidden, dim, count, self.shape["use_bn"], frozen)
        del head.layers[3:6]  # the second hidden layer, which our recipe has not
        head.last_layer.weight = head.last_layer.weight.detach()  # so that it can be copied
        return head

    def forward(self, views: Views, step: int) -> Tensor:
        own = self.own
        warmed = min(1, step / max(1, own["warmup_share"] * self.steps))
        temperature = (1 - warmed) * own["warmup_temperature"] + warmed * own["teacher_temperature"]
        return self.criterion(self.taught(views, step), self.student(views), temperature)

    def before_update(self, step: int) -> None:
        self.student.head.cancel_last_layer_gradients(step)
        nn.utils.clip_grad_norm_(self.parameters(), self.recipe["MODEL.GRAD_CLIP.MAX_NORM"])


class _Simclr(_Method):
    def build(self, width: int, hidden: int, dim: int) -> nn.Module:
        self.criterion = loss.NTXentLoss(self.own["temperature"])
        return heads.SimCLRProjectionHead(width, hidden, dim)

    def forward(self, views: Views, step: int) -> Tensor:
        return self.criterion(*self.student(views))


_METHODS = {"swav": _Swav, "moco": _Moco, "byol": _Byol, "dino": _Dino, "simclr": _Simclr}


def _loader(recipe: Recipe, folder: Path) -> DataLoader:
    crops, _, colour, *_ = recipe["DATA.TRAIN.TRANSFORMS"]
    transform = SwaVTransform(
        crops["size_crops"],
        crops["num_crops"],
        *zip(*crops["crop_scales"], strict=True),
        cj_strength=colour["strength"],
        gaussian_blur=0,
    )
    return DataLoader(
        LightlyDataset(str(folder), transform),
        recipe.settings.global_batch,
        shuffle=True,
        drop_last=True,
        num_workers=core_count(),
        persistent_workers=True,
        multiprocessing_context="fork",
    )


def train(name: str, recipe: Recipe, data: Path, file: Path) -> None:
    """Writes the student's backbone to `file`."""
    settings, loader = recipe.settings, _loader(recipe, data / "train")
    torch.manual_seed(settings.seed_value)
    torch.set_num_threads(max(1, core_count() // 2))  # more would only compete with the workers
    device, steps = (
        "cuda" if settings.on_gpu else "cpu",
        len(loader) * recipe["OPTIMIZER.num_epochs"],
    )
    method = _METHODS[name](recipe, steps).to(device, memory_format=torch.channels_last)

    decay, schedules = recipe["OPTIMIZER.weight_decay"], recipe["OPTIMIZER.param_schedulers"]
    last_decay = decay * settings.optimizer.weight_decay_rise
    groups = [
        {"params": each, "weight_decay": 0.0} for each in get_weight_decay_parameters([method])
    ]
    optimizer = torch.optim.AdamW(groups, schedules["lr"]["start_value"], fused=True)
    warmup = round(settings.optimizer.lr_warmup_share * steps)
    schedule = CosineWarmupScheduler(optimizer, warmup, steps, end_value=0)

    batches = (views for _ in range(steps // len(loader)) for views, *_ in loader)
    for step, views in enumerate(batches):
        optimizer.param_groups[0]["weight_decay"] = cosine_schedule(step, steps, decay, last_decay)
        optimizer.zero_grad()
        method([view.to(device) for view in views], step).backward()
        method.before_update(step)
        optimizer.step()
        schedule.step()

    fed = {"image_size": views[0].shape[-1], "mean": IMAGENET.mean, "std": IMAGENET.std}
    about = {key: json.dumps(value) for key, value in fed.items()}
    weights = {key: x.contiguous() for key, x in method.student.backbone.state_dict().items()}
    save_file(weights, file, {"architecture": recipe["MODEL.TRUNK.TIMM.NAME"], **about})
