"""`inspect`: what a run would read, and a sheet of the views that it would train on."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from vissl_uota.arbitration.subjects import largest_subject
from vissl_uota.config.pixels import chosen_preprocessing
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import MaskedImages, has_masks
from vissl_uota.data.masks.finding import masks_by_split
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.views.sampler import Steering, ViewSampler
from vissl_uota.data.views.transforms import UnsupportedTransform
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.scorer import SteeringOfRow, fixed_views
from vissl_uota.report import gallery
from vissl_uota.report.census import Census
from vissl_uota.report.html import write_html
from vissl_uota.report.mask_census import describe_masks
from vissl_uota.report.subject_sample import open_source, subject_maps
from vissl_uota.teachers.subject_sources import CenterMaps

_ON_THE_SHEET = 16


def inspect_data(
    data: Collection,
    recipe: Recipe,
    most_images: int,
    sheet: Path | None,
    classes: Path | None = None,
    ignore: int | None = None,
) -> dict[str, Any]:
    """Describe `data` as docs/data.md lists, and write the views that `recipe` makes to `sheet`.

    What would stop a run is listed under "problems", so that the rest can still be seen.

    Args:
        most_images: How many images to open in each split.
        classes: The masks' class list.
        ignore: The value of their pixels that belong to no class.
    """
    census, found = Census(), dict[str, Any](data=str(data), problems=[])
    for split in data.splits or [ALL]:
        census.add(split, data.images(split).read_as(Preprocessing()), most_images)
    found |= {"splits": census.splits, "unreadable": census.unreadable}
    found["duplicates"] = census.duplicates()
    masked = None
    try:
        if classes or ignore is not None or has_masks(data):
            splits = masks_by_split(data, classes, ignore)
            found["masks"] = describe_masks(splits, most_images)
            masked = next(iter(splits.values())).masked
    except UsageError as problem:
        found["problems"].append(str(problem))
    try:
        images = data.images(split := recipe.settings.data.train.split)
        found["training"] = data.describe(split, images)
        preprocessing = chosen_preprocessing(recipe, images)
        found["channels"] = preprocessing.channels
        found["ranges"] = [list(each) for each in preprocessing.ranges]
        images = images.read_as(preprocessing)
        if recipe.subject_source:
            from vissl_uota.planning.steering_checks import with_steering  # which starts VISSL

            recipe = with_steering(recipe, images)
            found["steering"] = recipe.steering_in_words
        if sheet:
            written = _write_sheet(images, masked, recipe, sheet)
            found |= {"sheet": str(written), "recipe": recipe.name}
    except UsageError as problem:
        found["problems"].append(str(problem))
    return found


def _write_sheet(
    images: ImageList, masked: MaskedImages | None, recipe: Recipe, file: Path
) -> Path:
    settings = recipe.settings
    try:
        sampler = ViewSampler.of(settings.data.train.transforms)
    except UnsupportedTransform as reason:
        raise UsageError(f"There is no sheet of views, because {reason}.") from None
    sample, shown = images.sample(4 * _ON_THE_SHEET).tiled()[0].sample(4 * _ON_THE_SHEET), []
    make = partial(fixed_views, sampler, settings.seed_value, steering=_steering(recipe, sample))
    for row in range(len(sample)):
        with suppress(BrokenImage):
            shown.append(gallery.shown_image(sample, row, make(sample, row)))
        if len(shown) == _ON_THE_SHEET:
            break
    if not shown:
        raise UsageError(f"None of {len(sample)} images in {images} can be read.")
    content = {"recipe": recipe.name, "data": str(images), "preprocessing": images.preprocessing}
    content |= {"steering": recipe.subject_source and recipe.steering_in_words, "images": shown}
    if masked:
        masks = gallery.shown_masks(masked.sample(_ON_THE_SHEET).read_as(images.preprocessing))
        content |= {"masks": masks, "legend": masked.legend}
    return write_html("sheet.html", content, file)


def _steering(recipe: Recipe, images: ImageList) -> SteeringOfRow | None:
    """Steer the views of `images` as a run of the recipe would."""
    settings, kind = recipe.settings, recipe.subject_source
    if kind is None:
        return None
    start = settings.start.model or settings.model.weights_init.params_file
    teacher = settings.teacher.model or (settings.teacher.from_start and start)
    if kind == "teacher" and not teacher:
        raise UsageError("Name the model to steer by, as teacher=facebook/dinov2-small.")
    name = str(settings.uota.boxes if kind == "boxes" else teacher)
    source = CenterMaps() if kind == "center" else open_source(kind, name, recipe, images)
    share, largest = settings.uota.steer, largest_subject(kind)
    return lambda row: Steering(subject_maps(source, [source.read(images, row)])[0], share, largest)
