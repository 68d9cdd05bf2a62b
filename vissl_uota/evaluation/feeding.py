"""Fitting a model's input to the images that it is about to be given."""

from dataclasses import replace
from typing import Any

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import Reading
from vissl_uota.data.survey import Survey, with_range
from vissl_uota.errors import UsageError
from vissl_uota.models.loading import Pretrained

_FLAT = 0.1  # the share of the model's range that the images must fill
_UNCLIPPED = 0.5  # the share of the images' range that must lie within the model's


def fitted_to(
    model: Pretrained,
    images: ImageList,
    intensity: Any = None,
    tile: int | None = None,
    adapt: bool = True,
) -> Pretrained:
    """What the model has stored holds, unless `intensity` or `tile` is given.

    Args:
        adapt: A first layer for grey or RGB may be adapted to other channels.
    """
    reading = replace(model.reading, tile=tile or model.reading.tile)
    if intensity is not None:
        try:
            reading = with_range(reading, intensity)
        except ValueError as problem:
            raise UsageError(f"The intensity range {problem}, but is {intensity!r}.") from None
    survey = Survey.of(images, reading)
    if adapt and reading.channels in (1, 3) and (channels := survey.network_channels()) != 3:
        model, reading = model.with_channels(channels), replace(reading, channels=channels)
        console.note(f"The first layer of {model.name} is adapted to {channels} channels.")
        if intensity is None and not reading.full:
            reading = with_range(reading, "auto")
    survey.refuse_misfit(reading.channels, f"{model.name} takes")
    if intensity is None and (reading.ranges or reading.full):
        _warn_of_misfit(reading, survey, model.name)
        return replace(model, reading=reading)
    reading = survey.completed(reading)
    if reading.ranges and not survey.extremes:
        console.warn("The intensity range has no effect, because the images have 8 bits.")
    elif reading.ranges and intensity is None:
        (console.note if adapt else console.warn)(
            f"{model.name} has no intensity range, so it gets these images' own, "
            f"{reading.ranges_in_words()}. To compare with other images, give all one --range."
        )
    elif reading.ranges:
        console.note(f"For {model.name}, black to white is {reading.ranges_in_words()}.")
    return replace(model, reading=reading)


def _warn_of_misfit(reading: Reading, survey: Survey, name: str) -> None:
    found = survey.ranges()
    if not found or len(reading.ranges) not in (0, len(found)):
        return
    own = reading.ranges or tuple((0, 1 if high <= 1 else 65535) for _, high in found)
    for (black, white), (low, high) in zip(own, found, strict=True):
        common = min(white, high) - max(black, low)
        flat = common < _FLAT * (white - black)
        if flat or (reading.ranges and common < _UNCLIPPED * (high - low)):
            console.warn(
                f"{name} was trained to read {black:.6g} to {white:.6g} as black to white, and "
                f"these images run from {low:.6g} to {high:.6g}, so "
                f"{'they look nearly flat to it' if flat else 'much of them is clipped'}. In "
                "eval, embed and predict, --range auto chooses a range for them."
            )
            return
