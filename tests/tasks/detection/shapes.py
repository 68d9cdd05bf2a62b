"""Scenes of red discs and green squares on noise, with exact boxes, for a detector to learn."""

import json
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from vissl_uota.data.boxes.boxed_images import BoxClass, BoxedImages, Objects
from vissl_uota.data.listing import ImageList

NAMES = ["disc", "square"]


def scene(seed, shape=(48, 64), sides=(12, 20)):
    """An image, its corners and its labels. Each half of it has one object."""
    rng = np.random.default_rng(seed)
    image = Image.fromarray(rng.integers(60, 100, (*shape, 3), dtype=np.uint8))
    pen, boxes, labels = ImageDraw.Draw(image), [], rng.permutation(2)
    for half, label in enumerate(labels):
        width, height = rng.integers(*sides, 2)
        left = half * shape[1] // 2 + rng.integers(shape[1] // 2 - width)
        top = rng.integers(shape[0] - height)
        boxes.append([left, top, left + width, top + height])
        draw, colour = ((pen.ellipse, (230, 40, 40)), (pen.rectangle, (40, 230, 40)))[label]
        draw([left, top, left + width - 1, top + height - 1], fill=colour)
    return image, np.array(boxes, np.float32), labels


def write_scenes(folder, seeds, **looks):
    """Write the images and `boxes.json`, and return the folder."""
    folder.mkdir(parents=True)
    images, annotations = [], []
    for number, seed in enumerate(seeds):
        image, boxes, labels = scene(seed, **looks)
        image.save(folder / f"{number}.png")
        images.append({"id": number, "file_name": f"{number}.png"})
        for (x, y, right, bottom), label in zip(boxes.tolist(), labels.tolist(), strict=True):
            box = {"bbox": [x, y, right - x, bottom - y], "area": (right - x) * (bottom - y)}
            own = {"id": len(annotations) + 1, "image_id": number, "category_id": label + 1}
            annotations.append(box | own | {"iscrowd": 0})
    categories = [{"id": number + 1, "name": name} for number, name in enumerate(NAMES)]
    content = {"info": {}, "images": images, "annotations": annotations, "categories": categories}
    (folder / "boxes.json").write_text(json.dumps(content))
    return folder


def objects(boxes, labels=None, crowd=None):
    boxes = np.array(boxes, np.float32).reshape(-1, 4)
    labels, crowd = labels or [0] * len(boxes), crowd or [False] * len(boxes)
    return Objects(boxes, np.array(labels, np.int64), np.array(crowd, bool))


def with_squares(size, *sides_by_class):
    """One image without a file, which has squares of these sides."""
    boxes = [[0, 0, side, side] for sides in sides_by_class for side in sides]
    labels = [label for label, sides in enumerate(sides_by_class) for _ in sides]
    classes = [BoxClass(label, str(label)) for label in range(len(sides_by_class))]
    images = ImageList.of(Path(), ["0.png"])
    return BoxedImages(images, classes, [objects(boxes, labels)], np.array([size]))
