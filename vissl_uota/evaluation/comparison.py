"""Several models on the same images and the same draws."""

from collections.abc import Sequence
from typing import Any

from vissl_uota.devices import best_device
from vissl_uota.evaluation.accuracy import Confusion, paired_gain, score
from vissl_uota.evaluation.latency import latencies
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.models.loading import Pretrained

_MOST_IN_A_MATRIX = 1000


def compare(
    models: Sequence[Pretrained],
    data: LabelledData,
    linear: bool,
    shots: int | None,
    draws: int,
    per_class: bool,
) -> list[dict[str, Any]]:
    """docs/evaluation.md explains the keys."""
    scores = [
        score(
            *(model.network, data.read_as(model.reading), model.image_size, model.normalization),
            *(linear, shots, draws),
        )
        for model in models
    ]
    rows = [
        {**each.figures, "size": model.image_size, "parameters": model.parameters}
        for model, each in zip(models, scores, strict=True)
    ]
    if len(models) > 1:
        taken = latencies([(model.network, model.example()) for model in models], best_device())
        for row, each, latency in zip(rows, scores, taken, strict=True):
            row["gain"], row["gain_interval"] = paired_gain(each.hits, scores[0].hits)
            row["latency_ms"] = latency
    for row, each in zip(rows, scores, strict=True) if per_class else ():
        row |= _by_class(each.confusion, data.classes)
    return rows


def _by_class(counts: Confusion, classes: list[str]) -> dict[str, Any]:
    """A class without a test image has no accuracy."""
    totals, mistaken = [0] * len(classes), {}
    for (true, said), count in sorted(counts.items(), key=lambda item: item[::-1]):
        totals[true] += count
        if said != true:
            mistaken[classes[true]] = classes[said]
    found: dict[str, Any] = {
        "per_class": {
            name: round(100 * counts[n, n] / totals[n], 2) if totals[n] else None
            for n, name in enumerate(classes)
        },
        "most_taken_for": mistaken,
    }
    if len(numbers := range(len(classes))) <= _MOST_IN_A_MATRIX:
        found["confusion"] = [[counts[true, said] for said in numbers] for true in numbers]
    return found
