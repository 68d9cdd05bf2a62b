"""One row of docs/results/distillation.csv: train by the clock, then score with `eval`."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))

from tests.references import as_dinov2_publishes  # noqa: E402
from vissl_uota import evaluate  # noqa: E402
from vissl_uota.devices import cpu_has_bfloat16  # noqa: E402
from vissl_uota.models.hub import download  # noqa: E402

STUDENT, TEACHER, SIZE = "timm/resnet18.a1_in1k", "facebook/dinov2-small", 96
PEERS_SIZE = 98  # it refuses a size that its teacher's patches of 14 pixels do not divide


def ours(given: argparse.Namespace, run: Path, more: list[str]) -> tuple[list[object], Path]:
    teacher = [f"teacher={TEACHER}"] * given.method.startswith("distil")
    command = [sys.executable, "-m", "vissl_uota", "train", f"config=pretrain/{given.method}"]
    command += [f"data={given.data}", f"output={run}", f"model={STUDENT}", *teacher, f"size={SIZE}"]
    command += ["config.TEACHER.SIZE_LIMIT=224"] * (given.method == "distil_uota")
    return [*command, f"epochs={given.epochs}", f"config.SEED_VALUE={given.seed}", *more], run


def peers(given: argparse.Namespace, run: Path, more: list[str]) -> tuple[list[object], Path]:
    teachers = run.with_name("teachers")
    teachers.mkdir()
    torch.save(as_dinov2_publishes(download(TEACHER)), teachers / "dinov2_vits14_pretrain.pth")
    precision = "bf16-mixed" if cpu_has_bfloat16() else "32-true"
    command = [given.peer, Path(__file__).with_name("peer.py"), given.data / "train", run]
    command += [given.method, teachers, precision, PEERS_SIZE, given.epochs, given.seed]
    return [*command, *more], run / "student.pth"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments are passed on.")
    parser.add_argument("data", type=Path)
    parser.add_argument("method", help="a recipe of ours, a method of the peer's, or a model")
    parser.add_argument("--epochs", type=int, default=0, help="0 scores a model as it is")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--peer", help="the Python of an environment with lightly-train and timm")
    parser.add_argument("--cache", help="the teacher's; without one its pass is part of the time")
    parser.add_argument("--csv", type=Path, default=ROOT / "docs/results/distillation.csv")
    given, more = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        model, seconds = given.method, 0.0
        if given.epochs:
            command, model = (peers if given.peer else ours)(given, Path(folder, "run"), more)
            variables = {**os.environ, "VISSL_UOTA_CACHE": given.cache or f"{folder}/cache"}
            start = time.monotonic()
            subprocess.run(list(map(str, command)), env=variables, check=True)
            seconds = time.monotonic() - start
        _, few = evaluate([STUDENT, model], given.data, size=SIZE, shots=10, convert=False)
        every = evaluate(model, given.data, size=SIZE)
    row = {
        "data": given.data.name,
        "method": "lightly-train " * bool(given.peer) + given.method,
        "settings": " ".join(more),
        **{"epochs": given.epochs, "seed": given.seed, "seconds": round(seconds)},
        "with_teachers_pass": bool(given.epochs and not given.cache),
        **{
            key: few[key]
            for key in ("linear_top1", "linear_top1_interval", "gain", "gain_interval")
        },
        **{f"all_labels_{key}": every[key] for key in ("knn_top1", "linear_top1")},
    }
    with given.csv.open("a", newline="") as file:
        table = csv.DictWriter(file, row, lineterminator="\n")
        if not file.tell():
            table.writeheader()
        table.writerow(row)


if __name__ == "__main__":
    main()
