"""A backbone's weights in the form that another tool loads, with all that it needs to know."""

import json
import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any, BinaryIO

import safetensors.torch
import torch
from torch import Tensor

from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.models import transformers_models
from vissl_uota.models.detectron2_names import to_detectron2
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.recognition import RESNETS
from vissl_uota.models.timm_models import fixed_input_size, for_any_size
from vissl_uota.models.weight_files import DESCRIPTION


def write_export(model: Pretrained, form: str, output: Path) -> str:
    """Write the file, and return how to load it."""
    if form != "safetensors" and model.reading.channels == 1:
        model = model.with_channels(3)  # which gives the same features for grey as RGB
    description, name = describe(model), model.architecture
    if form != "safetensors" and (name not in RESNETS or model.arguments):
        changed = f" with {model.arguments}" if name in RESNETS else ""
        raise UsageError(
            f"{form} has no {name}{changed}; it takes {', '.join(RESNETS)}. Use --format "
            "safetensors or onnx."
        )
    with write_result(output, model.path) as file:
        if form == "safetensors":
            write_safetensors(model, file)
            return _how_to_build(description)
        if form == "torchvision":
            weights: Any = OrderedDict(_weights(model))
            # The one place beside its tensors that a state dict has, and strict loading allows.
            weights._metadata = {DESCRIPTION: description}
            torch.save(weights, file)
            return f"torchvision.models.{name}() loads it, with fc = nn.Identity()"
        settings = detectron2_settings(model)
        content = {"__author__": "vissl-uota", "matching_heuristics": True, **description}
        content["settings"], renamed = json.dumps(settings), detectron2_weights(model)
        if output.suffix == ".pkl":  # detectron2 chooses its reader by the suffix
            arrays = {key: value.numpy() for key, value in renamed.items()}
            pickle.dump({**content, "model": arrays}, file, protocol=4)
        else:
            torch.save({**content, "model": renamed}, file)
        listed = " ".join(f"{key} {value}".replace(", ", ",") for key, value in settings.items())
        return f"detectron2 loads it as MODEL.WEIGHTS, with {listed}"


def write_safetensors(
    model: Pretrained, file: BinaryIO, more: dict[str, Tensor] | None = None, **facts: str
) -> None:
    metadata = {"format": "pt", **describe(model), **facts}
    file.write(safetensors.torch.save(_weights(model) | (more or {}), metadata))


def _weights(model: Pretrained) -> dict[str, Tensor]:
    """Copies, since safetensors refuses layers that share a tensor."""
    state = model.network.state_dict()
    return {k: v.cpu().clone(memory_format=torch.contiguous_format) for k, v in state.items()}


def detectron2_weights(model: Pretrained) -> dict[str, Tensor]:
    weights = _weights(model)
    return {to_detectron2(k): v for k, v in weights.items() if not k.endswith("batches_tracked")}


def detectron2_pixel_scale(model: Pretrained) -> tuple[list[float], list[float]]:
    """The mean and the std, for pixels from 0 to 255."""
    mean, std = model.normalization.mean, model.normalization.std
    return [round(255 * value, 4) for value in mean], [round(255 * value, 4) for value in std]


def detectron2_settings(model: Pretrained) -> dict[str, object]:
    mean, std = detectron2_pixel_scale(model)
    block: Any = model.network.get_submodule("layer1.0")
    bottleneck, groups = hasattr(block, "conv3"), block.conv2.groups
    blocks = sum(isinstance(layer, type(block)) for layer in model.network.modules())
    return {
        "MODEL.RESNETS.DEPTH": 2 + blocks * (3 if bottleneck else 2),
        "MODEL.RESNETS.RES2_OUT_CHANNELS": 256 if bottleneck else 64,
        "MODEL.RESNETS.NUM_GROUPS": groups,
        "MODEL.RESNETS.WIDTH_PER_GROUP": block.conv2.out_channels // groups,
        "MODEL.RESNETS.STRIDE_IN_1X1": False,
        "INPUT.FORMAT": "RGB",
        "MODEL.PIXEL_MEAN": mean,
        "MODEL.PIXEL_STD": std,
    }


def input_description(model: Pretrained) -> dict[str, str]:
    share = model.reading.crop_share
    return {
        "image_size": str(model.image_size),
        "view": "central_crop" if share else "whole",
        "crop_share": str(share if share and not model.reading.tile else 1.0),
        "interpolation": model.reading.interpolation,
        "mean": json.dumps(model.normalization.mean),
        "std": json.dumps(model.normalization.std),
        "reading": model.reading.as_text(),
    }


def describe(model: Pretrained) -> dict[str, str]:
    """What its library, and `open_model`, need beside the tensors, as text."""
    if model.architecture is None:
        raise UsageError(
            "This backbone is one of VISSL's own trunks, which torchvision, timm and detectron2 "
            "do not have. Use --format onnx, or vissl_uota.load_backbone."
        )
    name = model.architecture.removeprefix(transformers_models.PREFIX)
    arguments = {**model.arguments, **for_any_size(model.network)}
    pooling = arguments.pop("pooling", "") if name != model.architecture else ""
    description = {
        "library": "timm" if name == model.architecture else "transformers",
        "architecture": name,
        "arguments": json.dumps(arguments),
        **input_description(model),
    }
    if description["library"] == "transformers":
        description |= transformers_models.how_to_call(
            model.network.cpu(), model.example(), pooling
        )
    if name in ("uota_convnet", "uota_widened_resnet"):
        description["import"] = f"vissl_uota.models.{name.removeprefix('uota_')}"
    if (shape := fixed_input_size(model.network)) and shape != model.shape:
        description["resize_to"] = json.dumps(shape[0] if shape[0] == shape[1] else shape)
    return description


def _how_to_build(description: dict[str, str]) -> str:
    arguments = json.loads(description["arguments"])
    if description["library"] == "transformers":
        options = "".join(f", {k}={v}" for k, v in arguments.items() if k != "config")
        call = "".join(f", {k}={v}" for k, v in json.loads(description["call_arguments"]).items())
        return (
            f"transformers.{description['class']}.from_pretrained(None, config=CONFIG, state_dict="
            f"TENSORS{options}) loads it, with the config in its metadata's `arguments`. Its "
            f"features are model(images{call}).{description['output']}"
        )
    listed = "".join(f", {key}={value!r}" for key, value in arguments.items())
    text = f"timm.create_model({description['architecture']!r}, num_classes=0{listed}) loads it"
    if module := description.get("import"):
        text += f", after import {module}"
    if size := description.get("resize_to"):
        text += f". Resize its input bilinearly to {size} pixels, the only size that it takes"
    return text
