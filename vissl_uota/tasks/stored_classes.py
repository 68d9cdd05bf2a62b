"""The classes of the task model in the file that a model was opened from."""

import json

from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.data.masks.legend import Legend
from vissl_uota.tasks.workflow import Opened


def class_names_of(model: Opened) -> list[str]:
    """Return a classifier's."""
    return json.loads(model.description["classes"])


def legend_of(model: Opened) -> Legend:
    """Return a segmenter's."""
    return Legend.from_json(json.loads(model.description["task_settings"])["legend"])


def classes_of(model: Opened) -> list[BoxClass]:
    """Return a detector's."""
    return [BoxClass(*each) for each in json.loads(model.description["task_settings"])["classes"]]
