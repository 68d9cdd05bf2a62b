"""Opening a run's folder, a checkpoint or an export as a backbone."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import yaml
from torch import Tensor, nn

from vissl_uota.data.views.plan import Normalization, first_view_size
from vissl_uota.errors import UsageError
from vissl_uota.models.timm_models import create_timm_model
from vissl_uota.models.weight_files import backbone_weights, load_strictly, read_weights_file
from vissl_uota.runs import checkpoints

# The networks that are recognised by their tensors alone. timm and torchvision agree on them.
RESNETS = (
    *("resnet18", "resnet34", "resnet50", "resnet101", "resnet152"),
    *("resnext50_32x4d", "resnext101_32x8d", "wide_resnet50_2", "wide_resnet101_2"),
)
_TRAINING_ONLY = re.compile(r"pretrained.*|.*drop.*_rate|zero_init_last|checkpoint_path")
IMAGENET = Normalization((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
SWAV_AUTHORS = Normalization(IMAGENET.mean, (0.228, 0.224, 0.225))


@dataclass
class Pretrained:
    """A backbone, and how to feed it.

    Attributes:
        architecture: Its name in timm, or None for one of VISSL's own trunks.
        arguments: What timm builds it with.
        content: The whole file that it came from.
    """

    path: Path
    network: nn.Module
    architecture: str | None
    arguments: dict[str, Any]
    image_size: int
    normalization: Normalization
    content: dict[str, Any] = field(repr=False)


def load_backbone(model: str | os.PathLike[str]) -> nn.Module:
    """A plain module in eval mode, from normalised images `[n, 3, h, w]` to `[n, features]`.

    `model` is a run's folder, a checkpoint or an export. Checkpoints of stock VISSL, SwAV, UOTA,
    MoCo and torchvision work too. A tensor that is missing or misshapen is an error.
    """
    return open_model(model).network


def open_model(model: str | os.PathLike[str]) -> Pretrained:
    path = weights_path(model)
    content = read_weights_file(path)
    checkpoints.check_version(content, path)
    weights = backbone_weights(content, path)
    config = _training_config(content, path)
    size, normalization = _input_format(content, config)
    architecture, arguments = _architecture(content, config, weights, path)
    if architecture is None:
        from vissl_uota.models.trunk import VisslBackbone  # starting VISSL takes seconds

        network: nn.Module = VisslBackbone(config["MODEL"])
        load_strictly(network.get_submodule("trunk"), _trunk_state(content), path)
    else:
        network = create_timm_model(architecture, arguments)
        load_strictly(network, weights, path)
    return Pretrained(path, network.eval(), architecture, arguments, size, normalization, content)


def weights_path(model: str | os.PathLike[str]) -> Path:
    """The file itself, or the newest whole checkpoint of a run's folder."""
    path = Path(model).expanduser()
    if not path.is_dir():
        return path
    newest, _ = checkpoints.newest(path)
    if newest is None:
        raise UsageError(f"{path} holds no checkpoint. Pass a run's folder or a weights file.")
    return newest


def _training_config(content: Mapping[str, Any], path: Path) -> dict[str, Any]:
    """Our checkpoints hold it. Stock VISSL leaves it beside them."""
    if "classy_state_dict" not in content:
        return {}
    beside = path.with_name("train_config.yaml")
    if "config" in content or not beside.exists():
        return content.get("config", {})
    # VISSL tags its own dict class in this file; read as plain YAML, the tags are passed over.
    stock = yaml.load(beside.read_bytes(), _Untagged)
    return stock if isinstance(stock, dict) and {"MODEL", "DATA"} <= stock.keys() else {}


class _Untagged(yaml.SafeLoader):
    pass


_Untagged.add_multi_constructor("tag:yaml.org,2002:python/", lambda *_: None)


def _input_format(
    content: Mapping[str, Any], config: Mapping[str, Any]
) -> tuple[int, Normalization]:
    if config:
        transforms = config["DATA"]["TRAIN"]["TRANSFORMS"]
        return first_view_size(transforms) or 224, Normalization.of(transforms)
    if "image_size" in content:  # an export of ours
        mean, std = (tuple(json.loads(content[key])) for key in ("mean", "std"))
        return int(content["image_size"]), Normalization(mean, std)
    keys = content.get("state_dict", content)
    swav = any("prototypes" in str(key) or "projection_head" in str(key) for key in keys)
    return 224, SWAV_AUTHORS if swav and "classy_state_dict" not in content else IMAGENET


def _architecture(
    content: Mapping[str, Any], config: Mapping[str, Any], weights: Mapping[str, Tensor], path: Path
) -> tuple[str | None, dict[str, Any]]:
    if "architecture" in content:
        return content["architecture"], json.loads(content.get("arguments", "{}"))
    if config:
        trunk = config["MODEL"]["TRUNK"]
        if trunk["NAME"] == "timm":
            name, arguments = trunk["TIMM"]["NAME"], trunk["TIMM"]["ARGS"]
            untagged = name.partition(".")[0]
            shaping = {k: v for k, v in arguments.items() if not _TRAINING_ONLY.fullmatch(k)}
            return untagged if untagged in RESNETS else name, shaping
        plain = {"WIDTH_MULTIPLIER": 1, "NORM": "BatchNorm", "LAYER4_STRIDE": 2}
        standard = trunk["NAME"] == "resnet" and plain.items() <= trunk["RESNETS"].items()
        if not standard or _nearest_resnet(weights)[1] > 0:
            return None, {}
    name, misfits = _nearest_resnet(weights)
    if misfits > len(weights):
        raise UsageError(
            f"{path} holds no ResNet, and does not say which network it holds. "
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


def _trunk_state(content: Mapping[str, Any]) -> dict[str, Tensor]:
    state = content["classy_state_dict"]["base_model"]["model"]["trunk"]
    return {key.removeprefix("base_model."): value for key, value in state.items()}
