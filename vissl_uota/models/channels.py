"""Giving a trained network another number of input channels."""

import json
from collections.abc import Mapping

from timm.models import adapt_input_conv
from torch import Tensor, nn

from vissl_uota.models import transformers_models
from vissl_uota.models.timm_models import Arguments


def with_channels(architecture: str, arguments: Arguments, channels: int) -> Arguments:
    """The arguments that build it for so many."""
    if architecture.startswith(transformers_models.PREFIX):
        config = json.loads(arguments["config"])
        if config.get("num_channels", 3) == channels:
            return arguments
        return arguments | {
            "config": json.dumps(config | {"num_channels": channels}, sort_keys=True)
        }
    others = {key: value for key, value in arguments.items() if key != "in_chans"}
    return others if channels == 3 else others | {"in_chans": channels}


def adapted(weights: Mapping[str, Tensor], network: nn.Module) -> dict[str, Tensor]:
    """`weights`, with a first layer for grey or RGB fitted to that of `network`.

    The filters are summed for grey, and for more channels repeated and scaled down, as timm does.
    """
    wanted, fitted = network.state_dict(), dict(weights)
    for key, value in weights.items():
        shape = wanted.get(key, value).shape
        if value.ndim == 4 and value.shape[1] in (1, 3) and value.shape[1] != shape[1]:
            in_colour = value.expand(-1, 3, -1, -1) * (value.shape[1] / 3)
            fitted[key] = adapt_input_conv(shape[1], in_colour.contiguous())
    return fitted
