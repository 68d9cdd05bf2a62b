"""Opening a run's folder, a checkpoint or an export as a backbone."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

from vissl_uota.data.views.transforms import Normalization, first_view_size
from vissl_uota.errors import UsageError
from vissl_uota.models.timm_models import Arguments, create_timm_model
from vissl_uota.models.training_record import TrainingRecord
from vissl_uota.models.weight_files import WeightsFile, load_strictly
from vissl_uota.runs import checkpoints

# The networks that are recognised by their tensors alone. timm and torchvision agree on them.
RESNETS = (
    *("resnet18", "resnet34", "resnet50", "resnet101", "resnet152"),
    *("resnext50_32x4d", "resnext101_32x8d", "wide_resnet50_2", "wide_resnet101_2"),
)
IMAGENET = Normalization((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
SWAV_AUTHORS = Normalization(IMAGENET.mean, (0.228, 0.224, 0.225))


@dataclass
class Pretrained:
    """A backbone, and how to feed it.

    Attributes:
        architecture: Its name in timm, or None for one of VISSL's own trunks.
        arguments: What timm builds it with.
    """

    file: WeightsFile = field(repr=False)
    network: nn.Module
    architecture: str | None
    arguments: Arguments
    image_size: int
    normalization: Normalization

    @property
    def path(self) -> Path:
        return self.file.path


def open_model(model: str | os.PathLike[str]) -> Pretrained:
    file = WeightsFile(weights_path(model))
    checkpoints.check_version(file.content.get("format_version", 0), file.path)
    weights, record = file.backbone(), TrainingRecord.of(file)
    architecture, arguments = _architecture(file, record, weights)
    if architecture is None:
        from vissl_uota.vissl_ext.model import restore_trunk  # starting VISSL takes seconds

        network = restore_trunk(file)
    else:
        network = create_timm_model(architecture, arguments)
        load_strictly(network, weights, file.path)
    return Pretrained(file, network.eval(), architecture, arguments, *_input_format(file, record))


def weights_path(model: str | os.PathLike[str]) -> Path:
    """The file itself, or the newest whole checkpoint of a run's folder."""
    path = Path(model).expanduser()
    if not path.is_dir():
        return path
    newest, _ = checkpoints.newest(path)
    if newest is None:
        raise UsageError(f"{path} holds no checkpoint. Pass a run's folder or a weights file.")
    return newest


def _input_format(file: WeightsFile, record: TrainingRecord | None) -> tuple[int, Normalization]:
    content = file.content
    if record:
        return first_view_size(record.transforms) or 224, Normalization.of(record.transforms)
    if "image_size" in content:  # an export of ours
        mean, std = (tuple(json.loads(content[key])) for key in ("mean", "std"))
        return int(content["image_size"]), Normalization(mean, std)
    keys = content.get("state_dict", content)
    swav = any("prototypes" in str(key) or "projection_head" in str(key) for key in keys)
    return 224, SWAV_AUTHORS if swav and not file.vissl_state else IMAGENET


def _architecture(
    file: WeightsFile, record: TrainingRecord | None, weights: Mapping[str, Tensor]
) -> tuple[str | None, Arguments]:
    if "architecture" in file.content:
        return file.content["architecture"], json.loads(file.content.get("arguments", "{}"))
    if record and record.trunk == "timm":
        untagged = record.timm_name.partition(".")[0]
        return untagged if untagged in RESNETS else record.timm_name, record.shaping_arguments
    if record and not record.plain_resnet:
        return None, {}
    name, misfits = _nearest_resnet(weights)
    if record and misfits:
        return None, {}
    if misfits > len(weights):
        raise UsageError(
            f"{file.path} holds no ResNet, and does not say which network it holds. "
            f"Its tensors begin with {', '.join(list(weights)[:3])}."
        )
    return name, {}


def _nearest_resnet(weights: Mapping[str, Tensor]) -> tuple[str, int]:
    """The ResNet with the fewest tensors that `weights` lacks, adds or has in another shape."""

    def shapes(tensors: Mapping[str, Tensor]) -> set[tuple[str, torch.Size]]:
        return {
            (key, value.shape)
            for key, value in tensors.items()
            if key.startswith(("conv1", "bn1", "layer")) and not key.endswith("tracked")
        }

    misfits = {}
    for name in RESNETS:
        with torch.device("meta"):
            misfits[name] = len(shapes(create_timm_model(name, {}).state_dict()) ^ shapes(weights))
        if misfits[name] == 0:
            break
    return min(misfits.items(), key=lambda item: item[1])
