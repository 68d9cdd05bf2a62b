"""Refusing values that cannot work, also of the keys that only VISSL reads."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import JsonValue, TypeAdapter

from vissl_uota import validation
from vissl_uota.config.defaults import default_config
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import leaves, matches
from vissl_uota.errors import UsageError
from vissl_uota.runs.trackers import check_services
from vissl_uota.validation import AtLeastMinusOne, Count, NonNegative, Positive, Share, Whole

_ARGUMENTS = ("*.ARGS.*", "*.COLLATE_FUNCTION_PARAMS.*", "*.ADDITIONAL_PARAMETERS.*")
# The first pattern that fits a number's key gives its kind. Otherwise that is its default's.
_KINDS = {
    ("*.ARGS.*_rate", "*_RATE", "*.momentum", "*_MOMENTUM", "*.lengths.*", "*.ema_center"): Share,
    _ARGUMENTS: float,
    ("*.GROUP_SIZE",): AtLeastMinusOne,
    ("*.TRANSFORMS.*", "DATA.RANGE.*", "SVM.*"): float,
    ("*.ignore_index", "*.update_mem_with_emb_index"): float,
    ("*temperature", "*_temp", "*_temp_m??", "*.epsilon", "*.MAX_NORM", "*.eta"): Positive,
    ("*.trust_coefficient", "*.PARAMS_MULTIPLIER", "*.WIDTH_MULTIPLIER", "*_EPS"): Positive,
    ("*.dims.*", "*.num_clusters.*", "*.predictor_hidden", "*.topk_values.*"): Count,
    ("*.queue_size", "*.num_crops", "*_dim", "*_DIM", "*.DEPTH", "*.GROUPS", "*_SIZE"): Count,
    ("*.CLEAR_FREQ", "TEST_EVERY_NUM_EPOCH", "*.num_negatives"): Count,
    ("*.num_iters", "*.kmeans_iters", "*.NUM_ITERATIONS", "*.num_meters", "*.num_classes"): Count,
    ("*.NUM_LAYERS", "*.NUM_HEADS", "*_GROUPS", "*_PER_GROUP", "*_STRIDE", "*_SPLITS"): Count,
    ("*.NORM_TYPE", "*.ETA", "*.DDP_BUCKET_CAP_MB"): NonNegative,
}


def refuse_fragment(file: Path, keys: Sequence[str], needed: Sequence[str]) -> None:
    """Refuse the recipe in `file` unless its `keys` match each of the `needed` patterns."""
    if lacking := [each for each in needed if not any(matches(key, [each]) for key in keys)]:
        raise UsageError(
            f"{file} is not a whole recipe: it lacks {', '.join(lacking).replace('*', 'TRAIN')}. "
            "To build on another, begin it with a line such as\n"
            "  defaults: [/config/pretrain/swav_uota_small, _self_]"
        )


def check_engine(engine_name: JsonValue, node_id: JsonValue) -> None:
    """Check the two settings that VISSL keeps beside `config`."""
    if engine_name != "train":
        cause = f"Only VISSL's train engine is supported, and engine_name is {engine_name}"
        raise UsageError(f"{cause}. For features, use `vissl-uota embed`.")
    if type(node_id) is not int:
        raise UsageError(f"node_id must be a whole number, but is {node_id!r}.")


def check_values(recipe: Recipe) -> None:
    """Refuse any value that the user has set to the wrong type, or out of its bounds."""
    settings, defaults = recipe.settings, default_config()
    if method := settings.method:
        with recipe.explaining(section := f"LOSS.{settings.loss.name}"):
            method.Settings.model_validate(recipe[section])
    if not settings.splits:
        raise UsageError(f"{recipe.named('TEST_ONLY')} needs config.TEST_MODEL, and its data.")
    check_services(settings.hooks.trackers)
    typed = {k for k, _ in leaves(settings.model_dump(by_alias=True)) if not matches(k, _ARGUMENTS)}
    for key, value in leaves(recipe.tree):
        own = method and key.startswith(f"LOSS.{settings.loss.name}.")
        if recipe.sets(key) and not own and (key not in typed or isinstance(value, list)):
            for inner, each in leaves(value, key, lists=True):
                with recipe.explaining(inner):
                    _check(inner, each, defaults.get(inner))
            if isinstance(defaults.get(key), list):
                with recipe.explaining(key):
                    TypeAdapter(list).validate_python(value, strict=True)


def _check(key: str, value: JsonValue, default: JsonValue) -> None:
    number = type(value) in (int, float)
    kind: Any = next((kind for keys, kind in _KINDS.items() if matches(key, keys)), None)
    if key.endswith(".QK_SCALE") and number:  # false leaves it to the model
        default, kind = 1.0, Positive
    if key.endswith(".NORM_TYPE"):
        default, value = 2.0, 2.0 if value == math.inf else value
    if isinstance(default, bool):
        kind = bool
    elif not number and type(default) not in (int, float):
        return
    elif kind is None and isinstance(default, int):
        kind = AtLeastMinusOne if default < 0 else Whole
    kind = kind or NonNegative
    TypeAdapter(kind, config=validation.Section.model_config).validate_python(value)
