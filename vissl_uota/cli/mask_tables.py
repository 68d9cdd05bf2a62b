"""The tables that `eval` prints for scores on masks."""

from typing import Any

from vissl_uota import console
from vissl_uota.cli.cost_columns import cost_cells, cost_titles, say_costs

Row = dict[str, Any]


def show_mask_scores(names: list[str], rows: list[Row]) -> None:
    """Print each model's mIoU, and then its IoU by class."""
    titles = ["model", "mIoU %", "pixel accuracy %"]
    cells = [
        [name, f"{row['miou']:.2f} ± {row['miou_interval']:.1f}", f"{row['pixel_accuracy']:.2f}"]
        for name, row in zip(names, rows, strict=True)
    ]
    if several := len(rows) > 1:
        titles += ["vs first", *cost_titles(rows)]
        for number, (line, row) in enumerate(zip(cells, rows, strict=True), 1):
            gain = "" if row is rows[0] else f"{row['gain']:+.1f} ± {row['gain_interval']:.1f}"
            line[0] = f"{number}  {line[0]}"
            line += [gain, *cost_cells(row, rows)]
    console.table(titles, cells)
    say_costs(rows)
    if "iou" in rows[0]:
        titles = [f"IoU % of {n + 1}" for n in range(len(rows))] if several else ["IoU %"]
        by_class = [[name, *(_iou(row["iou"][name]) for row in rows)] for name in rows[0]["iou"]]
        console.table(["class", *titles], by_class)
        if None in rows[0]["iou"].values():
            console.say("A class with a dash is in none of these masks, and is not in the mean.")


def _iou(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
