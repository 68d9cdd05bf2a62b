"""`eval`: several backbones and task models on the same images and the same draws."""

import statistics
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from vissl_uota.devices import best_device
from vissl_uota.evaluation.accuracy import score_backbone
from vissl_uota.evaluation.confusion import class_figures
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.intervals import mean_and_margin, paired_verdict
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.scoring import score_task_model, unseen_by
from vissl_uota.tasks.task_model import TaskModel, learnt_by_backbone

_WARM_UP, _TIMED_ROUNDS = 3, 15


def compare(
    models: Sequence[Pretrained | TaskModel],
    data: LabelledData,
    linear: bool,
    shots: int | None,
    draws: int,
    per_class: bool,
) -> list[dict[str, Any]]:
    """Return a row of figures for each model. docs/evaluation.md explains the keys.

    A task model is scored as it is. A backbone is scored by kNN, and if `linear` by a probe.
    """
    tested = [data.classes[number] for number in data.labels[data.test_role].unique().tolist()]
    for model in models:
        if isinstance(model, TaskModel):
            model.head.check_test_labels(tested, model.pretrained.name)
    if bare := [each for each in models if isinstance(each, Pretrained)]:
        if shots and "val" in data.images:
            data = data.pool_for(shots, draws)
        data = data.read_as(bare[0].preprocessing).distinct()
    backbones = [each.pretrained if isinstance(each, TaskModel) else each for each in models]
    for model, backbone in zip(models, backbones, strict=True):
        learnt = model.learnt if isinstance(model, TaskModel) else learnt_by_backbone(model)
        if len(learnt) or isinstance(model, TaskModel):
            data = unseen_by(backbone, learnt, data)
    rows: list[dict[str, Any]] = []
    hits: list[np.ndarray | None] = []  # each `[trials, test images]`
    for model, backbone in zip(models, backbones, strict=True):
        if isinstance(model, TaskModel):
            figures, hit = score_task_model(model, data.images[data.test_role], per_class)
            hits.append(None if hit is None else hit.double().numpy()[None])
        else:
            scores = score_backbone(model, data, linear, shots, draws)
            by_class = class_figures(scores.confusion, data.classes) if per_class else {}
            figures = scores.figures | by_class
            hits.append(scores.hits[scores.main])
        cost = {"size": backbone.preprocessing.size, "parameters": backbone.parameters}
        rows.append(figures | cost)
    if len(models) > 1:
        for row, own, latency in zip(rows, hits, latencies(backbones), strict=True):
            if own is not None and hits[0] is not None:
                gain = (0.0, 0.0) if own is hits[0] else mean_and_margin(own - hits[0])
                row["gain"], row["gain_interval"] = gain
            row["latency_ms"] = latency
    for model, row, own in zip(models[1:], rows[1:], hits[1:], strict=True):
        pair = (models[0], hits[0]), (model, own)
        if all(isinstance(each, TaskModel) and _right_or_wrong(hit) for each, hit in pair):
            row |= paired_verdict(hits[0], own)  # type: ignore[arg-type]
    return rows


def _right_or_wrong(hits: np.ndarray | None) -> bool:
    return hits is not None and bool(np.isin(hits, (0, 1)).all())


@torch.no_grad()
def latencies(models: list[Pretrained], networks: Sequence[nn.Module] = ()) -> list[float]:
    """Return each backbone's median time for one image, in milliseconds.

    The models take turns, so that a busy moment costs them all alike. With `networks`, which take
    the same inputs, those are timed in place of the backbones.
    """
    inputs = [each.example().to(best_device()) for each in models]
    networks = networks or [each.network for each in models]
    seconds: list[list[float]] = [[] for _ in models]
    for _ in range(_WARM_UP + _TIMED_ROUNDS):
        for network, image, taken in zip(networks, inputs, seconds, strict=True):
            start = time.perf_counter()
            network(image).cpu()
            taken.append(time.perf_counter() - start)
    return [round(1000 * statistics.median(each[_WARM_UP:]), 2) for each in seconds]
