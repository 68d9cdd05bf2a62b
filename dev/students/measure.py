"""Score one model for docs/results/students.md: a download as it is, or a student of a teacher.

The figures and the models stay in `--work`, where `summary.py` finds them.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import vissl_uota as uota

POOL, SHOTS = 30, 10  # labels a class: those that are drawn from, and those of a draw
COMMAND = sys.executable, "-m", "vissl_uota"


def label_list(data: Path, work: Path) -> Path:
    """Write the labels that every model gets: all of val, and `POOL` a class of train."""
    with (file := work / f"{data.name}.csv").open("w", newline="") as text:
        table = csv.writer(text)
        table.writerow(["path", "label", "split"])
        for folder in sorted(data.resolve().glob("*/*/")):
            images, split = sorted(folder.iterdir()), folder.parent.name
            chosen = random.Random(0).sample(images, POOL) if split == "train" else images
            table.writerows([image, folder.name, split] for image in chosen)
    return file


def distil(given: argparse.Namespace, run: Path, more: list[str]) -> None:
    command = [*COMMAND, "train", "config=pretrain/distil_uota", f"data={given.data}"]
    command += [f"output={run}", f"model={given.model}", f"teacher={given.teacher}"]
    command += [f"size={given.size}", f"epochs={given.epochs}", "config.HOOKS.KNN.EVERY_EPOCHS=0"]
    subprocess.run([*command, *more], check=True)


def classify(output: Path, *arguments: object) -> float:
    """Return the accuracy on val that `classify` prints, which spares a teacher a second pass."""
    command = [*COMMAND, "classify", *map(str, arguments), "-o", output]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return float(re.findall(r"right on ([\d.]+)%", printed)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to `train`.")
    parser.add_argument("data", type=Path, help="class folders under train/ and val/")
    parser.add_argument("model")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--teacher", default="", help="without one, the model is not trained")
    parser.add_argument("--size", type=int, required=True)
    parser.add_argument("--epochs", type=int, default=0)
    parser.add_argument("--classify", action="store_true", help="also fit and score classifiers")
    given, more = parser.parse_known_args()
    row = {"data": given.data.name} | {
        key: getattr(given, key) for key in ("model", "teacher", "size", "epochs")
    }
    folder = given.work / "-".join(str(each).rpartition("/")[2] for each in row.values())
    folder.mkdir(parents=True, exist_ok=True)
    model, labels = given.model, label_list(given.data, folder)
    if given.teacher:
        distil(given, model := folder / "run", more)
    scores = uota.evaluate(model, labels, size=given.size, shots=SHOTS)
    row |= {"top1": scores["linear_top1"], "top1_interval": scores["linear_top1_interval"]}
    row["parameters"] = scores["parameters"]
    if given.classify:
        common = model, "--size", given.size, "--unlabelled", given.data, "--data"
        row["pool_top1"] = classify(folder / "pool.safetensors", *common, labels)
        row["all_labels_top1"] = classify(folder / "all.safetensors", *common, given.data)
    (folder / "figures.json").write_text(json.dumps(row))


if __name__ == "__main__":
    main()
