"""Writes the sets on which steering is measured.

Usage: python dev/steering/sets.py DATA WORK

DATA holds imagenette96/, coco_tiny/, hit_uav/ and trashnet224/. Each folder of WORK gets `images`
to pretrain on, `labelled` to score on, and `boxes.json` where the subjects are known.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from vissl_uota.data.finding import find_images

SUBJECT, REPORTED = 48, 5000
OBJECTS, PER_CLASS, MARGIN = ("person", "car", "bicycle"), 1000, 1.5


def link(target: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    place.symlink_to(target)


def paste(subjects: list[Path], backgrounds: list[Image.Image], size: int, folder: Path) -> None:
    """Each anywhere on a square of half to all of a background's side, shown at `size` pixels."""
    rng, images, boxes = np.random.default_rng(0), [], []
    (folder / "images").mkdir(parents=True)
    for number, file in enumerate(subjects):
        whole = backgrounds[rng.integers(len(backgrounds))]
        side = rng.uniform(0.5, 1) * min(whole.size)
        left, top = (rng.uniform(0, length - side) for length in whole.size)
        scene = whole.resize((size, size), box=(left, top, left + side, top + side))
        x, y = rng.integers(size - SUBJECT + 1, size=2).tolist()
        scene.paste(Image.open(file).resize((SUBJECT, SUBJECT)), (x, y))
        scene.save(folder / f"images/{number}.png", compress_level=1)
        images.append({"id": number, "file_name": f"{number}.png", "width": size, "height": size})
        boxes.append({"image_id": number, "bbox": [x, y, SUBJECT, SUBJECT]})
    (folder / "boxes.json").write_text(json.dumps({"images": images, "annotations": boxes}))


def imagenette(data: Path, work: Path) -> None:
    """`tuning` shares no photograph with the others' pretraining, and none with their val."""
    train, coco = (find_images(data / name) for name in ("imagenette96/train", "coco_tiny"))
    backgrounds = [Image.open(coco.path(n)).convert("RGB") for n in range(len(coco))]
    files = [train.path(n) for n in np.random.RandomState(0).permutation(len(train))]
    reported, others = files[:REPORTED], files[REPORTED:]
    paste(reported, backgrounds, 2 * SUBJECT, work / "pasted")
    paste(reported, backgrounds, 4 * SUBJECT, work / "pasted_far")
    paste(others, backgrounds, 2 * SUBJECT, work / "tuning")
    parts = {"imagenette/images": reported, "tuning_plain/images": others}
    parts |= {"tuning/labelled/train": others[:3000], "tuning/labelled/val": others[3000:]}
    link(work / "tuning/labelled", work / "tuning_plain/labelled")
    for place, part in parts.items():
        for file in part:
            link(file, work / place / file.parent.name / file.name)
    for name in ("pasted", "pasted_far", "imagenette"):
        link(data / "imagenette96", work / name / "labelled")


def cut_objects(source: Path, split: str, folder: Path) -> None:
    """Squares around HIT-UAV's boxes, in a folder for each class."""
    coco = json.loads((source / f"{split}.json").read_bytes())
    names = {each["id"]: each["name"] for each in coco["categories"]}
    files, counts = {each["id"]: each["file_name"] for each in coco["images"]}, Counter()
    for box in np.random.RandomState(0).permutation(coco["annotations"]):
        counts[name := names[box["category_id"]]] += 1
        if name in OBJECTS and counts[name] <= PER_CLASS:
            x, y, w, h = box["bbox"]
            side = round(MARGIN * max(w, h))
            left, top = (max(0, round(middle - side / 2)) for middle in (x + w / 2, y + h / 2))
            pixels = np.asarray(Image.open(source / split / files[box["image_id"]]))
            (folder / name).mkdir(parents=True, exist_ok=True)
            part = Image.fromarray(pixels[top:, left:][:side, :side])
            part.save(folder / name / f"{box['id']}.png")


def misplace(boxes: Path, file: Path) -> None:
    """Each image gets another's boxes, which steer crops to the right size and a wrong place."""
    coco = json.loads(boxes.read_bytes())
    names = np.random.RandomState(0).permutation([each["file_name"] for each in coco["images"]])
    images = [each | {"file_name": name} for each, name in zip(coco["images"], names, strict=True)]
    file.write_text(json.dumps(coco | {"images": images}))


if __name__ == "__main__":
    data, work = (Path(each).absolute() for each in sys.argv[1:3])
    imagenette(data, work)
    for split in ("train", "val"):
        cut_objects(data / "hit_uav", split, work / "hit_uav/labelled" / split)
    link(data / "hit_uav/train", work / "hit_uav/images")
    link(data / "hit_uav/train.json", work / "hit_uav/boxes.json")
    misplace(data / "hit_uav/train.json", work / "hit_uav/misplaced.json")
    link(data / "trashnet224/train", work / "trashnet/images")
    link(data / "trashnet224", work / "trashnet/labelled")
