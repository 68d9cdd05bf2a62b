"""Adding images to a list that are to get boxes, and saying how those come back."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from vissl_uota import console
from vissl_uota.data.boxes.locating import Locator, real_paths
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList, concatenate
from vissl_uota.errors import UsageError, how_many
from vissl_uota.labelling.origin import short_path
from vissl_uota.labelling.patch_picker import Annotated, PatchPicker

# Roboflow encodes images anew, and calls its copy of a.jpg a_jpg.rf.HASH.jpg.
_ROBOFLOW = re.compile(r"(.+)\.rf\.\w+\.\w+")


class _Sorted(NamedTuple):
    """A collection's images: annotated to learn from, annotated to test on, and other held-out."""

    trained: ImageList
    tested: ImageList
    reserved: ImageList


class BoxPicker(PatchPicker):
    """Picks the images to draw boxes on. The list gets only those that are yet to be annotated."""

    def how_to_annotate(self) -> str:
        """Say how the boxes are to reach `next_command`."""
        text = "Annotate these images in CVAT, Label Studio or the like, with every object in each."
        place = " and ".join(self._boxes_at)
        if self._origin.annotations:
            text += f" Then export all of your annotations again, with their images, as {place}."
        elif self._has_own_boxes:
            text += f" Then add their boxes to those in {place}."
        else:
            text += (
                " Then export them with their images, as COCO, YOLO or Pascal VOC, and unpack that "
                f"as {place}."
            )
        if any(row.split != "train" for row in self._labels.read()[0]):
            text += " The rows whose split is val are the test, so keep them apart"
            if self._origin.annotations or self._has_own_boxes:
                text += ", in a split that is called val."
            else:
                text += f": their export is {place}/val, and that of the others {place}/train."
        return f"{text} An image that is exported without a box counts as having no objects."

    @property
    def next_command(self) -> str:
        """The `detect` command, ready for a shell. That chooses its own size and tiles."""
        origin = self._origin.model_copy(update={"size": 0, "tile": 0})
        file = self._labels.file
        return origin.command("detect", file, self._model, self._images, self._boxes_at)

    @property
    def _boxes_at(self) -> list[str]:
        own = self._origin.data if self._has_own_boxes else []
        new = self._labels.file.with_name(f"{self._labels.file.stem}_export")
        return [short_path(each) for each in self._origin.annotations or own or [str(new)]]

    @property
    def _has_own_boxes(self) -> bool:
        return bool(self._own.trained or self._own.tested)

    @cached_property
    def _own(self) -> _Sorted:
        return _sorted(self._given)

    def _annotated(self) -> Annotated:
        found = [self._own]
        if self._origin.annotations:
            found.append(_sorted(export := Collection(self._origin.annotations)))
            if not (found[-1].trained or found[-1].tested):
                raise UsageError(
                    f"No image in {export} is annotated. --annotations takes COCO JSON, YOLO, "
                    "Pascal VOC or a CSV of boxes, together with the images."
                )
        trained, tested, reserved = (_joined(parts) for parts in zip(*found, strict=True))
        if count := len(trained) + len(tested):
            console.note(f"Leaving out {how_many(count, 'annotated image')}.")
        if self._origin.split != "train":  # the user asks for the held-out images
            reserved = _joined(tuple(each.reserved for each in found[1:]))
        held_out = _joined((tested, reserved))
        left = _without(self._images, _joined((trained, held_out)))
        if not left and not self._labels.read()[0]:
            raise UsageError(
                f"All of the images in {self._given} are annotated or held out, so there are none "
                "to pick. Give the other images as --data, and the boxes as --annotations. "
                "--no-boxes picks images for classes."
            )
        return Annotated(trained, held_out, left)


def _sorted(given: Collection) -> _Sorted:
    """An image is held out if it lies in such a split, or if its annotations say so."""
    sources, parts = Locator(given).sources(), []
    splits = given.splits or ["train"]
    stated = {each.split for each in sources.values()}
    for split in splits:
        images, rows = given.images(split), (list[int](), list[int](), list[int]())
        for row, file in enumerate(real_paths(images)):
            if source := sources.get(file):
                says = source.split in ("val", "test") and max(len(splits), len(stated)) > 1
                rows[split != "train" or says].append(row)
            elif split != "train" and images.datasets is None:
                rows[2].append(row)
        parts.append(tuple(map(images.only, rows)))
    return _Sorted(*map(_joined, zip(*parts, strict=True)))


def _joined(parts: tuple[ImageList, ...]) -> ImageList:
    return concatenate(Path("/"), parts) if parts else ImageList.of(Path("/"), [])


def _without(images: ImageList, settled: ImageList) -> ImageList:
    """Leave out the `settled` files, and the originals of Roboflow's copies among them."""
    files = set(real_paths(settled))
    copies = (_ROBOFLOW.fullmatch(Path(name).name) for name in settled.names())
    originals = {_plain(each[1]) for each in copies if each}
    pairs = enumerate(zip(real_paths(images), images.names(), strict=True))
    return images.only(
        row
        for row, (file, name) in pairs
        if file not in files and _plain(Path(name).name) not in originals
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name)
