"""`DATA.RANGE`, `CHANNELS` and `TILE`: choosing how images are read, from a sample of them."""

from dataclasses import replace

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.image_stats import ImageStats
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing


def chosen_preprocessing(
    recipe: Recipe, images: ImageList, preprocessing: Preprocessing | None = None
) -> Preprocessing:
    """Complete `preprocessing`, or else what the recipe sets, from a survey of `images`."""
    preprocessing = (preprocessing or recipe.preprocessing).for_fitting()
    stats = ImageStats.collect(images, preprocessing, large_sample=not preprocessing.has_range)
    if recipe.settings.data.channels is None and preprocessing.channels == 3:
        preprocessing = replace(preprocessing, channels=stats.network_channels())
    stats.check_channels(preprocessing.channels, f"{recipe.named('DATA.CHANNELS')} is")
    if not preprocessing.windows and stats.readable and not stats.extremes:
        console.warn(f"{recipe.named('DATA.RANGE')} has no effect, because the images have 8 bits.")
    if stats.stack:
        console.note(stats.describe_stacks())
    return stats.complete(preprocessing)
