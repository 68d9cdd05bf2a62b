"""Writing a model for another tool."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from vissl_uota import console
from vissl_uota.api.arguments import Place, as_path, opened_model
from vissl_uota.errors import UsageError
from vissl_uota.process import preserved_process_state

FORMATS = ("torchvision", "safetensors", "detectron2", "onnx")


@preserved_process_state()
def export(
    model: Place, format: str, output: Place, *, size: int | None = None, novelty: bool = False
) -> Path:
    """Write the backbone in one of `FORMATS`. The format "onnx" takes a task model whole.

    `novelty` gives a classifier's ONNX file a second output, as in `predict`.
    """
    from vissl_uota.tasks.task_model import is_task_model

    if format not in FORMATS:
        raise UsageError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if novelty and format != "onnx":
        raise UsageError(f"Only the format onnx can give novelty. {format} holds just a backbone.")
    opened, file = opened_model(model, size), as_path(output)
    options = {"novelty": True} if novelty else {}
    how = import_module(f"vissl_uota.export.{format}").write(opened, file, **options)
    console.say(f"Wrote {file}: {how}.")
    if format != "onnx":  # which holds its own preprocessing
        console.say(opened.preprocessing.in_words())
        if is_task_model(opened):
            console.warn("Only its backbone is written. The format onnx keeps its head too.")
    return file
