"""The report's charts, each as an SVG."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from vissl_uota.report.verdict import SAFE, AreaBin
from vissl_uota.runs.epoch_figures import HISTOGRAM_EDGES
from vissl_uota.runs.epochs import Line

Chart = tuple[str, bytes]
BLUE, ORANGE, GREY = "#2563a8", "#c8611a", "#6b7280"
_LOGARITHMIC_FROM = 10  # which gives an axis at least three ticks
# Each figure of an epoch, with its chart's title and the label of its axis.
_CURVES = {
    "loss": ("Loss", "mean loss"),
    "lr": ("Learning rate", "learning rate"),
    "knn_top1": ("kNN accuracy on a sample of held-out images", "top-1 accuracy, %"),
    "probe_miou": ("mIoU from a few masks", "mIoU, %"),
    "embedding_rank": ("Effective rank of the embeddings", "dimensions"),
    "weight_ess": ("Effective sample size (1 is flat)", "share of the views"),
    "foreign_auroc": ("How well the weights find foreign crops", "AUROC"),
}


def training_charts(
    lines: Sequence[Line], sizes: Sequence[int], before: Mapping[str, float]
) -> Iterator[Chart]:
    """Chart the run's figures over its epochs.

    Args:
        sizes: The side of each weighted view.
        before: The percentages that were also measured before training.
    """
    weighted = [line for line in lines if "weight_histogram" in line]

    def over_epochs(axes: Axes) -> bytes:
        axes.set_xlim(0.5, lines[-1]["epoch"] + 1.5)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        if weighted:
            axes.axvline(weighted[0]["epoch"] + 0.5, color=GREY, linestyle="--", label="UOTA on")
        if axes.get_legend_handles_labels()[0]:
            axes.legend(frameon=False, fontsize=9)
        return _svg(axes)

    for key, (title, label) in _CURVES.items():
        points = [(line["epoch"] + 1, line.get(key)) for line in lines if key in line]
        if points and (weighted or key != "weight_ess"):
            axes = _axes("epoch", label)
            axes.plot(*np.array(points, float).T, ".-", color=BLUE)
            if key in before:
                axes.axhline(before[key], color=ORANGE, linestyle=":", label="before training")
                axes.set_ylim(top=min(axes.get_ylim()[1], 100.5))
            yield title, over_epochs(axes)
    if weighted:
        yield "Spread of the weights", over_epochs(_spread(weighted))
        if len(set(sizes)) > 1 and len(sizes) == len(weighted[0]["weight_by_view"]):
            yield "Mean weight by crop size", over_epochs(_by_size(weighted, sizes))


def area_charts(bins: Sequence[AreaBin]) -> Iterator[Chart]:
    """Chart the share of lost views, and the weights, against the area of the crops."""
    areas = [each.middle for each in bins]
    axes = _area_axes(areas, "share of the views")
    axes.plot(areas, [each.lost for each in bins], "o-", color=ORANGE)
    axes.axhline(SAFE, color=GREY, linestyle=":")
    axes.text(
        1.01, SAFE, "safe\nbelow", color=GREY, va="center", transform=axes.get_yaxis_transform()
    )
    axes.set_ylim(0, 1.1 * max(0.3, *(each.lost for each in bins)))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    yield "Views not linked to their own image", _svg(axes)

    axes = _area_axes(areas, "weight")
    low, median, high = np.transpose([each.weight_quartiles for each in bins])
    axes.fill_between(areas, low, high, color=BLUE, alpha=0.2, linewidth=0)
    axes.plot(areas, median, "o-", color=BLUE)
    yield "Weight: median and middle half", _svg(axes)


def lost_chart(lost: Mapping[float, float]) -> Chart:
    """Chart what `lost_by_area` returns."""
    axes = _area_axes([*lost], "share of the crops")
    axes.plot([*lost], [*lost.values()], "o-", color=ORANGE)
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return "Crops that hold no subject", _svg(axes)


def _spread(lines: Sequence[Line]) -> Axes:
    axes, epochs = _axes("epoch", "weight"), [line["epoch"] + 1 for line in lines]
    shares = (np.cumsum([0, *line["weight_histogram"]]) for line in lines)
    low, median, high = np.transpose(
        [np.interp([0.05, 0.5, 0.95], s, HISTOGRAM_EDGES) for s in shares]
    )
    axes.fill_between(epochs, low, high, color=BLUE, alpha=0.2, linewidth=0, label="5% to 95%")
    axes.plot(epochs, median, ".-", color=BLUE, label="median")
    return axes


def _by_size(lines: Sequence[Line], sizes: Sequence[int]) -> Axes:
    axes = _axes("epoch", "mean weight")
    by_view = np.array([line["weight_by_view"] for line in lines])
    axes.set_prop_cycle(color=[BLUE, ORANGE, GREY])
    for size in sorted(set(sizes), reverse=True):
        means = by_view[:, np.equal(sizes, size)].mean(1)
        axes.plot([line["epoch"] + 1 for line in lines], means, ".-", label=f"{size} pixels")
    return axes


def _axes(x_label: str, y_label: str) -> Axes:
    axes = Figure(figsize=(4.2, 2.7), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set(xlabel=x_label, ylabel=y_label)
    return axes


def _area_axes(areas: Sequence[float], y_label: str) -> Axes:
    axes = _axes("share of the image in the crop", y_label)
    if areas[-1] > _LOGARITHMIC_FROM * areas[0]:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    return axes


def _svg(axes: Axes) -> bytes:
    buffer = io.BytesIO()
    cast(Figure, axes.figure).savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()
