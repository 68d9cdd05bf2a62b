"""Opening a MODEL as a backbone: a run, a weights file, a model's folder or a Hugging Face name."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import timm
import torch
from torch import Tensor, nn

from vissl_uota.data.reading import Reading
from vissl_uota.data.views.crops import Shape, shape_of
from vissl_uota.data.views.transforms import Normalization, first_view_size
from vissl_uota.errors import UsageError, did_you_mean
from vissl_uota.files import absolute
from vissl_uota.models import hub
from vissl_uota.models.backbone import IMAGENET, IMAGENET_CROP, Contents, create_backbone
from vissl_uota.models.channels import adapted, with_channels
from vissl_uota.models.model_folders import CONFIG, build_like_library, read_model_folder
from vissl_uota.models.recognition import RESNETS, as_vit, as_widened_resnet, nearest_resnet
from vissl_uota.models.timm_models import Arguments
from vissl_uota.models.training_record import TrainingRecord
from vissl_uota.models.weight_files import WeightsFile, load_strictly
from vissl_uota.runs import checkpoints
from vissl_uota.runs.run import Run

SWAV_AUTHORS = Normalization(IMAGENET.mean, (0.228, 0.224, 0.225))


@dataclass
class Pretrained:
    """A backbone, and how to feed it. `Contents` explains the architecture and the remark.

    Attributes:
        name: What the user called it.
        path: The file or the model's folder that it was read from.
        file: That file, if it is one.
    """

    name: str
    path: Path
    file: WeightsFile | None = field(repr=False)
    network: nn.Module = field(repr=False)
    architecture: str | None
    arguments: Arguments
    image_size: int
    normalization: Normalization
    remark: str = ""
    reading: Reading = field(default_factory=Reading)

    @property
    def shape(self) -> Shape:
        """The height and width of its views. `image_size` is the height."""
        return shape_of(self.image_size, self.reading.aspect)

    def example(self) -> Tensor:
        return torch.zeros(1, *self.shape, self.reading.channels).permute(0, 3, 1, 2)

    @property
    def content(self) -> dict[str, Any]:
        return self.file.content if self.file else {}

    @property
    def description(self) -> Mapping[str, str]:
        return self.file.description if self.file else {}

    @property
    def parameters(self) -> int:
        return sum(each.numel() for each in self.network.parameters())

    def __str__(self) -> str:
        origin = f"{self.path}"
        if hub.is_hub_name(self.name):
            origin = f"{self.name} on huggingface.co, kept in {origin}"
        return (
            f"{self.architecture or 'a trunk of VISSL'} ({self.parameters / 1e6:.1f} M parameters, "
            f"{self.image_size} pixels) from {origin}{self.remark}"
        )

    @torch.no_grad()
    def at_size(self, size: int) -> "Pretrained":
        resized = replace(self, image_size=size)
        try:
            self.network(resized.example())
        except (AssertionError, IndexError, RuntimeError, ValueError) as problem:
            raise UsageError(
                f"{self.name} cannot take images of {size} pixels: {problem}"
            ) from problem
        return resized

    def with_channels(self, channels: int) -> "Pretrained":
        """With its first layer adapted, if it takes another number."""
        if channels == (own := self.reading.channels):
            return self
        if own not in (1, 3) or self.architecture is None:
            raise UsageError(f"{self.name} takes {own} channels, and cannot be given {channels}.")
        arguments = with_channels(self.architecture, self.arguments, channels)
        network = create_backbone(self.architecture, arguments).eval()
        load_strictly(network, adapted(self.network.state_dict(), network), self.path)
        return replace(
            self,
            network=network,
            arguments=arguments,
            normalization=self.normalization.for_channels(channels),
            reading=replace(self.reading, channels=channels),
        )

    def digest(self) -> str:
        """The same for the same network and normalisation, wherever it was read from."""
        total = hashlib.sha256(repr((self.architecture, self.normalization)).encode())
        shaping = {key: value for key, value in self.arguments.items() if key != "config"}
        total.update(json.dumps(shaping, sort_keys=True).encode())
        for _, value in sorted(self.network.state_dict().items()):
            total.update(value.cpu().flatten().contiguous().view(torch.uint8).numpy().data)
        return total.hexdigest()[:20]


def open_model(model: str | os.PathLike[str]) -> Pretrained:
    path = weights_path(model)
    file = None if path.is_dir() else WeightsFile(path)
    found = _contents(file) if file else read_model_folder(path)
    if found.architecture is None:
        from vissl_uota.vissl_ext.model import restore_trunk  # starting VISSL takes seconds

        assert file is not None
        network = restore_trunk(file)
    elif file is None:
        network = build_like_library(found, path)
    else:
        network = create_backbone(found.architecture, found.arguments)
        load_strictly(network, found.weights, path)
    size, normalization, reading = found.image_size, found.normalization, found.reading
    network.pretrained_cfg = network.default_cfg = {  # type: ignore[assignment]
        **_without_source(getattr(network, "pretrained_cfg", {})),
        **{"input_size": (reading.channels, *shape_of(size, reading.aspect))},
        **{"mean": normalization.mean, "std": normalization.std},
        **{"interpolation": reading.interpolation, **(found.crop or _crop_of(reading))},
    }
    return Pretrained(
        *(full_name(model), path, file, network.eval(), found.architecture, found.arguments),
        *(size, normalization, found.remark, reading),
    )


def _crop_of(reading: Reading) -> dict[str, object]:
    """What evaluation shows the model of an image, in the words of timm's transforms."""
    if reading.crop_share:
        return {"crop_pct": reading.crop_share, "crop_mode": "center"}
    return {"crop_pct": 1.0, "crop_mode": "squash"}


def _without_source(defaults: dict[str, Any]) -> dict[str, Any]:
    """timm's defaults for an architecture describe some other weights of it."""
    return {k: v for k, v in defaults.items() if k in ("architecture", "first_conv", "classifier")}


def full_name(model: str | os.PathLike[str]) -> str:
    """timm's `resnet18.a1_in1k` is short for `timm/resnet18.a1_in1k`."""
    name = os.fspath(model)
    return f"timm/{name}" if "." in name and is_architecture(name) else name


def is_architecture(name: str) -> bool:
    return timm.is_model(name) and not (name.endswith(hub.FILE_SUFFIXES) or Path(name).exists())


def weights_path(model: str | os.PathLike[str]) -> Path:
    """A file, the weights that a run stands for, or a model's folder, downloaded if need be."""
    name = full_name(model)
    if hub.is_hub_name(name):
        return hub.download(name)
    if is_architecture(name):
        published = (f"timm/{each}" for each in timm.list_pretrained(f"{name}.*"))
        such_as = next((f", such as {each}" for each in published), "")
        raise UsageError(f"{name} is an architecture, and has no weights. Name a model{such_as}.")
    path = absolute(name)
    if not path.exists() and (near := did_you_mean(name, timm.list_models() * name.isidentifier())):
        raise UsageError(f"Cannot read {path}: No such file, folder or architecture.{near}")
    if not path.is_dir():
        return path
    weights = Run(path).weights
    if weights is None and not (path / CONFIG).exists():
        raise UsageError(
            f"{path} holds no checkpoint and no {CONFIG}. Pass a run's folder, a model's folder or "
            "a weights file."
        )
    return weights or path


def initial_weights(path: Path) -> tuple[Mapping[str, Tensor], Mapping[str, Tensor]]:
    """The backbone's tensors and VISSL's heads, also where the architecture cannot be told."""
    if path.is_dir():
        return read_model_folder(path).weights, {}
    file = WeightsFile(path)
    weights = file.backbone().weights
    vit = None if file.description or file.vissl_state else as_vit(weights)
    return vit[2] if vit else weights, file.vissl_state.get("heads", {})


def _contents(file: WeightsFile) -> Contents:
    if file.vissl_state or isinstance(file.content.get("format_version"), int):
        checkpoints.check_version(file.content.get("format_version", 0), file.path)
    if file.description:
        return Contents.described(file.backbone().weights, file.description)
    if record := TrainingRecord.of(file):
        return replace(_of_vissl(file, record), reading=record.reading)
    return replace(_recognised(file), crop=IMAGENET_CROP)


def _of_vissl(file: WeightsFile, record: TrainingRecord) -> Contents:
    fed = first_view_size(record.transforms) or 224, Normalization.of(record.transforms)
    weights = file.backbone().weights
    if record.trunk == "timm":
        untagged = record.timm_name.partition(".")[0]
        name = untagged if untagged in RESNETS else record.timm_name
        return Contents(weights, name, record.shaping_arguments, *fed)
    name, misfits = nearest_resnet(weights) if record.plain_resnet else ("", 1)
    return Contents(weights, None if misfits else name, {}, *fed)


def _recognised(file: WeightsFile) -> Contents:
    weights, place, others = file.backbone()
    remark = f", its network {place.rstrip('.')}" if place not in ("", "state_dict.") else ""
    if others:
        remark += f" (not {' or '.join(each.rstrip('.') for each in others)})"
    if vit := as_vit(weights):
        name, arguments, weights = vit
        if "base_encoder" in place and name.startswith("vit_small"):  # MoCo v3's own
            arguments["num_heads"] = 12
        return Contents(weights, name, arguments, min(224, arguments["img_size"]), remark=remark)
    swav = any("prototypes" in key or key.startswith("projection_head") for key in weights)
    fed = SWAV_AUTHORS if swav and not file.vissl_state else IMAGENET
    if widened := as_widened_resnet(weights):
        return Contents(weights, *widened, 224, fed, remark)
    name, misfits = nearest_resnet(weights)
    in_stages = sum(key.startswith(("layer1.", "layer2.")) for key in weights)
    if in_stages < 10 or misfits > len(weights):
        beside = f" Pass its folder, which has a {CONFIG}." * file.path.with_name(CONFIG).exists()
        raise UsageError(
            f"{file.path} holds no ResNet and no ViT of a usual width, and does not say which "
            f"network it holds. Its tensors begin with {', '.join(list(weights)[:3])}.{beside}"
        )
    return Contents(weights, name, {}, 224, fed, remark)
