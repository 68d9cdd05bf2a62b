"""An ONNX file as a model that `eval`, `predict` and `embed` take."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.evaluation.adaptation import adapt_to_images
from vissl_uota.export import onnx_pixels
from vissl_uota.export.onnx_file import OnnxFile
from vissl_uota.files import absolute
from vissl_uota.models.exported import Exported, ImageOutputs
from vissl_uota.tasks.stored_classes import class_names_of, classes_of, legend_of

# For each task, and for a backbone, the outputs that its file must have.
_OUTPUTS = {
    None: {"features"},
    "classifier": {"scores"},
    "segmenter": {"masks"},
    "detector": {"boxes", "scores", "labels"},
}
_CLASSES = {"classifier": class_names_of, "segmenter": legend_of, "detector": classes_of}


@dataclass
class OnnxModel(Exported):
    """An export that runs in onnxruntime."""

    file: OnnxFile

    @classmethod
    def open(cls, path: Path, name: str) -> "OnnxModel":
        """Read the file at `path`, which the user has called `name`."""
        with as_usage_error(f"Cannot read {absolute(path)}", OSError):
            return cls.of(OnnxFile(path.read_bytes(), name), absolute(path))

    @classmethod
    def of(cls, file: OnnxFile, path: Path | None = None) -> "OnnxModel":
        """Refuse a file whose outputs or metadata cannot be understood."""
        if file.task not in _OUTPUTS:
            raise UsageError(
                f"{file.name} is of the task {file.task}, whose outputs only its own code can "
                "read. Pass the task model that it was exported from."
            )
        if missing := _OUTPUTS[file.task] - set(file.outputs):
            raise UsageError(f"{file.name} lacks the output `{min(missing)}`. Export it again.")
        facts, refusal = file.metadata, f"The metadata of {file.name} is damaged"
        with as_usage_error(refusal, KeyError, TypeError, ValueError):
            parameters = int(facts["parameters"]) if "parameters" in facts else None
            learnt = None
            if "learnt" in facts:
                learnt = np.frombuffer(base64.b64decode(facts["learnt"], validate=True), "<i8")
            model = cls(file.name, path, facts, file.preprocessing, parameters, learnt, file)
            if file.task:
                _CLASSES[file.task](model)
        if file.task == "classifier":
            named, scored = len(class_names_of(model)), file.shapes["scores"][-1]
            if named != scored:
                raise UsageError(f"{file.name} names {named} classes, and gives {scored} scores.")
        return model

    def __str__(self) -> str:
        size = f"{self.preprocessing.size} pixels"
        return f"a {self.file.task or 'backbone'} in ONNX ({size}) from {self.path}"

    def for_images(self, images: ImageList, intensity: object, tile: int = 0) -> Exported:
        if tile and tile != self.preprocessing.tile:
            raise UsageError(
                f"{self.name} was not exported for tiles of {tile}, and an ONNX file's input is "
                "fixed. Leave out --tile."
            )
        if intensity is not None and onnx_pixels.takes_own_values(self.file.preprocessing):
            raise UsageError(f"{self.name} scales each image's values itself. Leave out --range.")
        model: Exported = self
        return adapt_to_images(model, images, intensity, adapt=False)

    def outputs(self, images: ImageList) -> Iterator[ImageOutputs]:
        file, images = self.file, images.read_as(self.preprocessing)
        for rows, batch in onnx_pixels.batches(images, file.preprocessing, file.takes_whole_images):
            found = file.run(batch, file.wanted)
            if len(batch) > len(rows):
                found = {name: _of_all_tiles(name, values) for name, values in found.items()}
            for place, row in enumerate(rows):
                own = {name: values[place] for name, values in found.items()}
                yield ImageOutputs(row, (batch.shape[1], batch.shape[2]), own)


def _of_all_tiles(name: str, values: np.ndarray) -> np.ndarray:
    """Return `[1, ...]`: what the mean of the tiles' features gives.

    The head is linear, so that mean gives the mean of the logits, and not of the probabilities.
    """
    if len(values) == 1 or name == "features":
        return values.mean(0, keepdims=True)
    logits = np.log(values.clip(min=np.finfo(np.float32).smallest_subnormal), dtype=np.float64)
    odds = np.exp((mean := logits.mean(0, keepdims=True)) - mean.max())
    return (odds / odds.sum()).astype(np.float32)
