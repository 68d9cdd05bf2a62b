"""`MODEL.WEIGHTS_INIT.PARAMS_FILE`: finding the weights that a run starts from."""

from pydantic import JsonValue

from vissl_uota.config.compose import with_view_sizes
from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute
from vissl_uota.models.loading import Pretrained, open_model, weights_path

from vissl.utils.io import cache_url, is_url

_FILE = "MODEL.WEIGHTS_INIT.PARAMS_FILE"


def located(recipe: Recipe, before: Recipe | None) -> Recipe:
    """Name the file itself. With `FOLLOW`, the trunk and its input become that file's.

    `before` is the recipe of the run that is resumed, which needs the file no more.
    """
    init = recipe.settings.model.weights_init
    if before:
        followed = ["MODEL.TRUNK", "DATA.TRAIN.TRANSFORMS", "DATA.TEST.TRANSFORMS"]
        return recipe.changed({key: before[key] for key in [_FILE, *followed * init.follow]})
    if not (name := init.params_file):
        if init.follow:
            raise UsageError(f"Name the model as config.{_FILE}=MODEL.")
        return recipe.changed({_FILE: ""})
    if is_url(name):
        name = cache_url(name, f"{recipe.folder}/params_file_cache/")
    recipe = recipe.changed({_FILE: str(weights_path(absolute(name)))})
    return _following(recipe, open_model(recipe[_FILE])) if init.follow else recipe


def _following(recipe: Recipe, model: Pretrained) -> Recipe:
    values: dict[str, JsonValue] = {}
    if model.architecture and not recipe.sets("MODEL.TRUNK"):
        timm: JsonValue = {"NAME": model.architecture, "ARGS": model.arguments}
        values |= {"MODEL.TRUNK.NAME": "timm", "MODEL.TRUNK.TIMM": timm}
    splits = [split for split in ("TRAIN", "TEST") if not recipe.sets(f"DATA.{split}.TRANSFORMS")]
    for key in (f"DATA.{split}.TRANSFORMS" for split in splits):
        for number, transform in enumerate(recipe[key]):
            if transform["name"] == "Normalize":
                values[f"{key}.{number}.mean"] = list(model.normalization.mean)
                values[f"{key}.{number}.std"] = list(model.normalization.std)
    resized = [] if recipe.settings.data.size else splits
    return with_view_sizes(recipe.changed(values), model.image_size, 224, resized)
