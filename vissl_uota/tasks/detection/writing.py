"""What `predict` makes of any detector's boxes: COCO JSON, pictures and Python's rows."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from PIL import Image

from vissl_uota import console
from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.data.boxes.classes import places_in
from vissl_uota.data.boxes.finding import coco_ids
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Shape
from vissl_uota.data.raw import to_displayable_rgb
from vissl_uota.errors import UsageError, how_many
from vissl_uota.models.exported import Exported
from vissl_uota.tasks.detection.coco_file import CocoWriter, Record, coco_result
from vissl_uota.tasks.detection.detections import Detections
from vissl_uota.tasks.result_folder import ResultFolder, as_jpeg, result_names
from vissl_uota.tasks.stored_classes import classes_of
from vissl_uota.tasks.workflow import Destination, Row


class Finding(NamedTuple):
    """What a detector has found in one image.

    Attributes:
        row: The image's place in its list.
        shape: Its upright height and width.
        extras: More fields of the annotations, such as "segmentation", each with a value of JSON
            for each box.
    """

    row: int
    shape: Shape
    detections: Detections
    extras: Mapping[str, Sequence[Any]] = {}

    def reaching(self, threshold: float) -> "Finding":
        """Keep the boxes whose score is at least `threshold`."""
        kept = np.flatnonzero(self.detections.reach(threshold))
        extras = {key: [values[n] for n in kept.tolist()] for key, values in self.extras.items()}
        return self._replace(detections=self.detections.only(kept), extras=extras)


@dataclass(frozen=True)
class BoxFinder:
    """A detector of any kind, as `predict` needs it.

    Attributes:
        find: Yields a `Finding` for each readable image, with the weak boxes too.
        threshold: The score from which a box counts as found, unless the user gives one.
        path: The model's file or folder, which must not be overwritten.
        draw_extras: Draws a finding's `extras` on uint8 RGB pixels, before its boxes are drawn.
        category_extras: More fields of every category, such as "keypoints".
    """

    find: Callable[[ImageList], Iterable[Finding]]
    classes: Sequence[BoxClass]
    threshold: float
    path: Path | None
    draw_extras: Callable[[np.ndarray, Finding], np.ndarray] | None = None
    category_extras: Mapping[str, Any] = field(default_factory=dict)


def exported_finder(model: Exported) -> BoxFinder:
    """Return the finder that runs a detector's ONNX file."""

    def find(images: ImageList) -> Iterator[Finding]:
        for row, shape, outputs in model.outputs(images):
            found = Detections(outputs["boxes"], outputs["labels"], outputs["scores"])
            yield Finding(row, shape, found.only(found.scores > 0))

    return BoxFinder(find, classes_of(model), float(model.description["threshold"]), model.path)


def write_boxes(finder: BoxFinder, images: ImageList, to: Destination) -> list[Row]:
    """Write and draw the boxes as asked, and return those that reach the threshold, by image.

    `images` must be read as the detector reads them, since the pictures show those pixels.
    """
    if to.output and to.draw and to.draw.resolve().is_relative_to(to.output.resolve()):
        raise UsageError("The boxes go to a file and the pictures to a folder. Give two names.")
    pictures = None
    if to.draw:
        folder = ResultFolder(to.draw)
        if not len(images := folder.without_results(images)):
            raise UsageError(f"{to.draw} holds earlier results, and no other images are given.")
        pictures = _PictureWriter(finder, folder, images)
    with coco_result(to.output, finder.path, to.inputs) if to.output else nullcontext() as file:
        return _written(finder, images, to, file, pictures)


def boxes_as_text(finder: BoxFinder, images: ImageList, to: Destination) -> str:
    """Return the COCO JSON that `write_boxes` would write."""
    _written(finder, images, to, file := io.BytesIO(), None)
    return file.getvalue().decode()


class _PictureWriter:
    """Writes each of `images` with its boxes as a JPEG. An unfit folder is refused at once."""

    def __init__(self, finder: BoxFinder, folder: ResultFolder, images: ImageList) -> None:
        self._finder, self._folder, self._images = finder, folder, images
        self._names = result_names(images, ".jpg")
        folder.check(self._names, images)

    def write(self, finding: Finding) -> Path:
        from vissl_uota.data.boxes.drawing import draw_boxes  # matplotlib is slow to import

        with self._images.open(finding.row) as photo:
            pixels = to_displayable_rgb(photo.pixels())
        if self._finder.draw_extras:
            pixels = self._finder.draw_extras(pixels, finding)
        boxes, labels, scores = finding.detections
        drawn = draw_boxes(pixels, boxes, labels, [c.name for c in self._finder.classes], scores)
        return self._folder.write(self._names[finding.row], as_jpeg(Image.fromarray(drawn)))


class _AnnotationWriter:
    """Writes findings with the ids that the data's own COCO JSON has, if there is one."""

    def __init__(
        self, finder: BoxFinder, images: ImageList, to: Destination, file: BinaryIO, info: Record
    ) -> None:
        self._ids, self._file_names, listed = coco_ids(to.given or Collection(images.root), images)
        categories, self._category_ids = _categories(finder.classes, listed)
        records = [each._asdict() | dict(finder.category_extras) for each in categories]
        self.coco = CocoWriter(file, info, records)

    def write(self, finding: Finding) -> None:
        row, (height, width), found, extras = finding
        columns = found.labels, found.written_boxes().tolist(), found.written_scores().tolist()
        annotations = [
            {"category_id": self._category_ids[label], "bbox": box, "score": score}
            | {"area": round(box[2] * box[3], 4), "iscrowd": 0}
            | {key: values[place] for key, values in extras.items()}
            for place, (label, box, score) in enumerate(zip(*columns, strict=True))
        ]
        image = {"id": self._ids[row], "file_name": self._file_names[row]}
        self.coco.add(image | {"width": width, "height": height}, annotations)


def _written(
    finder: BoxFinder,
    images: ImageList,
    to: Destination,
    file: BinaryIO | None,
    pictures: _PictureWriter | None,
) -> list[Row]:
    threshold = to.threshold if isinstance(to.threshold, float) else finder.threshold
    info = {"description": "Predicted by vissl-uota", "score_threshold": threshold}
    annotations = _AnnotationWriter(finder, images, to, file, info) if file else None
    rows, weaker = [], 0
    for finding in finder.find(images):
        sure = finding.reaching(threshold)
        if annotations:
            annotations.write(kept := finding if to.threshold is None else sure)
            weaker += len(kept.detections.scores) - len(sure.detections.scores)
        rows.append({"path": str(images.path(sure.row)), **_fields(sure, finder.classes)})
        if pictures:
            rows[-1]["overlay_file"] = str(pictures.write(sure))
    if annotations:
        annotations.coco.finish()
    _say_count(rows, threshold, weaker)
    return rows


def _fields(finding: Finding, classes: Sequence[BoxClass]) -> Row:
    found = finding.detections
    return {
        "boxes": found.boxes.astype(np.float64).round(2).tolist(),
        "labels": [classes[label].name for label in found.labels],
        "scores": found.written_scores().tolist(),
        **finding.extras,
    }


def _categories(
    classes: Sequence[BoxClass], listed: list[BoxClass] | None
) -> tuple[list[BoxClass], list[int]]:
    """Return the file's categories, and the id there of each of the model's `classes`.

    A class that the data has not `listed` gets an id that the data does not use.
    """
    if not listed:
        return list(classes), [each.id for each in classes]
    places = places_in(list(classes), [each.name for each in listed])
    ids = {places[each.name]: each.id for each in listed if each.name in places}
    unused, categories = count(max(each.id for each in listed) + 1), list(listed)
    for place, each in enumerate(classes):
        if place not in ids:
            ids[place] = next(unused)
            categories.append(BoxClass(ids[place], each.name))
    return categories, [ids[place] for place in range(len(classes))]


def _say_count(rows: list[Row], threshold: float, weaker: int) -> None:
    boxes, images = sum(len(row["scores"]) for row in rows), how_many(len(rows), "image")
    text = f"Found {boxes:,} box(es) with a score of at least {threshold:g} in {images}."
    if weaker:
        text += (
            f" The JSON also holds {weaker:,} weaker one(s), which COCO's AP needs. "
            "--threshold auto leaves those out."
        )
    console.note(text)
