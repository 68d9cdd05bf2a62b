"""A ResNet as the state dict that torchvision loads."""

from collections import OrderedDict
from pathlib import Path
from typing import Any

import torch

from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.models.description import describe, on_cpu
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.recognition import RESNETS
from vissl_uota.models.weight_files import DESCRIPTION
from vissl_uota.tasks.task_model import finetuning_record


def write(model: Pretrained, output: Path) -> str:
    """Write the file, and return how to load it."""
    model, description = plain_resnet(model, "torchvision")
    weights: Any = OrderedDict(on_cpu(model.network.state_dict()))
    # This is the one place beside its tensors that a state dict has, and strict loading allows.
    weights._metadata = {DESCRIPTION: description}
    with write_result(output, model.path) as file:
        torch.save(weights, file)
    return f"torchvision.models.{model.architecture}() loads it, with fc = nn.Identity()"


def plain_resnet(model: Pretrained, library: str) -> tuple[Pretrained, dict[str, str]]:
    """Return the model for RGB, and its description. Refuse it if `library` lacks its network."""
    if model.preprocessing.channels == 1:
        model = model.with_channels(3)  # which gives the same features for grey as RGB
    description, name = describe(model), model.architecture
    if name not in RESNETS or model.arguments:
        changed = f" with {model.arguments}" if name in RESNETS else ""
        raise UsageError(
            f"{library} has no {name}{changed}; it takes {', '.join(RESNETS)}. Use --format "
            "safetensors or onnx."
        )
    return model, description | finetuning_record(model)
