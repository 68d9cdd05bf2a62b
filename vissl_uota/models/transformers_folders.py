"""A folder in transformers' layout, fed and pooled as that library does it."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UsageError
from vissl_uota.models import transformers_models
from vissl_uota.models.checkpoint_info import IMAGENET_CROP, CheckpointInfo, sample_input
from vissl_uota.models.hub import has_processor
from vissl_uota.models.image_processors import Probed, probe_processor
from vissl_uota.models.recognition import nearest_resnet
from vissl_uota.models.transformers_models import from_pretrained_strictly
from vissl_uota.models.weight_files import Weights

_OF_A_TASK = ("architectures", "id2label", "label2id", "auto_map", "torch_dtype", "dtype")
# These can do without a saved processor. Their makers use ImageNet's mean and std, or else the
# defaults of the family's processor. ViT is not here: Google's and DINO's differ.
_FED_AS_FOR_IMAGENET = (
    *("convnext", "convnextv2", "deit", "dinov2", "dinov2_with_registers", "regnet", "resnet"),
    *("swin", "swinv2", "vit_mae", "vit_msn"),
)
_DEFAULT_PROCESSORS = {
    "clip_vision_model": "CLIPImageProcessor",
    "siglip_vision_model": "SiglipImageProcessor",
}
_WITHOUT_PROCESSOR = ", with its family's usual mean and std in place of a saved image processor"


@torch.no_grad()
def read_transformers_folder(folder: Path, config: dict[str, Any]) -> CheckpointInfo:
    """Let transformers load the folder, whose config.json is `config`, and record what it built.

    Of an image-text model, only the image half is taken.
    """
    with transformers_models.library() as transformers:
        settings = _image_settings(transformers, folder, config)
        channels = getattr(settings, "num_channels", 3)
        preprocessing, crop, bgr = _input(transformers, folder, settings, channels)
        model_class = transformers.MODEL_MAPPING[type(settings)]
        options = _pooler_option(model_class, settings, config)
        model = from_pretrained_strictly(model_class, folder, config=settings, **options)
        images = sample_input((channels, *preprocessing.shape))
        given = images.flip(1) if bgr else images
        pooling, features = transformers_models.pooled_by_library(model, given)
    weights: Weights = transformers_models.published_weights(model, options)
    if bgr:
        weights = _taking_rgb(weights)
    own = {k: v for k, v in settings.to_diff_dict().items() if k not in _OF_A_TASK}
    text = json.dumps({**own, "model_type": settings.model_type}, sort_keys=True)
    name = transformers_models.PREFIX + settings.model_type
    arguments = {"config": text, **options, **transformers_models.pooling_argument(pooling)}
    if twin := _as_torchvision_resnet(config, weights):  # which also goes to detectron2
        (name, weights), arguments = twin, {}
    remark, sample = "" if has_processor(folder) else _WITHOUT_PROCESSOR, (images, features)
    return CheckpointInfo(weights, name, arguments, preprocessing, remark, crop, sample)


def _image_settings(transformers: Any, folder: Path, config: dict[str, Any]) -> Any:
    """Return the config of the model's image half, or refuse a model that has none."""
    if (kind := config["model_type"]) not in transformers.CONFIG_MAPPING:
        raise UsageError(
            f"{folder} holds a {kind}, which transformers {transformers.__version__} does not "
            "have. Code that comes with a model is never run."
        )
    whole = transformers.CONFIG_MAPPING[kind].from_dict(config)
    settings = getattr(whole, "vision_config", whole)
    if hasattr(settings, "mask_ratio"):  # a masked autoencoder would hide most of the image
        settings.mask_ratio = 0.0
    model_class = transformers.MODEL_MAPPING.get(type(settings), None)
    if getattr(model_class, "main_input_name", "") != "pixel_values" or whole.is_encoder_decoder:
        raise UsageError(f"{folder} holds a {kind}, which has no backbone for images.")
    return settings


def _input(transformers: Any, folder: Path, settings: Any, channels: int) -> Probed:
    """Probe the saved image processor, or else return what is usual for the family."""
    size = getattr(settings, "image_size", None) or 224
    height, width = (size, size) if isinstance(size, int) else size
    if has_processor(folder):
        processor = transformers.AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)
        return probe_processor(processor, channels, height)
    if channels == 3 and settings.model_type in _FED_AS_FOR_IMAGENET:
        usual = Preprocessing(size=height, aspect=width / height, interpolation="bicubic")
        return usual, IMAGENET_CROP, False
    if channels == 3 and (name := _DEFAULT_PROCESSORS.get(settings.model_type)):
        usual, crop, bgr = probe_processor(getattr(transformers, name)(), channels, 224)
        return replace(usual, size=height, aspect=width / height), crop, bgr
    raise UsageError(
        f"{folder} holds a {settings.model_type} without its image processor, so nothing says "
        "how its input is normalised. Save that there too: "
        "transformers.AutoImageProcessor.from_pretrained(ITS_BASE_MODEL).save_pretrained(FOLDER)"
    )


def _pooler_option(model_class: Any, settings: Any, config: dict[str, Any]) -> dict[str, bool]:
    """ViT's classifiers never use or train its pooler. Those of data2vec add one."""
    if config.get("architectures") == ["Data2VecVisionForImageClassification"]:
        return {"add_pooling_layer": True}
    with torch.device("meta"):
        pooler = getattr(model_class(settings), "pooler", None)
    return {"add_pooling_layer": False} if hasattr(pooler, "dense") else {}


def _taking_rgb(weights: Weights) -> Weights:
    """The weights of a model for BGR, with the filters of its first layer in the other order."""
    first = next(key for key, value in weights.items() if value.ndim == 4 and value.shape[1] == 3)
    return {**weights, first: weights[first].flip(1)}


def _as_torchvision_resnet(config: dict[str, Any], weights: Weights) -> tuple[str, Weights] | None:
    """Return the name and the weights of the same ResNet in torchvision, if there is one."""
    plain = config["model_type"] == "resnet" and config.get("hidden_act", "relu") == "relu"
    if not plain or any(map(config.get, ("downsample_in_first_stage", "downsample_in_bottleneck"))):
        return None
    renamed = {_in_torchvision(key): value for key, value in weights.items()}
    twin, misfits = nearest_resnet(renamed)
    return None if misfits else (twin, renamed)


def _in_torchvision(key: str) -> str:
    key = key.replace("embedder.embedder.", "layer.0.")
    key = re.sub(r"encoder\.stages\.(\d)\.layers", lambda m: f"layer{int(m[1]) + 1}", key)
    key = re.sub(r"layer\.(\d)\.convolution", lambda m: f"conv{int(m[1]) + 1}", key)
    key = re.sub(r"layer\.(\d)\.normalization", lambda m: f"bn{int(m[1]) + 1}", key)
    key = key.replace("shortcut.convolution", "downsample.0")
    return key.replace("shortcut.normalization", "downsample.1")
