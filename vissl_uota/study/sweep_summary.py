"""A sweep's tables, its CSV of all runs, and its plot in the manner of the paper's Figure 2."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vissl_uota import console
from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.report.plots import GREY
from vissl_uota.study import swept
from vissl_uota.study.findings import TITLES, Findings, Outcome, show_tables
from vissl_uota.study.paired import Difference
from vissl_uota.study.results import RESULTS, SWEEP_RECORD
from vissl_uota.study.sweep import SweepRecord
from vissl_uota.tasks.table_writing import as_csv

Curve = dict[str, Outcome]  # by the label of the value, in the order of the axis
_SPREAD = 0.3  # of the arms' marks around their value, which is 1 from the next


def summarize_sweep(folder: Path, detect: float) -> Findings:
    """Print the results at every value in `folder`, and write sweep.csv and sweep.png there."""
    record = SweepRecord.read(folder) or SweepRecord(setting="")
    findings, runs = Findings(means=[], differences=[]), []
    found = outcomes_of(folder, record)
    with_rows = {csv.parent.name for csv in folder.glob(f"*=*/{RESULTS}")}
    if unlisted := sorted(with_rows - record.values.keys()):
        console.warn(
            f"The rows of {', '.join(unlisted)} are left out, because {folder / SWEEP_RECORD} does "
            "not list them. Repeat the command with their values in --sweep."
        )
    for value, outcome in found:
        place = {"value": value, "label": (label := swept.label_of(value))}
        findings["means"] += (place | row for row in outcome.means())
        findings["differences"] += (place | row for row in outcome.comparisons(detect))
        cell = value if isinstance(value, int | float) else label
        runs += [{"value": cell, **key._asdict(), **row} for key, row in outcome.results.items()]
        outcome.warn_of_unshared_warmups(f" and {record.setting}={label}")
    if not runs:
        raise UsageError(f"The sweep in {folder} has no rows yet.")
    show_tables(findings, detect, record.setting.removeprefix("config."))
    for rate in sorted({outcome.foreign_rate for _, outcome in found}):
        curve = {swept.label_of(value): each for value, each in found if each.foreign_rate == rate}
        plot = folder / (f"sweep_foreign{rate}.png" if rate else "sweep.png")
        with write_result(plot, signature=b"Matplotlib") as file:
            _plot(curve, record.setting).savefig(file, format="png", dpi=110)
        console.say(f"The plot is {plot}")
    with write_result(folder / "sweep.csv", signature=b"value,arm,seed") as file:
        file.write(as_csv(runs))
    console.say(f"The rows are in {folder / 'sweep.csv'}")
    return findings


def outcomes_of(folder: Path, record: SweepRecord) -> list[tuple[Any, Outcome]]:
    """Each value with its outcomes. Numbers are sorted, and others stay in their order."""
    values: list[tuple[str, Any]] = list(record.values.items())
    if all(isinstance(value, int | float) for _, value in values):
        values.sort(key=lambda each: each[1])
    return [
        (value, each) for name, value in values for each in Outcome.all_in(folder / name / RESULTS)
    ]


def _plot(curve: Curve, setting: str) -> Figure:
    figure = Figure(figsize=(9, 6), layout="constrained")
    grid = figure.subplots(2, 2, sharex=True)
    for (above, below), metric in zip(grid.T, TITLES, strict=True):
        draw(above, below, curve, metric)
        above.set_title(TITLES[metric], fontsize=11)
        below.set_xlabel(swept.TITLES.get(setting, setting), parse_math=False)
    legend = figure.legend(
        *grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def draw(above: Axes, below: Axes, curve: Curve, metric: str) -> None:
    """Draw each arm's accuracy `above`, and its paired difference from its reference `below`.

    Arms may have different seeds. So one that has a reference is drawn at the reference's mean plus
    the paired difference, and the luck of its own seeds does not show as a gain.
    """
    means = [{row["arm"]: row[metric] for row in each.means()} for each in curve.values()]
    gains: list[dict[str, Difference]] = [
        {each.arm: each for each in reversed(outcome.differences[metric])}  # an arm's first counts
        for outcome in curve.values()
    ]
    arms = list(dict.fromkeys(arm for each in means for arm in each))
    compared = [arm for arm in arms if any(arm in each for each in gains)]
    places = np.arange(len(curve))
    for arm in arms:
        colour = f"C{compared.index(arm)}" if arm in compared else "black"
        heights = [_height(arm, *each) for each in zip(means, gains, strict=True)]
        above.plot(places, heights, "o-", color=colour, label=arm, markersize=4)
    for number, arm in enumerate(compared):
        shift = _SPREAD * ((number + 0.5) / len(compared) - 0.5)
        for place, each in enumerate(gains):
            if gain := each.get(arm):
                margin = gain.margin if math.isfinite(gain.margin) else None
                mark = "x" if margin is None else "o"
                style = {"fmt": mark, "color": f"C{number}", "capsize": 3, "markersize": 4}
                below.errorbar(place + shift, gain.mean, margin, **style)  # type: ignore[arg-type]
    references = sorted({gain.reference for each in gains for gain in each.values()})
    below.axhline(0, color=GREY, linewidth=1)
    below.set_xticks(places, list(curve), parse_math=False)
    if max(map(len, curve)) * len(curve) > 40:
        below.tick_params(axis="x", labelrotation=30, labelsize=8)
    above.set_ylabel("Accuracy, %")
    over = references[0] if len(references) == 1 else "its control"
    below.set_ylabel(f"Gain over {over}, 95% interval", parse_math=False)
    for axes in (above, below):
        axes.spines[["top", "right"]].set_visible(False)


def _height(arm: str, means: dict[str, float], gains: dict[str, Difference]) -> float:
    if arm in gains:
        others = {name: gain for name, gain in gains.items() if name != arm}
        return _height(gains[arm].reference, means, others) + gains[arm].mean
    return means.get(arm, math.nan)
