"""The command `pick`: one more round of images for a list."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import has_masks
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.mask_trials import has_classes, is_for_masks
from vissl_uota.labelling.assistant import Assistant
from vissl_uota.labelling.label_list import LabelList
from vissl_uota.labelling.mask_picker import MaskPicker
from vissl_uota.labelling.origin import Origin


def wants_masks(file: Path, data: Any) -> bool:
    """Tell whether a round is for masks, if the user has not said so.

    A list that was picked for masks stays one, and so does a list that has class labels.
    """
    rows, _ = LabelList(file).read()
    with suppress(UsageError):  # this round replaces a damaged origin
        if rows and (earlier := Origin.beside(file)) and earlier.masks:
            return True
    if any(row.label for row in rows):
        return False
    given, otherwise = Collection(data), "--masks picks images for masks."
    found = is_for_masks(given, otherwise)
    if rows and not found and not has_classes(given):
        found = is_for_masks(Collection(file), otherwise)
    if found:
        console.note("There are masks, so this picks images for masks. --no-masks is for classes.")
    return found


def add_round(file: Path, origin: Origin, data: Any, count: int, test: int, seed: int) -> None:
    """Add `count` chosen images of `data` and `test` random ones to a list, and say so."""
    labels = LabelList(file)
    labels.read()  # which refuses any other file, before the work
    _add_rows(Assistant(labels, origin, data), labels, origin, count, test, seed)
    rows, _ = labels.read()
    if blank := sum(not row.label for row in rows):
        command = shlex.join(["vissl-uota", "label", str(file)])
        console.say(f"{blank:,} of its {len(rows):,} rows have no label yet. Next: {command}")


def add_mask_round(file: Path, origin: Origin, data: Any, count: int, test: int, seed: int) -> None:
    """Like `add_round`, for images that are to get masks."""
    labels = LabelList(file)
    labels.read()
    picker = MaskPicker(labels, origin, data)
    if known := picker.add_images_with_masks():
        console.say(f"Listed {known:,} image(s) that have masks already, to learn from them too.")
        if not has_masks(Collection(file)):  # they are named by a COCO file, or in a column
            console.warn(
                "The list does not lead to their masks. Add the new masks where those are named, "
                "and give that file to `segment` in place of the list."
            )
    if _add_rows(picker, labels, origin, count, test, seed):
        console.say(picker.where_masks_belong())
    console.say(f"Next: {picker.next_command}")


def _add_rows(
    picker: Assistant | MaskPicker,
    labels: LabelList,
    origin: Origin,
    count: int,
    test: int,
    seed: int,
) -> int:
    before, _ = labels.read()
    added = picker.pick(count, test, seed)
    origin.write_beside(labels.file)
    tests = sum(row.split != "train" for row in labels.read()[0][len(before) :])
    of_them = f", {tests:,} of them at random to test on" if tests else ""
    console.say(f"Added {added:,} image(s) to {labels.file}{of_them}.")
    if added < count + test:
        console.warn(
            f"That is fewer than {count + test:,}, because every other image is in the list "
            "already, or is a copy of one that is."
        )
    return added
