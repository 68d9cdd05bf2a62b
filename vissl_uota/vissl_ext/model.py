"""VISSL's model around our backbones and heads, and seen as a `Network`."""

import inspect
import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from pydantic import JsonValue
from torch import Tensor, nn

from vissl_uota.errors import UsageError
from vissl_uota.models.backbone import create_backbone
from vissl_uota.models.channels import adapted
from vissl_uota.models.loading import initial_weights
from vissl_uota.models.network import Network
from vissl_uota.models.weight_files import WeightsFile, load_strictly

from vissl.config import AttrDict
from vissl.models import register_model
from vissl.models.base_ssl_model import BaseSSLMultiInputOutputModel
from vissl.models.heads import MODEL_HEADS_REGISTRY
from vissl.models.heads.mlp import MLP
from vissl.models.trunks import get_model_trunk, register_model_trunk


@register_model("uota_model")
class UotaModel(BaseSSLMultiInputOutputModel):
    """Its heads stay in float32 under mixed precision, as a `Network`'s do."""

    def heads_forward(self, feats: list[Tensor], heads: nn.ModuleList) -> Tensor | list[Tensor]:
        with torch.autocast(feats[0].device.type, enabled=False):
            return super().heads_forward([features.float() for features in feats], heads)


@register_model_trunk("timm")
class TimmTrunk(nn.Module):
    """The model `TRUNK.TIMM.NAME`, built with `TRUNK.TIMM.ARGS`. It yields pooled features."""

    def __init__(self, model_config: AttrDict, model_name: str) -> None:
        super().__init__()
        settings = model_config.TRUNK.TIMM
        # VISSL's tools expect a trunk's weights under this name.
        self._feature_blocks = create_backbone(settings.NAME, settings.ARGS)

    def forward(self, images: Tensor, out_feat_keys: list[str] | None = None) -> list[Tensor]:
        if out_feat_keys and list(out_feat_keys) != ["flatten"]:
            raise UsageError(f"The timm trunk has the one feature 'flatten', not {out_feat_keys}.")
        return [self._feature_blocks(images)]


def register_head(name: str, head: Callable[..., nn.Module]) -> None:
    """`head` is one of a method's `own_heads`."""

    def build(model_config: AttrDict, **arguments: JsonValue) -> nn.Module:
        for key, parameter in inspect.signature(head).parameters.items():
            if parameter.annotation is bool and not isinstance(arguments.get(key, False), bool):
                raise TypeError(f"{key} must be true or false")
        return head(partial(MLP, model_config, use_bn=True, use_relu=True), **arguments)

    MODEL_HEADS_REGISTRY[name] = build


class TrunkAsBackbone(nn.Module):
    def __init__(self, trunk: nn.Module) -> None:
        super().__init__()
        self.trunk = trunk

    def forward(self, images: Tensor) -> Tensor:
        return self.trunk(images, [])[0].flatten(1)


class HostedNetwork(Network):
    """`run` calls `model`, through whatever averages the ranks' gradients."""

    def __init__(
        self,
        model: BaseSSLMultiInputOutputModel,
        precision: torch.dtype | None,
        run: Callable[[list[Tensor]], Sequence[Tensor | list[Tensor]]],
    ) -> None:
        super().__init__(TrunkAsBackbone(model.trunk), model.heads, precision)
        self._run = run

    def outputs(self, views: list[Tensor]) -> Tensor | list[Tensor]:
        return self._run(views)[0]


def restore_trunk(file: WeightsFile) -> nn.Module:
    """The backbone of a checkpoint, where that is one of VISSL's own trunks."""
    model_config = AttrDict(file.vissl_config["MODEL"])
    trunk = get_model_trunk(model_config.TRUNK.NAME)(model_config, model_config.TRUNK.NAME)
    state = {key.removeprefix("base_model."): v for key, v in file.vissl_state["trunk"].items()}
    load_strictly(trunk, state, file.path)
    return TrunkAsBackbone(trunk)


def load_initial_weights(model: BaseSSLMultiInputOutputModel, path: Path) -> None:
    """The whole trunk must load. The heads do too if the file has the very same ones."""
    trunk = getattr(model.trunk, "base_model", model.trunk)
    weights, heads = initial_weights(path)
    backbone = getattr(trunk, "_feature_blocks", trunk)
    load_strictly(backbone, adapted(weights, backbone), path)

    evaluation = model.model_config.FEATURE_EVAL_SETTINGS
    ours, theirs = ({k: v.shape for k, v in x.items()} for x in (model.heads.state_dict(), heads))
    if evaluation.EVAL_TRUNK_AND_HEAD if evaluation.EVAL_MODE_ON else ours == theirs:
        load_strictly(model.heads, heads, path)
    else:
        logging.info("Loaded the trunk from %s; the heads start afresh.", path)
