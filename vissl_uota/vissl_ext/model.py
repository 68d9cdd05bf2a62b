"""VISSL's model around our backbones and heads, and seen as a `Network`."""

import inspect
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from pydantic import JsonValue
from torch import Tensor, nn

from vissl_uota.errors import UsageError
from vissl_uota.models.architectures import as_backbone, create_model, load_adapted
from vissl_uota.models.backbone import Backbone
from vissl_uota.models.network import Network, Outputs, run_with_maps
from vissl_uota.models.stored_pyramid import pyramid_among
from vissl_uota.models.vissl_trunks import PooledTrunk, VisslBackbone
from vissl_uota.models.weight_files import Weights, load_strictly

from vissl.config import AttrDict
from vissl.models import register_model
from vissl.models.base_ssl_model import BaseSSLMultiInputOutputModel as VisslModel
from vissl.models.heads import MODEL_HEADS_REGISTRY
from vissl.models.heads.mlp import MLP
from vissl.models.trunks import register_model_trunk


@register_model("uota_model")
class UotaModel(VisslModel):
    """VISSL's model, with heads that stay in float32 under mixed precision."""

    def __init__(self, model_config: AttrDict, optimizer_config: AttrDict) -> None:
        super().__init__(model_config, optimizer_config)
        if any(hasattr(head, "on_maps") for head in self.heads):
            backbone = backbone_of(self.trunk)
            _ = (
                backbone.channels
            )  # measured now, since within a step it would spoil autocast's cache
            self.features = backbone.features

    def forward(self, batch: Any, with_maps: bool = False) -> Any:
        """VISSL's pass, or `with_maps` that of `Network.outputs_and_maps`."""
        return (
            run_with_maps(self.features, self.heads, batch) if with_maps else super().forward(batch)
        )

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
        self._feature_blocks = create_model(settings.NAME, settings.ARGS)
        self.architecture, self.arguments = settings.NAME, settings.ARGS

    def forward(self, images: Tensor, out_feat_keys: list[str] | None = None) -> list[Tensor]:
        if out_feat_keys and list(out_feat_keys) != ["flatten"]:
            raise UsageError(f"The timm trunk has the one feature 'flatten', not {out_feat_keys}.")
        return [self._feature_blocks(images)]


def backbone_of(trunk: nn.Module) -> Backbone:
    """Return one of VISSL's registered trunks behind the interface that gives feature maps."""
    if isinstance(trunk, TimmTrunk):
        return as_backbone(trunk._feature_blocks, trunk.architecture, trunk.arguments)
    return VisslBackbone(PooledTrunk(trunk))


def register_head(name: str, head: Callable[..., nn.Module]) -> None:
    """Put one of a method's `own_heads` into VISSL's registry of heads."""

    def build(model_config: AttrDict, **arguments: JsonValue) -> nn.Module:
        for key, parameter in inspect.signature(head).parameters.items():
            if parameter.annotation is bool and not isinstance(arguments.get(key, False), bool):
                raise TypeError(f"{key} must be true or false")
        return head(partial(MLP, model_config, use_bn=True, use_relu=True), **arguments)

    MODEL_HEADS_REGISTRY[name] = build


class HostedNetwork(Network):
    """VISSL's model as a `Network`. `run` calls it through what averages the ranks' gradients."""

    def __init__(
        self, model: VisslModel, precision: torch.dtype | None, run: Callable[..., Any]
    ) -> None:
        super().__init__(PooledTrunk(model.trunk), model.heads, precision)
        self._run = run

    def outputs(self, views: list[Tensor]) -> Outputs:
        return self._run(views)[0]

    def outputs_and_maps(self, views: list[Tensor]) -> tuple[Outputs, list[Tensor]]:
        return self._run(views, with_maps=True)

    def as_backbone(self) -> Backbone:
        return backbone_of(self.backbone.get_submodule("trunk"))


def load_initial_weights(model: VisslModel, weights: Weights, heads: Weights, path: Path) -> None:
    """Load what `initial_weights` has read from `path`.

    The whole trunk must load. The heads do too if the file has the very same ones, and otherwise
    only a pyramid, if both have one.
    """
    trunk = getattr(model.trunk, "base_model", model.trunk)
    backbone = getattr(trunk, "_feature_blocks", trunk)
    load_adapted(backbone, weights, path)

    evaluation = model.model_config.FEATURE_EVAL_SETTINGS
    ours, theirs = ({k: v.shape for k, v in x.items()} for x in (model.heads.state_dict(), heads))
    if evaluation.EVAL_TRUNK_AND_HEAD if evaluation.EVAL_MODE_ON else ours == theirs:
        load_strictly(model.heads, heads, path)
    elif pyramid_among(model.heads.state_dict()) and pyramid_among(heads):
        load_strictly(model.heads[0].pyramid, pyramid_among(heads), path)
    else:
        logging.info("Loaded the trunk from %s; the heads start afresh.", path)
