"""Opening a MODEL as a backbone: a run, a weights file, a model's folder or a Hugging Face name."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import timm
import torch
from torch import Tensor, nn

from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UsageError, as_usage_error, did_you_mean
from vissl_uota.files import absolute
from vissl_uota.models import hub
from vissl_uota.models.architectures import as_backbone, create_model, load_adapted, with_channels
from vissl_uota.models.backbone import Backbone
from vissl_uota.models.checkpoint_info import CheckpointInfo
from vissl_uota.models.model_folders import build_like_library, read_model_folder
from vissl_uota.models.pyramid import Pyramid
from vissl_uota.models.recognition import as_vit, read_weights_file
from vissl_uota.models.stored_pyramid import IN_HEADS, pyramid_weights
from vissl_uota.models.timm_models import Arguments
from vissl_uota.models.vissl_trunks import restore_trunk
from vissl_uota.models.weight_files import Weights, WeightsFile, load_strictly
from vissl_uota.runs.run import Run


@dataclass
class Pretrained:
    """An opened model: its network, where it came from, and how to feed it.

    Attributes:
        name: What the user called it.
        path: The file or the model's folder that it was read from.
        file: That file, if it is one, with its stored config and its VISSL heads.
        network: The plain module, from images `[n, channels, h, w]` to features `[n, width]`.
        architecture: A name in timm, or `transformers:MODEL_TYPE`. None is a trunk of VISSL's own.
        arguments: What the library builds the architecture with.
        preprocessing: The input that the network expects.
        remark: What the console adds, such as which of several networks was taken.
        pyramid: The one that dense distillation has trained on the network's maps, if any.
    """

    name: str
    path: Path
    file: WeightsFile | None = field(repr=False)
    network: nn.Module = field(repr=False)
    architecture: str | None
    arguments: Arguments
    preprocessing: Preprocessing
    remark: str = ""
    pyramid: Pyramid | None = field(default=None, repr=False)

    @cached_property
    def backbone(self) -> Backbone:
        """`network` behind the interface that also gives feature maps. They share their weights."""
        return as_backbone(self.network, self.architecture, self.arguments)

    def example(self) -> Tensor:
        """Return a blank batch `[1, channels, height, width]` of the model's input shape."""
        return torch.zeros(1, *self.preprocessing.shape, self.preprocessing.channels).movedim(3, 1)

    @property
    def content(self) -> dict[str, Any]:
        """All that its file holds. Empty for a model's folder."""
        return self.file.content if self.file else {}

    @property
    def description(self) -> Mapping[str, str]:
        """What its file says of it, if that is one of our exports."""
        return self.file.description if self.file else {}

    @property
    def parameters(self) -> int:
        """The number of the network's weights."""
        return sum(each.numel() for each in self.network.parameters())

    def __str__(self) -> str:
        origin = f"{self.path}"
        if hub.is_hub_name(self.name):
            origin = f"{self.name} on huggingface.co, kept in {origin}"
        size = f"{self.parameters / 1e6:.1f} M parameters, {self.preprocessing.size} pixels"
        return f"{self.architecture or 'a trunk of VISSL'} ({size}) from {origin}{self.remark}"

    @torch.no_grad()
    def at_size(self, size: int) -> "Pretrained":
        """Return the same model for images `size` pixels high, or refuse if it cannot take them."""
        resized = replace(self, preprocessing=replace(self.preprocessing, size=size))
        refusal = f"{self.name} cannot take images of {size} pixels"
        with as_usage_error(refusal, AssertionError, IndexError, RuntimeError, ValueError):
            self.network(resized.example())
        return resized

    def with_channels(self, channels: int) -> "Pretrained":
        """Return the model for images of so many `channels`, with its first layer adapted."""
        if channels == (own := self.preprocessing.channels):
            return self
        if own not in (1, 3) or self.architecture is None:
            raise UsageError(f"{self.name} takes {own} channels, and cannot be given {channels}.")
        arguments = with_channels(self.architecture, self.arguments, channels)
        network = create_model(self.architecture, arguments).eval()
        load_adapted(network, self.network.state_dict(), self.path)
        normalization = self.preprocessing.normalization.for_channels(channels)
        preprocessing = replace(self.preprocessing, channels=channels, normalization=normalization)
        return replace(self, network=network, arguments=arguments, preprocessing=preprocessing)

    def digest(self) -> str:
        """Return a hash of the network and its normalisation, whatever file they came from."""
        total = hashlib.sha256(repr((self.architecture, self.preprocessing.normalization)).encode())
        shaping = {key: value for key, value in self.arguments.items() if key != "config"}
        total.update(json.dumps(shaping, sort_keys=True).encode())
        for _, value in sorted(self.network.state_dict().items()):
            total.update(value.cpu().flatten().contiguous().view(torch.uint8).numpy().data)
        return total.hexdigest()[:20]


def open_model(model: str | os.PathLike[str], file: WeightsFile | None = None) -> Pretrained:
    """Open a run, a weights file, a model's folder or a Hugging Face name, in eval mode.

    `file` is the model's weights file, if the caller has read it already.
    """
    path = weights_path(model)
    if path.is_dir():
        info = read_model_folder(path)
        network = build_like_library(info, path)
    else:
        file = file or WeightsFile(path)
        info = read_weights_file(file)
        if info.architecture is None:
            network = restore_trunk(file)
        else:
            network = create_model(info.architecture, info.arguments)
            load_strictly(network, info.weights, path)
    network.pretrained_cfg = network.default_cfg = _timm_config(network, info)  # type: ignore[assignment]
    described = info.architecture, info.arguments, info.preprocessing, info.remark
    opened = Pretrained(full_name(model), path, file, network.eval(), *described)
    if file and (weights := pyramid_weights(file)):
        opened.pyramid = Pyramid(opened.backbone.channels).eval()
        load_strictly(opened.pyramid, weights, path)
    return opened


def _timm_config(network: nn.Module, info: CheckpointInfo) -> dict[str, object]:
    """Describe the network's input as timm's `pretrained_cfg`, which timm's transforms read."""
    usual = getattr(network, "pretrained_cfg", {})  # the rest of it describes some other weights
    kept = {k: v for k, v in usual.items() if k in ("architecture", "first_conv", "classifier")}
    preprocessing, share = info.preprocessing, info.preprocessing.crop_share
    crop = {"crop_pct": share or 1.0, "crop_mode": "center" if share else "squash"}
    return {
        **kept,
        "input_size": (preprocessing.channels, *preprocessing.shape),
        "mean": preprocessing.normalization.mean,
        "std": preprocessing.normalization.std,
        "interpolation": preprocessing.interpolation,
        **(info.crop or crop),
    }


def full_name(model: str | os.PathLike[str]) -> str:
    """Expand timm's short names: `resnet18.a1_in1k` stands for `timm/resnet18.a1_in1k`."""
    name = os.fspath(model)
    return f"timm/{name}" if "." in name and is_architecture(name) else name


def is_architecture(name: str) -> bool:
    """Say whether `name` is a model of timm's registry, and no file."""
    return timm.is_model(name) and not (name.endswith(hub.FILE_SUFFIXES) or Path(name).exists())


def weights_path(model: str | os.PathLike[str]) -> Path:
    """Return the file or the folder that a model's name stands for, downloaded if need be."""
    name = full_name(model)
    if hub.is_hub_name(name):
        return hub.download(name)
    if is_architecture(name):
        published = (f"timm/{each}" for each in timm.list_pretrained(f"{name}.*"))
        such_as = next((f", such as {each}" for each in published), "")
        raise UsageError(f"{name} is an architecture, and has no weights. Name a model{such_as}.")
    path = absolute(name)
    near = did_you_mean(name, timm.list_models()) if name.isidentifier() else ""
    if near and not path.exists():
        raise UsageError(f"Cannot read {path}: No such file, folder or architecture.{near}")
    if not path.is_dir():
        return path
    weights = Run(path).weights
    if weights is None and not (path / hub.CONFIG).exists():
        raise UsageError(
            f"{path} holds no checkpoint and no {hub.CONFIG}. Pass a run's folder, a model's "
            "folder or a weights file."
        )
    return weights or path


def initial_weights(source: Path | Pretrained) -> tuple[Weights, Weights]:
    """The backbone's tensors and VISSL's heads, also where the architecture cannot be told.

    A model that is open already is not read again.
    """
    if isinstance(source, Path):
        if source.is_dir():
            return read_model_folder(source).weights, {}
        file = WeightsFile(source)
    elif source.file is None:
        return source.network.state_dict(), {}
    else:
        file = source.file
    weights = file.backbone().weights
    vit = None if file.description or file.vissl_state else as_vit(weights)
    pyramid = {IN_HEADS + key: value for key, value in pyramid_weights(file).items()}
    return vit[2] if vit else weights, file.vissl_state.get("heads", pyramid)
