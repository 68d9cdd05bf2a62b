"""Where annotation files lie near their images, and which split a file's name gives them."""

import re
from collections.abc import Iterable
from pathlib import Path

from vissl_uota.data.sources import mask_names
from vissl_uota.data.sources.conventions import parse_split

_FEW_FILES = 10  # more in one folder are one for each image
_PLAIN_WORDS = {"instances", "annotations", "annotation", "coco", "labels", "boxes", "bboxes", "gt"}


def folders_around(images: Iterable[str], root: Path) -> list[Path]:
    """Return the folders of these absolute paths, those above up to `root`, and annotations/."""
    root, folders = root.absolute(), set[Path]()
    for folder in map(Path, {image.rpartition("/")[0] for image in images}):
        folders |= {folder, *(each for each in folder.parents if each.is_relative_to(root))}
        for each in (folder, folder.parent):
            if not (mask_names.is_image_folder(each.name) or mask_names.split_of(each.name)):
                break
            folders.add(each.parent)
    return sorted(folders | {each / "annotations" for each in folders})


def json_files(folder: Path) -> list[Path]:
    """Return the files in a folder that may be COCO JSON. Of COCO's own, those are instances_*."""
    files = sorted(folder.glob("[!.]*.json"))
    files = [file for file in files if file.name.startswith("instances")] or files
    return files if len(files) <= _FEW_FILES else list(filter(has_usual_name, files))


def has_usual_name(file: Path) -> bool:
    """Return whether a file is called as annotation files are."""
    return bool(re.search("coco|instances|annot", file.name)) or _is_plain(file.stem)


def split_of_file(file: Path) -> str:
    """Return the split in a file's name, or "". test_tubes.json needs a train_tubes.json for it."""
    split, rest = parse_split(file.stem)
    if not split or _is_plain(file.stem):
        return split
    others = (parse_split(each.stem) for each in file.parent.glob(f"*{file.suffix}"))
    return split if any(other not in ("", split) and same == rest for other, same in others) else ""


def _is_plain(stem: str) -> bool:
    split, rest = parse_split(stem)
    return bool(split) and set(rest.split()) <= _PLAIN_WORDS
