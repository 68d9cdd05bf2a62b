"""Finding where each image's boxes are: in a file that the user names, or in one nearby."""

import os
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from vissl_uota import console
from vissl_uota.data.annotations import AnnotatedImage, Annotations, read_annotations
from vissl_uota.data.annotations.reading import read_sidecars
from vissl_uota.data.annotations.sidecars import Sidecars
from vissl_uota.data.annotations.voc_xml import is_voc
from vissl_uota.data.annotations.yolo_text import holds_boxes
from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources import coco, nearby
from vissl_uota.data.sources.conventions import SPLITS, parse_split
from vissl_uota.data.sources.entries import split_overlap_error
from vissl_uota.data.sources.mask_pairs import absolute_paths
from vissl_uota.errors import UsageError, first_few
from vissl_uota.file_types import TABLE_SUFFIXES, YAML_SUFFIXES

_SAMPLE = 1000  # so many label files are opened to see whether any has a box


class BoxSource(NamedTuple):
    """One image's annotations.

    Attributes:
        file: The file that holds them.
        whole: All that was read with them.
        split: The split that the annotations or their file's name state, or "".
    """

    file: Path
    image: AnnotatedImage
    whole: Annotations
    split: str


def real_paths(images: ImageList) -> list[str]:
    """Return the images' keys in `Locator.sources`."""
    return list(map(os.path.realpath, absolute_paths(images)))


class Locator:
    """Finds the boxes of a collection's images. What the user names precedes what lies nearby."""

    def __init__(self, given: Collection) -> None:
        self._given = given
        self._named = [path for path in given.paths if path.is_file() and _is_annotations(path)]

    def finds_any(self) -> bool:
        """Return whether there are boxes, without reading them all."""
        if any(nearby.mentions(file, b'"bbox"') for file in self._named if _is_json(file)):
            return True
        if any(not (_is_json(file) or _is_yaml(file)) for file in self._named):
            return True
        files = (file for file in self._nearby(self._others) if not _is_yaml(file))
        if any(
            nearby.mentions(e, b'"bbox"') if _is_json(e) else nearby.has_box_columns(e)
            for e in files
        ):
            return True
        images = self._images if any(map(_is_yaml, self._named)) else self._others
        for suffix, fits in ((".xml", is_voc), (".txt", holds_boxes)):
            own = filter(None, map(Sidecars(suffix).of, map(Path, images)))
            if any(map(fits, islice(own, _SAMPLE))):
                return True
        return False

    def sources(self) -> dict[str, BoxSource]:
        """Return the annotations of each image that has been annotated, by its real path.

        The images of one folder all take theirs from one format.
        """
        found = _in_files(self._named)
        left = _in_other_folders(self._others, found)
        files = list(self._nearby(left))
        for suffix in (".json", ".csv", ".yaml"):
            wanted = set(map(os.path.realpath, left))
            found |= _in_files((f for f in files if left and f.suffix == suffix), wanted, found)
            left = _in_other_folders(left, found)
        by_folder = defaultdict[Path, list[str]](list)
        for image in map(Path, left):
            by_folder[image.parent].append(image.name)
        for folder, names in by_folder.items():
            if content := read_sidecars(folder, names):
                found |= dict(_sources(folder, content))
        return found

    def coco_sources(self) -> dict[str, BoxSource]:
        """Like `sources`, but only for COCO JSON. Files nearby that cannot be used are left out."""
        found = _in_files(filter(_is_json, self._named), report=False)
        with suppress(UsageError):
            files = filter(_is_json, self._nearby(self._others))
            found |= _in_files(files, set(map(os.path.realpath, self._others)), found, False)
        return found

    @cached_property
    def _images(self) -> list[str]:
        parts = map(self._given.images, self._given.splits or [ALL])
        pairs = (p for e in parts for p in zip(absolute_paths(e), e.entries(), strict=True))
        return [file for file, entry in pairs if not entry.location]

    @property
    def _others(self) -> list[str]:
        """The images, unless only annotation files were passed."""
        return [] if len(self._named) == len(self._given.paths) else self._images

    def _nearby(self, images: list[str]) -> Iterator[Path]:
        own = set(map(Path, {image.rpartition("/")[0] for image in images}))
        held_out = all(parse_split(each.name) in (("val", ""), ("test", "")) for each in own)
        named = {file.resolve() for file in self._named}
        for folder in nearby.folders_around(images, self._given.root):
            needless = ("train",) if held_out and folder not in own else ()
            splits = [each for each in ("", *SPLITS) if each not in needless]
            files = [*nearby.box_files(folder, splits), *folder.glob("data.yaml")]
            yield from (file for file in files if file.resolve() not in named)


def _is_json(file: Path) -> bool:
    return file.suffix.lower() == ".json"


def _is_yaml(file: Path) -> bool:
    return file.suffix.lower() in YAML_SUFFIXES


def _is_annotations(file: Path) -> bool:
    is_table = file.suffix.lower() in TABLE_SUFFIXES and nearby.has_box_columns(file)
    return is_table or _is_json(file) or _is_yaml(file)


def _in_other_folders(images: list[str], found: dict[str, BoxSource]) -> list[str]:
    """Return the images of the folders in which none has been found to be annotated."""
    done = {each.rpartition("/")[0] for each in images if found and os.path.realpath(each) in found}
    return [each for each in images if each.rpartition("/")[0] not in done]


def _sources(file: Path, content: Annotations) -> Iterator[tuple[str, BoxSource]]:
    named = nearby.split_of_file(file) if file.is_file() and not _is_yaml(file) else ""
    for path, image in zip(coco.image_paths(file, content), content.images, strict=True):
        if image.annotated:
            split = named if named in ("val", "test") else image.split or named
            yield os.path.realpath(path), BoxSource(image.source or file, image, content, split)


def _in_files(
    files: Iterable[Path],
    wanted: set[str] | None = None,
    known: Container[str] = (),
    report: bool = True,
) -> dict[str, BoxSource]:
    """Read annotation files. Only the `wanted` images count, unless they are `known` already."""
    found: dict[str, BoxSource] = {}
    for file in files:
        sources = list(_sources(file, content := read_annotations(file)))
        if report:
            _warn_of_lost(file, content, [path for path, _ in sources if wanted is not None])
        for path, source in sources:
            if path not in known and (wanted is None or path in wanted):
                found[path] = _agreed(path, found[path], source) if path in found else source
    return found


def _warn_of_lost(file: Path, content: Annotations, paths: list[str]) -> None:
    """Name the boxes that no image gets. The listing has named a passed file's missing images."""
    if missing := [path for path in paths if not os.path.isfile(path)]:  # noqa: PTH113
        count = f"{len(missing):,} of the {len(paths):,} image(s)"
        console.warn(f"{count} that {file} annotates do not exist: {first_few(missing, 3)}.")
    if content.orphans:
        console.warn(f"{content.orphans:,} box(es) in {file} are of images that it does not list.")


def _agreed(path: str, one: BoxSource, other: BoxSource) -> BoxSource:
    """Choose between two annotations of an image, as trainval.json and val.json may have."""
    first, second = sorted((one, other), key=lambda each: each.split not in ("val", "test"))
    joined = first.split == "val" and "trainval" in second.file.stem
    if first.split in ("val", "test") and second.split == "train" and not joined:
        raise split_overlap_error(f"{path} is in {second.file} and in {first.file}")
    if _boxes(one) != _boxes(other):
        raise UsageError(
            f"{path} is annotated twice, in {one.file} and in {other.file}. Pass the file that you "
            "mean as the data, with each image once."
        )
    return first


def _boxes(source: BoxSource) -> list[tuple[tuple[float, ...], str]]:
    return sorted((e.box, e.category.name if e.category else "") for e in source.image.instances)
