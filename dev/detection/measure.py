"""Rows of docs/results/detection.csv: `detect` on draws of annotated images, scored on others.

    python dev/detection/measure.py DATA MODEL --name NAME

DATA has boxes and splits. It is scored on its test split, or else on val. `--images 0` is all.
"""

import argparse
import csv
import json
import tempfile
import time
from pathlib import Path

import numpy as np

import vissl_uota as uota
from vissl_uota.data.boxes.boxed_images import BoxedImages
from vissl_uota.data.boxes.finding import find_boxes
from vissl_uota.data.collection import Collection

RESULTS = Path(__file__).parents[2] / "docs/results/detection.csv"


def write_coco(boxed: BoxedImages, file: Path) -> Path:
    images, annotations = [], []
    for row, (boxes, labels, crowd) in enumerate(boxed.objects):
        images += [{"id": row, "file_name": str(boxed.images.path(row).absolute())}]
        for (x, y, right, bottom), label, is_crowd in zip(
            boxes.tolist(), labels, crowd, strict=True
        ):
            box = {"bbox": [x, y, right - x, bottom - y], "iscrowd": int(is_crowd)}
            annotations += [box | {"image_id": row, "category_id": boxed.classes[label].id}]
    categories = [each._asdict() for each in boxed.classes]
    coco = {"images": images, "annotations": annotations, "categories": categories}
    file.write_text(json.dumps(coco))
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("--name", required=True)
    parser.add_argument("--images", type=int, default=50)
    parser.add_argument("--draws", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--keep", type=Path, help="a file for the last detector")
    parser.add_argument("--csv", type=Path, default=RESULTS)
    given = parser.parse_args()
    collection = Collection(given.data, labelled=True)
    data, split = find_boxes(collection), "test" if "test" in collection.splits else "val"
    for seed in given.draws:
        rows = np.random.default_rng(seed).permutation(len(data.train))[: given.images or None]
        with tempfile.TemporaryDirectory() as folder:
            # The few val images only choose the threshold, on which AP does not depend.
            parts = {"train": data.train.only(sorted(rows)), "val": data.val.only(range(20))}
            files = [write_coco(each, Path(folder, f"{name}.json")) for name, each in parts.items()]
            start = time.process_time()
            file = uota.fit_detector(given.model, files, given.keep or Path(folder, "model"))
            seconds = round(time.process_time() - start)
            figures = uota.evaluate(file, given.data, split=split)
        row = {"data": given.data.name, "model": given.name, "images": len(rows), "draw": seed}
        row |= {"cpu_seconds": seconds, "ap": figures["ap"], "ap50": figures["ap50"]}
        row["class_ap50"] = " ".join(f"{name}={ap}" for name, ap in figures["class_ap50"].items())
        with given.csv.open("a", newline="") as out:
            table = csv.DictWriter(out, row, lineterminator="\n")
            if not out.tell():
                table.writeheader()
            table.writerow(row)


if __name__ == "__main__":
    main()
