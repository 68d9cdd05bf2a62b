"""Which pipeline makes a run's views."""

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.data.views.transforms import QuarterTurn, UnsupportedTransform, all_views_square
from vissl_uota.errors import UsageError
from vissl_uota.vissl_ext import sources
from vissl_uota.vissl_ext.datasets import FAST_COLLATORS


def with_pipeline(recipe: Recipe) -> Recipe:
    settings, pipeline = recipe.settings, _pipeline(recipe)
    transforms, channels = settings.data.train.transforms, settings.data.reading.channels
    if channels not in (1, 3) and (pipeline == "vissl" or settings.test_model):
        raise UsageError(
            f"The images have {channels} channels, and VISSL's own transforms take only grey and "
            "RGB. Use the opencv or the device pipeline, and `eval` or `classify` for labels."
        )
    if not all_views_square(transforms) and any(isinstance(t, QuarterTurn) for t in transforms):
        raise UsageError(
            f"{recipe.named('DATA.TRAIN.TRANSFORMS')} turns views that are not square."
        )
    return recipe.changed({"DATA.VIEW_PIPELINE": pipeline})


def _pipeline(recipe: Recipe) -> str:
    """`auto` is `opencv` where that can run the recipe, and otherwise `vissl`."""
    train, asked = recipe.settings.data.train, recipe.settings.data.view_pipeline
    if asked == "vissl":
        return asked
    try:
        ViewSampler.of(train.transforms)
        if train.collate_function not in FAST_COLLATORS or train.collate_function_params:
            raise UnsupportedTransform(f"this {train.collate_function} has no fast version")
        if train.data_sources != [sources.NAME]:
            raise UnsupportedTransform(f"the data comes from {train.data_sources}, not from files")
    except UnsupportedTransform as reason:
        if asked != "auto":
            raise UsageError(
                f"The {asked} pipeline cannot run this recipe: {reason}. "
                "Set config.DATA.VIEW_PIPELINE=vissl."
            ) from None
        console.say(f"Views are made by VISSL's own pipeline, because {reason}.")
        return "vissl"
    return "opencv" if asked == "auto" else asked
