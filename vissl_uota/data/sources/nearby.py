"""Where annotation files lie near their images, and which split a file's name gives them."""

import codecs
import csv
import mmap
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from vissl_uota.data.sources import mask_names
from vissl_uota.data.sources.box_columns import box_columns
from vissl_uota.data.sources.conventions import parse_split
from vissl_uota.data.sources.limits import kind_by_start
from vissl_uota.data.sources.tables import TextTable

_FEW_FILES = 10  # more in one folder are one for each image
_PLAIN_WORDS = {"instances", "annotations", "annotation", "coco", "labels", "boxes", "bboxes", "gt"}


def folders_around(images: Iterable[str], root: Path) -> list[Path]:
    """Return the folders of these absolute paths, those above up to `root`, and annotations/."""
    root, folders = root.absolute(), set[Path]()
    for folder in map(Path, {image.rpartition("/")[0] for image in images}):
        folders |= {folder, *(each for each in folder.parents if each.is_relative_to(root))}
        if mask_names.is_image_folder(folder.name) or mask_names.split_of(folder.name):
            folders.add(folder.parent)
        if mask_names.split_of(folder.name) and mask_names.is_image_folder(folder.parent.name):
            folders.add(folder.parent.parent)
    return sorted(folders | {each / "annotations" for each in folders})


def json_files(folder: Path) -> list[Path]:
    """Return the files in a folder that may be COCO JSON. Of COCO's own, those are instances_*."""
    files = sorted(folder.glob("[!.]*.json"))
    return _few([file for file in files if file.name.startswith("instances")] or files)


def box_files(folder: Path, splits: Container[str]) -> Iterator[Path]:
    """Yield a folder's JSON and CSV files that hold boxes, or seem meant to and are faulty.

    Only those are opened whose `split_of_file` is among `splits`.
    """
    for file in [*json_files(folder), *_few(sorted(folder.glob("[!.]*.csv")))]:
        fits = _may_be_coco if file.suffix == ".json" else _may_be_box_table
        if split_of_file(file) in splits and fits(file):
            yield file


def has_box_columns(file: Path) -> bool:
    """Return whether a file is a table of boxes. It reads only the first lines."""
    with suppress(OSError, ValueError, csv.Error):
        return box_columns(TextTable(file).titles) is not None
    return False


def _may_be_box_table(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as opened:
        if b"xmin" in opened.readline(1024) or ("annot" in file.name and kind_by_start(file)):
            return True
    return has_box_columns(file)


def _few(files: list[Path]) -> list[Path]:
    return files if len(files) <= _FEW_FILES else list(filter(_has_usual_name, files))


def mentions(file: Path, text: bytes) -> bool:
    """Return whether a file holds `text`, without loading it."""
    with (
        suppress(OSError, ValueError),
        file.open("rb") as opened,
        mmap.mmap(opened.fileno(), 0, prot=mmap.PROT_READ) as content,
    ):
        return content.find(text) >= 0
    return False


def _may_be_coco(file: Path) -> bool:
    """Tell whether to read a JSON file that nobody named. Predictions are not the truth."""
    with suppress(OSError), file.open("rb") as opened:
        start = opened.read(1024).removeprefix(codecs.BOM_UTF8).lstrip()
        opened.seek(max(0, file.stat().st_size - 1024))
        if start.startswith(b"["):
            return False
        if not (start.startswith(b"{") and opened.read().rstrip().endswith(b"}")):
            return _has_usual_name(file) or mentions(file, b'"bbox"')  # to be refused
    keys = (b'"bbox"', b'"image_id"', b'"file_name"')
    return all(mentions(file, key) for key in keys) and not mentions(file, b'"score_threshold"')


def _has_usual_name(file: Path) -> bool:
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
