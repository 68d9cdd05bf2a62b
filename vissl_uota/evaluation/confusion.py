"""Accuracy by class, as figures and as a table."""

import statistics
from collections import Counter
from typing import Any

from vissl_uota import console
from vissl_uota.intervals import percent

Confusion = Counter[tuple[int, int]]  # by the true and the predicted class
_MOST_IN_A_MATRIX, _MOST_COLUMNS = 1000, 10


def class_accuracies(counts: Confusion) -> dict[int, float]:
    """The share that is right, for each class that has a test image."""
    totals: Counter[int] = Counter()
    for (true, _), count in counts.items():
        totals[true] += count
    return {number: counts[number, number] / total for number, total in totals.items()}


def balanced_accuracy(counts: Confusion) -> float:
    """In percent: the mean of the classes' accuracies."""
    return percent(statistics.mean(class_accuracies(counts).values()))


def class_figures(counts: Confusion, classes: list[str]) -> dict[str, Any]:
    """The keys that `--per-class` adds. A class without a test image has no accuracy."""
    shares, rarest_first = class_accuracies(counts), sorted(counts, key=lambda x: (counts[x], x))
    found: dict[str, Any] = {
        "per_class": {
            name: percent(shares[n]) if n in shares else None for n, name in enumerate(classes)
        },
        "most_taken_for": {
            classes[true]: classes[said] for true, said in rarest_first if said != true
        },
    }
    if len(numbers := range(len(classes))) <= _MOST_IN_A_MATRIX:
        found["confusion"] = [[counts[true, said] for said in numbers] for true in numbers]
    return found


def show_classes(figures: dict[str, Any], whole: bool = False) -> None:
    """A few classes get the confusion matrix, and many the class that each is most taken for.

    Args:
        figures: Those of `class_figures`.
        whole: Of many classes, show all and not only the weakest.
    """
    shares = figures["per_class"]
    top1 = {
        name: "not tested" if share is None else f"{share:.1f}" for name, share in shares.items()
    }
    if len(shares) <= _MOST_COLUMNS:
        cells = [
            [
                f"{n} {name}",
                top1[name],
                *(f"{100 * each / max(1, sum(counts)):.0f}" for each in counts),
            ]
            for n, (name, counts) in enumerate(zip(shares, figures["confusion"], strict=True), 1)
        ]
        console.table(["class", "top-1 %", *(f"% as {n + 1}" for n in range(len(shares)))], cells)
        return
    weakest = sorted(shares, key=lambda name: (shares[name] is None, shares[name]))
    cells = [
        [name, top1[name], figures["most_taken_for"].get(name, "")]
        for name in weakest[: None if whole else _MOST_COLUMNS]
    ]
    console.table(["class" if whole else "weakest classes", "top-1 %", "most taken for"], cells)
