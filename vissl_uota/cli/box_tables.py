"""The tables that `eval` prints for detectors."""

from typing import Any

from vissl_uota import console
from vissl_uota.cli.cost_columns import cost_cells, cost_titles, say_costs
from vissl_uota.errors import how_many

Row = dict[str, Any]


def show_box_scores(names: list[str], rows: list[Row]) -> None:
    """Print each model's AP, what it finds at its threshold, and then its AP by class."""
    first, several = rows[0], len(rows) > 1
    images = how_many(first["val_images"], "validation image")
    console.say(f"{images} with {first['val_boxes']:,} box(es); ± is a 95% interval")
    titles = ["model", "AP50 %", "AP %", "AP75 %", "threshold", "precision %", "recall %"]
    cells = [
        [
            f"{number}  {name}" if several else name,
            f"{row['ap50']:.2f} ± {row['ap50_interval']:.1f}",
            *(_figure(row[key]) for key in ("ap", "ap75", "threshold", "precision", "recall")),
        ]
        for number, (name, row) in enumerate(zip(names, rows, strict=True), 1)
    ]
    console.table(titles, cells)
    if several:
        _show_gains(names, rows)
    say_costs(rows)
    _show_classes(rows)
    if crowded := first["crowded_images"]:
        console.say(
            f"COCO's AP counts the best 100 boxes of a class in an image, and {crowded:,} image(s) "
            "have more objects than that. So the AP is too low. Precision and recall count all."
        )


def _show_gains(names: list[str], rows: list[Row]) -> None:
    cells = []
    for number, (name, row) in enumerate(zip(names, rows, strict=True), 1):
        gain = "" if row is rows[0] else f"{row['gain']:+.1f} ± {row['gain_interval']:.1f}"
        cells.append([f"{number}  {name}", gain, *cost_cells(row, rows)])
    console.table(["model", "AP50 vs first", *cost_titles(rows)], cells)


def _show_classes(rows: list[Row]) -> None:
    columns = {
        f"{title} % of {number}" if len(rows) > 1 else f"{title} %": row[key]
        for title, key in (("AP50", "class_ap50"), ("AP", "class_ap"))
        for number, row in enumerate(rows, 1)
    }
    cells = [
        [name, f"{boxes:,}", *(_figure(column[name]) for column in columns.values())]
        for name, boxes in rows[0]["class_boxes"].items()
    ]
    console.table(["class", "boxes", *columns], cells)
    if 0 in rows[0]["class_boxes"].values():
        console.say("A class with a dash is in none of these images, and is not in the mean.")


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
