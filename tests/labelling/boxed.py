"""Exports of boxes as annotation tools lay them out, each with copies of its images."""

import json
import shutil

from PIL import Image

BOX = [4, 6, 20, 10]  # left, top, width and height


def _copied(images, folder):
    folder.mkdir(parents=True, exist_ok=True)
    return [folder / shutil.copy(each, folder / each.name).name for each in images]


def coco_content(images, boxes):
    """`boxes` has a list of (class, box) for each image."""
    names = list(dict.fromkeys(name for own in boxes for name, _ in own))
    records, annotations = [], []
    for number, (image, own) in enumerate(zip(images, boxes, strict=True)):
        width, height = Image.open(image).size
        records.append({"id": number, "file_name": image.name, "width": width, "height": height})
        for name, box in own:
            ids = {"id": len(annotations), "image_id": number, "category_id": names.index(name) + 1}
            annotations.append(ids | {"bbox": box})
    categories = [{"id": number + 1, "name": name} for number, name in enumerate(names)]
    return json.dumps({"images": records, "annotations": annotations, "categories": categories})


def as_coco(images, folder, negatives=0):
    """The first `negatives` images have no objects."""
    boxes = [[("thing", BOX)] * (number >= negatives) for number in range(len(images))]
    content = coco_content(_copied(images, folder / "images/default"), boxes)
    (folder / "annotations").mkdir(exist_ok=True)
    (folder / "annotations/instances_default.json").write_text(content)
    return folder


def as_yolo(images, folder, negatives=0):
    (folder / "labels").mkdir(parents=True, exist_ok=True)
    (folder / "classes.txt").write_text("thing\n")
    for number, image in enumerate(_copied(images, folder / "images")):
        line = "0 0.5 0.5 0.25 0.25\n" * (number >= negatives)
        (folder / "labels" / f"{image.stem}.txt").write_text(line)
    return folder


def as_voc(images, folder, negatives=0):
    (folder / "Annotations").mkdir(parents=True, exist_ok=True)
    corners = "<xmin>4</xmin><ymin>6</ymin><xmax>24</xmax><ymax>16</ymax>"
    for number, image in enumerate(_copied(images, folder / "JPEGImages")):
        own = f"<object><name>thing</name><bndbox>{corners}</bndbox></object>"
        content = f"<filename>{image.name}</filename>{own * (number >= negatives)}"
        (folder / f"Annotations/{image.stem}.xml").write_text(f"<annotation>{content}</annotation>")
    return folder


def as_csv(images, folder, negatives=0):
    rows = [
        f"{image.name},{'thing,4,6,24,16' if number >= negatives else ',,,,'}\n"
        for number, image in enumerate(_copied(images, folder))
    ]
    (folder / "boxes.csv").write_text("filename,class,xmin,ymin,xmax,ymax\n" + "".join(rows))
    return folder / "boxes.csv"
