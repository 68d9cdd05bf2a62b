"""Accuracy by class, as figures and as a table."""

import statistics
from collections import Counter
from typing import Any

from vissl_uota import console
from vissl_uota.intervals import percent

Confusion = Counter[tuple[int, int]]  # by the true and the predicted class
_MOST_IN_A_MATRIX, _MOST_COLUMNS = 1000, 10


def class_accuracies(counts: Confusion) -> dict[int, float]:
    """Return the share of right answers for each class that has a test image."""
    totals: Counter[int] = Counter()
    for (true, _), count in counts.items():
        totals[true] += count
    return {number: counts[number, number] / total for number, total in totals.items()}


def balanced_accuracy(counts: Confusion) -> float:
    """Return the mean of the classes' accuracies, in percent."""
    return percent(statistics.mean(class_accuracies(counts).values()))


def class_figures(counts: Confusion, classes: list[str]) -> dict[str, Any]:
    """Return the keys that `--per-class` adds. A class without a test image has no accuracy."""
    shares, rarest_first = class_accuracies(counts), sorted(counts, key=lambda x: (counts[x], x))
    accuracies = {classes[number]: percent(share) for number, share in shares.items()}
    mistakes = {classes[true]: classes[said] for true, said in rarest_first if said != true}
    per_class = dict.fromkeys(classes) | accuracies
    found: dict[str, Any] = {"per_class": per_class, "most_taken_for": mistakes}
    if len(numbers := range(len(classes))) <= _MOST_IN_A_MATRIX:
        found["confusion"] = [[counts[true, said] for said in numbers] for true in numbers]
    return found


def show_classes(figures: dict[str, Any], whole: bool = False) -> None:
    """Print the confusion matrix, or for many classes what each is most often mistaken for.

    Args:
        figures: The result of `class_figures`.
        whole: Of many classes, show all and not only the weakest.
    """
    shares, cells = figures["per_class"], []
    top1 = {name: "not tested" if each is None else f"{each:.1f}" for name, each in shares.items()}
    if len(shares) <= _MOST_COLUMNS:
        for n, (name, counts) in enumerate(zip(shares, figures["confusion"], strict=True), 1):
            percents = [f"{100 * each / max(1, sum(counts)):.0f}" for each in counts]
            cells.append([f"{n} {name}", top1[name], *percents])
        console.table(["class", "top-1 %", *(f"% as {n + 1}" for n in range(len(shares)))], cells)
        return
    weakest = sorted(shares, key=lambda name: (shares[name] is None, shares[name]))
    for name in weakest if whole else weakest[:_MOST_COLUMNS]:
        cells.append([name, top1[name], figures["most_taken_for"].get(name, "")])
    console.table(["class" if whole else "weakest classes", "top-1 %", "most taken for"], cells)
