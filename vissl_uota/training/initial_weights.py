"""`MODEL.WEIGHTS_INIT.PARAMS_FILE`: starting from existing weights, loaded strictly."""

import logging
from collections.abc import Set
from pathlib import Path
from typing import Any

from torch import nn

from vissl_uota.errors import UsageError
from vissl_uota.models.loading import open_model, weights_path
from vissl_uota.models.weight_files import backbone_weights, load_strictly, read_weights_file
from vissl_uota.training.recipes import absolute

from vissl.config import AttrDict
from vissl.utils.io import cache_url, is_url


def locate(cfg: AttrDict, explicit: Set[str], before: dict[str, Any]) -> None:
    """Name the file itself. With `FOLLOW`, the trunk and its input become that file's.

    `before` is the config of the run that is resumed, which needs the file no more.
    """
    init = cfg.MODEL.WEIGHTS_INIT
    if before:
        init.PARAMS_FILE = before["MODEL"]["WEIGHTS_INIT"]["PARAMS_FILE"]
        if init.FOLLOW:
            cfg.MODEL.TRUNK = AttrDict(before["MODEL"]["TRUNK"])
            for split in ("TRAIN", "TEST"):
                cfg.DATA[split].TRANSFORMS = before["DATA"][split]["TRANSFORMS"]
        return
    if not init.PARAMS_FILE:
        if init.FOLLOW:
            raise UsageError("Name the model as config.MODEL.WEIGHTS_INIT.PARAMS_FILE=MODEL.")
        return
    if is_url(init.PARAMS_FILE):
        init.PARAMS_FILE = cache_url(init.PARAMS_FILE, f"{cfg.CHECKPOINT.DIR}/params_file_cache/")
    init.PARAMS_FILE = str(weights_path(absolute(init.PARAMS_FILE)))
    if init.FOLLOW:
        _follow(cfg, explicit)


def load(model: Any, settings: AttrDict) -> None:
    """The whole trunk must load. The heads do too if the file has the very same ones."""
    path = Path(settings.WEIGHTS_INIT.PARAMS_FILE)
    content = read_weights_file(path)
    trunk = getattr(model.trunk, "base_model", model.trunk)
    load_strictly(getattr(trunk, "_feature_blocks", trunk), backbone_weights(content, path), path)

    saved = content.get("classy_state_dict", {}).get("base_model", {}).get("model", {})
    evaluation = settings.FEATURE_EVAL_SETTINGS
    if evaluation.EVAL_MODE_ON and evaluation.EVAL_TRUNK_AND_HEAD:
        load_strictly(model.heads, saved.get("heads", {}), path)
    elif not evaluation.EVAL_MODE_ON and _fit(model.heads, saved.get("heads", {})):
        model.heads.load_state_dict(saved["heads"])
    else:
        logging.info("Loaded the trunk from %s; the heads start afresh.", path)


def _fit(heads: nn.Module, weights: dict[str, Any]) -> bool:
    ours, theirs = ({k: v.shape for k, v in each.items()} for each in (heads.state_dict(), weights))
    return ours == theirs


def _follow(cfg: AttrDict, explicit: Set[str]) -> None:
    model = open_model(cfg.MODEL.WEIGHTS_INIT.PARAMS_FILE)
    if model.architecture and not any(key.startswith("MODEL.TRUNK") for key in explicit):
        cfg.MODEL.TRUNK.NAME = "timm"
        cfg.MODEL.TRUNK.TIMM = AttrDict({"NAME": model.architecture, "ARGS": model.arguments})
    for split in ("TRAIN", "TEST"):
        if any(key.startswith(f"DATA.{split}.TRANSFORMS") for key in explicit):
            continue
        for transform in cfg.DATA[split].TRANSFORMS:
            if "size" in transform:
                transform["size"] = round(transform["size"] * model.image_size / 224)
            if transform["name"] == "Normalize":
                normalization = model.normalization
                transform.update(mean=list(normalization.mean), std=list(normalization.std))
