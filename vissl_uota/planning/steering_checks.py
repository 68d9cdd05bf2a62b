"""`UOTA.STEER`: checks that the subjects can be mapped, and that crops can follow the maps."""

from typing import Final

from vissl_uota import console
from vissl_uota.arbitration import subjects
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.boxes.lookup import Boxes
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute
from vissl_uota.planning.images import training_images
from vissl_uota.runs.image_tables import SUBJECT_MAPS, SubjectMaps
from vissl_uota.runs.manifest import SubjectSource

_SAMPLED = 10_000
_GIVE_A_SOURCE = "teacher=facebook/dinov2-small, or the subjects' boxes as config.UOTA.BOXES=FILE"


def with_steering(recipe: Recipe, images: ImageList | None) -> Recipe:
    """Record where the maps come from that steer the crops of `images`, if the run is steered."""
    settings, source, known = recipe.settings, recipe.subject_source, recipe.manifest.subjects
    if not source:
        return recipe
    if settings.data.view_pipeline == "vissl" or images is None:
        needs = f"{recipe.named('UOTA.STEER')} needs the opencv or the device pipeline"
        raise UsageError(f"{needs}, and these views are made by VISSL's own.")
    if known and known.kind != source and settings.uota.subjects == "auto":
        how = "with config.UOTA.BOXES, even if that file is gone"
        raise UsageError(
            f"The run in {recipe.folder} is steered by the {known.kind}. Resume it "
            f"{how if known.kind == 'boxes' else 'without boxes'}, or choose another output=."
        )
    if source == "model":
        return _with_stored_maps(recipe, images)
    if source == "boxes":
        return _with_boxes(recipe, images, known.boxes_digest if known else "")
    named = settings.teacher.model or settings.teacher.from_start or recipe.manifest.teacher
    if settings.uota.subjects == "auto" and not named:
        raise UsageError(
            f"{recipe.named('UOTA.STEER')} needs to know where the subjects are. Give "
            f"{_GIVE_A_SOURCE}. config.UOTA.SUBJECTS=center steers to the middle of each image."
        )
    kind: Final = "center" if source == "center" else "teacher"
    return recipe.with_facts(subjects=SubjectSource(kind=kind))


def _with_stored_maps(recipe: Recipe, images: ImageList) -> Recipe:
    """A model's own maps cannot be made again, so without them the run finishes unsteered."""
    maps = SubjectMaps(recipe.folder, training_images(recipe, images), subjects.SIDE)
    if maps.is_whole():
        return recipe
    console.warn(
        f"The run in {recipe.folder} was to be steered by its model's own maps, which are no "
        f"longer made, and it has no whole {SUBJECT_MAPS}. It goes on without steering. For "
        f"a steered run, choose another output=, and give {_GIVE_A_SOURCE}."
    )
    return recipe.with_facts(subjects=SubjectSource(kind="model", first_epoch=None))


def _with_boxes(recipe: Recipe, images: ImageList, known_digest: str) -> Recipe:
    if not recipe.settings.uota.boxes:
        formats = "COCO JSON, or a data.yaml"
        raise UsageError(f"Name the boxes to steer by, as config.UOTA.BOXES=FILE: {formats}.")
    file = absolute(recipe.settings.uota.boxes)
    recipe = recipe.changed({"UOTA.BOXES": str(file)})
    if known_digest and not file.exists() and (recipe.folder / SUBJECT_MAPS).exists():
        return recipe
    boxes = Boxes(file)
    if known_digest not in ("", boxes.digest):
        cause = f"The run in {recipe.folder} began with other boxes than those in {file}"
        raise UsageError(f"{cause}. Resume it with its own, or choose another output=.")
    named = ", ".join(f"{count:,} {name}" for name, count in boxes.classes.most_common(8) if name)
    console.note(f"Read {boxes.classes.total():,} boxes in {file}{f': {named}' if named else ''}.")
    if (share := boxes.boxed_share(images.sample(_SAMPLED))) < 0.5:
        console.warn(f"Only {share:.0%} of the images have a box in {file}. No others are steered.")
    if orphans := boxes.orphans:
        console.warn(f"Boxes in {file} of images that it does not list are left out: {orphans}.")
    return recipe.with_facts(subjects=SubjectSource(kind="boxes", boxes_digest=boxes.digest))
