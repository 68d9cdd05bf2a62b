"""Finetuning one of detectron2's detectors."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from vissl_uota.api.arguments import Overrides, Place, as_count, as_path
from vissl_uota.detection.recognition import require_detectron2
from vissl_uota.errors import UsageError
from vissl_uota.process import preserved_process_state


@preserved_process_state()
def finetune_detectron2(
    config_file: Place,
    model: Place | None,
    output: Place | None,
    *,
    train_images: Place | None = None,
    train_json: Place | None = None,
    val_images: Place | None = None,
    val_json: Place | None = None,
    options: Overrides = None,
    resume: bool = False,
    eval_only: bool = False,
    num_gpus: int = 1,
    num_machines: int = 1,
    machine_rank: int = 0,
    dist_url: str = "auto",
) -> dict[str, float]:
    """Do what `detect --config-file` does, and return detectron2's figures, such as "bbox/AP50".

    There are none without validation images, and on any machine but the first. The arguments that
    are not listed here are the command's flags.

    Args:
        config_file: A YAML file, or a shipped name such as "mask_rcnn_R_50_FPN_1x".
        model: MODEL.WEIGHTS: a pretrained model or a finetuned detector. None keeps the config's.
        output: OUTPUT_DIR, which `predict` then takes. None keeps the config's.
        options: detectron2's settings, as a dict or as a list of KEY, VALUE, KEY, VALUE, ...
    """
    require_detectron2("Finetuning an R-CNN")
    from vissl_uota.detection.launch import Request, detect

    if isinstance(options, str):
        raise UsageError(f"options must be a dict or a list, but is {options!r}.")
    pairs = options.items() if isinstance(options, Mapping) else [options or ()]
    places = {"MODEL.WEIGHTS": model, "OUTPUT_DIR": output}
    given = [*pairs, *((key, place) for key, place in places.items() if place is not None)]
    request = Request(
        config_file=os.fspath(config_file),
        opts=[_as_text(word) for words in given for word in words],
        train_images=_optional_path(train_images),
        train_json=_optional_path(train_json),
        val_images=_optional_path(val_images),
        val_json=_optional_path(val_json),
        resume=resume,
        eval_only=eval_only,
        num_gpus=as_count("num_gpus", num_gpus, 1, least=0),
        num_machines=as_count("num_machines", num_machines, 1),
        machine_rank=as_count("machine_rank", machine_rank, 0, least=0),
        dist_url=dist_url,
    )
    return detect(request)


def _optional_path(place: Place | None) -> Path | None:
    return None if place is None else as_path(place)


def _as_text(value: object) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
