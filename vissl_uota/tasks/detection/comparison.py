"""`eval` of detectors: all on the same boxes, from which none of them has learnt."""

from collections.abc import Sequence

import numpy as np

from vissl_uota import console
from vissl_uota.data.boxes.finding import boxes_to_test_on
from vissl_uota.data.collection import Collection
from vissl_uota.errors import UsageError
from vissl_uota.models.exported import Exported
from vissl_uota.tasks.costs import with_costs
from vissl_uota.tasks.detection.detections import Detections
from vissl_uota.tasks.detection.predicting import finder_of
from vissl_uota.tasks.detection.scoring import ap50_margin, score_boxes
from vissl_uota.tasks.detection.writing import exported_finder
from vissl_uota.tasks.scoring import unseen_rows
from vissl_uota.tasks.stored_classes import classes_of
from vissl_uota.tasks.task_model import learnt_by, ready_for, source_of
from vissl_uota.tasks.workflow import EvalOptions, Opened, Row


def compare_detectors(
    files: Sequence[Opened], given: Collection, options: EvalOptions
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
    models = [ready_for(each, boxed.images, *reading) for each in files]
    for model in models:
        boxed = boxed.only(unseen_rows(source_of(model), learnt_by(model), boxed.images, "boxes"))
    if all(each.crowd.all() for each in boxed.objects):
        raise UsageError(f"The images of {given} that can test it have no box, so there is no AP.")
    scores = []
    for model, listed in zip(models, names, strict=True):
        places = list(map(names[0].index, listed))
        finder = exported_finder(model) if isinstance(model, Exported) else finder_of(model)
        found = {each.row: _in_order(each.detections, places) for each in finder.find(boxed.images)}
        scores.append(score_boxes(boxed, found, finder.threshold))
    rows = [dict(own.figures) for own in scores]
    for row, own in zip(rows, scores, strict=True) if len(rows) > 1 else ():
        margin = ap50_margin(own.resampled - scores[0].resampled, boxed)
        row["gain"] = round(row["ap50"] - rows[0]["ap50"], 2)
        row["gain_interval"] = 0.0 if own is scores[0] else margin
    return with_costs(rows, models, boxed.images, options)


def _in_order(found: Detections, places: list[int]) -> Detections:
    """Label boxes by the first model's list of classes, which may be in another order."""
    return found._replace(labels=np.array(places)[found.labels])
