"""`eval` of backbones on masks: a linear probe for each, from the same draws of a few masks."""

from collections.abc import Sequence
from dataclasses import replace

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import find_masks
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.frozen_maps import FrozenMaps
from vissl_uota.evaluation.mask_probe import MaskProbe
from vissl_uota.evaluation.mask_scores import area_figures
from vissl_uota.evaluation.mask_trials import MaskSplit
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.costs import with_costs
from vissl_uota.tasks.segmentation.comparison import with_gains
from vissl_uota.tasks.segmentation.scoring import unseen_masks
from vissl_uota.tasks.task_model import adapt_for_fitting, learnt_by_backbone
from vissl_uota.tasks.workflow import EvalOptions, Row

MOST_IMAGES = 500  # of each split
_MOST_TILES, _LEAST_IMAGES = 2000, 20


def compare_on_masks(
    opened: Sequence[Pretrained], given: Collection, options: EvalOptions
) -> list[Row]:
    """Return a row of figures for each backbone. docs/evaluation.md explains the keys."""
    data = find_masks(given, options.split)
    console.note(f"Reading {data.about}")
    reading = options.intensity, options.tile
    models = [adapt_for_fitting(each, data.train.images, *reading) for each in opened]
    all_maps = list(map(FrozenMaps.of, models))
    sample = data.train.images.sample(_LEAST_IMAGES)
    tiles = max(len(sample.read_as(each.preprocessing).tiled()[0]) for each in models)
    most = min(MOST_IMAGES, max(_LEAST_IMAGES, _MOST_TILES * len(sample) // tiles))
    split = MaskSplit.sampled(data, models[0].preprocessing, most + options.shots, most)
    for model in models:
        if len(learnt := learnt_by_backbone(model)):
            split = split.testing_on(unseen_masks(model, learnt, split.test))
    trials, classes = split.trials(options.shots, options.draws), data.legend.classes

    counts = [
        MaskProbe(maps, len(classes)).run(trials, split.train, split.test) for maps in all_maps
    ]
    if not options.shots:  # folds test each image once, so together they are one trial
        counts = [each.sum(0, keepdim=True) for each in counts]
    if not (tested := int(counts[0].any(3).any(2).sum(1).max())):
        raise UsageError("Every pixel of the masks to test on is ignored, so there is no score.")
    shared = {"train_images": len(trials[0].train), "val_images": tested}
    shared |= {"shots": options.shots, "draws": len(trials)} if options.shots else {}
    rows = [area_figures(own, classes) | shared for own in counts]
    squares = list(map(_for_squares, models))
    return with_costs(with_gains(rows, counts), squares, split.test.images, options)


def _for_squares(model: Pretrained) -> Pretrained:
    """The probe keeps only a model's short side, so that is the size at which it is timed."""
    square = replace(model.preprocessing, size=min(model.preprocessing.shape), aspect=1.0)
    return replace(model, preprocessing=square)
