"""Building a network from the name of its architecture, for any number of input channels."""

import json
from pathlib import Path

from timm.models import adapt_input_conv
from torch import nn

from vissl_uota.models import transformers_models
from vissl_uota.models.backbone import Backbone
from vissl_uota.models.timm_models import Arguments, TimmBackbone, create_timm_model
from vissl_uota.models.transformers_models import TransformersBackbone
from vissl_uota.models.vissl_trunks import VisslBackbone
from vissl_uota.models.weight_files import Weights, load_strictly


def create_model(architecture: str, arguments: Arguments) -> nn.Module:
    """Build a plain module from images `[n, channels, h, w]` to features `[n, width]`.

    Args:
        architecture: A name in timm, or `transformers:MODEL_TYPE`.
        arguments: What the library builds it with. The weights are random.
    """
    if architecture.startswith(transformers_models.PREFIX):
        return transformers_models.create_transformers_model(**arguments)
    return create_timm_model(architecture, arguments)


def as_backbone(model: nn.Module, architecture: str | None, arguments: Arguments) -> Backbone:
    """Wrap a module that `create_model` built, or a VISSL trunk, whose architecture is None."""
    if architecture is None:
        return VisslBackbone(model)
    if architecture.startswith(transformers_models.PREFIX):
        in_channels = json.loads(arguments["config"]).get("num_channels", 3)
        return TransformersBackbone(model, in_channels, arguments.get("pooling", ""))
    return TimmBackbone(model, arguments.get("in_chans", 3))


def with_channels(architecture: str, arguments: Arguments, channels: int) -> Arguments:
    """Return the arguments that build the architecture for images of so many `channels`."""
    if architecture.startswith(transformers_models.PREFIX):
        config = json.loads(arguments["config"])
        if config.get("num_channels", 3) == channels:
            return arguments
        config["num_channels"] = channels
        return arguments | {"config": json.dumps(config, sort_keys=True)}
    others = {key: value for key, value in arguments.items() if key != "in_chans"}
    return others if channels == 3 else others | {"in_chans": channels}


def load_adapted(network: nn.Module, weights: Weights, source: Path) -> None:
    """Load `weights` strictly, with a first layer for grey or RGB fitted to that of `network`.

    The filters are summed for grey, and for more channels repeated and scaled down, as timm does.
    """
    wanted, fitted = network.state_dict(), dict(weights)
    for key, value in weights.items():
        shape = wanted.get(key, value).shape
        if value.ndim == 4 and value.shape[1] in (1, 3) and value.shape[1] != shape[1]:
            in_colour = value.expand(-1, 3, -1, -1) * (value.shape[1] / 3)
            fitted[key] = adapt_input_conv(shape[1], in_colour.contiguous())
    load_strictly(network, fitted, source)
