"""`inspect`: what a run would read, and a sheet of the views that it would train on."""

from pathlib import Path
from typing import Any

from vissl_uota.config.pixels import chosen_reading
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import Reading
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.data.views.transforms import UnsupportedTransform
from vissl_uota.errors import UsageError
from vissl_uota.report import gallery, steering
from vissl_uota.report.census import Census
from vissl_uota.report.html import write_html
from vissl_uota.report.sample import view_maker

_ON_THE_SHEET = 16


def inspect_data(
    data: Collection, recipe: Recipe, most_images: int, sheet: Path | None
) -> dict[str, Any]:
    """What would stop a run is listed under "problems", so that the rest can still be seen."""
    census, found = Census(), dict[str, Any](data=str(data), problems=[])
    for split in data.splits or [ALL]:
        census.add(split, data.images(split).read_as(Reading()), most_images)
    found |= {"splits": census.splits, "unreadable": census.unreadable}
    found["duplicates"] = census.duplicates()
    try:
        images = data.images(split := recipe.settings.data.train.split)
        found["training"] = data.taken(split, images)
        reading = chosen_reading(recipe, images)
        found |= {"channels": reading.channels, "ranges": list(map(list, reading.ranges))}
        images = images.read_as(reading)
        if recipe.settings.subject_source:
            from vissl_uota.launch.steering import with_steering  # which starts VISSL

            recipe = with_steering(recipe, images, None)
            found["steering"] = recipe.settings.steering_in_words
        if sheet:
            found["sheet"] = str(_write_sheet(images, recipe, sheet))
    except UsageError as problem:
        found["problems"].append(str(problem))
    return found


def _write_sheet(images: ImageList, recipe: Recipe, file: Path) -> Path:
    settings = recipe.settings
    try:
        sampler = ViewSampler.of(settings.data.train.transforms)
    except UnsupportedTransform as reason:
        raise UsageError(f"There is no sheet of views, because {reason}.") from None
    steered = steering.before_training(settings, images.reading.channels)
    make = view_maker(sampler, settings.seed_value, steered)
    sample, shown = images.sample(4 * _ON_THE_SHEET).tiled()[0].sample(4 * _ON_THE_SHEET), []
    for row in range(len(sample)):
        try:
            views = make(sample, row)
        except BrokenImage:
            continue
        cut = zip(views.pixels, views.crops, strict=True)
        shown.append(
            {
                "name": sample.name(row),
                "size": views.image_size,
                "jpeg": gallery.original(sample, row),
                "boxes": [gallery.in_percent(crop, views.image_size) for crop in views.crops],
                "views": [(gallery.as_jpeg(pixels, max(crop.shape)), crop) for pixels, crop in cut],
            }
        )
        if len(shown) == _ON_THE_SHEET:
            break
    if not shown:
        raise UsageError(f"None of {len(sample)} images in {images} can be read.")
    content = {"recipe": recipe.name, "data": str(images), "reading": images.reading}
    content |= {"settings": settings, "steered": steered is not steering.unsteered}
    return write_html("sheet.html", content | {"images": shown}, file)
