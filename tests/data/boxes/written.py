"""The same boxes in each format, written without the product's code."""

import csv
import json

from PIL import Image

from vissl_uota.data.boxes.finding import find_boxes
from vissl_uota.data.collection import Collection

SIZE = WIDTH, HEIGHT = 97, 61
# Each image's objects: a class, then left, top, right and bottom.
SCENES = {
    "a.png": [("van", 3, 5, 40, 31), ("bike", 50, 0, 97, 61)],
    "b c.png": [("car", 10.5, 20.25, 30, 45)],
    "empty.png": [],
}


def pictures(folder, names=SCENES, size=SIZE):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        Image.new("RGB", size).save(folder / name)
    return folder


def coco_content(scenes=SCENES, ids=None, size=SIZE, spell=str):
    ids = ids or {"van": 0, "car": 17, "bike": 3}
    images = [
        {"id": 10 + n, "file_name": spell(name), "width": size[0], "height": size[1]}
        for n, name in enumerate(scenes)
    ]
    annotations = [
        {"image_id": 10 + n, "category_id": ids[kind], "bbox": [x, y, right - x, bottom - y]}
        for n, objects in enumerate(scenes.values())
        for kind, x, y, right, bottom in objects
    ]
    categories = [{"id": number, "name": name} for name, number in ids.items()]
    return {"images": images, "annotations": annotations, "categories": categories}


def save(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content))
    return file


def as_coco(root, scenes=SCENES):
    pictures(root / "images", scenes)
    return save(root / "annotations/instances_default.json", coco_content(scenes))


def yolo_labels(folder, scenes=SCENES):
    for name, objects in scenes.items():
        lines = (
            f"{['van', 'car', 'bike'].index(kind)} {(x + right) / 2 / WIDTH:.6f} "
            f"{(y + bottom) / 2 / HEIGHT:.6f} {(right - x) / WIDTH:.6f} "
            f"{(bottom - y) / HEIGHT:.6f}\n"
            for kind, x, y, right, bottom in objects
        )
        save((folder / name).with_suffix(".txt"), "".join(lines))


def as_yolo(root, scenes=SCENES):
    pictures(root / "images", scenes)
    yolo_labels(root / "labels", scenes)
    return save(root / "data.yaml", "train: images\nnames: [van, car, bike]")


def xml_files(folder, scenes=SCENES):
    for name, objects in scenes.items():
        parts = (
            f"<object><name>{kind}</name><difficult>0</difficult><bndbox><ymin>{y}</ymin>"
            f"<xmin>{x}</xmin><xmax>{right}</xmax><ymax>{bottom}</ymax></bndbox></object>"
            for kind, x, y, right, bottom in objects
        )
        size = f"<size><width>{WIDTH}</width><height>{HEIGHT}</height></size>"
        text = f"<annotation><filename>old.jpg</filename>{size}{''.join(parts)}</annotation>"
        save((folder / name).with_suffix(".xml"), text)


def as_voc(root, scenes=SCENES):
    pictures(root / "JPEGImages", scenes)
    xml_files(root / "Annotations", scenes)
    return root / "Annotations"


def as_csv(root, scenes=SCENES):
    pictures(root, scenes)
    with (root / "_annotations.csv").open("w", newline="") as text:
        table = csv.writer(text)
        table.writerow(["filename", "width", "height", "class", "xmin", "ymin", "xmax", "ymax"])
        for name, objects in scenes.items():
            table.writerows([name, *SIZE, *each] for each in objects or [[""] * 5])
    return root / "_annotations.csv"


def scenes_of(boxed):
    """Return `BoxedImages` in the form of `SCENES`."""
    return {
        boxed.images.path(row).name: [
            (boxed.classes[label].name, *box)
            for label, box in zip(each.labels, each.boxes.tolist(), strict=True)
        ]
        for row, each in enumerate(boxed.objects)
    }


def read(*paths):
    return scenes_of(find_boxes(Collection(paths)).train)


def said(capsys):
    return " ".join(capsys.readouterr().err.split())
