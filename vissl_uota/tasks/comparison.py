"""`eval`: several backbones and task models on the same images and the same draws."""

from collections.abc import Sequence

import numpy as np

from vissl_uota.evaluation.accuracy import score_backbone
from vissl_uota.evaluation.confusion import class_figures
from vissl_uota.evaluation.splits import LabelledData, unlearnt_classes
from vissl_uota.intervals import mean_and_margin, paired_verdict
from vissl_uota.models.exported import Exported
from vissl_uota.tasks.costs import with_costs
from vissl_uota.tasks.scoring import score_task_model, unseen_by
from vissl_uota.tasks.stored_classes import class_names_of
from vissl_uota.tasks.task_model import TaskModel, is_task_model, learnt_by, source_of
from vissl_uota.tasks.workflow import EvalOptions, Row, Scored


def compare(models: Sequence[Scored], data: LabelledData, options: EvalOptions) -> list[Row]:
    """Return a row of figures for each model. docs/evaluation.md explains the keys.

    A task model is scored as it is. A backbone is scored by kNN, and by a linear probe.
    """
    tested = [data.classes[number] for number in data.labels[data.test_role].unique().tolist()]
    for model in models:
        if isinstance(model, TaskModel):
            model.head.check_test_labels(tested, model.pretrained.name)
        elif _has_head(model):
            unlearnt_classes(tested, class_names_of(model), model.name)
    if bare := [source_of(each) for each in models if not _has_head(each)]:
        if options.shots and "val" in data.images:
            data = data.pool_for(options.shots, options.draws)
        data = data.read_as(bare[0].preprocessing).distinct()
    for model in models:
        if len(learnt := learnt_by(model)) or _has_head(model):
            data = unseen_by(source_of(model), learnt, data)
    rows, hits = zip(*(_scored(model, data, options) for model in models), strict=True)
    for model, row, own in zip(models, rows, hits, strict=True):
        if len(models) == 1 or own is None or hits[0] is None:
            continue
        gain = (0.0, 0.0) if own is hits[0] else mean_and_margin(own - hits[0])
        row["gain"], row["gain_interval"] = gain
        pair = (models[0], hits[0]), (model, own)
        if own is not hits[0] and all(_has_head(m) and np.isin(h, (0, 1)).all() for m, h in pair):
            row |= paired_verdict(hits[0], own)
    return with_costs(list(rows), models, data.images[data.test_role], options)


def _has_head(model: Scored) -> bool:
    return isinstance(model, TaskModel) or (isinstance(model, Exported) and is_task_model(model))


def _scored(
    model: Scored, data: LabelledData, options: EvalOptions
) -> tuple[Row, np.ndarray | None]:
    """Return a model's figures, and its hits `[trials, test images]` if it has any."""
    if isinstance(model, TaskModel | Exported) and _has_head(model):
        figures, hit = score_task_model(model, data.images[data.test_role], options.per_class)
        return figures, None if hit is None else hit.double().numpy()[None]
    linear = not options.knn_only
    scores = score_backbone(source_of(model), data, linear, options.shots, options.draws)
    by_class = class_figures(scores.confusion, data.classes) if options.per_class else {}
    return scores.figures | by_class, scores.hits[scores.main]
