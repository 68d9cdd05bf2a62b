"""The score of a task model as it is, on images that it has not learnt from."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import distinct_rows, pixel_digests
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.models.exported import Exported
from vissl_uota.tasks.base import Example
from vissl_uota.tasks.class_scores import ClassScores
from vissl_uota.tasks.stored_classes import class_names_of
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.workflow import Opened


def digests_as_fitted(model: Opened, images: ImageList) -> np.ndarray:
    """Return the images' digests as the file of the task model `model` would hold them.

    They are read with its stored intensity range, since any other gives a deep image other pixels.
    """
    stored = Preprocessing.from_json(model.description["reading"])
    readable = stored.channels == model.preprocessing.channels
    return pixel_digests(images.read_as(stored if readable else model.preprocessing))


def unseen_by(model: Opened, learnt: Tensor, data: LabelledData) -> LabelledData:
    """Keep each test image once, and none whose digest is among those that `model` has `learnt`."""
    role = data.test_role
    images, labels = data.images[role], data.labels[role].numpy()
    rows = distinct_rows(images, labels, digests_as_fitted(model, images), learnt.numpy())
    if not len(rows):
        raise UsageError(
            f"{model.name} has learnt from the images, so they cannot test it: {data.about}. Pass "
            "other labelled images, or add some to a list with `pick --test`. Without any, "
            "`classify` prints a cross-validated accuracy, if it starts from a model that was not "
            "finetuned on them."
        )
    return data.only(role, torch.from_numpy(rows))


def unseen_rows(model: Opened, learnt: Tensor, images: ImageList, drawn: str) -> list[int]:
    """Return each image's row once, and none whose digest is among those that `model` has `learnt`.

    Args:
        model: It was opened from a task model's file, or from the export of a finetuned backbone.
        drawn: What the images are annotated with, such as "masks".
    """
    digests = digests_as_fitted(model, images)
    rows = distinct_rows(images, np.zeros(len(images)), digests, learnt.numpy())
    if not len(rows):
        raise UsageError(
            f"{model.name} has learnt from all the images of {images} that have {drawn}, so they "
            f"cannot test it. Draw {drawn} for other images, and pass those."
        )
    return rows.tolist()


@torch.no_grad()
def measure(model: TaskModel, images: ImageList) -> dict[str, Tensor]:
    """Return the task's measures for all of `images`, each `[readable images, ...]`.

    One of them is the "novelty", if the head gives it.
    """
    batches = []
    for rows, features in model.feature_batches(images):
        outputs = model.head(features)
        targets = torch.stack([model.head.target(Example.of(images, row)) for row in rows])
        measures = model.head.measure(outputs, targets.to(outputs.device))
        if not model.head.why_no_novelty():
            measures["novelty"] = model.head.novelty(features)
        batches.append({name: values.cpu() for name, values in measures.items()})
    return {name: torch.cat([batch[name] for batch in batches]) for name in batches[0]}


def _measure_export(model: Exported, images: ImageList, scores: ClassScores) -> dict[str, Tensor]:
    """Logarithms of a classifier's probabilities are its logits, but for a constant."""
    found = list(model.outputs(images))
    outputs = {
        name: torch.from_numpy(np.stack([each.outputs[name] for each in found]))
        for name in found[0].outputs
    }
    targets = torch.tensor([scores.number_of(images.entry(each.row).class_name) for each in found])
    logits = outputs.pop("scores").log()
    return scores.measure(logits, targets) | outputs


def score_task_model(
    model: TaskModel | Exported, images: ImageList, per_class: bool = False
) -> tuple[dict[str, Any], Tensor | None]:
    """Return the figures of `eval`, and each image's "hit" if the task measures one."""
    if isinstance(model, Exported):
        scores = ClassScores(class_names_of(model))
        measures, score = _measure_export(model, images, scores), scores.score
    else:
        measures, score = measure(model, images), model.head.score
    tested = len(next(iter(measures.values())))
    return score(measures, per_class) | {"val_images": tested}, measures.get("hit")
