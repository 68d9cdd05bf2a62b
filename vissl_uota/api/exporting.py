"""Writing a model for another tool."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from vissl_uota import console
from vissl_uota.api.arguments import Data, Place, as_path, opened_model
from vissl_uota.errors import UsageError
from vissl_uota.extras import import_extra
from vissl_uota.files import messages_kept_out_of, write_result
from vissl_uota.process import preserved_process_state

if TYPE_CHECKING:
    from vissl_uota.data.listing import ImageList
    from vissl_uota.models.loading import Pretrained

FORMATS = ("torchvision", "safetensors", "detectron2", "onnx")
_OWN_IMAGES = 8


@preserved_process_state()
def export(
    model: Place,
    format: str,
    output: Place,
    *,
    size: int | None = None,
    novelty: bool = False,
    int8: bool = False,
    data: Data | None = None,
) -> Path:
    """Write the backbone in one of `FORMATS`. The format "onnx" takes a task model whole.

    Args:
        novelty: Give a classifier's ONNX file a second output, as in `predict`.
        int8: Quantise the ONNX file. It is measured against the float one, and the figures are in
            its metadata under "int8". If it would be damaged, a `UotaError` has them instead.
        data: Images like those that the model will see, which need no labels. They calibrate
            `int8`, and any ONNX file is checked on them. The default for that check is the images
            of the model's run.
    """
    if format not in FORMATS:
        raise UsageError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if novelty and format != "onnx":
        raise UsageError(f"Only the format onnx can give novelty. {format} holds just a backbone.")
    if int8 and format != "onnx":
        raise UsageError(f"Only the format onnx can be int8. {format} holds float weights.")
    if data is not None and format != "onnx":
        raise UsageError("Only the format onnx is checked on images. Leave out --data.")
    if int8 and data is None:
        raise UsageError(
            "int8 is calibrated on images like those that the model will see. Name them with "
            "--data. They need no labels."
        )
    opened, file = opened_model(model, size), as_path(output)
    with messages_kept_out_of(file):
        if format == "onnx":
            (_write_int8 if int8 else _write_onnx)(opened, file, novelty, data)
        else:
            _write_backbone(opened, file, format)
    return file


def _write_backbone(model: Pretrained, output: Path, format: str) -> None:
    from vissl_uota.tasks.task_model import is_task_model

    how = import_module(f"vissl_uota.export.{format}").write(model, output)
    console.say(f"Wrote {output}: {how}.")
    console.say(model.preprocessing.in_words())
    if is_task_model(model):
        console.warn("Only its backbone is written. The format onnx keeps its head too.")


def _write_onnx(model: Pretrained, output: Path, novelty: bool, data: Data | None) -> None:
    from vissl_uota.data.collection import Collection
    from vissl_uota.evaluation.adaptation import adapt_to_images
    from vissl_uota.export.onnx import convert

    given = None if data is None else Collection(data)
    with write_result(output, model.path, given.paths if given else ()) as file:
        if given:
            adapt_to_images(model, given.images(), adapt=False)  # which refuses another kind
        converted = convert(model, novelty, given.images() if given else _own_images(model))
        file.write(converted.content)
    console.say(f"Wrote {output}: {converted.about}.")
    _say_classes(converted.classes)


def _own_images(model: Pretrained) -> ImageList | None:
    """Nobody has asked for the run's images, so it is no error if they cannot be read."""
    from vissl_uota.evaluation.duplicates import pixel_digests
    from vissl_uota.few_labels.source_run import training_images

    if images := training_images(model, quiet=True):
        with suppress(UsageError):
            pixel_digests(few := images.sample(_OWN_IMAGES).read_as(model.preprocessing), True)
            return few
    return None


@console.without_repeats()
def _write_int8(model: Pretrained, output: Path, novelty: bool, data: Data | None) -> None:
    for module in ("onnx", "onnxruntime"):
        import_extra(module, "onnx", "The format onnx")
    from vissl_uota.data.collection import Collection
    from vissl_uota.evaluation.adaptation import adapt_to_images
    from vissl_uota.export.int8.checked import checked_int8
    from vissl_uota.export.int8.images import Roles, refuse_unknown_images
    from vissl_uota.export.int8.table import print_report
    from vissl_uota.export.onnx import convert
    from vissl_uota.export.onnx_file import OnnxFile

    given = Collection(data, labelled=True)
    with write_result(output, model.path, given.paths) as file:
        adapt_to_images(model, given.images(), adapt=False)
        roles = Roles.of(given, model)
        refuse_unknown_images(model, roles.calibration)
        converted = convert(model, novelty, roles.calibration)
        original = OnnxFile(converted.content, model.name)
        content, report = checked_int8(original, given, roles)
        file.write(content)
    console.say(f"Wrote {output}: {converted.about} before it is quantised.")
    _say_classes(converted.classes)
    print_report(report)


def _say_classes(classes: Sequence[str]) -> None:
    """Not every runtime can read them from the file's metadata."""
    if classes:
        console.say(f"Its classes, in order: {json.dumps(classes, ensure_ascii=False)}")
