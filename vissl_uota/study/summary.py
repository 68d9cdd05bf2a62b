"""A study's tables and plot, made from its CSV."""

import math
import statistics
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vissl_uota import console
from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.report.plots import BLUE, GREY, ORANGE
from vissl_uota.study.ledger import Ledger, Record
from vissl_uota.study.paired import Difference, arms_at, differences
from vissl_uota.study.results import Results, read_results

_TITLES = {"linear_top1": "linear top-1", "knn_top1": "kNN top-1"}
_ESS, _AUROC = {"weight_ess": "weight ESS"}, {"foreign_auroc": "foreign AUROC"}


def summarize(csv: Path) -> None:
    """Print the means and the paired differences of the rows in `csv`, and plot them beside it."""
    results = read_results(csv)
    if not results:
        raise UsageError(f"{csv} {'has no rows' if csv.exists() else 'does not exist'}.")
    rates = sorted({key.foreign_rate for key in results})
    record = Ledger(csv).read()
    hits = {metric: {key: record.hits_of(key, metric) for key in results} for metric in _TITLES}
    found = {(r, key): differences(results, r, key, hits[key]) for r in rates for key in _TITLES}
    for rate in rates:
        console.say(f"\nForeign rate {rate:g}", "bold")
        _show_means(results, rate, record)
        for metric, title in _TITLES.items():
            if rows := [_row(each) for each in found[rate, metric]]:
                console.table([title, "seeds", "95% interval", ""], rows)
    _warn_of_unshared_warmups(results, record)
    if compared := {panel: each for panel, each in found.items() if each}:
        with write_result(csv.with_suffix(".png"), signature=b"Matplotlib") as file:
            _plot(compared).savefig(file, format="png", dpi=110)
        console.say(f"The plot is {csv.with_suffix('.png')}")
    console.say(f"The rows are in {csv}")


def _show_means(results: Results, rate: float, record: Record) -> None:
    columns, rows = _TITLES | _ESS | (_AUROC if rate else {}), []
    for arm in arms_at(results, rate):
        keys = [key for key in results if (key.arm, key.foreign_rate) == (arm, rate)]
        runs = [results[key] | record.figures_of(key) for key in keys]
        figures = ([run[name] for run in runs if name in run] for name in columns)
        means = [f"{statistics.mean(each):.2f}" if each else "" for each in figures]
        rows.append([arm, str(len(keys)), *means])
    console.table(["mean", "seeds", *columns.values()], rows)


def _warn_of_unshared_warmups(results: Results, record: Record) -> None:
    for rate, seed in sorted({(key.foreign_rate, key.seed) for key in results}):
        runs = [record.figures_of(k) for k in results if (k.foreign_rate, k.seed) == (rate, seed)]
        if len({run["warmup_loss"] for run in runs if "warmup_loss" in run}) > 1:
            console.warn(
                f"The arms of seed {seed} at foreign rate {rate:g} went on from different "
                "warm-ups, so their differences are noisier. To pair them, delete that seed's rows."
            )


def _row(difference: Difference) -> list[str]:
    margin = f" ± {difference.margin:.2f}" if math.isfinite(difference.margin) else ""
    interval = f"{difference.mean:+.2f}{margin}"
    return [difference.title, str(len(difference.values)), interval, difference.verdict]


def _plot(panels: dict[tuple[float, str], list[Difference]]) -> Figure:
    """`panels` holds both metrics of each foreign rate, one after the other."""
    heights = [len(each) + 2 for each in panels.values()][::2]
    figure = Figure(figsize=(9, 0.6 + 0.3 * sum(heights)), layout="constrained")
    grid = figure.subplots(len(heights), 2, sharey="row", height_ratios=heights, squeeze=False)
    for axes, ((rate, metric), found) in zip(grid.flat, panels.items(), strict=True):
        axes.set_title(f"{_TITLES[metric]}, foreign rate {rate:g}", fontsize=11)
        _draw(axes, found)
    figure.supxlabel("Paired difference in points: each seed, mean and 95% interval", fontsize=10)
    return figure


def _draw(axes: Axes, found: list[Difference]) -> None:
    axes.axvline(0, color=GREY, linewidth=1)
    for row, each in enumerate(found):
        colour = {"better": BLUE, "worse": ORANGE}.get(each.verdict, GREY)
        margin = each.margin if math.isfinite(each.margin) else None
        axes.errorbar(each.mean, row, xerr=margin, fmt="o", color=colour, capsize=3)
        axes.plot(each.values, [row + 0.25] * len(each.values), "|", color=colour, markersize=5)
    axes.set_yticks(range(len(found)), [each.title for each in found], parse_math=False)
    axes.set_ylim(len(found) - 0.4, -0.6)
    axes.spines[["top", "right"]].set_visible(False)
