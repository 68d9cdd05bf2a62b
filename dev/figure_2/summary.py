"""Write docs/results/figure_2.csv and figure_2.png from the rows that `measure.py` has made."""

import csv
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from vissl_uota.study import swept
from vissl_uota.study.findings import Outcome
from vissl_uota.study.paired import Difference
from vissl_uota.study.sweep import SweepRecord
from vissl_uota.study.sweep_summary import Curve, draw, outcomes_of

RESULTS = Path(__file__).parents[2] / "docs/results/figure_2"
SWEEPS = {
    "moco": ("(a) MoCo", "min_crop"),
    "distillation": ("(a) Distillation", "min_crop"),
    "multi_crop": ("(b) Multi-crop MoCo", "views"),
}
ESTIMATORS = ("paper", "shrunk", "uota_robust")


def curve_of(folder: Path) -> Curve:
    record = SweepRecord.read(folder)
    assert record, f"{folder} holds no sweep"
    return {swept.label_of(value): outcome for value, outcome in outcomes_of(folder, record)}


def pooled(outcomes: Sequence[Outcome], arm: str, metric: str) -> Difference:
    """The gain of `arm`, with each pair of runs in `outcomes` counted as one seed."""
    own = [each for o in outcomes for each in o.differences[metric] if each.arm == arm]
    values = [value for each in own for value in each.values]
    return Difference(arm, "baseline", values, np.concatenate([each.by_image for each in own]))


def mean_of(outcomes: Sequence[Outcome], arm: str, name: str) -> float:
    rows = [row for each in outcomes for row in each.means() if row["arm"] == arm]
    return statistics.fmean([row[name] for row in rows for _ in range(row["seeds"])])


def rows_of(name: str, curve: Curve) -> Iterator[dict[str, Any]]:
    groups = {label: [each] for label, each in curve.items()} | {"all": list(curve.values())}
    for label, outcomes in groups.items():
        for arm in ESTIMATORS:
            knn, linear = (pooled(outcomes, arm, each) for each in ("knn_top1", "linear_top1"))
            yield {
                "sweep": name,
                "value": label,
                "arm": arm,
                "pairs": len(knn.values),
                "baseline_knn_top1": f"{mean_of(outcomes, 'baseline', 'knn_top1'):.2f}",
                "knn_gain": f"{knn.mean:.2f}",
                "knn_interval": f"{knn.margin:.2f}",
                "linear_gain": f"{linear.mean:.2f}",
                "linear_interval": f"{linear.margin:.2f}",
                "weight_ess": f"{mean_of(outcomes, arm, 'weight_ess'):.3f}",
            }


def plot(curves: dict[str, Curve]) -> Figure:
    figure = Figure(figsize=(11, 6), layout="constrained")
    grid = figure.subplots(2, len(curves), sharex="col")
    for (above, below), (name, curve) in zip(grid.T, curves.items(), strict=True):
        title, setting = SWEEPS[name]
        below.sharey(grid[1, 0])
        draw(above, below, curve, "knn_top1")
        above.set(title=title, ylabel="kNN top-1, %")
        below.set_xlabel(swept.TITLES[setting])
    keys = grid[0, 0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside lower center", ncols=4, frameon=False)
    return figure


def main() -> None:
    curves = {name: curve_of(RESULTS / name) for name in SWEEPS}
    rows = [row for name, curve in curves.items() for row in rows_of(name, curve)]
    with RESULTS.with_suffix(".csv").open("w", newline="") as text:
        table = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
        table.writeheader()
        table.writerows(rows)
    plot(curves).savefig(RESULTS.with_suffix(".png"), dpi=100)


if __name__ == "__main__":
    main()
