"""A backbone's weights in the form that another tool loads."""

import json
import pickle
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.models.detectron2_names import to_detectron2
from vissl_uota.models.loading import RESNETS, Pretrained

FORMATS = ("torchvision", "safetensors", "detectron2")


def write_export(model: Pretrained, form: str, output: Path) -> str:
    """Write the file, and return how to load it."""
    if form not in FORMATS:
        raise UsageError(f"There is no format {form!r}. Choose from {', '.join(FORMATS)}.")
    weights = {key: value.contiguous() for key, value in model.network.state_dict().items()}
    name = model.architecture
    if name is None:
        raise UsageError(
            "This backbone is one of VISSL's own trunks, which torchvision, timm and detectron2 "
            "do not have. Use vissl_uota.load_backbone."
        )
    if form != "safetensors" and (name not in RESNETS or model.arguments):
        raise UsageError(
            f"{form} has no {name}{f' with {model.arguments}' if model.arguments else ''}; it "
            f"takes {', '.join(RESNETS)}. Use --format safetensors."
        )
    with write_result(output, model.path) as file:
        if form == "torchvision":
            torch.save(weights, file)
            return f"torchvision.models.{name}() loads it, with fc = nn.Identity()"
        if form == "safetensors":
            file.write(safetensors.torch.save(weights, {"format": "pt", **_description(model)}))
            arguments = "".join(f", {key}={value!r}" for key, value in model.arguments.items())
            ours = ", after import vissl_uota.models.convnet" if name == "uota_convnet" else ""
            return f"timm.create_model({name!r}, num_classes=0{arguments}) loads it{ours}"
        content = {"__author__": "vissl-uota", "matching_heuristics": True, **_description(model)}
        renamed = detectron2_weights(model)
        if output.suffix == ".pkl":  # detectron2 chooses its reader by the suffix
            arrays = {key: value.numpy() for key, value in renamed.items()}
            pickle.dump({**content, "model": arrays}, file, protocol=4)
        else:
            torch.save({**content, "model": renamed}, file)
        return "detectron2 loads it as MODEL.WEIGHTS, with RGB input and STRIDE_IN_1X1 False"


def detectron2_weights(model: Pretrained) -> dict[str, Tensor]:
    return {
        to_detectron2(key): value.contiguous()
        for key, value in model.network.state_dict().items()
        if not key.endswith("num_batches_tracked")
    }


def _description(model: Pretrained) -> dict[str, str]:
    """What `open_model` needs beside the tensors, as text."""
    return {
        "architecture": str(model.architecture),
        "arguments": json.dumps(model.arguments),
        "image_size": str(model.image_size),
        "mean": json.dumps(model.normalization.mean),
        "std": json.dumps(model.normalization.std),
    }
