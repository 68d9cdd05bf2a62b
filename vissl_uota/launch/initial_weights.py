"""`model=` and `MODEL.WEIGHTS_INIT.PARAMS_FILE`: the weights that a run starts from."""

from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from vissl_uota.config.compose import with_view_sizes
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.views.transforms import Normalization, first_view_size
from vissl_uota.errors import UsageError
from vissl_uota.launch import named_models
from vissl_uota.models.channels import with_channels
from vissl_uota.models.loading import (
    Pretrained,
    initial_weights,
    is_architecture,
    open_model,
    weights_path,
)
from vissl_uota.models.stages import stage_rates
from vissl_uota.models.timm_models import Arguments
from vissl_uota.models.weight_files import WeightsFile

from vissl.utils.io import cache_url, is_url

_FILE, _TRUNK = "MODEL.WEIGHTS_INIT.PARAMS_FILE", "MODEL.TRUNK"
# The last two are those of distil_uota, whose loss pulls the trunk less far from where it starts.
_GENTLE_SHARE, _GENTLE_DECAY, _ADAMS_WEIGHT_SCALE = 0.1, 0.6, 0.2


class _Shape(NamedTuple):
    """What a recipe takes over from a model."""

    architecture: str | None
    arguments: Arguments
    image_size: int
    normalization: Normalization


def located(recipe: Recipe, before: Recipe | None) -> Recipe:
    """Name the file itself. With `model=` or `FOLLOW`, the trunk and its input become its own.

    `before` is the recipe of the run that is resumed, which needs the file no more.
    """
    init, start = recipe.settings.model.weights_init, recipe.settings.start.model
    if not recipe.sets("START") and (init.params_file or _names_a_trunk(recipe)):
        recipe, start = recipe.changed({"START.MODEL": None}), None  # a shipped recipe's gives way
    if start and init.params_file:
        raise UsageError(f"Name the model once: as model=, or as {recipe.named(_FILE)}.")
    if start and "." not in start and is_architecture(start):
        recipe, start = _at_random(recipe, start), None
    if before:
        return _resumed(named_models.as_before(recipe, before, "START"), before)
    if start:
        recipe, model = named_models.opened(recipe, "START", start)
        model = model.with_channels(recipe.settings.data.reading.channels)
        if model.file and model.architecture is None and not recipe.sets(_TRUNK):
            recipe = recipe.changed({_TRUNK: Recipe.stored(model.file.vissl_config)[_TRUNK]})
        return _following(recipe.changed({_FILE: str(model.path)}), model)
    if not (name := init.params_file):
        if init.follow:
            raise UsageError(f"Name a trained model as model=MODEL, or as config.{_FILE}=MODEL.")
        return recipe.changed({_FILE: ""})
    if is_url(name):
        name = cache_url(name, f"{recipe.folder}/params_file_cache/")
    recipe = recipe.changed({_FILE: str(weights_path(name))})
    return _following(recipe, open_model(recipe[_FILE])) if init.follow else recipe


def with_input_channels(recipe: Recipe) -> Recipe:
    """Build the trunk for the images' channels. Starting weights are adapted as they load."""
    trunk, channels = recipe.settings.model.trunk, recipe.settings.data.reading.channels
    if trunk.name == "timm":
        if channels == 3 == trunk.timm.args.get("in_chans"):
            return recipe
        arguments = with_channels(trunk.timm.name, trunk.timm.args, channels)
        return recipe.changed({f"{_TRUNK}.TIMM.ARGS": arguments})
    if channels != 3:
        raise UsageError(
            f"VISSL's trunk {trunk.name} takes 3 channels, not {channels}. Choose one of timm's, "
            "such as model=resnet50."
        )
    return recipe


def with_stage_rates(recipe: Recipe, before: Recipe | None) -> Recipe:
    """They follow from the starting weights, so a resumed run takes them from `before`."""
    optimizer, rates = recipe.settings.optimizer, []
    if before:
        rates = before.settings.optimizer.stage_rates
    elif recipe[_FILE] and (optimizer.layer_decay < 1 or optimizer.weight_scale):
        weights = initial_weights(Path(recipe[_FILE]))[0]
        rates = stage_rates(weights, optimizer.layer_decay, optimizer.weight_scale)
    elif _needs_gentle_rates(recipe):
        scale = _ADAMS_WEIGHT_SCALE if recipe["OPTIMIZER.name"] in ("adam", "adamw") else None
        shares = stage_rates(initial_weights(Path(recipe[_FILE]))[0], _GENTLE_DECAY, scale)
        rates = [float(f"{_GENTLE_SHARE * each:.3g}") for each in shares]
    return recipe.changed({"OPTIMIZER.stage_rates": list(rates)}) if rates else recipe


def _needs_gentle_rates(recipe: Recipe) -> bool:
    """Whether `model=` meets a rate for training from scratch that the user has not chosen.

    A run of the same method from scratch is simply continued.
    """
    chosen = ("param_schedulers.lr", "layer_decay", "weight_scale")
    if not (recipe.settings.method and recipe["START.MODEL"]) or any(
        recipe.sets(f"OPTIMIZER.{key}") for key in chosen
    ):
        return False
    path = Path(recipe[_FILE])
    earlier = {} if path.is_dir() else WeightsFile(path).vissl_config
    same_method = earlier.get("LOSS", {}).get("name") == recipe["LOSS.name"]
    return not same_method or bool(earlier.get("OPTIMIZER", {}).get("stage_rates"))


def _names_a_trunk(recipe: Recipe) -> bool:
    return recipe.sets(f"{_TRUNK}.NAME") or recipe.sets(f"{_TRUNK}.TIMM.NAME")


def _at_random(recipe: Recipe, architecture: str) -> Recipe:
    if recipe.sets(f"{_TRUNK}.TIMM.NAME") and recipe[f"{_TRUNK}.TIMM.NAME"] != architecture:
        raise UsageError(
            f"Name the trunk once: as model=, or as {recipe.named(f'{_TRUNK}.TIMM.NAME')}."
        )
    trunk = {f"{_TRUNK}.NAME": "timm", f"{_TRUNK}.TIMM.NAME": architecture}
    return recipe.changed({**trunk, "START.MODEL": None})


def _resumed(recipe: Recipe, before: Recipe) -> Recipe:
    follow = recipe.settings.model.weights_init.follow
    followed = [_TRUNK, "DATA.TRAIN.TRANSFORMS", "DATA.TEST.TRANSFORMS"] * follow
    recipe = recipe.changed({key: before[key] for key in [_FILE, *followed]})
    if follow or not before["START.MODEL"]:
        return recipe
    trunk, transforms = before.settings.model.trunk, before.settings.data.train.transforms
    if trunk.name != "timm" and not recipe.sets(_TRUNK):
        recipe = recipe.changed({_TRUNK: before[_TRUNK]})
    name = trunk.timm.name if trunk.name == "timm" else None
    size = first_view_size(transforms) or 224
    return _following(recipe, _Shape(name, trunk.timm.args, size, Normalization.of(transforms)))


def _following(recipe: Recipe, model: Pretrained | _Shape) -> Recipe:
    """What the user has set stays. Without `FOLLOW`, views only shrink to the model's size."""
    values: dict[str, JsonValue] = {}
    if model.architecture and not _names_a_trunk(recipe):
        own = recipe[f"{_TRUNK}.TIMM.ARGS"] if recipe.sets(f"{_TRUNK}.TIMM.ARGS") else {}
        timm: JsonValue = {"NAME": model.architecture, "ARGS": model.arguments | own}
        values |= {f"{_TRUNK}.NAME": "timm", f"{_TRUNK}.TIMM": timm}
    splits = [split for split in ("TRAIN", "TEST") if not recipe.sets(f"DATA.{split}.TRANSFORMS")]
    for key in ("DATA.TRAIN.TRANSFORMS", "DATA.TEST.TRANSFORMS"):
        for number, transform in enumerate(recipe[key]):
            own = key in recipe.explicit or recipe.sets(f"{key}.{number}")
            if transform["name"] == "Normalize" and not own:
                values[f"{key}.{number}.mean"] = list(model.normalization.mean)
                values[f"{key}.{number}.std"] = list(model.normalization.std)
    resized, size = [] if recipe.settings.data.size else splits, model.image_size
    if recipe.settings.model.weights_init.follow:
        return with_view_sizes(recipe.changed(values), size, 224, resized)
    usual = first_view_size(recipe.settings.data.train.transforms) or size
    return with_view_sizes(recipe.changed(values), min(size, usual), usual, resized)
