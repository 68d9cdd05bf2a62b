"""A study's tables and plot, made from its CSV."""

import math
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vissl_uota import console
from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.report.plots import BLUE, GREY, ORANGE
from vissl_uota.study.findings import TITLES, Findings, Outcome, show_tables
from vissl_uota.study.paired import Difference


def summarize(csv: Path, detect: float = 1.0) -> Findings:
    """Print the means and the paired differences of the rows in `csv`, and plot them beside it.

    Args:
        detect: The difference, in points, for which the needed seeds are given.
    """
    if not (outcomes := Outcome.all_in(csv)):
        raise UsageError(f"{csv} {'has no rows' if csv.exists() else 'does not exist'}.")
    findings = Findings(
        means=[row for each in outcomes for row in each.means()],
        differences=[row for each in outcomes for row in each.comparisons(detect)],
    )
    show_tables(findings, detect)
    panels: dict[tuple[float, str], list[Difference]] = {}
    for each in outcomes:
        each.warn_of_unshared_warmups()
        panels |= {(each.foreign_rate, name): own for name, own in each.differences.items() if own}
    if panels:
        with write_result(csv.with_suffix(".png"), signature=b"Matplotlib") as file:
            _plot(panels).savefig(file, format="png", dpi=110)
        console.say(f"The plot is {csv.with_suffix('.png')}")
    console.say(f"The rows are in {csv}")
    return findings


def _plot(panels: dict[tuple[float, str], list[Difference]]) -> Figure:
    """`panels` holds both metrics of each foreign rate, one after the other."""
    heights = [len(each) + 2 for each in panels.values()][::2]
    figure = Figure(figsize=(9, 0.6 + 0.3 * sum(heights)), layout="constrained")
    grid = figure.subplots(len(heights), 2, sharey="row", height_ratios=heights, squeeze=False)
    for axes, ((rate, metric), found) in zip(grid.flat, panels.items(), strict=True):
        axes.set_title(f"{TITLES[metric]}, foreign rate {rate:g}", fontsize=11)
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
