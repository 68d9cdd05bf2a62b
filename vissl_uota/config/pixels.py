"""`DATA.RANGE`, `CHANNELS`, `TILE` and `ANY_WAY_UP`: recipes for images that are not photos."""

from dataclasses import replace
from typing import Any

from pydantic import JsonValue

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import Reading
from vissl_uota.data.survey import Survey
from vissl_uota.data.views.transforms import Normalization, all_views_square
from vissl_uota.errors import UsageError

_TRANSFORMS = ("DATA.TRAIN.TRANSFORMS", "DATA.TEST.TRANSFORMS")


def chosen_reading(recipe: Recipe, images: ImageList, reading: Reading | None = None) -> Reading:
    """`reading`, or what the recipe sets, completed from the images."""
    data = recipe.settings.data
    reading = reading or data.reading
    reading = reading if data.reading_text else reading.for_fitting()  # a study sets that text
    survey = Survey.of(images, reading, for_a_range=not reading.has_range)
    if data.channels is None and reading.channels == 3:
        reading = replace(reading, channels=survey.network_channels())
    survey.refuse_misfit(reading.channels, f"{recipe.named('DATA.CHANNELS')} is")
    if not reading.windows and survey.readable and not survey.extremes:
        console.warn(f"{recipe.named('DATA.RANGE')} has no effect, because the images have 8 bits.")
    if survey.stack:
        console.note(survey.stacks_in_words())
    return survey.completed(reading)


def normalising_all_channels(recipe: Recipe) -> Recipe:
    channels, values = recipe.settings.data.reading.channels, dict[str, JsonValue]()
    for key in _TRANSFORMS:
        names = [each["name"] for each in recipe[key]]
        if channels != 3 and names[-1:] == ["ToTensor"]:  # no normalisation is one for RGB
            zeros, ones = (list[JsonValue]([value] * channels) for value in (0.0, 1.0))
            values[key] = [*recipe[key], {"name": "Normalize", "mean": zeros, "std": ones}]
        for number, each in enumerate(recipe[key]):
            if each["name"] != "Normalize" or {len(each["mean"]), len(each["std"])} <= {
                1,
                channels,
            }:
                continue
            if {len(each["mean"]), len(each["std"])} - {1, 3}:
                raise UsageError(
                    f"{recipe.named(f'{key}.{number}')} has {len(each['mean'])} means and "
                    f"{len(each['std'])} stds, and the images have {channels} channel(s)."
                )
            fitted = Normalization(each["mean"], each["std"]).for_channels(channels)
            values[f"{key}.{number}"] = each | {"mean": [*fitted.mean], "std": [*fitted.std]}
    return recipe.changed(values)


def any_way_up(recipe: Recipe) -> Recipe:
    """Add the flips and the turn that the list lacks. A view that is not square cannot turn."""
    transforms: list[Any] = recipe[_TRANSFORMS[0]]
    names = [each["name"] for each in transforms]
    if "ToTensor" not in names:
        raise UsageError(f"{recipe.named('DATA.ANY_WAY_UP')} needs transforms with ToTensor.")
    square = all_views_square(recipe.settings.data.train.transforms)
    wanted = ["RandomHorizontalFlip", "RandomVerticalFlip", *["RandomQuarterTurn"] * square]
    added: list[Any] = [{"name": name, "p": 0.5} for name in wanted if name not in names]
    place = names.index("ToTensor")
    return recipe.changed({_TRANSFORMS[0]: [*transforms[:place], *added, *transforms[place:]]})
