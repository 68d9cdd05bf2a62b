"""Telling which network a weights file holds. A ResNet or a ViT is told by its tensors alone."""

import json
import math
import re
from dataclasses import replace

import torch
from torch import Tensor

from vissl_uota.data.preprocessing import IMAGENET, Normalization, Preprocessing
from vissl_uota.data.views.transforms import Transform, following_views
from vissl_uota.errors import UsageError
from vissl_uota.models.checkpoint_info import IMAGENET_CROP, CheckpointInfo
from vissl_uota.models.hub import CONFIG
from vissl_uota.models.timm_models import Arguments, create_timm_model
from vissl_uota.models.transformers_models import PREFIX, pooling_argument
from vissl_uota.models.weight_files import Weights, WeightsFile
from vissl_uota.runs import migrations
from vissl_uota.runs.manifest import Manifest

# timm and torchvision agree on these.
RESNETS = (
    *("resnet18", "resnet34", "resnet50", "resnet101", "resnet152"),
    *("resnext50_32x4d", "resnext101_32x8d", "wide_resnet50_2", "wide_resnet101_2"),
)
# No tensor shows the number of heads, so only the usual widths can be told.
_VITS = {192: "tiny", 384: "small", 768: "base", 1024: "large", 1280: "huge", 1536: "giant"}
_SWAV_AUTHORS = Normalization(IMAGENET.mean, (0.228, 0.224, 0.225))
_TRAINING_ONLY = re.compile(r"pretrained.*|.*drop.*_rate|zero_init_last|checkpoint_path")
_PLAIN_RESNET = {"WIDTH_MULTIPLIER": 1, "NORM": "BatchNorm", "LAYER4_STRIDE": 2}
_VIT_BLOCK = re.compile(r"blocks\.(\d+)\.attn\.qkv\.weight")


def read_weights_file(file: WeightsFile) -> CheckpointInfo:
    """Say which network a file holds: by its description, its stored config, or its tensors."""
    if isinstance(version := file.content.get("format_version"), int):
        migrations.check_version(version, file.path)
    if file.description:
        return _by_description(file)
    if file.vissl_config:
        return _by_config(file)
    return replace(_by_tensors(file), crop=IMAGENET_CROP)


def _by_description(file: WeightsFile) -> CheckpointInfo:
    """An export describes its network and its input. Other files may name only the network."""
    weights, description = file.backbone().weights, file.description
    name, arguments = description["architecture"], json.loads(description.get("arguments", "{}"))
    if "reading" not in description:
        return CheckpointInfo(weights, name, arguments)
    if description.get("library") == "transformers":
        name, arguments = PREFIX + name, arguments | pooling_argument(description["output"])
    return CheckpointInfo(weights, name, arguments, Preprocessing.from_json(description["reading"]))


def _by_config(file: WeightsFile) -> CheckpointInfo:
    """No value is held to today's bounds: a model that was trained must open."""
    weights, trunk = file.backbone().weights, file.vissl_config["MODEL"]["TRUNK"]
    transforms = [Transform(**each) for each in file.vissl_config["DATA"]["TRAIN"]["TRANSFORMS"]]
    stored = Manifest(**file.content.get("manifest", {})).preprocessing  # stock VISSL writes none
    preprocessing = following_views(stored or migrations.upgrade_preprocessing(None), transforms)
    if trunk["NAME"] == "timm":
        name, arguments = trunk["TIMM"]["NAME"], trunk["TIMM"]["ARGS"]
        untagged = name.partition(".")[0]
        name = untagged if untagged in RESNETS else name
        shaping = {k: v for k, v in arguments.items() if not _TRAINING_ONLY.fullmatch(k)}
        return CheckpointInfo(weights, name, shaping, preprocessing)
    # VISSL's plain ResNet is opened as torchvision's, which every export can take.
    plain = trunk["NAME"] == "resnet" and _PLAIN_RESNET.items() <= trunk.get("RESNETS", {}).items()
    name, misfits = nearest_resnet(weights) if plain else ("", 1)
    return CheckpointInfo(weights, None if misfits else name, {}, preprocessing)


def _by_tensors(file: WeightsFile) -> CheckpointInfo:
    """Tell which network another project's checkpoint holds, or refuse it."""
    weights, place, others = file.backbone()
    remark = f", its network {place.rstrip('.')}" if place not in ("", "state_dict.") else ""
    if others:
        remark += f" (not {' or '.join(each.rstrip('.') for each in others)})"
    if vit := as_vit(weights):
        name, arguments, weights = vit
        if "base_encoder" in place and name.startswith("vit_small"):  # MoCo v3's own
            arguments["num_heads"] = 12
        size = min(224, arguments["img_size"])
        return CheckpointInfo(weights, name, arguments, Preprocessing(size=size), remark)
    swav = any("prototypes" in key or key.startswith("projection_head") for key in weights)
    normalization = _SWAV_AUTHORS if swav and not file.vissl_state else IMAGENET
    preprocessing = Preprocessing(normalization=normalization)
    if widened := as_widened_resnet(weights):
        return CheckpointInfo(weights, *widened, preprocessing, remark)
    name, misfits = nearest_resnet(weights)
    in_stages = sum(key.startswith(("layer1.", "layer2.")) for key in weights)
    if in_stages < 10 or misfits > len(weights):
        has_config = file.path.with_name(CONFIG).exists()
        advice = f" Pass its folder, which has a {CONFIG}." if has_config else ""
        raise UsageError(
            f"{file.path} holds no ResNet and no ViT of a usual width, and does not say which "
            f"network it holds. Its tensors begin with {', '.join(list(weights)[:3])}.{advice}"
        )
    return CheckpointInfo(weights, name, {}, preprocessing, remark)


def nearest_resnet(weights: Weights) -> tuple[str, int]:
    """The ResNet with the fewest tensors that `weights` lacks, adds or has in another shape."""

    def shapes(tensors: Weights) -> set[tuple[str, torch.Size]]:
        layers = (key for key in tensors if key.startswith(("conv1", "bn1", "layer")))
        return {(key, tensors[key].shape) for key in layers if not key.endswith("tracked")}

    misfits = {}
    for name in RESNETS:
        built = create_timm_model(name, {}, on_meta=True)
        misfits[name] = len(shapes(built.state_dict()) ^ shapes(weights))
        if misfits[name] == 0:
            break
    return min(misfits.items(), key=lambda item: item[1])


def as_widened_resnet(weights: Weights) -> tuple[str, Arguments] | None:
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


def as_vit(weights: Weights) -> tuple[str, Arguments, dict[str, Tensor]] | None:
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
        registers = "_reg4" if "reg_token" in weights else ""
        return f"vit_{_VITS[width]}_patch14{registers}_dinov2", arguments, weights
    if "cls_token" not in weights:
        arguments |= {"class_token": False, "global_pool": "avg", "fc_norm": False}
    if "fc_norm.weight" in weights:
        arguments |= {"global_pool": "avg", "fc_norm": True}
    if "norm_pre.weight" in weights:
        return None
    return f"vit_{_VITS[width]}_patch{14 if width > 1024 else 16}_224", arguments, weights
