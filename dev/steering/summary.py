"""The accuracies of docs/results/steering.md from its CSV, and the AUROC of the maps in WORK.

Usage: python dev/steering/summary.py [WORK]
"""

import csv
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import ttest_rel
from sklearn.metrics import roc_auc_score

from vissl_uota import console
from vissl_uota.arbitration.subjects import SIDE, map_of_boxes
from vissl_uota.data.boxes.lookup import Boxes
from vissl_uota.data.finding import find_images
from vissl_uota.runs.image_tables import SUBJECT_MAPS

METRICS = ("ten_shots", "knn_top1")


def accuracies(file: Path) -> None:
    runs, longest = defaultdict(dict), {}
    for row in csv.DictReader(file.read_text().splitlines()):
        runs[row["set"], row["arm"], row["epochs"]][row["seed"]] = row
        if row["arm"] == "unsteered":
            longest[row["set"]] = row["epochs"]
    lines = []
    for (name, arm, epochs), own in sorted(runs.items()):
        lines.append([f"{name} {arm} {epochs}", str(len(own))])
        for metric in METRICS:
            lines[-1].append(f"{np.mean([float(row[metric]) for row in own.values()]):.1f}")
            for control in ("unsteered", "center"):
                lines[-1].append(_gain(own, runs.get((name, control, longest[name]), {}), metric))
    header = [each for metric in METRICS for each in (metric, "- unsteered", "- center")]
    console.table(["set, arm and epochs", "seeds", *header], lines)


def _gain(own: dict, other: dict, metric: str) -> str:
    if own is other or not (seeds := sorted(own.keys() & other.keys())):
        return ""
    ours, theirs = (np.array([float(each[s][metric]) for s in seeds]) for each in (own, other))
    gain = (ours - theirs).mean()
    if len(seeds) < 2:
        return f"{gain:+.1f}"
    return f"{gain:+.1f} ± {ttest_rel(ours, theirs).confidence_interval().high - gain:.1f}"


def maps(work: Path) -> None:
    """The mean over images of the AUROC with which a map finds the cells of the true boxes."""
    lines = []
    for name, arm in product(("hit_uav", "pasted"), ("center", "teacher")):
        images, boxes = find_images(work / name / "images"), Boxes(work / name / "boxes.json")
        cells = np.load(min((work / name).glob(f"runs/{arm}0-*/{SUBJECT_MAPS}")))[:1000]
        truths = (map_of_boxes(boxes.of(images, row), SIDE) > 0 for row in range(len(cells)))
        pairs = zip(truths, cells, strict=True)
        found = [roc_auc_score(a.ravel(), b.ravel()) for a, b in pairs if a.any() and not a.all()]
        lines.append([f"{name} {arm}", f"{np.mean(found):.2f}"])
    console.table(["maps of seed 0", "AUROC"], lines)


if __name__ == "__main__":
    accuracies(Path(__file__).parents[2] / "docs/results/steering.csv")
    if sys.argv[1:]:
        maps(Path(sys.argv[1]))
