"""Rows of docs/results/steering.csv: trains each arm on a set of sets.py, and scores it.

Each row is written as it comes, and one that the CSV already has is not run again.
"""

import argparse
import csv
import sys
import tempfile
import time
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path

import vissl_uota as uota
from vissl_uota.runs import lock

EPOCHS = {"pasted": 16, "tuning": 16, "imagenette": 16, "hit_uav": 40, "trashnet": 30}
COLUMNS = "set,arm,settings,epochs,seed,knn_top1,ten_shots,cpu_seconds"
ONE_CORE = ["MACHINE.NUM_THREADS=1", "DATA.NUM_DATALOADER_WORKERS=0", "HOOKS.KNN.EVERY_EPOCHS=0"]


def settings_of(arm: str, folder: Path) -> list[str]:
    if arm == "unsteered":
        return []
    own = {
        "boxes": [f"UOTA.BOXES={folder / 'boxes.json'}"],
        "teacher": ["TEACHER.MODEL=facebook/dinov2-small"],
    }
    return ["UOTA.STEER=0.8", f"UOTA.SUBJECTS={arm}", *own.get(arm, [])]


def scores(folder: Path, epochs: int, settings: list[str]) -> list[object]:
    with tempfile.TemporaryDirectory() as run, redirect_stdout(sys.stderr):
        started, recipe = time.process_time(), "pretrain/swav_uota_small"
        given = [
            f"config.{each}" for each in (*ONE_CORE, "MODEL.AMP_PARAMS.USE_AMP=false", *settings)
        ]
        uota.train(recipe, data=folder / "images", output=run, epochs=epochs, overrides=given)
        seconds, labelled = round(time.process_time() - started), folder / "labelled"
        knn = uota.evaluate(run, labelled, knn_only=True)["knn_top1"]
        return [knn, uota.evaluate(run, labelled, shots=10)["linear_top1"], seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="one of the sets")
    parser.add_argument("arms", help="of unsteered,center,model,teacher,boxes")
    parser.add_argument("settings", nargs="*", help="more of them, without `config.`")
    parser.add_argument("--seeds", default="0,1,2")
    parser.add_argument("--epochs", type=int)
    default = Path(__file__).parents[2] / "docs/results/steering.csv"
    parser.add_argument("--csv", type=Path, default=default)
    given = parser.parse_args()
    epochs = given.epochs or EPOCHS[given.folder.name]
    if not given.csv.exists():
        given.csv.write_text(COLUMNS + "\n")
    for seed, arm in product(given.seeds.split(","), given.arms.split(",")):
        key = [given.folder.name, arm, " ".join(given.settings), str(epochs), seed]
        if key in (row[: len(key)] for row in csv.reader(given.csv.read_text().splitlines())):
            continue
        settings = [*settings_of(arm, given.folder), *given.settings, f"SEED_VALUE={seed}"]
        found = scores(given.folder, epochs, settings)
        with lock.in_turn(given.csv), given.csv.open("a", newline="") as file:
            csv.writer(file, lineterminator="\n").writerow([*key, *found])


if __name__ == "__main__":
    main()
