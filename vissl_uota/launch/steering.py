"""`UOTA.STEER`: checks that the subjects can be mapped, and that crops can follow the maps."""

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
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
    if settings.subject_source != "boxes":
        return recipe
    if not settings.uota.boxes:
        raise UsageError("Name the boxes to steer by, as config.UOTA.BOXES=FILE in COCO JSON.")
    file = absolute(settings.uota.boxes)
    resumed = before and before.folder == recipe.folder
    known = before.settings.data.train.boxes_digest if before and resumed else ""
    if known and not file.exists() and (recipe.folder / subject_maps.NAME).exists():
        return recipe.changed({"UOTA.BOXES": str(file), _DIGEST: known})
    boxes = Boxes(file)
    if known not in ("", boxes.digest):
        raise UsageError(
            f"The run in {recipe.folder} began with other boxes than those in {file}. Resume it "
            "with its own, or choose another output=."
        )
    if (share := boxes.boxed_share(images.sample(_SAMPLED))) < 0.5:
        console.warn(f"Only {share:.0%} of the images have a box in {file}. No others are steered.")
    return recipe.changed({"UOTA.BOXES": str(file), _DIGEST: boxes.digest})
