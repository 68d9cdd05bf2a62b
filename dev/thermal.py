"""Does a 16-bit copy of HIT-UAV that uses only 7,800 to 7,930 train as the 8-bit set does?

Usage: python dev/thermal.py HIT_UAV WORK_FOLDER [SEED ...]

HIT_UAV holds train/ and val/ with their COCO files. Each arm pretrains on tiles of train/, and is
scored by kNN on the boxed objects of val/, which are from other days. Prints a CSV.
"""

import json
import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from PIL import Image

import vissl_uota as uota

CLASSES, PER_CLASS, MARGIN = ("person", "car", "bicycle"), 1000, 1.5


def write_copies(source: Path, work: Path) -> None:
    for split in ("train", "val"):
        coco = json.loads((source / f"{split}.json").read_bytes())
        names = {each["id"]: each["name"] for each in coco["categories"]}
        boxes, counts = {each["id"]: [] for each in coco["images"]}, Counter()
        for box in np.random.RandomState(0).permutation(coco["annotations"]):
            counts[name := names[box["category_id"]]] += 1
            if name in CLASSES and counts[name] <= PER_CLASS:
                boxes[box["image_id"]].append((name, box["id"], box["bbox"]))
        for image in coco["images"]:
            grey = np.asarray(Image.open(source / split / image["file_name"]).convert("L"))
            deep = (7800 + grey * (130 / 255)).round().astype(np.uint16)
            for bits, pixels in ((8, grey), (16, deep)):
                save(pixels, work / f"images{bits}/{split}/{image['id']}.png")
                for name, number, (x, y, w, h) in boxes[image["id"]]:
                    reach = MARGIN * max(w, h) / 2
                    top, left = (max(0, round(c - reach)) for c in (y + h / 2, x + w / 2))
                    side = min(128, round(2 * reach))
                    part = pixels[top : top + side, left : left + side]
                    save(part, work / f"objects{bits}/{split}/{name}/{number}.png")


def save(pixels: np.ndarray, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(file, compress_level=1)


def knn_of(work: Path, bits: int, seed: int) -> float:
    settings = {"DATA.TILE": 128, "DATA.ANY_WAY_UP": True}
    run = uota.train(
        "pretrain/swav_uota_small",
        data=work / f"images{bits}",
        output=work / f"{bits}-{seed}",
        epochs=4,
        overrides=settings | {"SEED_VALUE": seed, "HOOKS.KNN.EVERY_EPOCHS": 0},
    )
    return uota.evaluate(run, work / f"objects{bits}", knn_only=True)["knn_top1"]


if __name__ == "__main__":
    source, work = map(Path, sys.argv[1:3])
    write_copies(source, work)
    print("bits,seed,knn_top1")
    for seed in map(int, sys.argv[3:] or [0]):
        for bits in (8, 16):
            with redirect_stdout(sys.stderr):
                accuracy = knn_of(work, bits, seed)
            print(f"{bits},{seed},{accuracy}", flush=True)
