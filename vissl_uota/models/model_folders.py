"""A model's folder as Hugging Face has it: a config.json for timm or for transformers."""

import json
from pathlib import Path

import torch
from torch import nn

from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.models.architectures import create_model
from vissl_uota.models.checkpoint_info import CheckpointInfo
from vissl_uota.models.hub import CONFIG
from vissl_uota.models.timm_folders import read_timm_folder
from vissl_uota.models.transformers_folders import read_transformers_folder
from vissl_uota.models.weight_files import load_strictly


def read_model_folder(folder: Path) -> CheckpointInfo:
    """Read a folder with its own library, which also renames the weights of earlier versions."""
    with as_usage_error(f"Cannot open the model in {folder}", Exception):
        config = json.loads((folder / CONFIG).read_bytes())
        kind = config.get("architecture") or config.get("model_type")
    if not kind:
        raise UsageError(f"{folder / CONFIG} describes a model of neither timm nor transformers.")
    # Each library has its own errors for a folder that is not whole.
    with as_usage_error(f"Cannot open the {kind} in {folder}", Exception):
        read = read_timm_folder if "architecture" in config else read_transformers_folder
        return read(folder, config)


def build_like_library(info: CheckpointInfo, folder: Path) -> nn.Module:
    """Build a folder's network, and check that it gives the features that its library gave."""
    assert info.architecture and info.sample
    images, expected = info.sample
    with as_usage_error(f"Cannot open the {info.architecture} in {folder}", Exception):
        if expected.ndim != 2:
            shape = list(expected.shape[1:])
            raise ValueError(f"it does not pool its output, whose shape for one image is {shape}")
        network = create_model(info.architecture, info.arguments).eval()
        load_strictly(network, info.weights, folder)
        with torch.no_grad():
            error = (network(images) - expected).norm()
        if not error <= 1e-3 * expected.norm():
            raise ValueError("its features are not finite, or not those that its library gives")
    return network
