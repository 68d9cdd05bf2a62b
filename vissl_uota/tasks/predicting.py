"""Applying a task model to images, and the table of its predictions."""

import csv
import io
from typing import Any

import torch

from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.formulas import inert
from vissl_uota.tasks.task_model import TaskModel


@torch.no_grad()
def predictions(model: TaskModel, images: ImageList) -> list[dict[str, Any]]:
    """Return each readable image's `path`, and its value in each of the task's columns."""
    found = []
    for rows, outputs in model.outputs(images):
        for row, decoded in zip(rows, model.head.decode(outputs).cpu(), strict=True):
            values = zip(model.head.columns, model.head.prediction(decoded), strict=True)
            found.append({"path": str(images.path(row)), **dict(values)})
    return found


def as_csv(rows: list[dict[str, Any]]) -> bytes:
    """Return predictions as a UTF-8 table that is safe to open in a spreadsheet."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(rows[0])
    table.writerows(map(inert, row.values()) for row in rows)
    return text.getvalue().encode(errors="backslashreplace")
