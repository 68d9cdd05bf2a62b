"""The splits of a folder's images, where only its annotation files tell them."""

import os
from collections.abc import Iterator
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.annotations import read_annotations
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources import coco, folders, nearby
from vissl_uota.data.sources.conventions import splits_among
from vissl_uota.errors import UsageError, first_few


def with_splits(images: ImageList) -> ImageList:
    """Hold out the images that val.json, test.csv or a data.yaml in their folder holds out.

    Images that have splits already, or lie in the splits' folders, are returned as they are.
    """
    files = list(_files(images.root))
    if not files or any(entry.split for entry in images.entries()) or _in_split_folders(images):
        return images
    held_out: dict[str, str] = {}
    for file in files:
        try:
            held_out |= _held_out_by(file)
        except UsageError as problem:
            console.warn(f"{problem} Any splits in it are not applied.")
    splits = [held_out.get(os.path.realpath(file), "train") for file in images.files()]
    if "train" not in splits or len(set(splits)) < 2:
        return images
    console.note(f"The splits of {images.root} are those in {first_few(list(map(str, files)))}.")
    pairs = zip(images.entries(), splits, strict=True)
    return images.of_entries(entry._replace(split=split) for entry, split in pairs)


def _files(root: Path) -> Iterator[Path]:
    for folder in (root, root / "annotations"):
        yield from nearby.box_files(folder, ("val", "test"))
    yield from root.glob("data.yaml")


def _in_split_folders(images: ImageList) -> bool:
    tree = folders.subfolder_tree({name.rpartition("/")[0] for name in images.names()})
    return any(splits_among(names, images.root / "/".join(above)) for above, names in tree.items())


def _held_out_by(file: Path) -> dict[str, str]:
    content, named = read_annotations(file), nearby.split_of_file(file)
    pairs = zip(coco.image_paths(file, content), content.images, strict=True)
    return {os.path.realpath(path): named or image.split for path, image in pairs}
