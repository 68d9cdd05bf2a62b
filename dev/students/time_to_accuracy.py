"""Write docs/results/time_to_accuracy.csv: the README's command against a ResNet-18's.

Each run has the machine to itself and an empty cache, so the teacher's pass is part of its time.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import vissl_uota as uota

CSV = Path(__file__).parents[2] / "docs/results/time_to_accuracy.csv"
RUNS = {
    # The README's command of version 0.2, with the defaults of that version.
    "resnet18": "model=timm/resnet18.a1_in1k size=96 epochs=20 config.TEACHER.SIZE=224 "
    "config.HOOKS.KNN.EVERY_EPOCHS=2",
    "readme": "size=96 epochs=20",
}
KEPT = ("linear_top1", "linear_top1_interval", "gain", "gain_interval")


def seconds_to_train(data: Path, run: Path, settings: str) -> int:
    command = [sys.executable, "-m", "vissl_uota", "train", "config=pretrain/distil_uota"]
    command += [f"data={data}", f"output={run}", *settings.split()]
    start = time.monotonic()
    subprocess.run(command, env=os.environ | {"VISSL_UOTA_CACHE": f"{run}_cache"}, check=True)
    return round(time.monotonic() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    rows = [["data", "run", "seconds", *KEPT]]
    for data in parser.parse_args().data:
        with tempfile.TemporaryDirectory() as folder:
            runs = [Path(folder, name) for name in RUNS]
            seconds = [seconds_to_train(data, run, RUNS[run.name]) for run in runs]
            scores = uota.evaluate(runs, data, shots=10, convert=False)
        for name, taken, figures in zip(RUNS, seconds, scores, strict=True):
            rows.append([data.name, name, taken, *(figures[key] for key in KEPT)])
        with CSV.open("w", newline="") as text:
            csv.writer(text, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
