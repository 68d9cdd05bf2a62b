"""`predict` with an ONNX file. It writes what the task model would, and imports no PyTorch."""

from functools import partial

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.models.exported import Exported
from vissl_uota.tasks.class_predictions import COLUMNS, class_predictions
from vissl_uota.tasks.detection.writing import boxes_as_text, exported_finder, write_boxes
from vissl_uota.tasks.segmentation.writing import exported_masks, refuse_to_print, write_masks
from vissl_uota.tasks.stored_classes import class_names_of
from vissl_uota.tasks.table_writing import as_csv, write_table
from vissl_uota.tasks.workflow import Destination, Row


def task_name(model: Exported) -> str:
    """Return the file's task, and refuse a backbone."""
    if "task" not in model.description:
        raise UsageError(
            f"{model.name} is a backbone, and knows no classes. `embed` writes its features. To "
            "predict, export what `classify`, `segment` or `detect` has written."
        )
    return model.description["task"]


def predict(model: Exported, images: ImageList, to: Destination) -> list[Row]:
    """Do as `Workflow.predict` does."""
    if task_name(model) == "segmenter":
        return write_masks(model, partial(exported_masks, model), images, to)
    if task_name(model) == "detector":
        return write_boxes(exported_finder(model), images.read_as(model.preprocessing), to)
    return write_table(model, COLUMNS, partial(_class_rows, model, images), to)


def as_text(model: Exported, images: ImageList, to: Destination) -> str:
    """Do as `Workflow.as_text_for` does."""
    if task_name(model) == "segmenter":
        refuse_to_print(model)
    if task_name(model) == "detector":
        return boxes_as_text(exported_finder(model), images, to)
    return as_csv(_class_rows(model, images)).decode()


def _class_rows(model: Exported, images: ImageList) -> list[Row]:
    if "unknown_above" not in model.description:
        console.note(
            f"The columns novelty and unknown are blank, because {model.name} has no such output. "
            "`export --novelty` adds it."
        )
    classes, rows = class_names_of(model), []
    for row, _, outputs in model.outputs(images):
        batch = {name: values[None] for name, values in outputs.items()}
        (values,) = class_predictions(classes, batch["scores"], batch.get("novelty"))
        rows.append({"path": str(images.path(row)), **dict(zip(COLUMNS, values, strict=True))})
    return rows
