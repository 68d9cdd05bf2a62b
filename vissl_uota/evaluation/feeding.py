"""Fitting a model's input to the images that it is about to be given."""

from dataclasses import replace
from typing import Any

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import VERSION, Reading
from vissl_uota.data.survey import Survey, with_range
from vissl_uota.errors import UsageError
from vissl_uota.models.loading import Pretrained

_FLAT = 0.1  # the share of the model's range that the images must fill
_UNCLIPPED = 0.5  # the share of the images' range that must lie within the model's
_UNCLIPPED_FOR_FITTING = 0.8
_LOOKED_AT_FOR_STACKS = 16


def fitted_to(
    model: Pretrained,
    images: ImageList,
    intensity: Any = None,
    tile: int | None = None,
    adapt: bool = True,
    fitting: bool = True,
) -> Pretrained:
    """What the model has stored holds, unless `intensity` or `tile` is given.

    Args:
        adapt: A first layer for grey or RGB may be adapted to other channels.
        fitting: A probe is about to be fitted to `images`, so a range may be chosen from them.
            Otherwise, and without `adapt`, no image's features depend on the other images.
    """
    fitting = fitting and adapt
    reading = _as_asked(replace(model.reading, tile=tile or model.reading.tile), intensity)
    if fitting:
        reading = reading.for_fitting() if intensity is None else replace(reading, version=VERSION)
    choosing = (fitting and intensity is None) or (intensity is not None and not reading.has_range)
    survey = Survey.of(images, reading, for_a_range=choosing)
    if adapt and reading.channels in (1, 3) and (channels := survey.network_channels()) != 3:
        model, reading = model.with_channels(channels), replace(reading, channels=channels)
        console.note(f"The first layer of {model.name} is adapted to {channels} channels.")
        if intensity is None and not reading.full:
            reading = with_range(reading, "auto")
    survey.refuse_misfit(reading.channels, f"{model.name} takes")
    _tell_of_stacks(images, reading, survey, model.name)

    if intensity is None and reading.has_range:
        if not (fitting and _is_to_be_replaced(reading, survey)):
            if misfit := _misfit(reading, survey, _UNCLIPPED):
                console.warn(f"{model.name} {misfit} --range auto chooses a range for them.")
            return replace(model, reading=reading)
        reading = with_range(reading, "auto")
    elif intensity is None and not fitting:
        if survey.extremes:
            console.note(
                f"{model.name} has no intensity range, so each image is scaled by its own. Where "
                "absolute values matter, give --range LEAST MOST."
            )
        return replace(model, reading=reading)

    reading = survey.completed(reading)
    if reading.ranges and not survey.extremes:
        console.warn("The intensity range has no effect, because the images have 8 bits.")
    elif reading.ranges:
        console.note(f"For {model.name}, black to white is {reading.ranges_in_words()}.")
    return replace(model, reading=reading)


def _as_asked(reading: Reading, intensity: Any) -> Reading:
    try:
        return reading if intensity is None else with_range(reading, intensity)
    except ValueError as problem:
        raise UsageError(f"The intensity range {problem}, but is {intensity!r}.") from None


def _tell_of_stacks(images: ImageList, reading: Reading, survey: Survey, name: str) -> None:
    if survey.stack:
        console.note(survey.stacks_in_words())
    elif reading.version == 1:
        sample, present = images.sample(_LOOKED_AT_FOR_STACKS), replace(reading, version=VERSION)
        if stack := Survey.of(sample, present, for_a_range=False).stack:
            console.warn(
                f"{stack[0]} is a stack of {stack[1]} planes, and {name} was made to read only the "
                "first. `classify --range auto` makes a model that sees them all."
            )


def _is_to_be_replaced(reading: Reading, survey: Survey) -> bool:
    """A range that was chosen from other images, and that would clip or flatten these."""
    chosen = reading.version > 1 and reading.windows and not reading.full
    if not chosen or not survey.extremes:
        return False
    flattens = survey.chosen(reading).own_shares and not reading.own_shares
    return bool(flattens or _misfit(reading, survey, _UNCLIPPED_FOR_FITTING))


def _misfit(reading: Reading, survey: Survey, unclipped: float) -> str:
    """How the stored range fails these images, or nothing."""
    found = survey.chosen(reading).ranges if survey.extremes else ()
    if not found or len(reading.ranges) not in (0, len(found)):
        return ""
    stored = reading.ranges or tuple((0, 1 if high <= 1 else 65535) for _, high in found)
    for band, ((black, white), (low, high)) in enumerate(zip(stored, found, strict=True)):
        common = min(white, high) - max(black, low)
        usual = reading.usual_ranges[band] if reading.usual_ranges else (black, white)
        stretched = bool(reading.own_shares and reading.own_shares[band])
        flat = 0 <= common < _FLAT * (usual[1] - usual[0]) and not stretched
        if flat or common < 0 or (reading.ranges and common < unclipped * (high - low)):
            return (
                f"was trained to read {black:.6g} to {white:.6g} as black to white, and these "
                f"images run from {low:.6g} to {high:.6g}, so "
                f"{'they look nearly flat to it' if flat else 'much of them is clipped'}."
            )
    return ""
