"""`eval` of detectors: all on the same boxes, from which none of them has learnt."""

from collections.abc import Sequence

import numpy as np

from vissl_uota import console
from vissl_uota.data.boxes.finding import boxes_to_test_on
from vissl_uota.data.collection import Collection
from vissl_uota.errors import UsageError
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.comparison import latencies
from vissl_uota.tasks.detection.predicting import (
    Detections,
    classes_of,
    predicted_boxes,
    threshold_of,
)
from vissl_uota.tasks.detection.scoring import ap50_margin, score_boxes
from vissl_uota.tasks.scoring import unseen_rows
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.workflow import EvalOptions, Row


def compare_detectors(
    files: Sequence[Pretrained], given: Collection, options: EvalOptions
) -> list[Row]:
    """Return the figures of the detector in each file. docs/shipping.md explains the keys."""
    names = [[each.name for each in classes_of(file)] for file in files]
    for file, listed in zip(files, names, strict=True):
        if set(listed) != set(names[0]):
            raise UsageError(
                f"{files[0].name} and {file.name} have different classes, so their scores cannot "
                "be compared. Score each alone."
            )
    boxed, about = boxes_to_test_on(given, options.split, classes_of(files[0]))
    console.note(f"Reading {about}")
    reading = options.intensity, options.tile
    models = [TaskModel.for_images(each, boxed.images, *reading) for each in files]
    for model in models:
        boxed = boxed.only(unseen_rows(model.pretrained, model.learnt, boxed.images, "boxes"))
    if all(each.crowd.all() for each in boxed.objects):
        raise UsageError(f"The images of {given} that can test it have no box, so there is no AP.")
    scores = []
    for model, listed in zip(models, names, strict=True):
        places = list(map(names[0].index, listed))
        found = {row: _in_order(each, places) for row, each in predicted_boxes(model, boxed.images)}
        scores.append(score_boxes(boxed, found, threshold_of(model)))
    rows = [
        own.figures | {"size": file.preprocessing.size, "parameters": file.parameters}
        for own, file in zip(scores, files, strict=True)
    ]
    if len(models) > 1:
        times = latencies([model.pretrained for model in models], models)
        for row, own, latency in zip(rows, scores, times, strict=True):
            margin = ap50_margin(own.resampled - scores[0].resampled, boxed)
            row["gain"] = round(row["ap50"] - rows[0]["ap50"], 2)
            row["gain_interval"], row["latency_ms"] = 0.0 if own is scores[0] else margin, latency
    return rows


def _in_order(found: Detections, places: list[int]) -> Detections:
    """Label boxes by the first model's list of classes, which may be in another order."""
    return found._replace(labels=np.array(places)[found.labels])
