"""Fitting a model's input to the images that it is about to be given."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from vissl_uota import console
from vissl_uota.data.image_stats import ImageStats, with_range
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UsageError

if TYPE_CHECKING:
    from vissl_uota.models.exported import Exported
    from vissl_uota.models.loading import Pretrained

Model = TypeVar("Model", "Pretrained", "Exported")

_FLAT = 0.1  # the share of the model's range that the images must fill
_UNCLIPPED = 0.5  # the share of the images' range that must lie within the model's
_UNCLIPPED_FOR_FITTING = 0.8
_LOOKED_AT_FOR_STACKS = 16


def adapt_to_images(
    model: Model,
    images: ImageList,
    intensity: Any = None,
    tile: int | None = None,
    adapt: bool = True,
    fitting: bool = True,
) -> Model:
    """Return the model with the channels and the intensity range that suit `images`.

    Args:
        intensity: The range that the user asks for. Without it, the stored one holds if it fits.
        tile: The side of tiles that the user asks for.
        adapt: A first layer for grey or RGB may be adapted to other channels. Not in an export.
        fitting: A probe is about to be fitted to `images`, so a range may be chosen from them.
            Otherwise, and without `adapt`, no image's features depend on the other images.
    """
    fitting, asked = fitting and adapt, intensity is not None
    preprocessing = replace(model.preprocessing, tile=tile or model.preprocessing.tile)
    if asked:
        try:
            preprocessing = with_range(preprocessing, intensity)
        except ValueError as problem:
            raise UsageError(f"The intensity range {problem}, but is {intensity!r}.") from None
    if fitting and (asked or not preprocessing.has_range):
        preprocessing = replace(preprocessing, plain_decoding=False)
    may_choose_range = not preprocessing.has_range if asked else fitting
    stats = ImageStats.collect(images, preprocessing, large_sample=may_choose_range)

    if adapt and preprocessing.channels in (1, 3) and (channels := stats.network_channels()) != 3:
        model = replace(model, preprocessing=preprocessing).with_channels(channels)  # type: ignore[attr-defined]
        preprocessing = model.preprocessing
        console.note(f"The first layer of {model.name} is adapted to {channels} channels.")
        if not asked and not preprocessing.full:
            preprocessing = with_range(preprocessing, "auto")
    stats.check_channels(preprocessing.channels, f"{model.name} takes")
    _tell_of_stacks(images, preprocessing, stats, model.name)

    if fitting and not asked and _is_to_be_replaced(preprocessing, stats):
        preprocessing = with_range(preprocessing, "auto")
    if asked or (fitting and not preprocessing.has_range):
        preprocessing = stats.complete(preprocessing)
        if preprocessing.ranges and not stats.extremes:
            console.warn("The intensity range has no effect, because the images have 8 bits.")
        elif preprocessing.ranges:
            console.note(f"For {model.name}, black to white is {preprocessing.describe_ranges()}.")
    elif not preprocessing.has_range and stats.extremes:
        console.note(
            f"{model.name} has no intensity range, so each image is scaled by its own. Where "
            "absolute values matter, give --range LEAST MOST."
        )
    elif misfit := _misfit(preprocessing, stats, _UNCLIPPED):
        console.warn(f"{model.name} {misfit} --range auto chooses a range for them.")
    return replace(model, preprocessing=preprocessing)


def _tell_of_stacks(
    images: ImageList, preprocessing: Preprocessing, stats: ImageStats, name: str
) -> None:
    if stats.stack:
        console.note(stats.describe_stacks())
    elif preprocessing.plain_decoding:
        sample = images.sample(_LOOKED_AT_FOR_STACKS)
        all_planes = replace(preprocessing, plain_decoding=False)
        if stack := ImageStats.collect(sample, all_planes, large_sample=False).stack:
            console.warn(
                f"{stack[0]} is a stack of {stack[1]} planes, and {name} was made to read only the "
                "first. `classify --range auto` makes a model that sees them all."
            )


def _is_to_be_replaced(preprocessing: Preprocessing, stats: ImageStats) -> bool:
    """Tell whether the range was chosen from other images, and would clip or flatten these."""
    chosen = preprocessing.ranges and preprocessing.windows and not preprocessing.plain_decoding
    if not chosen or not stats.extremes:
        return False
    flattens = stats.with_auto_range(preprocessing).own_shares and not preprocessing.own_shares
    return bool(flattens or _misfit(preprocessing, stats, _UNCLIPPED_FOR_FITTING))


def _misfit(preprocessing: Preprocessing, stats: ImageStats, unclipped: float) -> str:
    """Say how the stored range fails these images, or return "" if it fits."""
    found = stats.with_auto_range(preprocessing).ranges if stats.extremes else ()
    if not found or len(preprocessing.ranges) not in (0, len(found)):
        return ""
    stored = preprocessing.ranges or tuple((0, 1 if high <= 1 else 65535) for _, high in found)
    for band, ((black, white), (low, high)) in enumerate(zip(stored, found, strict=True)):
        common = min(white, high) - max(black, low)
        usual = preprocessing.usual_ranges[band] if preprocessing.usual_ranges else (black, white)
        stretched = bool(preprocessing.own_shares and preprocessing.own_shares[band])
        flat = 0 <= common < _FLAT * (usual[1] - usual[0]) and not stretched
        if flat or common < 0 or (preprocessing.ranges and common < unclipped * (high - low)):
            return (
                f"was trained to read {black:.6g} to {white:.6g} as black to white, and these "
                f"images run from {low:.6g} to {high:.6g}, so "
                f"{'they look nearly flat to it' if flat else 'much of them is clipped'}."
            )
    return ""
