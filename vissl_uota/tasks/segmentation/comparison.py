"""`eval` of segmenters: all on the same masks, from which none of them has learnt."""

from collections.abc import Sequence

from torch import Tensor

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import masks_to_test_on
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.mask_scores import paired_gain
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.comparison import latencies
from vissl_uota.tasks.segmentation.scoring import figures_of, legend_of, measure_areas, unseen_masks
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.workflow import EvalOptions, Row


def compare_segmenters(
    files: Sequence[Pretrained], given: Collection, options: EvalOptions
) -> list[Row]:
    """Return the figures of the segmenter in each file. docs/shipping.md explains the keys."""
    legend = legend_of(files[0])
    if other := next((each for each in files if legend_of(each).classes != legend.classes), None):
        raise UsageError(
            f"{files[0].name} and {other.name} have different classes, so their scores cannot be "
            "compared. Score each alone, or fit both with the same --classes."
        )
    masked, about = masks_to_test_on(given, options.split, legend)
    console.note(f"Reading {about}")
    reading = options.intensity, options.tile
    models = [TaskModel.for_images(each, masked.images, *reading) for each in files]
    for model in models:
        masked = unseen_masks(model.pretrained, model.learnt, masked)
    counts = [measure_areas(model, masked) for model in models]
    rows = [figures_of(own, legend.classes) for own in counts]
    backbones = [model.pretrained for model in models]
    return with_costs_and_gains(rows, [own[None] for own in counts], backbones)


def with_costs_and_gains(
    rows: list[Row], counts: list[Tensor], models: list[Pretrained]
) -> list[Row]:
    """Add each model's size and, if there are several, its latency and its gain over the first.

    `counts` has each one's areas, `[trials, images, 3, classes]`.
    """
    for row, model in zip(rows, models, strict=True):
        row |= {"size": model.preprocessing.size, "parameters": model.parameters}
    if len(models) > 1:
        for row, own, latency in zip(rows, counts, latencies(models), strict=True):
            gain = (0.0, 0.0) if own is counts[0] else paired_gain(counts[0], own)
            row["gain"], row["gain_interval"], row["latency_ms"] = *gain, latency
    return rows
