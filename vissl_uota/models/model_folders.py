"""A model's folder as Hugging Face has it: a config.json for timm or for transformers."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import nn

from vissl_uota.errors import UsageError
from vissl_uota.models.backbone import Contents, create_backbone
from vissl_uota.models.timm_folders import read_timm_folder
from vissl_uota.models.transformers_folders import read_transformers_folder
from vissl_uota.models.weight_files import load_strictly

CONFIG = "config.json"


def read_model_folder(folder: Path) -> Contents:
    """Each library reads its own weights, and so renames those of its earlier versions."""
    with _refusing("model", folder):
        config = json.loads((folder / CONFIG).read_bytes())
        kind = config.get("architecture") or config.get("model_type")
    if not kind:
        raise UsageError(f"{folder / CONFIG} describes a model of neither timm nor transformers.")
    with _refusing(kind, folder):
        read = read_timm_folder if "architecture" in config else read_transformers_folder
        return read(folder, config)


def build_like_library(found: Contents, folder: Path) -> nn.Module:
    """The backbone of a folder, which must give the features that its own library gave."""
    assert found.architecture and found.sample
    images, expected = found.sample
    with _refusing(found.architecture, folder):
        if expected.ndim != 2:
            raise ValueError(
                f"it does not pool its output, whose shape for one image is {[*expected.shape[1:]]}"
            )
        network = create_backbone(found.architecture, found.arguments).eval()
        load_strictly(network, found.weights, folder)
        with torch.no_grad():
            error = (network(images) - expected).norm()
        if not error <= 1e-3 * expected.norm():
            raise ValueError("its features are not finite, or not those that its library gives")
    return network


@contextmanager
def _refusing(kind: str, folder: Path) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except Exception as problem:  # each library has its own errors for a folder that is not whole
        cause = " ".join(str(problem).split())[:300].rstrip(".") or type(problem).__name__
        raise UsageError(f"Cannot open the {kind} in {folder}: {cause}.") from problem
