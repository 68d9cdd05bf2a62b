"""All images of a path, whichever kind of source it is."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources import folders, lists, parquet, shards
from vissl_uota.data.sources.entries import IMAGE_SUFFIXES, Entry, NoImages, is_image
from vissl_uota.data.sources.vocabulary import split_in
from vissl_uota.errors import UsageError

_CONTAINERS = {shards.SUFFIX: shards.entries, parquet.SUFFIX: parquet.entries}
_ILLUSTRATIONS = 10  # so many pictures beside shards are taken for those of a README
_MOST_SHARDS = 1_000_000


def find_images(source: Path, prefixes: tuple[str, str] = ("", "")) -> ImageList:
    """In a fixed order. `prefixes` are as in `lists.entries`."""
    if source.is_dir():
        return _in_folder(source)
    if not source.exists():
        raise UsageError(f"{source} does not exist. Pass a folder of images, a list or shards.")
    if is_container(source):
        return in_containers([source])
    if source.suffix.lower() in lists.SUFFIXES:
        return ImageList.of(source.parent, lists.entries(source, prefixes))
    if is_image(source.name) or folders.is_unmarked_dicom(source):
        return ImageList.of(source.parent, [source.name])
    if source.name.lower().endswith(shards.PACKED):
        raise UsageError(
            f"{source} is compressed, and cannot be read in place. Unpack it, or make it a plain "
            ".tar."
        )
    raise UsageError(
        f"{source} is not a list of image paths: it is no folder and no image, and ends in none "
        f"of {', '.join([*lists.SUFFIXES, *_CONTAINERS])}. Save a spreadsheet as CSV."
    )


def holds_anything(folder: Path) -> bool:
    """An image, a shard or an archive, at any depth."""
    return any(folders.walk(folder, (*_CONTAINERS, *shards.PACKED)))


def is_container(path: Path) -> bool:
    return path.suffix.lower() in _CONTAINERS and path.is_file()


def in_containers(files: Sequence[Path], root: Path | None = None) -> ImageList:
    """Shards and Parquet files, whose own names or folders may tell their split."""
    root = root or (files[0].parent if len(files) == 1 else common_folder(files))
    images = ImageList.of(root, (entry for file in files for entry in _inside(root, file)))
    if not images:
        raise NoImages(f"There are no images in {files[0]}{' or beside it' * (len(files) > 1)}.")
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


def _in_folder(folder: Path) -> ImageList:
    others: list[str] = []

    def pictures() -> Iterator[str]:
        for name in folders.walk(folder, (*_CONTAINERS, *shards.PACKED)):
            if name.lower().endswith((*_CONTAINERS, *shards.PACKED)):
                others.append(name)
            else:
                yield name

    images = ImageList.of(folder, pictures())
    containers = [folder / name for name in others if is_container(folder / name)]
    if containers and len(images) <= _ILLUSTRATIONS:
        with suppress(*[NoImages] * bool(images)):  # such as a table of the pictures' metadata
            inside = in_containers(containers, folder)
            if images:
                console.note(f"Reading the shards in {folder}, not its {len(images)} picture(s).")
            return inside
    if not images:
        packed = f" Unpack {others[0]}, or make it a plain .tar." if others else ""
        raise UsageError(
            f"There are no images in {folder} or below it. "
            f"Looked for {', '.join([*IMAGE_SUFFIXES, *_CONTAINERS])}.{packed}"
        )
    return images


def _inside(root: Path, file: Path) -> Iterator[Entry]:
    name = file.absolute().relative_to(root.absolute())
    split = next(filter(None, (split_in(part)[0] for part in reversed(name.parts))), "")
    for entry in _CONTAINERS[file.suffix.lower()](root, str(name)):
        yield entry._replace(split=split) if split and not entry.split else entry
