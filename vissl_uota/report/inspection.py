"""`inspect`: what a run would read, and a sheet of the views that it would train on."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from vissl_uota.arbitration.subjects import largest_subject
from vissl_uota.config.pixels import chosen_preprocessing
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.boxes.boxed_images import BoxedImages
from vissl_uota.data.boxes.finding import boxes_by_split, has_boxes
from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import MaskedImages, has_masks
from vissl_uota.data.masks.finding import masks_by_split
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.views.sampler import Steering, ViewSampler
from vissl_uota.data.views.transforms import UnsupportedTransform
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.scorer import fixed_views
from vissl_uota.report import gallery
from vissl_uota.report.box_census import BoxSizes, count_boxes, has_objects
from vissl_uota.report.box_tables import class_table, image_table, sizes_in_words
from vissl_uota.report.census import Census
from vissl_uota.report.html import write_html
from vissl_uota.report.mask_census import describe_masks
from vissl_uota.report.subject_sample import open_source, subject_maps
from vissl_uota.report.view_zoom import ViewZoom
from vissl_uota.teachers.subject_sources import CenterMaps

_ON_THE_SHEET = 16
_Steering = Callable[[ImageList, int], Steering]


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
    data = _without_faulty_files(data, found["problems"])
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
    boxed = _add_boxes(found, data)
    page: dict[str, Any] = {"recipe": recipe.name, "data": str(data)}
    preprocessing, zoom = recipe.preprocessing, None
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
        if sheet or boxed:
            sampler, steering = _sampler(recipe), _steering(recipe, images)
            if boxed:
                zoom = _zoom(sampler, steering, boxed.read_as(preprocessing))
            if sheet:
                page |= _views(sampler, steering, images, recipe)
    except UsageError as problem:
        found["problems"].append(str(problem))
    if boxed and has_objects(boxed):
        found["boxes"] |= BoxSizes(boxed, preprocessing, zoom).figures()
    if sheet and ("images" in page or boxed):
        try:
            page |= _annotations(masked, boxed, preprocessing, found)
            found |= {"sheet": str(write_html("sheet.html", page, sheet)), "recipe": recipe.name}
        except UsageError as problem:
            found["problems"].append(str(problem))
    return found


def _without_faulty_files(data: Collection, problems: list[str]) -> Collection:
    """Leave out those of several files whose images cannot be listed, such as a cut val.json."""
    try:
        if len(data.paths) > 1:
            data.images()
        return data
    except UsageError:
        sound = []
        for path in data.paths:
            try:
                Collection(path).images()
                sound.append(path)
            except UsageError as problem:
                problems.append(str(problem))
        if not sound:
            raise
        return Collection(sound, labelled=True)


def _add_boxes(found: dict[str, Any], data: Collection) -> BoxedImages | None:
    """Count each split's boxes, and return the images of the first split that has any."""
    try:
        splits = boxes_by_split(data) if has_boxes(data) else {}
    except UsageError as problem:
        if str(problem) not in found["problems"]:  # the masks may be in the same file
            found["problems"].append(str(problem))
        return None
    if splits:
        counts = {name: count_boxes(boxed, len(others)) for name, (boxed, others) in splits.items()}
        found["boxes"] = {"splits": counts}
    return next((boxed for boxed, _ in splits.values()), None)


def _sampler(recipe: Recipe) -> ViewSampler:
    try:
        return ViewSampler.of(recipe.settings.data.train.transforms)
    except UnsupportedTransform as reason:
        raise UsageError(f"There is no sheet of views, because {reason}.") from None


def _zoom(sampler: ViewSampler, steering: _Steering | None, boxed: BoxedImages) -> ViewZoom | None:
    """Measure it on images with objects, since only those are steered by their boxes."""
    rows = (row for row, each in enumerate(boxed.objects) if len(each.boxes))
    sample = boxed.images.only(rows).sample(_ON_THE_SHEET).tiled()[0].sample(_ON_THE_SHEET)
    return ViewZoom.measured(sampler, sample, partial(steering, sample) if steering else None)


def _views(
    sampler: ViewSampler, steering: _Steering | None, images: ImageList, recipe: Recipe
) -> dict[str, Any]:
    """Return what the page shows of the views."""
    sample, shown = images.sample(4 * _ON_THE_SHEET).tiled()[0].sample(4 * _ON_THE_SHEET), []
    steered = partial(steering, sample) if steering else None
    make = partial(fixed_views, sampler, recipe.settings.seed_value, steering=steered)
    for row in range(len(sample)):
        with suppress(BrokenImage):
            shown.append(gallery.shown_image(sample, row, make(sample, row)))
        if len(shown) == _ON_THE_SHEET:
            break
    if not shown:
        raise UsageError(f"None of {len(sample)} images in {images} can be read.")
    words = recipe.subject_source and recipe.steering_in_words
    return {"data": str(images), "steering": words, "images": shown}


def _annotations(
    masked: MaskedImages | None,
    boxed: BoxedImages | None,
    preprocessing: Preprocessing,
    found: dict[str, Any],
) -> dict[str, Any]:
    """Return what the page shows of the masks and the boxes, and of what is wrong with them."""
    content = {"preprocessing": preprocessing, "problems": found["problems"]}
    if masked:
        masks = gallery.shown_masks(masked.sample(_ON_THE_SHEET).read_as(preprocessing))
        content |= {"masks": masks, "legend": masked.legend}
    if boxed:
        boxes = found["boxes"]
        content["boxed"] = gallery.shown_boxes(boxed.read_as(preprocessing), _ON_THE_SHEET)
        content["box_tables"] = image_table(boxes), class_table(boxes)
        content |= {"box_sizes": sizes_in_words(boxes), "box_advice": boxes.get("advice")}
    return content


def _steering(recipe: Recipe, images: ImageList) -> _Steering | None:
    """Steer the views of a row of some of `images` as a run of the recipe would."""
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
    return lambda some, row: Steering(
        subject_maps(source, [source.read(some, row)])[0], share, largest
    )
