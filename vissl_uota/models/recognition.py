"""Telling a ResNet or a ViT from its tensors alone, for files that do not say what they hold."""

import math
import re
from collections.abc import Mapping

import torch
from torch import Tensor

from vissl_uota.models.timm_models import Arguments, create_timm_model

# timm and torchvision agree on these.
RESNETS = (
    *("resnet18", "resnet34", "resnet50", "resnet101", "resnet152"),
    *("resnext50_32x4d", "resnext101_32x8d", "wide_resnet50_2", "wide_resnet101_2"),
)
# No tensor shows the number of heads, so only the usual widths can be told.
_VITS = {192: "tiny", 384: "small", 768: "base", 1024: "large", 1280: "huge", 1536: "giant"}
_VIT_BLOCK = re.compile(r"blocks\.(\d+)\.attn\.qkv\.weight")


def nearest_resnet(weights: Mapping[str, Tensor]) -> tuple[str, int]:
    """The ResNet with the fewest tensors that `weights` lacks, adds or has in another shape."""

    def shapes(tensors: Mapping[str, Tensor]) -> set[tuple[str, torch.Size]]:
        return {
            (key, value.shape)
            for key, value in tensors.items()
            if key.startswith(("conv1", "bn1", "layer")) and not key.endswith("tracked")
        }

    misfits = {}
    for name in RESNETS:
        built = create_timm_model(name, {}, on_meta=True)
        misfits[name] = len(shapes(built.state_dict()) ^ shapes(weights))
        if misfits[name] == 0:
            break
    return min(misfits.items(), key=lambda item: item[1])


def as_widened_resnet(weights: Mapping[str, Tensor]) -> tuple[str, Arguments] | None:
    """timm's name and arguments for a ResNet whose stem, too, is wider than usual."""
    if not {"conv1.weight", "layer1.0.conv1.weight", "layer1.0.conv3.weight"} <= weights.keys():
        return None
    stem, inner = len(weights["conv1.weight"]), len(weights["layer1.0.conv1.weight"])
    if stem <= 64 or stem % 64:
        return None
    blocks = [key for key in weights if key.endswith(".conv1.weight")]
    layers = [sum(key.startswith(f"layer{stage}.") for key in blocks) for stage in (1, 2, 3, 4)]
    shape = {"widen": stem // 64, "layers": layers, "base_width": 64 * inner // stem}
    return "uota_widened_resnet", shape


def as_vit(weights: Mapping[str, Tensor]) -> tuple[str, Arguments, dict[str, Tensor]] | None:
    """timm's name and arguments for a ViT, with the tensors as timm has them."""
    # DINOv2 trains its blocks in chunks, and calls its gated layers by other names.
    weights = {re.sub(r"^blocks\.\d+\.(?=\d)", "blocks.", k): v for k, v in weights.items()}
    weights = {k.replace(".w12.", ".fc1.").replace(".w3.", ".fc2."): v for k, v in weights.items()}
    depth = sum(map(bool, map(_VIT_BLOCK.fullmatch, weights)))
    if not (depth and {"patch_embed.proj.weight", "pos_embed"} <= weights.keys()):
        return None
    width, _, patch, _ = weights["patch_embed.proj.weight"].shape
    if width not in _VITS:
        return None
    positions = weights["pos_embed"]
    if "register_tokens" in weights:  # timm gives no position to any token beside the patches
        weights["reg_token"] = weights.pop("register_tokens")
        weights["cls_token"] = weights["cls_token"] + positions[:, :1]
        weights["pos_embed"] = positions[:, 1:]
    grid = math.isqrt(positions.shape[1])
    arguments: Arguments = {"patch_size": patch, "img_size": grid * patch, "depth": depth}
    if "blocks.0.ls1.gamma" in weights and width not in (192, 1280):
        name = f"vit_{_VITS[width]}_patch14{'_reg4' * ('reg_token' in weights)}_dinov2"
        return name, arguments, weights
    if "cls_token" not in weights:
        arguments |= {"class_token": False, "global_pool": "avg", "fc_norm": False}
    if "fc_norm.weight" in weights:
        arguments |= {"global_pool": "avg", "fc_norm": True}
    if "norm_pre.weight" in weights:
        return None
    return f"vit_{_VITS[width]}_patch{14 if width > 1024 else 16}_224", arguments, weights
