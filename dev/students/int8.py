"""Write docs/results/int8.csv: each task model's float and int8 ONNX file, as `eval` scores them.

The files are written beside the task model, unless they are there already.
"""

import argparse
import csv
from pathlib import Path

import vissl_uota as uota

CSV = Path(__file__).parents[2] / "docs/results/int8.csv"
SCORES = ("top1", "miou", "ap50")
KEPT = ("gain", "gain_interval", "val_images", "file_bytes", "latency_ms")


def exported(model: Path, data: str) -> list[Path]:
    files = {int8: model.with_suffix(".int8.onnx" if int8 else ".onnx") for int8 in (False, True)}
    for int8, file in files.items():
        if not file.exists():
            uota.export(model, "onnx", file, int8=int8, data=data)
    return list(files.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs=3, action="append", metavar=("NAME", "FILE", "DATA"))
    parser.add_argument("--prepare", action="store_true", help="export, and time nothing yet")
    given, rows = parser.parse_args(), []
    for name, model, data in given.model:
        files = exported(Path(model), data)
        scored = [] if given.prepare else uota.evaluate(files, data)
        for precision, figures in zip(("float", "int8"), scored, strict=False):
            score = next(key for key in SCORES if key in figures)
            about = name, Path(data).name, precision, score, figures[score]
            rows.append([*about, *(figures[key] for key in KEPT)])
    if rows:
        with CSV.open("w", newline="") as text:
            header = ["model", "data", "precision", "measure", "score", *KEPT]
            csv.writer(text, lineterminator="\n").writerows([header, *rows])


if __name__ == "__main__":
    main()
