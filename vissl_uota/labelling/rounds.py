"""The command `pick`: one more round of images for a list."""

import shlex
from pathlib import Path
from typing import Any

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import has_masks
from vissl_uota.labelling.assistant import Assistant
from vissl_uota.labelling.box_picker import BoxPicker
from vissl_uota.labelling.label_list import LabelList
from vissl_uota.labelling.mask_picker import MaskPicker
from vissl_uota.labelling.origin import Origin
from vissl_uota.labelling.patch_picker import PatchPicker


def add_round(file: Path, origin: Origin, data: Any, count: int, test: int, seed: int) -> None:
    """Add `count` chosen images of `data` and `test` random ones to a list, and say what next."""
    labels = LabelList(file)
    labels.read()  # which refuses any other file, before the work
    add = _add_for_masks if origin.masks else _add_for_boxes if origin.boxes else _add_for_classes
    add(labels, origin, data, count, test, seed)


def _add_for_classes(
    labels: LabelList, origin: Origin, data: Any, count: int, test: int, seed: int
) -> None:
    _add_rows(Assistant(labels, origin, data), labels, origin, count, test, seed)
    rows, _ = labels.read()
    if blank := sum(not row.label for row in rows):
        command = shlex.join(["vissl-uota", "label", str(labels.file)])
        console.say(f"{blank:,} of its {len(rows):,} rows have no label yet. Next: {command}")


def _add_for_boxes(
    labels: LabelList, origin: Origin, data: Any, count: int, test: int, seed: int
) -> None:
    picker = BoxPicker(labels, origin, data)
    if _add_rows(picker, labels, origin, count, test, seed):
        console.say(picker.how_to_annotate())
    console.say(f"Next: {picker.next_command}")


def _add_for_masks(
    labels: LabelList, origin: Origin, data: Any, count: int, test: int, seed: int
) -> None:
    picker = MaskPicker(labels, origin, data)
    if known := picker.add_images_with_masks():
        console.say(f"Listed {known:,} image(s) that have masks already, to learn from them too.")
        if not has_masks(Collection(labels.file)):  # they are named by a COCO file, or in a column
            console.warn(
                "The list does not lead to their masks. Add the new masks where those are named, "
                "and give that file to `segment` in place of the list."
            )
    if _add_rows(picker, labels, origin, count, test, seed):
        console.say(picker.where_masks_belong())
    console.say(f"Next: {picker.next_command}")


def _add_rows(
    picker: Assistant | PatchPicker,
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
        settled = "annotated or in the list" if origin.boxes else "in the list"
        console.warn(
            f"That is fewer than {count + test:,}, because every other image is {settled} "
            "already, or is a copy of one that is."
        )
    return added
