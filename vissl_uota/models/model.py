"""`uota_model`: VISSL's model, with heads that stay in float32 under mixed precision."""

from typing import Any

import torch
from torch import Tensor, nn

import vissl_uota.models.trunk  # noqa: F401

from vissl.config import AttrDict
from vissl.models import register_model
from vissl.models.base_ssl_model import BaseSSLMultiInputOutputModel
from vissl.models.heads import register_model_head
from vissl.models.heads.mlp import MLP


@register_model("uota_model")
class UotaModel(BaseSSLMultiInputOutputModel):
    """Losses divide the heads' outputs by temperatures near 0.05, which would magnify bfloat16's
    rounding to several percent. The heads are a small part of the work."""

    def heads_forward(self, feats: list[Tensor], heads: nn.ModuleList) -> Any:
        with torch.autocast(feats[0].device.type, enabled=False):
            return super().heads_forward([features.float() for features in feats], heads)


@register_model_head("byol_head")
class ByolHead(nn.Module):
    """BYOL's projector, of widths `dims`, and predictor. Returns `[projection, prediction]`."""

    def __init__(self, model_config: AttrDict, dims: list[int], predictor_hidden: int) -> None:
        super().__init__()
        self.projector = MLP(model_config, dims, use_bn=True, use_relu=True)
        widths = [dims[-1], predictor_hidden, dims[-1]]
        self.predictor = MLP(model_config, widths, use_bn=True, use_relu=True)

    def forward(self, features: Tensor) -> list[Tensor]:
        projection = self.projector(features)
        return [projection, self.predictor(projection)]
