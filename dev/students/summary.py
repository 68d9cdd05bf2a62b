"""Time the models that `measure.py` has scored, and write the table and the plot.

All are timed in turns in one run, so keep the machine quiet. `--prepare` only exports them.
"""

import argparse
import csv
import json
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

import vissl_uota as uota
from vissl_uota.export.onnx_file import OnnxFile, latencies

RESULTS = Path(__file__).parents[2] / "docs/results"
TITLES = {"trashnet224": "TrashNet", "eurosat64": "EuroSAT"}
NAMES = {
    "mobilenetv3_small": ("MobileNetV3-S", "tab:green"),
    "mobilenetv4": ("MobileNetV4-S", "tab:blue"),
    "efficientnet_b0": ("EfficientNet-B0", "tab:purple"),
    "resnet18": ("ResNet-18", "tab:orange"),
    "vit_tiny": ("ViT-Ti", "tab:red"),
    "dinov2-small": ("DINOv2-S", "black"),
    "dinov2-base": ("DINOv2-B", "tab:gray"),
}
COLUMNS = ["data", "model", "teacher", "size", "epochs", "parameters", "top1", "top1_interval"]
COLUMNS += ["pool_top1", "all_labels_top1", "latency_ms", "int8_latency_ms", "file_bytes"]
Row = dict[str, Any]
_SMALL: Row = {"textcoords": "offset points", "fontsize": 8, "ha": "center"}


def exported(folder: Path, row: Row) -> Path:
    """A network takes the same time whatever its weights, so each size has one file."""
    file = folder / f"{row['model'].rpartition('/')[2]}-{row['size']}.onnx"
    return file if file.exists() else uota.export(row["model"], "onnx", file, size=row["size"])


def draw(axes: Axes, rows: list[Row]) -> None:
    """A student is a filled mark, and a download an empty one."""
    for key, (_, colour) in NAMES.items():
        own = [row for row in rows if key in row["model"]]
        for teacher, marker in (("", "o"), ("dinov2-small", "o"), ("dinov2-base", "^")):
            marks = [row for row in own if row["teacher"].rpartition("/")[2] == teacher]
            marks.sort(key=lambda row: row["size"])
            x, y = ([row[column] for row in marks] for column in ("latency_ms", "top1"))
            axes.plot(x, y, marker=marker, color=colour, mfc=colour if teacher else "white", ms=8)
            for row, *place in zip(marks, x, y, strict=True):
                if teacher == "dinov2-small":
                    axes.annotate(row["size"], place, (0, -15), **_SMALL)
    axes.set(xscale="log", xlabel="Milliseconds for one image in onnxruntime, on one thread")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)


def plot(rows: list[Row], file: Path) -> None:
    figure = Figure(figsize=(11, 4.8), layout="constrained")
    for axes, (data, title) in zip(figure.subplots(1, 2), TITLES.items(), strict=True):
        draw(axes, [row for row in rows if row["data"] == data])
        axes.set(title=title, ylabel="Accuracy with 10 labels a class, %")
    keys = [Line2D([], [], color=colour, lw=4, label=name) for name, colour in NAMES.values()]
    for label, marker, fill in (
        ("The download, at 224 pixels", "o", "white"),
        ("Taught by DINOv2-S, at so many pixels", "o", "black"),
        ("Taught by DINOv2-B", "^", "black"),
    ):
        keys.append(Line2D([], [], color="black", ls="", marker=marker, mfc=fill, label=label))
    figure.legend(handles=keys, loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(file, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--prepare", action="store_true")
    given = parser.parse_args()
    folders = [each.parent for each in sorted(given.work.glob("*/figures.json"))]
    rows = [json.loads((folder / "figures.json").read_bytes()) for folder in folders]
    paths = [exported(given.work, row) for row in rows]
    if given.prepare:
        return
    quantised = [folder / "pool.int8.onnx" for folder in folders]  # where `int8.py` has made one
    timed = filter(Path.exists, {*paths, *quantised})
    files = {path: OnnxFile(path.read_bytes(), path.name) for path in timed}
    times = dict(zip(files, latencies([*files.values()]), strict=True))
    for row, path, int8 in zip(rows, paths, quantised, strict=True):
        row |= {"latency_ms": times[path], "file_bytes": path.stat().st_size}
        row["int8_latency_ms"] = times.get(int8)
    with (RESULTS / "students.csv").open("w", newline="") as text:
        table = csv.DictWriter(text, COLUMNS, lineterminator="\n")
        table.writeheader()
        table.writerows(rows)
    plot(rows, RESULTS / "students.png")


if __name__ == "__main__":
    main()
