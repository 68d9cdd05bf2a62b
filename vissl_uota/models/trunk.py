"""`timm`: one VISSL trunk for all of timm's backbones."""

from typing import Any

from torch import Tensor, nn

import vissl_uota.compat  # noqa: F401
from vissl_uota.errors import UsageError
from vissl_uota.models.timm_models import create_timm_model

from vissl.config import AttrDict
from vissl.models.trunks import get_model_trunk, register_model_trunk


@register_model_trunk("timm")
class TimmTrunk(nn.Module):
    """The model `TRUNK.TIMM.NAME`, built with `TRUNK.TIMM.ARGS`. It yields pooled features."""

    def __init__(self, model_config: AttrDict, model_name: str) -> None:
        super().__init__()
        settings = model_config.TRUNK.TIMM
        # VISSL's tools expect a trunk's weights under this name.
        self._feature_blocks = create_timm_model(settings.NAME, settings.ARGS)

    def forward(self, images: Tensor, out_feat_keys: list[str] | None = None) -> list[Tensor]:
        if out_feat_keys and list(out_feat_keys) != ["flatten"]:
            raise UsageError(f"The timm trunk has the one feature 'flatten', not {out_feat_keys}.")
        return [self._feature_blocks(images)]


class VisslBackbone(nn.Module):
    """One of VISSL's own trunks, called like any other backbone."""

    def __init__(self, model_config: dict[str, Any]) -> None:
        super().__init__()
        name = model_config["TRUNK"]["NAME"]
        self.trunk = get_model_trunk(name)(AttrDict(model_config), name)

    def forward(self, images: Tensor) -> Tensor:
        return self.trunk(images, [])[0].flatten(1)
