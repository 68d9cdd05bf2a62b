"""Any backbone that we can open, under detectron2's FPN."""

import json
from collections.abc import Iterable, Sequence

import torch
import torch.nn.functional as F
from detectron2 import modeling
from detectron2.config import CfgNode
from detectron2.layers import ShapeSpec
from detectron2.modeling.backbone.fpn import LastLevelMaxPool
from timm.layers import convert_sync_batchnorm
from torch import Tensor, nn

from vissl_uota.errors import UsageError
from vissl_uota.models.architectures import as_backbone, create_model
from vissl_uota.models.backbone import Backbone
from vissl_uota.models.loading import Pretrained

_STRIDES = {"res2": 4, "res3": 8, "res4": 16, "res5": 32}
_NORMS = ("SyncBN", "BN", "FrozenBN")
_PROBE_SIDE = 224


class BottomUp(modeling.Backbone):
    """Gives a backbone's maps the names and the exact strides that a ResNet's have in detectron2.

    For a stride that the backbone lacks, as a plain ViT lacks all but one, its nearest map is
    resized. Layers that no map depends on are frozen, since training on several GPUs fails if a
    weight gets no gradient.

    Args:
        names: The maps to give, from "res2" to "res5".
        norm: What becomes of batch norm: "SyncBN", "BN" or "FrozenBN".
        freeze_at: Freeze all that makes the maps up to a stride of `2 ** freeze_at`.
    """

    def __init__(self, backbone: Backbone, names: Sequence[str], norm: str, freeze_at: int) -> None:
        super().__init__()
        channels = backbone.channels
        self.backbone = convert_sync_batchnorm(backbone) if norm == "SyncBN" else backbone
        self._out_features = list(names)
        self._out_feature_strides = {name: _STRIDES[name] for name in names}
        self._sources = {name: _nearest(channels, _STRIDES[name]) for name in names}
        self._out_feature_channels = {name: channels[s] for name, s in self._sources.items()}
        self._freeze(norm == "FrozenBN", freeze_at)
        self.train()

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        """Turn `[n, c, h, w]` into maps `[n, channels, h / stride, w / stride]`, by name."""
        maps = self.backbone.features(images).maps
        return {
            name: _at_stride(maps[source], source, _STRIDES[name], images.shape[2:])
            for name, source in self._sources.items()
        }

    def train(self, mode: bool = True) -> "BottomUp":
        """Set the mode. A frozen batch norm keeps its statistics."""
        super().train(mode)
        for layer in self._batch_norms():
            if layer.affine and not layer.weight.requires_grad:
                layer.eval()
        return self

    @torch.enable_grad()
    def _freeze(self, batch_norms: bool, freeze_at: int) -> None:
        blank = torch.zeros(1, self.backbone.in_channels, _PROBE_SIDE, _PROBE_SIDE)
        maps = self.backbone.eval().features(blank).maps
        trained = self._behind([maps[stride] for stride in self._sources.values()])
        trained -= self._behind([each for stride, each in maps.items() if stride <= 2**freeze_at])
        if batch_norms:
            trained -= {weight for layer in self._batch_norms() for weight in layer.parameters()}
        for weight in self.parameters():
            weight.requires_grad_(weight in trained)

    def _behind(self, maps: list[Tensor]) -> set[Tensor]:
        """Return the weights that `maps` depend on."""
        if not maps:
            return set()
        weights = [each for each in self.parameters() if each.requires_grad]
        sums = [each.sum() for each in maps]
        gradients = torch.autograd.grad(sums, weights, retain_graph=True, allow_unused=True)
        return {w for w, gradient in zip(weights, gradients, strict=True) if gradient is not None}

    def _batch_norms(self) -> list[nn.modules.batchnorm._BatchNorm]:
        return [e for e in self.modules() if isinstance(e, nn.modules.batchnorm._BatchNorm)]


@modeling.BACKBONE_REGISTRY.register()
def build_timm_fpn_backbone(cfg: CfgNode, input_shape: ShapeSpec) -> modeling.FPN:
    """Build MODEL.BACKBONE.ARCHITECTURE with random weights, under the FPN that `cfg` describes."""
    architecture, _, text = cfg.MODEL.BACKBONE.ARCHITECTURE.partition(" ")
    arguments, fpn, norm = json.loads(text or "{}"), cfg.MODEL.FPN, cfg.MODEL.RESNETS.NORM
    if norm not in _NORMS:
        raise UsageError(f"For {architecture}, MODEL.RESNETS.NORM is one of {', '.join(_NORMS)}.")
    if not fpn.IN_FEATURES or set(fpn.IN_FEATURES) - _STRIDES.keys():
        raise UsageError(f"For {architecture}, MODEL.FPN.IN_FEATURES are among {list(_STRIDES)}.")
    backbone = as_backbone(create_model(architecture, arguments), architecture, arguments)
    bottom_up = BottomUp(backbone, fpn.IN_FEATURES, norm, cfg.MODEL.BACKBONE.FREEZE_AT)
    top = LastLevelMaxPool()
    return modeling.FPN(bottom_up, fpn.IN_FEATURES, fpn.OUT_CHANNELS, fpn.NORM, top, fpn.FUSE_TYPE)


NAME = build_timm_fpn_backbone.__name__


def architecture_setting(model: Pretrained) -> str:
    """Return MODEL.BACKBONE.ARCHITECTURE: the network's name, then its arguments as JSON.

    They are one text, because detectron2 would evaluate the JSON alone as Python.
    """
    return f"{model.architecture} {json.dumps(model.arguments)}"


def _nearest(strides: Iterable[int], wanted: int) -> int:
    return min(strides, key=lambda stride: max(stride / wanted, wanted / stride))


def _at_stride(maps: Tensor, stride: int, wanted: int, shape: Sequence[int]) -> Tensor:
    """Resize maps of images of this `shape` from one stride to another.

    Cells that cover the backbone's own padding are cut off, so that the others stay in place.
    """
    rows, columns = (-(-side // wanted) for side in shape)
    covered = [round(cells * stride / wanted) for cells in maps.shape[2:]]
    size = max(covered[0], rows), max(covered[1], columns)
    if size != maps.shape[2:]:
        maps = F.interpolate(maps, size, mode="area" if wanted >= 2 * stride else "bilinear")
    return maps[:, :, :rows, :columns]
