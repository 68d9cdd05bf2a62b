"""A ResNet under detectron2's names, with the options that detectron2 needs for it."""

import json
import pickle
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from vissl_uota.export.torchvision import plain_resnet
from vissl_uota.files import write_result
from vissl_uota.models.description import on_cpu
from vissl_uota.models.detectron2_names import to_detectron2
from vissl_uota.models.loading import Pretrained


def write(model: Pretrained, output: Path) -> str:
    """Write the file, and return how to load it."""
    model, description = plain_resnet(model, "detectron2")
    settings, weights = detectron2_settings(model), detectron2_weights(model)
    content = {"__author__": "vissl-uota", "matching_heuristics": True, **description}
    content["settings"] = json.dumps(settings)
    with write_result(output, model.path) as file:
        if output.suffix == ".pkl":  # detectron2 chooses its reader by the suffix
            arrays = {key: value.numpy() for key, value in weights.items()}
            pickle.dump({**content, "model": arrays}, file, protocol=4)
        else:
            torch.save({**content, "model": weights}, file)
    listed = " ".join(f"{key} {value}".replace(", ", ",") for key, value in settings.items())
    return f"detectron2 loads it as MODEL.WEIGHTS, with {listed}"


def detectron2_weights(model: Pretrained) -> dict[str, Tensor]:
    """Return a ResNet's tensors under detectron2's names."""
    weights = on_cpu(model.network.state_dict())
    return {to_detectron2(k): v for k, v in weights.items() if not k.endswith("batches_tracked")}


def detectron2_settings(model: Pretrained) -> dict[str, object]:
    """Return the options of detectron2 that build and feed this ResNet."""
    mean, std = pixel_scale(model)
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


def pixel_scale(model: Pretrained) -> list[list[float]]:
    """Return the mean and the standard deviation of each channel, for pixels from 0 to 255."""
    own = model.preprocessing.normalization
    return [[round(255 * value, 4) for value in each] for each in (own.mean, own.std)]
