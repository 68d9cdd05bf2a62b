"""`UOTA.STEER`: checks that the subjects can be mapped, and that crops can follow the maps."""

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.settings import Settings
from vissl_uota.data.boxes import Boxes
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute
from vissl_uota.runs import subject_maps

_DIGEST, _SAMPLED = "DATA.TRAIN.BOXES_DIGEST", 10_000


def with_steering(recipe: Recipe, images: ImageList | None, before: Recipe | None) -> Recipe:
    settings = recipe.settings
    if not settings.subject_source:
        return recipe
    if settings.data.view_pipeline == "vissl" or images is None:
        raise UsageError(
            f"{recipe.named('UOTA.STEER')} needs the opencv or the device pipeline, and these "
            "views are made by VISSL's own."
        )
    earlier = before.settings if before and before.folder == recipe.folder else None
    if earlier and earlier.uota.subjects == "auto":
        _refuse_other_source(recipe, earlier)
    if settings.subject_source != "boxes":
        return recipe
    if not settings.uota.boxes:
        raise UsageError(
            "Name the boxes to steer by, as config.UOTA.BOXES=FILE: COCO JSON, or a data.yaml."
        )
    file = absolute(settings.uota.boxes)
    known = earlier.data.train.boxes_digest if earlier else ""
    if known and not file.exists() and (recipe.folder / subject_maps.NAME).exists():
        return recipe.changed({"UOTA.BOXES": str(file), _DIGEST: known})
    boxes = Boxes(file)
    if known not in ("", boxes.digest):
        raise UsageError(
            f"The run in {recipe.folder} began with other boxes than those in {file}. Resume it "
            "with its own, or choose another output=."
        )
    named = ", ".join(f"{count:,} {name}" for name, count in boxes.classes.most_common(8) if name)
    console.note(f"Read {boxes.classes.total():,} boxes in {file}{f': {named}' * bool(named)}.")
    if (share := boxes.boxed_share(images.sample(_SAMPLED))) < 0.5:
        console.warn(f"Only {share:.0%} of the images have a box in {file}. No others are steered.")
    if boxes.orphans:
        console.warn(
            f"Boxes in {file} of images that it does not list are left out: {boxes.orphans}."
        )
    return recipe.changed({"UOTA.BOXES": str(file), _DIGEST: boxes.digest})


def _refuse_other_source(recipe: Recipe, earlier: Settings) -> None:
    """`auto` follows what is named, so a word more or less would change the source."""
    if earlier.subject_source in (None, recipe.settings.subject_source):
        return
    mend = {
        "boxes": "with config.UOTA.BOXES, even if that file is gone",
        "teacher": "with teacher= and without boxes, even if the teacher is gone",
    }.get(earlier.subject_source or "", "without boxes or a teacher")
    raise UsageError(
        f"The run in {recipe.folder} steers {earlier.steering_in_words}. Resume it {mend}, or "
        "choose another output=."
    )
