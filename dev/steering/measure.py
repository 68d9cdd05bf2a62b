"""Rows of docs/results/steering.csv: trains each arm on a set of sets.py, and scores it.

Each row is written as it comes, and one that the CSV already has is not run again.
"""

import argparse
import csv
import sys
import zlib
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path

import vissl_uota as uota
from vissl_uota.runs import lock

USUAL_EPOCHS, EPOCHS = 16, {"hit_uav": 40, "trashnet": 30}
TEACHER, TEACHER_SIZES = "facebook/dinov2-small", {"hit_uav": 224}
COLUMNS = "set,arm,settings,epochs,seed,knn_top1,ten_shots"
ALWAYS = ["MACHINE.NUM_THREADS=1", "DATA.NUM_DATALOADER_WORKERS=0", "HOOKS.KNN.EVERY_EPOCHS=0"]
ALWAYS += ["MODEL.AMP_PARAMS.USE_AMP=false", "CHECKPOINT.KEEP=1"]


def settings_of(arm: str, folder: Path) -> list[str]:
    if arm == "unsteered":
        return []
    if arm == "untrained":  # with --epochs 1, for batch norm's statistics
        return ["OPTIMIZER.param_schedulers.lr.start_value=0"]
    if arm == "misplaced":
        return ["UOTA.STEER=0.8", f"UOTA.BOXES={folder / 'misplaced.json'}"]
    own = {
        "boxes": [f"UOTA.BOXES={folder / 'boxes.json'}"],
        "teacher": [
            f"TEACHER.MODEL={TEACHER}",
            f"TEACHER.SIZE={TEACHER_SIZES.get(folder.name, 112)}",
        ],
    }
    return ["UOTA.STEER=0.8", f"UOTA.SUBJECTS={arm}", *own.get(arm, [])]


def trained(folder: Path, name: str, epochs: int, settings: list[str]) -> Path:
    run = folder / "runs" / f"{name}-{zlib.crc32(repr((epochs, settings)).encode()):08x}"
    given = [f"config.{each}" for each in (*ALWAYS, *settings)]
    recipe = "pretrain/swav_uota_small"
    uota.train(recipe, data=folder / "images", output=run, epochs=epochs, overrides=given)
    return run


def scores(folder: Path, arm: str, epochs: int, seed: str, settings: list[str]) -> list[float]:
    """Train one arm, and return its kNN accuracy and that of a probe with ten labels a class."""
    settings = [*settings_of(arm, folder), *settings, f"SEED_VALUE={seed}"]
    run = trained(folder, f"{arm}{seed}", epochs, settings)
    knn = uota.evaluate(run, folder / "labelled", knn_only=True)["knn_top1"]
    return [knn, uota.evaluate(run, folder / "labelled", shots=10)["linear_top1"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="one of the sets")
    parser.add_argument("arms", help="of untrained,unsteered,center,teacher,boxes,misplaced")
    parser.add_argument("settings", nargs="*", help="more of them, without `config.`")
    parser.add_argument("--seeds", default="0,1,2")
    parser.add_argument("--epochs", type=int)
    default = Path(__file__).parents[2] / "docs/results/steering.csv"
    parser.add_argument("--csv", type=Path, default=default)
    given = parser.parse_args()
    epochs = given.epochs or EPOCHS.get(given.folder.name, USUAL_EPOCHS)
    if not given.csv.exists():
        given.csv.write_text(COLUMNS + "\n")
    for seed, arm in product(given.seeds.split(","), given.arms.split(",")):
        key = [given.folder.name, arm, " ".join(given.settings), str(epochs), seed]
        if key in (row[: len(key)] for row in csv.reader(given.csv.read_text().splitlines())):
            continue
        with redirect_stdout(sys.stderr):
            found = scores(given.folder.absolute(), arm, epochs, seed, given.settings)
        with lock.in_turn(given.csv), given.csv.open("a", newline="") as file:
            csv.writer(file, lineterminator="\n").writerow([*key, *found])


if __name__ == "__main__":
    main()
