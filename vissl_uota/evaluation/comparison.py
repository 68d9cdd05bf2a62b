"""Several models on the same images and the same draws."""

from collections.abc import Sequence
from typing import Any

from vissl_uota.devices import best_device
from vissl_uota.evaluation.accuracy import Scores, score_backbone
from vissl_uota.evaluation.classifier_scores import score_classifier, unseen_by
from vissl_uota.evaluation.confusion import class_figures
from vissl_uota.evaluation.latency import latencies
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.intervals import mean_and_margin
from vissl_uota.models.classifier import Classifier, learnt_by_backbone
from vissl_uota.models.loading import Pretrained


def compare(
    models: Sequence[Pretrained | Classifier],
    data: LabelledData,
    linear: bool,
    shots: int | None,
    draws: int,
    per_class: bool,
) -> list[dict[str, Any]]:
    """A backbone gets new classifiers, and a classifier is scored as it is.

    docs/evaluation.md explains the keys.
    """
    if backbones := [each for each in models if isinstance(each, Pretrained)]:
        if shots and "val" in data.images:
            data = data.pool_for(shots, draws)
        data = data.read_as(backbones[0].reading).distinct()
    for each in models:
        if isinstance(each, Classifier):
            data = unseen_by(each.model, each.learnt, data)
        elif len(learnt := learnt_by_backbone(each)):
            data = unseen_by(each, learnt, data)
    scores, rows, examples = [], [], []
    for each in models:
        if isinstance(each, Classifier):
            found, model, classes = score_classifier(each, data), each.model, each.classes
        else:
            found, model, classes = (
                score_backbone(each, data, linear, shots, draws),
                each,
                data.classes,
            )
        scores.append(found)
        examples.append((model.network, model.example()))
        rows.append({**found.figures, "size": model.image_size, "parameters": model.parameters})
        if per_class:
            rows[-1] |= class_figures(found.confusion, classes)
    if len(models) > 1:
        for row, found, latency in zip(
            rows, scores, latencies(examples, best_device()), strict=True
        ):
            row["gain"], row["gain_interval"] = _gain(found, scores[0])
            row["latency_ms"] = latency
    return rows


def _gain(scores: Scores, first: Scores) -> tuple[float, float]:
    """A classifier's one row of hits is paired with each trial of a backbone."""
    if scores is first:
        return 0.0, 0.0
    return mean_and_margin(scores.hits[scores.main] - first.hits[first.main])
