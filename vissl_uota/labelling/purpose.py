"""What a round of `pick` is for: classes, masks or boxes."""

from pathlib import Path
from typing import Any

from vissl_uota import console
from vissl_uota.data.boxes.finding import has_boxes
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import has_masks
from vissl_uota.data.sources.nearby import has_box_columns
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.mask_trials import has_classes, is_for_masks
from vissl_uota.file_types import TABLE_SUFFIXES
from vissl_uota.labelling.label_list import LabelList
from vissl_uota.labelling.origin import Origin


def purpose_of(
    file: Path, data: Any, masks: bool | None, boxes: bool | None, annotations: list[str]
) -> dict[str, Any]:
    """Decide what the user has left open, and return those fields of the round's `Origin`.

    A list that was picked for masks or boxes stays one, and so does a list that has class labels.
    """
    if masks and boxes:
        raise UsageError("A list is picked for masks or for boxes. Give --masks or --boxes.")
    if annotations and (masks or boxes is False):
        raise UsageError("--annotations names boxes, so it goes only with --boxes.")
    if masks:
        return {"masks": True}
    rows, _ = LabelList(file).read()
    earlier = Origin.if_sound(file) if rows else None
    if boxes or annotations or (boxes is None and earlier and earlier.boxes):
        return {"boxes": True, "annotations": annotations or _remembered(earlier)}
    if masks is None and earlier and earlier.masks:
        return {"masks": True}
    if any(row.label for row in rows):
        return {}
    given = Collection(data)
    if masks is None and _has_only_masks(given, file if rows else None):
        console.note("There are masks, so this picks images for masks. --no-masks is for classes.")
        return {"masks": True}
    if boxes is None and _has_only_boxes(given):
        console.note("There are boxes, so this picks images for boxes. --no-boxes is for classes.")
        return {"boxes": True}
    return {}


def _has_only_masks(given: Collection, listed: Path | None) -> bool:
    otherwise = "--masks picks images for masks."
    if is_for_masks(given, otherwise):
        return True
    return bool(listed) and not has_classes(given) and is_for_masks(Collection(listed), otherwise)


def _has_only_boxes(given: Collection) -> bool:
    if not has_boxes(given) or has_masks(given):
        return False
    tables = (path for path in given.paths if path.suffix.lower() in TABLE_SUFFIXES)
    if any(map(has_box_columns, tables)):  # whose labels are those of objects, and not of images
        return True
    if classes := has_classes(given):
        console.note(
            f"{given} has both classes and boxes, and the classes are used. --boxes picks images "
            "for boxes."
        )
    return not classes


def _remembered(earlier: Origin | None) -> list[str]:
    """Return the annotations of the last round, unless some are gone."""
    paths = earlier.annotations if earlier else []
    if gone := next((path for path in paths if not Path(path).exists()), None):
        console.warn(
            f"The annotations {gone} of the last round are gone, so only the list's rows count as "
            "annotated. Name the new ones with --annotations."
        )
        return []
    return paths
