"""What a file says of its backbone, so that any program can build and feed it."""

import json
from typing import BinaryIO

import safetensors.torch
import torch
from torch import Tensor

from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UsageError
from vissl_uota.models import transformers_models
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.timm_models import fixed_input_size, for_any_size
from vissl_uota.runs.manifest import FORMAT_VERSION


def input_description(preprocessing: Preprocessing) -> dict[str, str]:
    """Return a file's keys for its input. `reading` holds all of it, and the rest spell it out."""
    share = preprocessing.crop_share
    return {
        "format_version": str(FORMAT_VERSION),
        "image_size": str(preprocessing.size),
        "view": "central_crop" if share else "whole",
        "crop_share": str(share if share and not preprocessing.tile else 1.0),
        "interpolation": preprocessing.interpolation,
        "mean": json.dumps(preprocessing.normalization.mean),
        "std": json.dumps(preprocessing.normalization.std),
        "reading": preprocessing.as_json(),
    }


def describe(model: Pretrained) -> dict[str, str]:
    """Return what the backbone's library, and `open_model`, need beside its tensors, as text."""
    if model.architecture is None:
        raise UsageError(
            "This backbone is one of VISSL's own trunks, which torchvision, timm and detectron2 "
            "do not have. Use --format onnx, or vissl_uota.load_backbone."
        )
    name = model.architecture.removeprefix(transformers_models.PREFIX)
    arguments = {**model.arguments, **for_any_size(model.network)}
    description = {"library": "timm", "architecture": name}
    if name != model.architecture:
        pooling = arguments.pop("pooling", "")
        call = transformers_models.how_to_call(model.network.cpu(), model.example(), pooling)
        description |= {"library": "transformers", **call}
    description |= {"arguments": json.dumps(arguments), **input_description(model.preprocessing)}
    if name in ("uota_convnet", "uota_widened_resnet"):
        description["import"] = f"vissl_uota.models.{name.removeprefix('uota_')}"
    if (shape := fixed_input_size(model.network)) and shape != model.preprocessing.shape:
        description["resize_to"] = json.dumps(shape[0] if shape[0] == shape[1] else shape)
    return description


def write_safetensors(
    model: Pretrained, file: BinaryIO, tensors: dict[str, Tensor], facts: dict[str, str]
) -> None:
    """Write a backbone with its description, and beside them more `tensors` and `facts`."""
    metadata = {**facts, "format": "pt", **describe(model)}
    file.write(safetensors.torch.save(on_cpu(model.network.state_dict() | tensors), metadata))


def on_cpu(state: dict[str, Tensor]) -> dict[str, Tensor]:
    """Return contiguous copies, since safetensors refuses layers that share a tensor."""
    return {k: v.cpu().clone(memory_format=torch.contiguous_format) for k, v in state.items()}
