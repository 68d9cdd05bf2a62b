"""Listing the images at one path, whichever kind of source it is.

A container is a file that holds many images: a tar shard or a Parquet file.
"""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.annotations import read_annotations, sidecars
from vissl_uota.data.annotations.voc_xml import xml_error
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources import coco, folders, lists, mask_pairs, stated_splits, voc, yolo
from vissl_uota.data.sources.conventions import is_ordinary, parse_split, split_of_source
from vissl_uota.data.sources.entries import Entry, NoImages, ScanLog, summary
from vissl_uota.data.sources.members import SCANNERS
from vissl_uota.errors import UsageError, first_few
from vissl_uota.file_types import (
    ARCHIVE_SUFFIXES,
    IMAGE_SUFFIXES,
    LIST_SUFFIXES,
    YAML_SUFFIXES,
    is_image,
)

_ILLUSTRATIONS = 10  # so many pictures beside shards are taken for those of a README
_MOST_SHARDS = 1_000_000


def find_images(source: Path, prefixes: tuple[str, str] = ("", "")) -> ImageList:
    """List the images of a folder, a list, a container, a data.yaml, COCO JSON or one image file.

    Args:
        source: Its path. The same content always gives the same order.
        prefixes: For a list: see `lists.read_list`.
    """
    if source.is_dir():
        only_boxes = source.name in sidecars.FOLDERS and not has_images(source)
        return _annotated_in(source) if only_boxes else _in_folder(source)
    if not source.exists():
        raise UsageError(f"{source} does not exist. Pass a folder of images, a list or shards.")
    if is_container(source):
        return scan_containers([source])
    if source.suffix.lower() in LIST_SUFFIXES:
        return lists.read_list(source, prefixes)
    if source.suffix.lower() in YAML_SUFFIXES:
        return yolo.YoloData(source).images()
    if source.suffix.lower() == ".json":
        return coco.list_images(source)
    if source.suffix.lower() == ".xml":
        raise xml_error(source)
    if is_image(source.name) or folders.is_unmarked_dicom(source):
        return ImageList.of(source.parent, [source.name])
    if source.name.lower().endswith(ARCHIVE_SUFFIXES):
        raise UsageError(f"{source} is compressed. Unpack it, or make it a plain .tar.")
    raise UsageError(
        f"{source} is not a list of image paths: it is no folder and no image, and ends in none of "
        f"{', '.join([*LIST_SUFFIXES, *YAML_SUFFIXES, '.json', *SCANNERS])}. Save a spreadsheet "
        "as CSV."
    )


def has_images(folder: Path) -> bool:
    """Return whether there is an image, a container or an archive anywhere below `folder`."""
    return any(folders.walk(folder, (*SCANNERS, *ARCHIVE_SUFFIXES)))


def is_container(path: Path) -> bool:
    """Return whether `path` is a tar shard or a Parquet file."""
    return path.suffix.lower() in SCANNERS and path.is_file()


def scan_containers(files: Sequence[Path], root: Path | None = None) -> ImageList:
    """List the images in containers, named from `root` or else from their common folder.

    A file's name or its folder may tell the split of its images.
    """
    root = root or (files[0].parent if len(files) == 1 else common_folder(files))
    log, place = ScanLog(), first_few(list(map(str, files)), 1)
    images = ImageList.of(root, (entry for file in files for entry in _inside(root, file, log)))
    log.report_skipped(place)
    if not images:
        raise NoImages(f"There are no images in {place}.")
    remarks = list(dict.fromkeys(filter(None, log.remarks)))[:3]
    console.note(f"Read {place}: {'; '.join([*remarks, summary(images.entries())])}.")
    return images


def common_folder(paths: Sequence[Path]) -> Path:
    """Return the deepest folder that holds all of `paths`."""
    return Path(os.path.commonpath([root_of(path.absolute()) for path in paths]))


def root_of(source: Path) -> Path:
    """Return the folder that a source's images are named from."""
    return source.parent if source.is_file() else source


def expand_pattern(pattern: Path) -> list[Path]:
    """Expand `train-{000..146}.tar` or `*.parquet`. A path that exists stands for itself."""
    text = str(pattern)
    if pattern.exists():
        return [pattern]
    if found := re.search(r"\{(\d+)\.\.(\d+)\}", text):
        numbers = range(int(found[1]), int(found[2]) + 1)
        if not 0 < len(numbers) <= _MOST_SHARDS:
            raise UsageError(f"{found[0]} in {pattern} must give 1 to {_MOST_SHARDS:,} numbers.")
        names = (text.replace(found[0], f"{n:0{len(found[1])}}", 1) for n in numbers)
        return [path for name in names for path in expand_pattern(Path(name))]
    if "*" in text and (matches := glob.glob(glob.escape(text).replace("[*]", "*"))):  # noqa: PTH207
        return sorted(map(Path, matches))
    raise UsageError(f"{pattern} does not exist. Pass a folder of images, a list or shards.")


def _in_folder(folder: Path) -> ImageList:
    endings, others, log = (*SCANNERS, *ARCHIVE_SUFFIXES, *lists.METADATA), [], ScanLog()

    def pictures() -> Iterator[str]:
        for name in folders.walk(folder, endings, log):
            if name.lower().endswith(endings):
                others.append(name)
            else:
                yield name

    images = _without_masks(ImageList.of(folder, pictures()), log)
    containers = [name for name in others if is_container(folder / name)]
    metadata = [name for name in others if lists.is_metadata(folder / name)]
    inside = None
    if containers and len(images) <= _ILLUSTRATIONS:
        # Beside pictures, a file without images may be a table of their metadata.
        with suppress(NoImages) if images else nullcontext():
            inside = scan_containers([folder / name for name in containers], folder)
    for name in set(others) - set(containers if inside else metadata):
        log.skip(name)
    for name in images.names() if inside else ():
        log.skip(name, "picture(s) beside the shards")
    log.report_skipped(folder)
    if not (inside or images):
        packed = [name for name in others if name.lower().endswith(ARCHIVE_SUFFIXES)]
        hint = f" Unpack {packed[0]}, or make it a plain .tar." if packed else ""
        raise UsageError(
            f"There are no images in {folder} or below it. "
            f"Looked for {', '.join([*IMAGE_SUFFIXES, *SCANNERS])}.{hint}"
        )
    if inside:
        return inside
    images = _with_metadata(voc.with_splits(_with_classes(images)), metadata)
    return stated_splits.with_splits(images)


def _annotated_in(folder: Path) -> ImageList:
    """List the images that the files in a folder such as Annotations/ are about."""
    content = read_annotations(folder)
    entries = (Entry(image.file_name, "", image.split) for image in content.images)
    return ImageList.of(content.folder or folder, _all_or_no_splits(list(entries)))


def _all_or_no_splits(entries: list[Entry]) -> list[Entry]:
    if not any(entry.split for entry in entries):
        return entries
    return [entry._replace(split=entry.split or "train") for entry in entries]


def _without_masks(images: ImageList, log: ScanLog) -> ImageList:
    if not (masks := mask_pairs.masks_among(images)):
        return images
    for index in masks:
        log.skip(images.name(index), "mask(s) that label other images")
    return images.only(index for index in range(len(images)) if index not in masks)


def _with_classes(images: ImageList) -> ImageList:
    """Label images whose first folder only arranges the data set, and is not their class."""
    firsts = {name.partition("/")[0] for name in images.names() if "/" in name}
    if all(map(is_ordinary, firsts)):
        return images
    layout = folders.Layout(images.names(), images.root.name)

    def entry(name: str) -> Entry | str:
        first, label = name.partition("/")[0], layout.first_class(name)
        return name if is_ordinary(first) or label == first else Entry(name, label)

    return images.of_entries(map(entry, images.names()))


def _with_metadata(images: ImageList, files: list[str]) -> ImageList:
    """Apply the labels and splits that lists such as metadata.csv give."""
    stated: dict[str, Entry] = {}
    classes = {entry.class_name for entry in images.entries()} - {""} if files else ()
    for file in files:
        for entry in lists.read_metadata(images.root / file, len(classes) > 1):
            name = os.path.normpath(Path(file).parent / entry.name)
            stated[name] = entry._replace(name=name)
    if any(entry.label for entry in stated.values()):
        return images.of_entries(stated.get(name, Entry(name, "")) for name in images.names())
    if any(entry.split for entry in stated.values()):
        entries = images.entries()
        return images.of_entries(e._replace(split=stated.get(e.name, e).split) for e in entries)
    return images


def _inside(root: Path, file: Path, log: ScanLog) -> list[Entry]:
    name = file.absolute().relative_to(root.absolute())
    named = next(filter(None, (parse_split(part)[0] for part in reversed(name.parts))), "")
    entries = list(SCANNERS[file.suffix.lower()](root, str(name), log))
    if len(stated := {entry.split for entry in entries}) != 1:
        return entries
    split = split_of_source(named, stated.pop())
    return [entry._replace(split=split) for entry in entries] if split else entries
