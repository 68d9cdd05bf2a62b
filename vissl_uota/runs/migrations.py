"""All knowledge of older formats. Each function turns what was stored into today's form.

Format 1 is what versions 0.1 and 0.2 wrote. No other module may ask whether a key is absent.
"""

import copy
import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from vissl_uota.data.finding import find_images, root_of
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import PAPER_CROP_SHARE, Normalization, Preprocessing
from vissl_uota.data.views.transforms import Transform, following_views
from vissl_uota.errors import UsageError
from vissl_uota.runs import manifest
from vissl_uota.runs.fingerprint import fingerprint
from vissl_uota.runs.manifest import ImageSet, Manifest, Start, SubjectSource, Teacher

NO_CHECKSUM = b""  # what follows the rows of an `ImageTable` of format 1
_RETUNED = [
    "MODEL.HEAD.PARAMS",
    "OPTIMIZER.param_schedulers.lr.start_value",
    "OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_value",
    "OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_lr_batch_size",
]
_OF_MOCO = ["LOSS.moco_uota_loss.momentum", "LOSS.moco_uota_loss.queue_size"]
# The small recipes of these losses changed these keys while format 1 was being written.
RETUNED_IN_FORMAT_1 = {
    "byol_uota_loss": [*_RETUNED, "LOSS.byol_uota_loss.momentum"],
    "moco_uota_loss": [*_RETUNED, *_OF_MOCO, "DATA.TRAIN.BATCHSIZE_PER_REPLICA"],
}
# What distil_uota had in format 1, where today's recipe differs.
_FIRST_DISTILLATION = {
    "START.MODEL": "timm/resnet18.a1_in1k",
    "TEACHER.SIZE_LIMIT": 224,
    "OPTIMIZER.weight_scale": 0.2,
}
# How these shipped recipes weighted views in format 1, where today's differ.
_BY_IDENTITY = {"UOTA.COVARIANCE": "identity", "UOTA.COVARIANCE_MOMENTUM": 0.0}
_UNSHRUNK = {"UOTA.TAU": 50.0, "UOTA.SHRINKAGE": 0.0, "UOTA.COVARIANCE_MOMENTUM": 0.9}
_FIRST_WEIGHTING: dict[str, Mapping[str, object]] = {
    "pretrain/distil_uota": _BY_IDENTITY,
    "pretrain/distil_uota_small": _BY_IDENTITY,
    "pretrain/swav_uota_small": _UNSHRUNK,
    "pretrain/dino_uota_small": _UNSHRUNK,
    "pretrain/moco_multicrop_uota_small": _UNSHRUNK,
}
# The keys under which format 1 kept in its config what is now in the manifest, or is gone.
_OF_A_SPLIT = "IMAGE_LIST IMAGE_ROOT ABOUT FINGERPRINT DATASET_FILE LOCAL_COPY BOXES_DIGEST"
_NO_SETTINGS = {
    "DATA": "READING",
    "DATA.TRAIN": _OF_A_SPLIT,
    "DATA.TEST": _OF_A_SPLIT,
    "START": "PATH DIGEST ABOUT",
    "TEACHER": "PATH DIGEST ABOUT WIDTH",
    "OPTIMIZER": "stage_rates",
    "CHECKPOINT": "RETUNED FITTED RESUME_FILE",
    "HOOKS.KNN": "DATA IMAGE_LIST",
}
_COPIED_INTO_A_METHOD = ("name", "uota", "setup", "embedding_dim")
# Built-in arms of a study that can no longer be trained. Their rows still count as steered arms.
REMOVED_ARMS = ("steer_model",)
# A fact of a study, which the next command that continues it fills in.
NOT_RECORDED = "not recorded"


def check_version(version: int, path: Path) -> None:
    """Refuse the file at `path` if a later release has written it."""
    if version > (newest := manifest.FORMAT_VERSION):
        cause = f"{path} has format version {version}, and this release reads up to {newest}"
        raise UsageError(f"{cause}. Upgrade vissl-uota.")


def upgrade_preprocessing(text: str | None) -> Preprocessing:
    """Read the JSON that a run, a detector or an export has stored. None is the oldest rule.

    Format 1 kept the size and the normalisation elsewhere, and numbered its rules of decoding.
    """
    if not text:
        return Preprocessing(full=True, plain_decoding=True)
    facts = json.loads(text)
    facts.setdefault("plain_decoding", facts.pop("version", 1) == 1)
    return Preprocessing.from_json(json.dumps(facts))


def upgrade_checkpoint(content: dict[str, Any], path: Path) -> dict[str, Any]:
    """Split the config of a checkpoint of format 1 into a config and a manifest.

    Only `content` is read. A checkpoint of stock VISSL has neither, and is returned as it is.
    """
    check_version(content.get("format_version", 0), path)
    if "manifest" in content or "config" not in content:
        return content
    old, config = content["config"], copy.deepcopy(content["config"])
    for section, keys in _NO_SETTINGS.items():
        for key in keys.split():
            _section(config, section).pop(key, None)
    if "uota" in (loss := _section(config, f"LOSS.{config['LOSS']['name']}")):
        for key in _COPIED_INTO_A_METHOD:
            loss.pop(key, None)
    if _section(config, "UOTA").get("SUBJECTS") == "model":
        config["UOTA"]["SUBJECTS"] = "auto"
    upgraded = {"config": config, "manifest": _manifest(old).model_dump()}
    return {"tally": {}, "broken": {}, **content, **upgraded}


def upgrade_optimizer(saved: dict[str, Any], fresh: dict[str, Any]) -> dict[str, Any]:
    """Complete an optimiser's `saved` state dict from that of a `fresh` one.

    The first runs had no groups for the parameters that VISSL misses, which come last.
    """
    added = fresh["param_groups"][len(saved["param_groups"]) :]
    numbers = {number for group in added for number in group["params"]}
    state = {number: each for number, each in fresh["state"].items() if number in numbers}
    return {"state": saved["state"] | state, "param_groups": saved["param_groups"] + added}


def with_fingerprints(images: dict[str, ImageSet], folder: Path) -> dict[str, ImageSet]:
    """Add the fingerprints that the run in `folder` lacks, from its lists or else from its data."""
    images = dict(images)
    for name, known in images.items():
        if known.paths and not known.fingerprint:
            files = folder / Path(known.file).name, Path(known.file)
            lists = (ImageList.load_if_whole(Path(known.root), file) for file in files)
            with suppress(UsageError):
                found = next(filter(None, lists), None) or find_images(Path(known.paths[0]))
                images[name] = known.model_copy(update={"fingerprint": fingerprint(found)})
    return images


def folder_of_split(data: Path, split: str) -> Path:
    """Where the first runs looked for "train" or "val". They knew no other layout of splits."""
    return data / split if (data / "train").is_dir() and (data / "val").is_dir() else data


def has_paths(known: ImageSet, paths: list[str], whole_folder: Path) -> bool:
    """Whether `known` was listed from `paths`. The first runs stored only their `whole_folder`."""
    return known.paths == paths or (not known.about and known.paths == [str(whole_folder)])


def kept_settings(config: dict[str, Any], loss: str) -> list[str]:
    """The keys for which a resumed run of format 1 keeps its values, unless they are overridden.

    Such a run recorded neither its recipe's name nor its overrides. So the rest of the command
    must still give its settings, or another recipe could not be told from its own.

    Args:
        loss: The name of the loss that the command asks for.
    """
    followed = ["MODEL.TRUNK", "DATA.TRAIN.TRANSFORMS", "DATA.TEST.TRANSFORMS"]
    retuned = RETUNED_IN_FORMAT_1.get(loss, []) if config["LOSS"]["name"] == loss else []
    kept = followed if config["MODEL"]["WEIGHTS_INIT"]["FOLLOW"] else retuned
    return [*kept, *_FIRST_DISTILLATION] if loss == "distil_uota_loss" else kept


def implied_settings(config: dict[str, Any], start: Start | None) -> dict[str, Any]:
    """What a run of format 1 left unset, and would be settled otherwise today, given its start."""
    if not start or _section(config, "HOOKS.KNN").get("EVERY_EPOCHS") is not None:
        return {}
    return {"HOOKS.KNN.EVERY_EPOCHS": math.ceil(config["OPTIMIZER"]["num_epochs"] / 10)}


def why_removed(key: str, value: object) -> str | None:
    """Why a setting of an earlier release does nothing now, if the dotted `key` is one."""
    section, _, name = key.rpartition(".")
    if (key, value) == ("UOTA.SUBJECTS", "model"):
        return "a model's own maps no longer steer its training"
    if key == "CHECKPOINT.RETUNED":
        return "a resumed run now keeps all of its stored settings"
    if name in _NO_SETTINGS.get(section, "").split():
        return "a run now keeps that in its manifest.json"
    return None


def upgrade_comparison(facts: dict[str, Any]) -> dict[str, Any]:
    """A comparison.json that names no crop was measured on the central one."""
    return {"crop_share": PAPER_CROP_SHARE, **facts}


def upgrade_export(content: dict[str, Any], path: Path) -> dict[str, Any]:
    """An export or a task model: its description, and its tensors under "state_dict"."""
    upgraded = _upgrade_description(content, path)
    if "format_version" not in content and "classes" in content:
        upgraded = _as_task_model(upgraded)
    return _with_blank_novelty(upgraded)


def upgrade_onnx_metadata(facts: dict[str, str], path: Path) -> dict[str, str]:
    """The first files had no `task_settings`. Their other keys tell what is needed of those."""
    facts = _upgrade_description(facts, path)
    if "task" not in facts or "task_settings" in facts:
        return facts
    lists = {k: json.loads(facts.get(k, "[]")) for k in ("classes", "colours", "category_ids")}
    settings = {
        "legend": {key: lists[key] for key in ("classes", "colours")},
        "classes": list(zip(lists["category_ids"], lists["classes"], strict=False)),
    }
    return facts | {"task_settings": json.dumps(settings)}


def _upgrade_description(facts: dict[str, Any], path: Path) -> dict[str, Any]:
    """What an export says of its input and its task."""
    if "format_version" in facts:
        check_version(int(facts["format_version"]), path)
        return facts
    mean, std = (tuple(json.loads(facts[key])) for key in ("mean", "std"))
    stored, size = upgrade_preprocessing(facts.get("reading")), int(facts["image_size"])
    preprocessing = replace(stored, size=size, normalization=Normalization(mean, std))
    if "view" not in facts:  # version 0.1 showed its models the central crop
        preprocessing = replace(preprocessing, crop_share=PAPER_CROP_SHARE)
    task = {"task": "classifier"} if "classes" in facts else {}
    return facts | task | {"reading": preprocessing.as_json()}


def upgrade_ledger(record: dict[str, Any], path: Path) -> dict[str, Any]:
    """Bring the YAML record beside a study's CSV into today's form.

    Version 0.1 kept no hits, and scored its runs on central crops. Later rows must pair with those.
    """
    if "format_version" in record:
        check_version(record["format_version"], path)
        return record
    shared = {key: value for key, value in record["shared"].items() if not why_removed(key, value)}
    shared |= {"unlabelled images": NOT_RECORDED} if shared else {}
    without_hits = record["figures"].keys() - record.get("hits", {}).keys()
    return record | {"shared": shared, "scored_on": "central_crop" if without_hits else "whole"}


def first_command(
    record: dict[str, Any], now: dict[str, Any], bases: Sequence[str]
) -> dict[str, Any]:
    """The command that began the study in `record`, as a `study.continuing.Command`.

    Format 1 stored none, so the command given `now` stands for it, with the recorded values of the
    keys that the shipped recipes have changed since. A study of version 0.1 also trained its trunk
    at the full rate, which today takes an explicit layer decay.

    Args:
        bases: The shipped files that the command's recipe is built on.
    """
    shared, stored = record["shared"], record["command"]
    if stored.get("recipe") == now["recipe"]:
        return stored
    retuned = RETUNED_IN_FORMAT_1.get(shared.get("LOSS.name"), [])
    settings = {key: value for key, value in now["settings"].items() if key not in retuned}
    settings |= {key: shared[key] for key in retuned if key in shared}
    if shared and not stored:  # a new study lacks the first, and one of format 1 the second
        inherited = settings.keys() & _FIRST_DISTILLATION.keys() - set(now["explicit"])
        settings |= {key: _FIRST_DISTILLATION[key] for key in inherited}
        settings |= {k: v for k, v in first_weighting(bases).items() if k not in now["explicit"]}
    full_rate = "starting model" in shared and "shares of the rate in the trunk" not in shared
    explicit = [*now["explicit"], "OPTIMIZER.layer_decay"] if full_rate else now["explicit"]
    return now | {"settings": settings, "explicit": explicit}


def first_weighting(bases: Sequence[str]) -> dict[str, Any]:
    """The weighting that the shipped files `bases` gave in format 1, where today's differs."""
    return {key: value for name in bases for key, value in _FIRST_WEIGHTING.get(name, {}).items()}


def kept_preprocessing(first_run: dict[str, Any]) -> dict[str, Any] | None:
    """How a study's new runs must read images, if its `first_run` (a manifest) is of 0.1."""
    preprocessing = first_run["preprocessing"]
    return preprocessing if preprocessing and preprocessing["plain_decoding"] else None


def _as_task_model(classifier: dict[str, Any]) -> dict[str, Any]:
    import torch  # late, since an ONNX file is opened without it

    tensors = {
        key.replace("uota_classifier.", "uota_task."): value
        for key, value in classifier["state_dict"].items()
    }
    tensors["uota_learnt"] = tensors.pop("uota_task.learnt", torch.empty(0, dtype=torch.int64))
    settings = {
        "classes": json.loads(classifier["classes"]),
        "tile_pooling": classifier.get("tile_pooling", "mean"),
    }
    added = {"task_settings": json.dumps(settings), "state_dict": tensors}
    return {"finetuned": "false", **classifier, **added}


def _with_blank_novelty(content: dict[str, Any]) -> dict[str, Any]:
    """Classifiers of format 1, and the first of format 2, get a `Novelty` that is not fitted."""
    tensors, prefix = content.get("state_dict", {}), "uota_task.distances."
    if content.get("task") != "classifier" or f"{prefix}tau" in tensors:
        return content
    import torch

    classes, width = tensors["uota_task.weight"].shape
    shapes = {
        "mean": [width],
        "whitening": [width, width],
        "centres": [classes, width],
        "scales": [classes],
        "tau": [],
    }
    blank = {prefix + name: torch.zeros(shape) for name, shape in shapes.items()}
    settings = json.loads(content["task_settings"]) | {"early_means": False}
    return content | {"state_dict": tensors | blank, "task_settings": json.dumps(settings)}


def _section(config: dict[str, Any], key: str) -> dict[str, Any]:
    for name in key.split("."):
        config = config.get(name) or {}
    return config


def _manifest(old: dict[str, Any]) -> Manifest:
    train, ranks = old["DATA"]["TRAIN"], old["DISTRIBUTED"]
    transforms = TypeAdapter(list[Transform]).validate_python(train["TRANSFORMS"])
    preprocessing = following_views(upgrade_preprocessing(old["DATA"].get("READING")), transforms)
    passes, teacher = train.get("ACCUMULATION_STEPS", 1), _section(old, "TEACHER")
    per_pass = train["BATCHSIZE_PER_REPLICA"] * ranks["NUM_PROC_PER_NODE"] * ranks["NUM_NODES"]
    fitted = old["CHECKPOINT"].get("FITTED", [])
    return Manifest(
        images=_image_sets(old["DATA"]),
        preprocessing=preprocessing,
        start=_start(old, preprocessing),
        stage_rates=old["OPTIMIZER"].get("stage_rates", []),
        teacher=Teacher(**_named_model(teacher)) if teacher.get("DIGEST") else None,
        subjects=_subject_source(old),
        fitted={key: old["UOTA"][key.removeprefix("UOTA.")] for key in fitted},
        global_batch=per_pass * passes,
        passes=passes,
        mixed_precision=old["MODEL"]["AMP_PARAMS"]["USE_AMP"],
        dataset_file=train.get("DATASET_FILE") or "",
    )


def _image_sets(data: dict[str, Any]) -> dict[str, ImageSet]:
    return {
        name: ImageSet(
            file=split["IMAGE_LIST"],
            root=split.get("IMAGE_ROOT") or str(root_of(Path(split["DATA_PATHS"][0]))),
            paths=split["DATA_PATHS"],
            split=split.get("SPLIT", usual),
            about=split.get("ABOUT", ""),
            fingerprint=split.get("FINGERPRINT", ""),
        )
        for name, usual in (("TRAIN", "train"), ("TEST", "auto"))
        if (split := data[name]).get("IMAGE_LIST")
    }


def _named_model(section: dict[str, Any]) -> dict[str, Any]:
    keys = section.keys() & {"PATH", "DIGEST", "ABOUT", "SIZE", "WIDTH"}
    return {"name": section["MODEL"]} | {key.lower(): section[key] for key in keys}


def _start(old: dict[str, Any], preprocessing: Preprocessing) -> Start | None:
    """The model's trunk and input are known only by what the run took over from them."""
    init = old["MODEL"]["WEIGHTS_INIT"]
    if not _section(old, "START").get("MODEL"):
        return Start(path=init["PARAMS_FILE"]) if init["PARAMS_FILE"] else None
    named = Start(**_named_model(old["START"]))
    taken = {"trunk": old["MODEL"]["TRUNK"], "preprocessing": preprocessing}
    return named if init["FOLLOW"] else named.model_copy(update=taken)


def _subject_source(old: dict[str, Any]) -> SubjectSource | None:
    """Without boxes or a teacher, `auto` meant the model's own maps, from the switch on."""
    uota = _section(old, "UOTA")
    if not (uota.get("ENABLED") and uota.get("STEER")):
        return None
    best = "boxes" if uota["BOXES"] else "teacher" if old["TEACHER"]["MODEL"] else "model"
    kind: Any = best if uota["SUBJECTS"] == "auto" else uota["SUBJECTS"]
    if kind != "model":
        return SubjectSource(kind=kind, boxes_digest=old["DATA"]["TRAIN"].get("BOXES_DIGEST", ""))
    epochs, warmup = old["OPTIMIZER"]["num_epochs"], uota["WARMUP_EPOCHS"]
    switch = epochs // 2 if warmup is None else warmup
    return SubjectSource(kind=kind, first_epoch=switch if switch < epochs else None)
