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
    for rows, features in model.feature_batches(images):
        for row, prediction in zip(rows, model.head.predictions(features), strict=True):
            values = zip(model.head.columns, prediction, strict=True)
            found.append({"path": str(images.path(row)), **dict(values)})
    return found


def as_csv(rows: list[dict[str, Any]]) -> bytes:
    """Return predictions as a UTF-8 table that is safe to open in a spreadsheet."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(rows[0])
    table.writerows(map(_cell, row.values()) for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else inert(value)
