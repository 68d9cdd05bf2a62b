"""A backbone with a task's head, and the one safetensors file that holds both."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO

import torch
from torch import Tensor, nn

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.devices import best_device
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.adaptation import adapt_to_images
from vissl_uota.evaluation.features import extract_features, input_batches
from vissl_uota.models.backbone import Features
from vissl_uota.models.description import write_safetensors
from vissl_uota.models.exported import Exported
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.weight_files import load_strictly
from vissl_uota.tasks.base import Task, task_named
from vissl_uota.tasks.workflow import Opened, Scored

# These tensors lie beside the backbone's, so the file is also that backbone's export.
_HEAD, _LEARNT = "uota_task.", "uota_learnt"


class TaskModel(nn.Module):
    """A backbone and a head, from normalised images `[n, channels, h, w]` to outputs `[n, ...]`.

    Args:
        pretrained: The backbone and its preprocessing.
        task: The head's class.
        settings: The keywords that the head is built with.
        learnt: The digests of the training images' pixels, so that it is never scored on them.
            Those that the backbone was finetuned on earlier are added.

    Attributes:
        finetuned: Whether the backbone has learnt from labelled images too.
    """

    def __init__(
        self, pretrained: Pretrained, task: type[Task], settings: dict[str, Any], learnt: Tensor
    ) -> None:
        super().__init__()
        if task.needs_maps and not task.joins_maps_of_tiles and pretrained.preprocessing.tile:
            raise UsageError(f"The task {task.name} needs feature maps, so it cannot read tiles.")
        self.pretrained, self.backbone = pretrained, pretrained.backbone
        self.head, self.settings = task(self.backbone, **settings), settings
        earlier = learnt_by_backbone(pretrained)
        self.learnt, self.finetuned = torch.cat([earlier, learnt]).unique(), len(earlier) > 0
        self.eval()

    @classmethod
    def stored_in(cls, pretrained: Pretrained) -> "TaskModel":
        """Return the task model in the file that `pretrained` was opened from."""
        task = task_of(pretrained)
        stored, tensors = pretrained.description, pretrained.content["state_dict"]
        if int(stored["image_size"]) != pretrained.preprocessing.size:
            raise UsageError(
                f"{pretrained.name} was fitted at {stored['image_size']} pixels. Give the size to "
                "the command that fits it instead."
            )
        model = cls(pretrained, task, json.loads(stored["task_settings"]), tensors[_LEARNT])
        head = {k.removeprefix(_HEAD): v for k, v in tensors.items() if k.startswith(_HEAD)}
        load_strictly(model.head, head, pretrained.path)
        return model

    @classmethod
    def for_images(
        cls, pretrained: Pretrained, images: ImageList, intensity: Any, tile: int | None = None
    ) -> "TaskModel":
        """Return the stored task model, after checking that it can read `images` as asked."""
        if tile and tile != pretrained.preprocessing.tile:
            raise UsageError(
                f"{pretrained.name} was not fitted to tiles of {tile}. Give the tile to the "
                "command that fits it instead."
            )
        return cls.stored_in(adapt_to_images(pretrained, images, intensity, adapt=False))

    def write(self, file: BinaryIO) -> None:
        """Write the backbone, its preprocessing, the head and the head's settings."""
        head = {_HEAD + key: value for key, value in self.head.state_dict().items()}
        facts = {
            "task": self.head.name,
            "task_settings": json.dumps(self.settings),
            "finetuned": json.dumps(self.finetuned),
        }
        tensors = head | {_LEARNT: self.learnt}
        write_safetensors(self.pretrained, file, tensors, self.head.metadata() | facts)

    def forward(self, images: Tensor) -> Tensor:
        if self.head.needs_maps:
            return self.head(self.backbone.features(images))
        return self.from_pooled(self.backbone(images))

    def features(self, images: Tensor) -> Features:
        """Return what the head reads of normalised images."""
        if self.head.needs_maps:
            return self.backbone.features(images)
        return Features(self.head.pool(self.backbone, images), {})

    def from_pooled(self, pooled: Tensor) -> Tensor:
        """Return the head's outputs for pooled features `[n, width]`."""
        return self.head(Features(pooled, {}))

    @torch.no_grad()
    def feature_batches(self, images: ImageList) -> Iterator[tuple[list[int], Features]]:
        """Yield batches of the readable images' rows and their features, on the best device."""
        device, images = best_device(), images.read_as(self.pretrained.preprocessing)
        self.to(device)
        if images.preprocessing.tile:
            pool, poolings = partial(self.head.pool, self.backbone), [self.head.tile_pooling]
            rows, pooled = extract_features(pool, images, device, poolings=poolings)
            yield rows.tolist(), Features(pooled.to(device), {})
        else:
            batches = input_batches(images, device)
            yield from ((rows, self.features(batch)) for rows, batch in batches)


def is_task_model(pretrained: Opened) -> bool:
    """Tell whether the file that a backbone was opened from also holds a task's head."""
    return "task_settings" in pretrained.description


def task_of(model: Opened) -> type[Task]:
    """Return the task of the file that a backbone was opened from."""
    if not is_task_model(model):
        raise UsageError(
            f"{model.name} is a backbone, and knows no classes. Run `classify` first, or `segment` "
            "or `detect`."
        )
    return task_named(model.description["task"])


def learnt_by_backbone(pretrained: Pretrained) -> Tensor:
    """Return the digests of the images that a backbone was finetuned on, which cannot test it."""
    if is_task_model(pretrained) and json.loads(pretrained.description["finetuned"]):
        return pretrained.content["state_dict"][_LEARNT]
    digests = json.loads(pretrained.description.get("finetuned_on", "[]"))
    return torch.tensor(digests, dtype=torch.int64)


def learnt_by(model: Scored) -> Tensor:
    """Return the digests of all the images that cannot test a model as it is."""
    if isinstance(model, Exported):
        return torch.tensor([] if model.learnt is None else model.learnt, dtype=torch.int64)
    return model.learnt if isinstance(model, TaskModel) else learnt_by_backbone(model)


def source_of(model: Scored) -> Opened:
    """Return what has a model's name, its description and its preprocessing."""
    return model.pretrained if isinstance(model, TaskModel) else model


def ready_for(model: Opened, images: ImageList, intensity: Any, tile: int) -> TaskModel | Exported:
    """Return the task model in a file of either kind, as `TaskModel.for_images` does."""
    if isinstance(model, Exported):
        return model.for_images(images, intensity, tile)
    return TaskModel.for_images(model, images, intensity, tile)


def finetuning_record(pretrained: Pretrained) -> dict[str, str]:
    """Return the key by which an export of a finetuned backbone remembers those images."""
    digests = learnt_by_backbone(pretrained).tolist()
    return {"finetuned_on": json.dumps(digests)} if digests else {}


def adapt_for_fitting(
    model: Pretrained, images: ImageList, intensity: Any, tile: int | None
) -> Pretrained:
    """Prepare a backbone for a new head. It sees whole images, even if it came with a crop."""
    if is_task_model(model):
        console.note(f"Only the backbone of {model.name} is used, and not its head.")
    whole = replace(model, preprocessing=replace(model.preprocessing, crop_share=None))
    return adapt_to_images(whole, images, intensity, tile)
