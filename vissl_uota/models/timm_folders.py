"""A folder in timm's layout, fed and pooled as that library does it."""

import logging
import re
from pathlib import Path
from typing import Any

import timm
import torch
from PIL import Image

from vissl_uota.data.preprocessing import Normalization
from vissl_uota.errors import UsageError
from vissl_uota.models.checkpoint_info import CheckpointInfo, model_input, sample_input
from vissl_uota.models.timm_models import Arguments, create_timm_model, ignores_an_edge
from vissl_uota.models.transformers_models import from_pretrained_strictly, library
from vissl_uota.models.weight_files import load_strictly

_CROP = ("crop_pct", "crop_mode", "test_input_size", "test_crop_pct")


@torch.no_grad()
def read_timm_folder(folder: Path, config: dict[str, Any]) -> CheckpointInfo:
    """Let timm load the folder, whose config.json is `config`, and record what it built."""
    if not timm.is_model(name := config["architecture"]):
        raise UsageError(f"{folder} holds a {name}, which timm {timm.__version__} does not have.")
    is_wrapped = config.get("model_type") == "timm_wrapper"
    model = _load_with_transformers(folder) if is_wrapped else _load_with_timm(folder)
    data_config = timm.data.resolve_model_data_config(model)
    shape = data_config["input_size"]
    mean, std = (_for_each(shape[0], data_config[key]) for key in ("mean", "std"))
    interpolation = Image.Resampling[data_config["interpolation"].upper()].name.lower()
    preprocessing = model_input(shape, Normalization(mean, std), interpolation)
    crop = {k: v for k, v in (model.pretrained_cfg | data_config).items() if k in _CROP}
    arguments, images = _arguments(name, config.get("model_args") or {}, model), sample_input(shape)
    sample = images, model(images)
    return CheckpointInfo(model.state_dict(), name, arguments, preprocessing, "", crop, sample)


def _load_with_timm(folder: Path) -> Any:
    """Load a folder strictly. Without a classifier, timm only logs a tensor that is missing."""

    def refuse_missing(record: logging.LogRecord) -> bool:
        if missing := re.match(r"Missing keys \(([^,)]+)", record.getMessage()):
            raise ValueError(f"{missing[1]} is missing from its weights")
        return record.levelno >= logging.WARNING

    log = logging.getLogger(timm.models.load_pretrained.__module__)
    level = log.level
    log.setLevel(logging.INFO)
    log.addFilter(refuse_missing)
    try:
        return timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0).eval()
    finally:
        log.removeFilter(refuse_missing)
        log.setLevel(level)


def _load_with_transformers(folder: Path) -> Any:
    """transformers saves a model of timm under names that timm does not find."""
    with library() as transformers:
        wrapper = from_pretrained_strictly(transformers.TimmWrapperModel, folder)
    model = timm.create_model(f"local-dir:{folder}", num_classes=0).eval()
    load_strictly(model, wrapper.timm_model.state_dict(), folder)
    return model


def _arguments(name: str, stated: Arguments, model: Any) -> Arguments:
    """`stated`, and what timm takes from the model's `pretrained_cfg` as it builds it."""
    channels, height, width = model.pretrained_cfg["input_size"]
    arguments = dict(stated) if channels == 3 else {"in_chans": channels, **stated}
    if model.pretrained_cfg.get("fixed_input_size"):
        usual: Any = create_timm_model(name, arguments, on_meta=True).pretrained_cfg
        if tuple(usual["input_size"][1:]) != (height, width):
            arguments = {"img_size": height if height == width else [height, width], **arguments}
    return arguments | {"dynamic_img_pad": False} if ignores_an_edge(model) else arguments


def _for_each(channels: int, values: tuple[float, ...]) -> tuple[float, ...]:
    if len(values) not in (1, channels):
        raise ValueError(f"it takes {channels} channel(s), but has {len(values)} means or stds")
    return tuple(values) * (channels // len(values))
