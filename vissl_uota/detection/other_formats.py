"""Annotations in YOLO's, VOC's or CSV form, as COCO JSON would have held them."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from vissl_uota import console
from vissl_uota.data.annotations import AnnotatedImage, Annotations, Category, Instance, path_parts
from vissl_uota.data.boxes.boxed_images import BoxClass, Objects
from vissl_uota.data.boxes.checking import checked
from vissl_uota.data.boxes.classes import class_name
from vissl_uota.data.boxes.locating import BoxSource
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError, how_many

_SPLITS = {"train": ("train", ""), "val": ("val", "test", "")}  # the first that has images is taken


def as_coco(whole: Annotations, file: Path, split: str, root: Path) -> Annotations:
    """Return the annotated images in `root`, named from there, with checked boxes in pixels.

    Args:
        whole: What `file` holds, which may be for several folders and splits.
        split: "train" or "val". It selects if the images in `root` are of several splits.
    """
    found = _of_split(_within(whole, file, root), file, split)
    named = {each.category for each in whole.instances if each.category}
    categories = sorted({*whole.categories, *named})
    classes = [BoxClass(each.id, class_name(each)) for each in categories]
    places = {each.name: place for place, each in enumerate(classes)}
    sources = [BoxSource(each.source or file, each, whole, each.split) for each in found.values()]
    boxed, images = checked(ImageList.of(root, found), sources, classes, places), []
    rows = zip(boxed.images.names(), boxed.objects, boxed.sizes.tolist(), strict=True)
    for number, (name, objects, size) in enumerate(rows, 1):
        instances = _instances(objects, categories)
        if any(each.segmentation for each in found[name].instances):
            instances = _with_outlines(instances, found[name].instances, size)
        images.append(AnnotatedImage(number, name, tuple(size), instances))
    return replace(whole, images=images, categories=categories, relative=False, folder=root)


def _within(whole: Annotations, file: Path, root: Path) -> dict[str, AnnotatedImage]:
    """Return the annotated images that do not lie outside `root`, by their names there."""
    found, top = {}, root.resolve()
    for image in (each for each in whole.images if each.annotated):
        name = Path(*path_parts(image.file_name))
        places = top / name, (whole.folder or file.parent) / name
        path = next(filter(os.path.isfile, places), top / name.name)
        spellings = Path(os.path.abspath(path)), path.parent.resolve() / path.name  # noqa: PTH100
        if inside := next((each for each in spellings if each.is_relative_to(top)), None):
            found[str(inside.relative_to(top))] = image
    if not found:
        raise UsageError(f"None of the images that are annotated in {file} lies in {root}.")
    return found


def _of_split(
    images: dict[str, AnnotatedImage], file: Path, split: str
) -> dict[str, AnnotatedImage]:
    stated = {each.split for each in images.values()}
    if len(stated) == 1:
        return images
    taken = next((each for each in _SPLITS[split] if each in stated), None)
    if taken is None:
        raise UsageError(f"{file} has no {split} split, but {' and '.join(sorted(stated))}.")
    kept = {name: image for name, image in images.items() if image.split == taken}
    which = f"the {taken} split" if taken else "no split"
    console.note(f"--{split}-json takes the {how_many(len(kept), 'image')} in {which} of {file}.")
    return kept


def _instances(objects: Objects, categories: list[Category]) -> list[Instance]:
    boxes = objects.boxes.astype(float).round(2).tolist()
    columns = zip(boxes, objects.labels, objects.crowd.tolist(), strict=True)
    return [Instance(tuple(box), categories[label], crowd) for box, label, crowd in columns]


def _with_outlines(kept: list[Instance], given: list[Instance], size: list[int]) -> list[Instance]:
    """Give each object that the checks have kept the outline of its YOLO line, in pixels."""
    corners, outlined = np.clip([each.box for each in given], 0, 1) * np.tile(size, 2), []
    for each in kept:
        shares = given[abs(corners - each.box).sum(1).argmin()].segmentation or ()
        polygons = [(np.reshape(e, (-1, 2)) * size).round(2).ravel().tolist() for e in shares]
        outlined.append(each._replace(segmentation=polygons or None))
    return outlined
