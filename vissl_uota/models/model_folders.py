"""A model's folder as Hugging Face has it: a config.json for timm or for transformers."""

import json
import re
from pathlib import Path
from typing import Any

import timm

from vissl_uota.data.reading import Reading
from vissl_uota.data.views.transforms import Normalization
from vissl_uota.errors import UsageError
from vissl_uota.models import transformers_models
from vissl_uota.models.backbone import IMAGENET, Contents
from vissl_uota.models.recognition import nearest_resnet
from vissl_uota.models.timm_models import create_timm_model

CONFIG = "config.json"


def read_model_folder(folder: Path) -> Contents:
    """Each library reads its own weights, and so renames those of its earlier versions."""
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if "architecture" in config:
            return _of_timm(folder, config)
        if "model_type" in config:
            return _of_transformers(folder, config)
    except UsageError:
        raise
    except Exception as problem:  # each library has its own errors for a folder that is not whole
        cause = " ".join(str(problem).split())[:300]
        raise UsageError(f"Cannot open the model in {folder}: {cause}") from problem
    raise UsageError(f"{folder / CONFIG} describes a model of neither timm nor transformers.")


def _of_timm(folder: Path, config: dict[str, Any]) -> Contents:
    name, arguments = config["architecture"], config.get("model_args", {})
    if not timm.is_model(name):
        raise UsageError(f"{folder} holds a {name}, which timm {timm.__version__} does not have.")
    model: Any = timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0)
    published = model.pretrained_cfg
    size = published["input_size"][-1]
    if published.get("fixed_input_size"):
        usual: Any = create_timm_model(name, arguments, on_meta=True).pretrained_cfg
        arguments = (
            arguments if usual["input_size"][-1] == size else {"img_size": size, **arguments}
        )
    normalization = Normalization(tuple(published["mean"]), tuple(published["std"]))
    reading = Reading(channels=arguments.get("in_chans", 3))
    return Contents(model.state_dict(), name, arguments, size, normalization, reading=reading)


def _of_transformers(folder: Path, config: dict[str, Any]) -> Contents:
    name, arguments, weights = transformers_models.read_folder(folder, config)
    if config["model_type"] == "resnet" and config.get("hidden_act", "relu") == "relu":
        # Under torchvision's names it also goes to detectron2.
        renamed = {_in_torchvision(key): value for key, value in weights.items()}
        twin, misfits = nearest_resnet(renamed)
        strided_elsewhere = ("downsample_in_first_stage", "downsample_in_bottleneck")
        if not misfits and not any(map(config.get, strided_elsewhere)):
            name, arguments, weights = twin, {}, renamed
    file = folder / "preprocessor_config.json"
    fed = json.loads(file.read_bytes()) if file.exists() else {}
    size = fed.get("do_center_crop") and fed.get("crop_size")
    size = size or fed.get("size") or config.get("image_size", 224)
    if isinstance(size, dict):
        size = size.get("height") or size["shortest_edge"]
    mean, std = fed.get("image_mean", IMAGENET.mean), fed.get("image_std", IMAGENET.std)
    scaled = Normalization(tuple(mean), tuple(std)) if fed.get("do_normalize", True) else None
    return Contents(weights, name, arguments, size, scaled or Normalization())


def _in_torchvision(key: str) -> str:
    key = key.replace("embedder.embedder.", "layer.0.")
    key = re.sub(r"encoder\.stages\.(\d)\.layers", lambda m: f"layer{int(m[1]) + 1}", key)
    key = re.sub(r"layer\.(\d)\.convolution", lambda m: f"conv{int(m[1]) + 1}", key)
    key = re.sub(r"layer\.(\d)\.normalization", lambda m: f"bn{int(m[1]) + 1}", key)
    key = key.replace("shortcut.convolution", "downsample.0")
    return key.replace("shortcut.normalization", "downsample.1")
