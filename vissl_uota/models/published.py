"""Finding the backbone among the wrappers, heads and twins of another project's checkpoint."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

# What stands before one of these names is a backbone's place: that of a ResNet, of a ResNet's
# layers in an `nn.Sequential`, or of a ViT.
_LANDMARK = re.compile(
    r"(?P<place>(.*?\.)??)((?P<numbered>7)\.0\.conv1|layer4\.0\.conv1|patch_embed\.proj)\.weight"
)
_NUMBERED = {"0": "conv1", "1": "bn1", "4": "layer1", "5": "layer2", "6": "layer3", "7": "layer4"}
# DINO, iBOT, MSN and I-JEPA evaluate their moving average. MoCo and BYOL evaluate the other one.
_PREFERRED = re.compile(r"teacher|^target_encoder\.(module\.)?$")
_PASSED_OVER = re.compile(r"momentum|encoder_k|target|ema\b")
# For other architectures, outermost first. Where any key has one, the others are dropped.
_PREFIXES = (
    *("state_dict.", "model.", "model_state_dict.", "module.", "_orig_mod.", "encoder_q."),
    *("base_encoder.", "trunk.", "base_model.", "_feature_blocks.", "backbone."),
)


class FoundBackbone(NamedTuple):
    """The one backbone that was chosen from a checkpoint.

    Attributes:
        weights: Under the backbone's own names. Those of a classifier or head may remain.
        place: What stood before those names.
        others: The places of the file's other backbones.
    """

    weights: dict[str, Tensor]
    place: str = ""
    others: tuple[str, ...] = ()


def find_backbone(content: Mapping[str, object]) -> FoundBackbone:
    """Pick the backbone's tensors from a checkpoint, however deeply they are nested."""
    tensors = dict(_tensors(content))
    marks = {mark["place"]: mark for mark in map(_LANDMARK.fullmatch, tensors) if mark}
    # A hybrid ViT has a ResNet inside it.
    places = [p for p in marks if not any(p.startswith(f"{o}patch_embed.") for o in marks)]
    if not places or any(key.endswith(".stem.conv1.norm.weight") for key in tensors):
        for prefix in _PREFIXES:
            tensors = _inside(tensors, prefix) or tensors
        return FoundBackbone(tensors)
    place, *others = sorted(
        places, key=lambda each: (not _PREFERRED.search(each), bool(_PASSED_OVER.search(each)))
    )
    weights = _inside(tensors, place)
    if marks[place]["numbered"]:
        parts = ((key.partition("."), value) for key, value in weights.items())
        weights = {f"{_NUMBERED.get(first, first)}.{rest}": v for (first, _, rest), v in parts}
    return FoundBackbone(weights, place, tuple(others))


def _tensors(content: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, Tensor]]:
    for key, value in content.items():
        is_float_array = isinstance(value, np.ndarray) and value.dtype.kind == "f"
        if isinstance(value, Mapping):
            yield from _tensors(value, f"{prefix}{key}.")
        elif isinstance(value, Tensor) or is_float_array:
            yield f"{prefix}{key}", torch.as_tensor(value)


def _inside(tensors: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
