"""`teacher=`: the model whose features are learnt or whose maps steer, and the size it sees."""

import torch

from vissl_uota.arbitration.estimators import AUTHORS_TAU_PER_DIMENSION
from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute
from vissl_uota.launch import named_models
from vissl_uota.locations import cache_folder
from vissl_uota.memory import release_dropped_models
from vissl_uota.vissl_ext import sources


def with_teacher(recipe: Recipe, before: Recipe | None) -> Recipe:
    """The last of the heads' widths, if null, becomes the teacher's, and tau follows that."""
    settings, teacher = recipe.settings, recipe.settings.teacher
    taught = settings.method and settings.method.taught
    if not taught and settings.subject_source != "teacher":
        return recipe
    if settings.data.train.data_sources != [sources.NAME] and recipe.data is None:
        raise UsageError(f"{settings.loss.name} needs image files. Pass them as data=DIR.")
    if before and before["TEACHER"].get("DIGEST"):
        recipe = named_models.as_before(recipe, before, "TEACHER")
        size, width = teacher.size or before["TEACHER.SIZE"], before["TEACHER.WIDTH"]
    else:
        recipe, size, width = _opened(recipe)
        release_dropped_models()
    cache = str(absolute(teacher.cache_dir or cache_folder()))
    recipe = recipe.changed(
        {"TEACHER.SIZE": size, "TEACHER.WIDTH": width, "TEACHER.CACHE_DIR": cache}
    )
    if not taught:
        return recipe
    recipe = recipe.unless_set({"UOTA.TAU": AUTHORS_TAU_PER_DIMENSION * width})
    match recipe["MODEL.HEAD.PARAMS"]:
        case [*_, [_, {"dims": [_, *_, last]}]] if last in (None, width):
            return recipe.changed({"MODEL.HEAD.PARAMS.-1.1.dims.-1": width})
    raise UsageError(
        f"The teacher gives {width} features, and {recipe.named('MODEL.HEAD.PARAMS')} must end in "
        "as many. Set the last of its dims to null to follow the teacher."
    )


def _opened(recipe: Recipe) -> tuple[Recipe, int, int]:
    settings, teacher = recipe.settings, recipe.settings.teacher
    start = settings.start.model or settings.model.weights_init.params_file
    if teacher.from_start and not start:
        raise UsageError(
            "This recipe goes on from trained weights. Name them, such as "
            "model=timm/resnet18.a1_in1k."
        )
    if not (name := teacher.model or (teacher.from_start and start)):
        raise UsageError("Name the model to learn from, such as teacher=facebook/dinov2-small.")
    recipe, model = named_models.opened(recipe, "TEACHER", name)
    model = model.with_channels(settings.data.reading.channels)
    model = model.at_size(settings.teacher_size(model.image_size))
    with torch.no_grad():
        return recipe, model.image_size, model.network(model.example()).shape[1]
