"""kNN and linear accuracy of a backbone on labelled images."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.devices import best_device
from vissl_uota.evaluation.confusion import Confusion, balanced_accuracy
from vissl_uota.evaluation.features import POOLINGS
from vissl_uota.evaluation.knn import Answers, knn_votes
from vissl_uota.evaluation.labelled_features import LabelledFeatures
from vissl_uota.evaluation.linear import fit_probe
from vissl_uota.evaluation.splits import DRAWS, LabelledData, Trial, trials_of
from vissl_uota.intervals import mean_and_margin, percent
from vissl_uota.models.exported import Exported
from vissl_uota.models.loading import Pretrained


class Scores(NamedTuple):
    """A backbone's results over all trials.

    Attributes:
        figures: What `eval --json` prints.
        hits: For each accuracy in `figures`, `[trials, test images]`: 1, 0, or NaN for an image
            that the trial did not test.
        main: The key of the accuracy that models are compared by.
        confusion: That classifier's counts over all trials.
    """

    figures: dict[str, Any]
    hits: dict[str, np.ndarray]
    main: str
    confusion: Confusion


def score_backbone(
    model: Pretrained | Exported,
    data: LabelledData,
    linear: bool = True,
    shots: int | None = None,
    draws: int = DRAWS,
    balanced: bool = True,
    poolings: Sequence[str] = POOLINGS,
) -> Scores:
    """Score frozen features by kNN and a linear probe. Each image passes the network only once.

    Args:
        linear: Whether to fit the probe.
        shots: Learn from so many images a class, and average over `draws` choices of them.
        balanced: The linear probe weights all classes alike.
        poolings: Those of tiles, which each trial chooses from.
    """
    device, divided = best_device(), "val" in data.images
    trials_of(data.labels["train"], data.classes, divided, shots, 1)  # refuses before the work
    splits = [LabelledFeatures.of(model, data, role, poolings) for role in data.images]
    trials = trials_of(splits[0].labels, data.classes, divided, shots, draws)
    scores = run_trials(trials, splits[0], splits[-1], len(data.classes), linear, device, balanced)
    tested = int((~np.isnan(scores.hits[scores.main])).sum(1).max())
    if shots:
        scores.figures.update(shots=shots, draws=draws)
    elif not divided:
        tested = sum(scores.confusion.values())
    scores.figures.update(train_images=len(trials[0].train), val_images=tested)
    return scores


def run_trials(
    trials: list[Trial],
    train: LabelledFeatures,
    test: LabelledFeatures,
    classes: int,
    linear: bool,
    device: torch.device,
    balanced: bool = True,
) -> Scores:
    """Fit each trial's classifiers to its rows of `train`, and test them on its rows of `test`."""
    untested = np.full((len(trials), len(test.labels)), np.nan)
    hits: dict[str, np.ndarray] = defaultdict(untested.copy)
    confusions: dict[str, Confusion] = defaultdict(Confusion)
    decays = []
    with console.progress_bar(quiet=len(trials) == 1) as bar:
        for number, trial in enumerate(bar.track(trials, description="classifiers")):
            pooling = (own := train.only(trial.train)).best_pooling(classes, device)
            learnt = own.pooled_by(pooling), own.labels
            rows = slice(None) if trial.test is None else trial.test.numpy()
            queries, truth = test.pooled_by(pooling)[rows], test.labels[rows]
            votes = knn_votes(*learnt, queries, classes, device=device)
            answers = {"knn": Answers.of(votes, truth)}
            if linear:
                probe, decay = fit_probe(*learnt, classes, device, len(trials) > 1, balanced)
                answers["linear"] = Answers.of(probe.scores(queries), truth)
                decays.append(decay)
            for kind, (predicted, ranks) in answers.items():
                confusions[kind].update(zip(truth.tolist(), predicted.tolist(), strict=True))
                for k in (1, 5):
                    hits[f"{kind}_top{k}"][number, rows] = (ranks <= k).numpy()

    figures: dict[str, Any] = {key: percent(np.nanmean(each)) for key, each in hits.items()}
    for kind, confusion in confusions.items():
        figures[f"{kind}_top1_interval"] = mean_and_margin(hits[f"{kind}_top1"])[1]
        figures[f"{kind}_balanced_top1"] = balanced_accuracy(confusion)
    if linear:
        figures["linear_decay"] = statistics.median_high(decays)
    main = "linear" if linear else "knn"
    return Scores(figures, dict(hits), f"{main}_top1", confusions[main])
