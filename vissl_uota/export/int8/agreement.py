"""How nearly an int8 file gives what the float file does, and how nearly it must."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from vissl_uota.data.boxes.boxed_images import BoxClass, BoxedImages, Objects
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.export.int8.images import batches
from vissl_uota.export.onnx_file import OnnxFile
from vissl_uota.tasks.detection.detections import Detections
from vissl_uota.tasks.detection.scoring import box_figures

Figures = dict[str, float]
Outputs = Mapping[str, list[np.ndarray]]  # by name, a value for each image or tile
_RARE_CLASS = 0.002  # of the pixels. Its IoU on a few images is mostly chance.
_FEWEST_BOXES = 5


class Measure(NamedTuple):
    """One figure of agreement, in percent.

    Attributes:
        wanted: What a file must reach on the images that choose its layers.
        least: What it must reach on those that check it, below which it counts as damaged.
        counts_images: It is a share of images, of which one more may differ.
    """

    title: str
    wanted: float
    least: float
    counts_images: bool = False


MEASURES = {
    "top1": Measure("the same label", 97, 94, counts_images=True),
    "probabilities": Measure("overlap of the probabilities", 98, 96),
    "unknown": Measure("the same flag unknown", 97, 94, counts_images=True),
    "novelty": Measure("closeness of the novelty", 98.5, 97),
    "pixels": Measure("pixels of the same class", 98, 96),
    "miou": Measure("mIoU between the masks", 92, 87),
    "ap": Measure("AP against the float file's boxes", 90, 80),
    "f1": Measure("F1 against them at the threshold", 95, 90),
    "cosine": Measure("cosine of the centred features", 98.5, 97),
    "variance": Measure("variance of the outputs explained", 97, 94),
}


class Reference:
    """The float file's outputs on some images, which other files are held against."""

    def __init__(self, file: OnnxFile, images: ImageList) -> None:
        self._file, self.images = file, images
        self._expected = self._outputs(file)

    def agreement(self, file: OnnxFile) -> Figures:
        """Return those of `MEASURES` that suit the task."""
        expected, found, metadata = self._expected, self._outputs(file), self._file.metadata
        if file.task == "classifier":
            figures = of_classes(expected, found, float(metadata.get("unknown_above", 0)))
        elif file.task == "segmenter":
            figures = of_masks(expected["masks"], found["masks"])
        elif file.task == "detector":
            figures = self._of_boxes(found)
        elif all(np.array_equal(each[0], v) for each in expected.values() for v in each):
            raise UsageError(f"The images of {self.images} all look the same to {self._file.name}.")
        elif file.task is None:
            figures = of_features(np.stack(expected["features"]), np.stack(found["features"]))
        else:
            figures = {"variance": min(_explained(expected[n], found[n]) for n in expected)}
        return {name: round(100 * float(value), 2) for name, value in figures.items()}

    def shortfalls(self, figures: Figures, choosing: bool) -> list[str]:
        """Return the figures that are too low, in words. A NaN is too low."""
        found = []
        for name, value in figures.items():
            title, wanted, least, counts_images = MEASURES[name]
            limit = wanted if choosing else least
            if not value + counts_images * 100 / len(self.images) >= limit:
                found.append(f"{title} {value:.1f}%, where {limit:g}% is needed")
        return found

    def _outputs(self, file: OnnxFile) -> Outputs:
        names = ["masks"] if file.task == "segmenter" else file.outputs
        found = [file.run(batch, names) for batch in batches(file, self.images)]
        return {name: [row for each in found for row in each[name]] for name in names}

    def _of_boxes(self, found: Outputs) -> Figures:
        """The float file's boxes that reach its threshold stand for the true ones."""
        threshold = float(self._file.metadata["threshold"])
        sure = [each.only(each.reach(threshold)) for each in _detections(self._expected)]
        if (count := sum(len(each.scores) for each in sure)) < _FEWEST_BOXES:
            raise UsageError(
                f"{self._file.name} finds {count} objects in {len(sure)} images of {self.images}, "
                "which is too few to check an int8 file. Pass images with objects of its classes."
            )
        classes = [
            BoxClass(*each) for each in enumerate(json.loads(self._file.metadata["classes"]))
        ]
        objects = [Objects(each.boxes, each.labels, each.scores < 0) for each in sure]
        boxed = BoxedImages(self.images, classes, objects, np.zeros((len(sure), 2)))
        figures = box_figures(boxed, dict(enumerate(_detections(found))), threshold)
        precision, recall = (figures["precision"] or 0) / 100, figures["recall"] / 100
        f1 = 2 * precision * recall / (precision + recall or 1)
        # Each class counts by its boxes, or else one that is found once would decide.
        boxes, aps = figures["class_boxes"], figures["class_ap"]
        ap = sum(number * (aps[name] or 0) for name, number in boxes.items()) / count / 100
        return {"ap": ap, "f1": f1}


def of_classes(expected: Outputs, found: Outputs, unknown_above: float) -> Figures:
    """Compare classifiers' `scores` and any `novelty`. Like those below, it returns shares."""
    ours, theirs = np.stack(expected["scores"]), np.stack(found["scores"])
    figures = {
        "top1": np.mean(ours.argmax(1) == theirs.argmax(1)),
        "probabilities": np.minimum(ours, theirs).sum(1).mean(),
    }
    if "novelty" in expected:
        ours, theirs = np.stack(expected["novelty"]), np.stack(found["novelty"])
        figures["unknown"] = np.mean((ours > unknown_above) == (theirs > unknown_above))
        figures["novelty"] = 1 - np.abs(ours - theirs).mean()
    return figures


def of_masks(expected: Iterable[np.ndarray], found: Iterable[np.ndarray]) -> Figures:
    """Compare masks of class numbers, from all images' pixels together."""
    both, areas = np.zeros(256), np.zeros(256)
    for ours, theirs in zip(expected, found, strict=True):
        both += np.bincount(ours[ours == theirs], minlength=256)
        areas += sum(np.bincount(each.ravel(), minlength=256) for each in (ours, theirs))
    pixels, unions = areas.sum() / 2, areas - both
    common = unions >= _RARE_CLASS * pixels
    return {"pixels": both.sum() / pixels, "miou": np.mean(both[common] / unions[common])}


def of_features(expected: np.ndarray, found: np.ndarray) -> Figures:
    """Compare features `[images, width]`. What all images share would hide the differences."""
    ours, theirs = expected - expected.mean(0), found - expected.mean(0)
    lengths = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    return {"cosine": np.mean((ours * theirs).sum(1) / (lengths + 1e-30))}


def _explained(expected: list[np.ndarray], found: list[np.ndarray]) -> float:
    """For a task of the user's own. Outputs of one shape are centred value by value."""
    alike = len({each.shape for each in expected}) == 1
    ours, theirs = (
        np.float64(np.stack(each) if alike else np.concatenate(each, None))
        for each in (expected, found)
    )
    return 1 - np.square(ours - theirs).sum() / (np.square(ours - ours.mean(0)).sum() + 1e-30)


def _detections(outputs: Outputs) -> list[Detections]:
    images = map(Detections, outputs["boxes"], outputs["labels"], outputs["scores"])
    return [each.only(each.scores > 0) for each in images]
