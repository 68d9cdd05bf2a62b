"""`eval` of segmenters: all on the same masks, from which none of them has learnt."""

from collections.abc import Sequence

from torch import Tensor

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import masks_to_test_on
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.mask_scores import paired_gain
from vissl_uota.tasks.costs import with_costs
from vissl_uota.tasks.segmentation.scoring import figures_of, measure_areas, unseen_masks
from vissl_uota.tasks.stored_classes import legend_of
from vissl_uota.tasks.task_model import learnt_by, ready_for, source_of
from vissl_uota.tasks.workflow import EvalOptions, Opened, Row


def compare_segmenters(
    files: Sequence[Opened], given: Collection, options: EvalOptions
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
    models = [ready_for(each, masked.images, *reading) for each in files]
    for model in models:
        masked = unseen_masks(source_of(model), learnt_by(model), masked)
    counts = [measure_areas(model, masked) for model in models]
    rows = [figures_of(own, legend.classes) for own in counts]
    rows = with_gains(rows, [own[None] for own in counts])
    return with_costs(rows, models, masked.images, options)


def with_gains(rows: list[Row], counts: list[Tensor]) -> list[Row]:
    """If there are several models, add each one's gain over the first.

    `counts` has each one's areas, `[trials, images, 3, classes]`.
    """
    for row, own in zip(rows, counts, strict=True) if len(rows) > 1 else ():
        gain = (0.0, 0.0) if own is counts[0] else paired_gain(counts[0], own)
        row["gain"], row["gain_interval"] = gain
    return rows
