"""All images of a path, whichever kind of source it is."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources import folders, lists, parquet, shards, yolo
from vissl_uota.data.sources.entries import IMAGE_SUFFIXES, Entry, NoImages, is_image
from vissl_uota.data.sources.layout import Layout, is_ordinary
from vissl_uota.data.sources.notes import Notes, PassedOver, summary
from vissl_uota.data.sources.vocabulary import split_in, split_of_source
from vissl_uota.errors import UsageError

_CONTAINERS = {shards.SUFFIX: shards.entries, parquet.SUFFIX: parquet.entries}
_ILLUSTRATIONS = 10  # so many pictures beside shards are taken for those of a README
_MOST_SHARDS = 1_000_000


def find_images(source: Path, prefixes: tuple[str, str] = ("", "")) -> ImageList:
    """In a fixed order. `prefixes` are as in `lists.listed`."""
    if source.is_dir():
        return _in_folder(source)
    if not source.exists():
        raise UsageError(f"{source} does not exist. Pass a folder of images, a list or shards.")
    if is_container(source):
        return in_containers([source])
    if source.suffix.lower() in lists.SUFFIXES:
        return lists.listed(source, prefixes)
    if source.suffix.lower() in yolo.SUFFIXES:
        return _of_yolo(source)
    if is_image(source.name) or folders.is_unmarked_dicom(source):
        return ImageList.of(source.parent, [source.name])
    if source.name.lower().endswith(shards.PACKED):
        raise UsageError(
            f"{source} is compressed, and cannot be read in place. Unpack it, or make it a plain "
            ".tar."
        )
    raise UsageError(
        f"{source} is not a list of image paths: it is no folder and no image, and ends in none "
        f"of {', '.join([*lists.SUFFIXES, *yolo.SUFFIXES, *_CONTAINERS])}. Save a spreadsheet as "
        "CSV."
    )


def holds_anything(folder: Path) -> bool:
    """An image, a shard or an archive, at any depth."""
    return any(folders.walk(folder, (*_CONTAINERS, *shards.PACKED)))


def is_container(path: Path) -> bool:
    return path.suffix.lower() in _CONTAINERS and path.is_file()


def in_containers(files: Sequence[Path], root: Path | None = None) -> ImageList:
    """Shards and Parquet files, whose own names or folders may tell their split."""
    root = root or (files[0].parent if len(files) == 1 else common_folder(files))
    notes, place = Notes(), f"{files[0]}" + f" and {len(files) - 1:,} more" * (len(files) > 1)
    images = ImageList.of(root, (entry for file in files for entry in _inside(root, file, notes)))
    notes.passed.report(place)
    if not images:
        raise NoImages(f"There are no images in {place}.")
    understood = list(filter(None, notes.understood))[:3]
    console.note(f"Read {place}: {'; '.join([*understood, summary(images.entries())])}.")
    return images


def common_folder(paths: Sequence[Path]) -> Path:
    return Path(os.path.commonpath([root_of(path.absolute()) for path in paths]))


def root_of(source: Path) -> Path:
    return source.parent if source.is_file() else source


def expanded(pattern: Path) -> list[Path]:
    """`train-{000..146}.tar` and `*.parquet`. A path that exists stands for itself."""
    text = str(pattern)
    if pattern.exists():
        return [pattern]
    if found := re.search(r"\{(\d+)\.\.(\d+)\}", text):
        numbers = range(int(found[1]), int(found[2]) + 1)
        if not 0 < len(numbers) <= _MOST_SHARDS:
            raise UsageError(f"{found[0]} in {pattern} must give 1 to {_MOST_SHARDS:,} numbers.")
        names = (text.replace(found[0], f"{n:0{len(found[1])}}", 1) for n in numbers)
        return [path for name in names for path in expanded(Path(name))]
    if "*" in text and (matches := glob.glob(glob.escape(text).replace("[*]", "*"))):  # noqa: PTH207
        return sorted(map(Path, matches))
    raise UsageError(f"{pattern} does not exist. Pass a folder of images, a list or shards.")


def _of_yolo(file: Path) -> ImageList:
    found: dict[str, Entry] = {}
    for entry in sorted(yolo.YoloData(file).entries(), key=lambda each: each.split != "train"):
        first = found.setdefault(entry.name, entry)
        if first.split == "train" != entry.split:
            raise UsageError(
                f"{file} has {entry.name} in the train split and in the {entry.split} split. An "
                "image that is trained on cannot be held out, so give it one split."
            )
    if not found:
        raise UsageError(f"There are no images in the folders that {file} names.")
    console.note(f"Read {file}: {summary(found.values())}.")
    return ImageList.of(file.parent, found.values())


def _in_folder(folder: Path) -> ImageList:
    endings, others, passed = (*_CONTAINERS, *shards.PACKED, *lists.METADATA), [], PassedOver()

    def pictures() -> Iterator[str]:
        for name in folders.walk(folder, endings, passed):
            if name.lower().endswith(endings):
                others.append(name)
            else:
                yield name

    images = ImageList.of(folder, pictures())
    containers = [name for name in others if is_container(folder / name)]
    metadata = [name for name in others if lists.is_metadata(folder / name)]
    inside = None
    if containers and len(images) <= _ILLUSTRATIONS:
        with suppress(*[NoImages] * bool(images)):  # such as a table of the pictures' metadata
            inside = in_containers([folder / name for name in containers], folder)
    for name in set(others) - set(containers if inside else metadata):
        passed.add(name)
    for name in images.names() if inside else ():
        passed.add(name, "picture(s) beside the shards")
    passed.report(folder)
    if not (inside or images):
        packed = [name for name in others if name.lower().endswith(shards.PACKED)]
        hint = f" Unpack {packed[0]}, or make it a plain .tar." if packed else ""
        raise UsageError(
            f"There are no images in {folder} or below it. "
            f"Looked for {', '.join([*IMAGE_SUFFIXES, *_CONTAINERS])}.{hint}"
        )
    return inside or _with_metadata(_with_classes(images), metadata)


def _with_classes(images: ImageList) -> ImageList:
    """An image's class is its first folder, unless that only arranges the data set."""
    firsts = {name.partition("/")[0] for name in images.names() if "/" in name}
    if all(map(is_ordinary, firsts)):
        return images
    layout = Layout(images.names(), images.root.name)

    def entry(name: str) -> Entry | str:
        first, label = name.partition("/")[0], layout.first_class(name)
        return name if is_ordinary(first) or label == first else Entry(name, label)

    return images.of_entries(map(entry, images.names()))


def _with_metadata(images: ImageList, files: list[str]) -> ImageList:
    """The labels and splits that lists such as metadata.csv give. Other images have no label."""
    stated: dict[str, Entry] = {}
    classes = {entry.class_name for entry in images.entries()} - {""} if files else ()
    for file in files:
        for entry in lists.metadata(images.root / file, len(classes) > 1):
            name = os.path.normpath(Path(file).parent / entry.name)
            stated[name] = entry._replace(name=name)
    if any(entry.label for entry in stated.values()):
        return images.of_entries(stated.get(name, Entry(name, "")) for name in images.names())
    if any(entry.split for entry in stated.values()):
        entries = images.entries()
        return images.of_entries(e._replace(split=stated.get(e.name, e).split) for e in entries)
    return images


def _inside(root: Path, file: Path, notes: Notes) -> list[Entry]:
    name = file.absolute().relative_to(root.absolute())
    named = next(filter(None, (split_in(part)[0] for part in reversed(name.parts))), "")
    entries = list(_CONTAINERS[file.suffix.lower()](root, str(name), notes))
    if len(stated := {entry.split for entry in entries}) != 1:
        return entries
    split = split_of_source(named, stated.pop())
    return [entry._replace(split=split) for entry in entries] if split else entries
