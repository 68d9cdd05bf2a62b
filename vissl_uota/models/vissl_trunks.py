"""VISSL's own trunks as backbones. Only VISSL can build them, and it is started only for that."""

import math
from typing import Any

from torch import Tensor, nn

from vissl_uota.models.backbone import Backbone, tokens_as_map, with_layer_outputs
from vissl_uota.models.weight_files import WeightsFile, load_strictly


class PooledTrunk(nn.Module):
    """A VISSL trunk as a plain module, from images `[n, 3, h, w]` to features `[n, width]`."""

    def __init__(self, trunk: nn.Module) -> None:
        super().__init__()
        self.trunk = trunk

    def forward(self, images: Tensor) -> Tensor:
        return self.trunk(images, [])[0].flatten(1)


class VisslBackbone(Backbone):
    """A `PooledTrunk` as a backbone. A transformer's one map is its tokens after the last norm."""

    def _stages(self, images: Tensor) -> tuple[Tensor, list[Tensor]]:
        trunk: Any = self.model.trunk
        if hasattr(trunk, "patch_embed"):  # ViT, ConViT and XCiT
            pooled, (tokens,) = with_layer_outputs(self.model, ["trunk.norm"], images)
            whole = math.ceil if hasattr(trunk, "cls_attn_blocks") else math.floor  # XCiT pads
            rows, columns = (whole(n / trunk.patch_embed.patch_size[0]) for n in images.shape[2:])
            return pooled, [tokens_as_map(tokens, rows, columns)]
        names = getattr(trunk, "feat_eval_mapping", None) or getattr(trunk, "all_feat_names", None)
        names = list(names or trunk._feature_blocks)
        outputs = trunk(images, names)
        unpooled = (x for name, x in zip(names, outputs, strict=True) if "avg" not in name)
        return outputs[-1].flatten(1), [each for each in unpooled if each.ndim == 4]


def restore_trunk(file: WeightsFile) -> PooledTrunk:
    """Build the VISSL trunk that a checkpoint's config names, with the checkpoint's weights."""
    import vissl_uota.compat  # noqa: F401  (starting VISSL takes seconds)

    from vissl.config import AttrDict
    from vissl.models.trunks import get_model_trunk

    model_config = AttrDict(file.vissl_config["MODEL"])
    trunk = get_model_trunk(model_config.TRUNK.NAME)(model_config, model_config.TRUNK.NAME)
    state = {key.removeprefix("base_model."): v for key, v in file.vissl_state["trunk"].items()}
    load_strictly(trunk, state, file.path)
    return PooledTrunk(trunk)
