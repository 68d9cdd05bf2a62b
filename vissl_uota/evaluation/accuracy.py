"""kNN and linear accuracy of a backbone on labelled images."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import stats
from torch import Tensor, nn

from vissl_uota import console
from vissl_uota.data.views.transforms import Normalization
from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import extract_features
from vissl_uota.evaluation.knn import Answers, knn_votes
from vissl_uota.evaluation.linear import fit_probe
from vissl_uota.evaluation.splits import LabelledData, Trial, places_in_class, trials_of

DRAWS = 20
Confusion = Counter[tuple[int, int]]


class _Labelled(NamedTuple):
    features: Tensor
    labels: Tensor


@dataclass
class Scores:
    """
    Attributes:
        figures: What `eval --json` prints.
        hits: `[trials, test images]` of the best classifier that was asked for: 1, 0, or NaN for
            an image that the trial learnt from.
        confusion: That classifier's counts over all trials, by true and predicted class.
    """

    figures: dict[str, Any]
    hits: np.ndarray
    confusion: Confusion


def score(
    network: nn.Module,
    data: LabelledData,
    size: int,
    normalization: Normalization,
    linear: bool = True,
    shots: int | None = None,
    draws: int = DRAWS,
) -> Scores:
    """Each image passes through the network at most once."""
    device, divided = best_device(), "val" in data.images
    network = network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    trials_of(data.labels["train"], data.classes, divided, shots, 1)  # refuses before the work
    splits = []
    for split, images in data.images.items():
        labels = data.labels[split]
        if shots and divided and split == "train":  # a pool, so that a large set costs no more
            pool = (places_in_class(labels, DRAWS) < shots * max(draws, DRAWS)).nonzero()[:, 0]
            images, labels = images.only(pool.tolist()), labels[pool]
        found = extract_features(network, images, size, normalization, device)
        splits.append(_Labelled(found.values, labels[found.rows]))
    train, test = splits[0], splits[-1]
    trials = trials_of(train.labels, data.classes, divided, shots, draws)
    hits, confusion, decays = _tried(trials, train, test, len(data.classes), linear, device)

    figures: dict[str, Any] = {key: _percent(np.nanmean(each)) for key, each in hits.items()}
    if linear:
        figures["linear_decay"] = statistics.median_high(decays)
    if shots:
        figures |= {"shots": shots, "draws": draws}
        for key in (key for key in hits if key.endswith("top1") and draws > 1):
            figures[f"{key}_interval"] = _percent(half_interval(np.nanmean(hits[key], 1)))
    figures["train_images"] = learnt = len(trials[0].train)
    figures["val_images"] = len(test.labels) - (learnt if shots and not divided else 0)
    return Scores(figures, hits["linear_top1" if linear else "knn_top1"], confusion)


def _tried(
    trials: list[Trial],
    train: _Labelled,
    test: _Labelled,
    classes: int,
    linear: bool,
    device: torch.device,
) -> tuple[dict[str, np.ndarray], Confusion, list[float]]:
    """The hits of each accuracy and the confusion, as `Scores` has them, and each probe's decay."""
    hits: dict[str, np.ndarray] = defaultdict(
        lambda: np.full((len(trials), len(test.labels)), np.nan)
    )
    confusion, decays = Confusion(), []
    with console.progress_bar(quiet=len(trials) == 1) as bar:
        for number, trial in enumerate(bar.track(trials, description="classifiers")):
            whole = len(trial.train) == len(train.labels)  # and then too large to copy
            learnt = train if whole else _Labelled(*(each[trial.train] for each in train))
            rows = slice(None) if trial.test is None else trial.test.numpy()
            queries, truth = test.features[rows], test.labels[rows]
            votes = knn_votes(*learnt, queries, classes, device=device)
            answers = {"knn": Answers.of(votes, truth)}
            if linear:
                probe, decay = fit_probe(*learnt, classes, device, quiet=len(trials) > 1)
                answers["linear"] = Answers.of(probe.scores(queries), truth)
                decays.append(decay)
            for kind, k in product(answers, (1, 5)):
                hits[f"{kind}_top{k}"][number, rows] = (answers[kind].places <= k).numpy()
            said = answers["linear" if linear else "knn"].said
            confusion.update(zip(truth.tolist(), said.tolist(), strict=True))
    return hits, confusion, decays


def accuracies(
    network: nn.Module,
    data: LabelledData,
    size: int,
    normalization: Normalization,
    linear: bool = True,
) -> dict[str, float]:
    """In percent."""
    return score(network, data, size, normalization, linear).figures


def half_interval(values: np.ndarray) -> float:
    """Of Student's 95% interval for their mean."""
    if len(values) < 2:
        return 0.0
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))


def paired_gain(hits: np.ndarray, baseline: np.ndarray) -> tuple[float, float]:
    """In points, with half its 95% interval over both the test images and the draws.

    Both are `Scores.hits` of the same trials.
    """
    gains = hits - baseline
    tested = ~np.isnan(gains)
    by_image = np.nanmean(gains[:, tested.any(0)], 0)
    draws = half_interval(np.nanmean(gains, 1)) if tested.sum(0).max() > 1 else 0.0
    return _percent(np.nanmean(gains)), _percent(np.hypot(half_interval(by_image), draws))


def _percent(share: float) -> float:
    return round(100 * float(share), 2)
