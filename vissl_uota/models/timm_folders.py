"""A folder in timm's layout, fed and pooled as that library does it."""

import logging
import re
from pathlib import Path
from typing import Any

import timm
import torch
from PIL import Image

from vissl_uota.data.reading import Reading
from vissl_uota.data.views.transforms import Normalization
from vissl_uota.errors import UsageError
from vissl_uota.models import transformers_models
from vissl_uota.models.backbone import Contents, sample_input
from vissl_uota.models.timm_models import Arguments, create_timm_model, ignores_an_edge
from vissl_uota.models.weight_files import load_strictly

_CROP = ("crop_pct", "crop_mode", "test_input_size", "test_crop_pct")


@torch.no_grad()
def read_timm_folder(folder: Path, config: dict[str, Any]) -> Contents:
    if not timm.is_model(name := config["architecture"]):
        raise UsageError(f"{folder} holds a {name}, which timm {timm.__version__} does not have.")
    model = _unwrapped(folder) if config.get("model_type") == "timm_wrapper" else _loaded(folder)
    fed = timm.data.resolve_model_data_config(model)
    channels, height, width = fed["input_size"]
    images = sample_input(fed["input_size"])
    interpolation = Image.Resampling[fed["interpolation"].upper()].name.lower()
    return Contents(
        model.state_dict(),
        name,
        _arguments(name, config.get("model_args") or {}, model),
        height,
        Normalization(*(_for_each(channels, fed[key]) for key in ("mean", "std"))),
        reading=Reading(channels=channels, aspect=width / height, interpolation=interpolation),
        crop={k: v for k, v in (model.pretrained_cfg | fed).items() if k in _CROP},
        sample=(images, model(images)),
    )


def _loaded(folder: Path) -> Any:
    """Asked for no classifier, timm leaves a missing tensor at random, and only logs that."""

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


def _unwrapped(folder: Path) -> Any:
    """transformers saves a model of timm under names that timm does not find."""
    with transformers_models.library() as transformers:
        wrapper = transformers_models.loaded(transformers.TimmWrapperModel, folder)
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
