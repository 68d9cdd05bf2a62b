"""What a user passes as data, and its division into train, val and test."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

from vissl_uota import console
from vissl_uota.data import finding
from vissl_uota.data.finding import find_images
from vissl_uota.data.listing import ImageList, concatenate
from vissl_uota.data.sources import conventions, folders, lists
from vissl_uota.data.sources.conventions import SPLITS, is_ordinary, parse_split, splits_among
from vissl_uota.data.sources.entries import Entry, ScanLog, split_overlap_error
from vissl_uota.data.sources.mask_names import is_mask_folder
from vissl_uota.data.sources.torch_datasets import TorchDatasets
from vissl_uota.errors import UsageError, did_you_mean, first_few, how_many
from vissl_uota.file_types import LIST_SUFFIXES

DataArgument: TypeAlias = tuple[Path, ...] | TorchDatasets
ALL = "all"
# For each split, a function that lists its images. Data without splits is under "".
_Parts: TypeAlias = dict[str, Callable[[], ImageList]]
_NO_CLASSES = ("unlabeled", "unlabelled", "unsup", "extra", "pred", "predict", "predictions")


def as_data_argument(data: Any) -> DataArgument:
    """Normalise a path, a list of paths, a Dataset or a dict of Datasets by split."""
    several = data if isinstance(data, list | tuple) else [data]
    if several and all(isinstance(each, str | os.PathLike) for each in several):
        return tuple(Path(each).expanduser() for each in several)
    return data if isinstance(data, TorchDatasets) else TorchDatasets(data)


class Collection:
    """All that was passed as data, divided into splits. Images are listed on first use.

    Splits come from a source's own columns, from its folders, or from the names of several paths.

    Args:
        data: Anything that `as_data_argument` takes. Paths may be patterns.
        labelled: Whether labels are needed, which may cost a Dataset a pass over its items.
        prefixes: For lists: see `lists.read_list`.

    Attributes:
        paths: The paths, with patterns expanded.
        root: Their common folder.
    """

    def __init__(
        self, data: Any, labelled: bool = False, prefixes: tuple[str, str] = ("", "")
    ) -> None:
        self._data, self._labelled, self._prefixes = as_data_argument(data), labelled, prefixes
        patterns = () if isinstance(self._data, TorchDatasets) else self._data
        found = (path for pattern in patterns for path in finding.expand_pattern(pattern))
        self.paths = list({path.resolve(): path for path in found}.values())
        self.root = finding.common_folder(self.paths) if self.paths else Path()
        self._left_out: list[str] = []

    def __str__(self) -> str:
        if isinstance(self._data, TorchDatasets):
            return str(self._data)
        names = list(map(str, self._data))
        return " and ".join(names) if len(names) == 2 else first_few(names, 2)

    @cached_property
    def splits(self) -> list[str]:
        """The splits that the data has. It is empty unless there are at least two."""
        named = {split for parts in self._parts for split in parts if split}
        return [split for split in SPLITS if split in named] if len(named) > 1 else []

    def images(self, split: str = ALL) -> ImageList:
        """Return the images of "train", "val", "test" or "all".

        Data without splits is all "train", and so is a path without a split beside others.
        """
        if split not in (*SPLITS, ALL):
            hint = did_you_mean(split, [*SPLITS, ALL])
            raise UsageError(f"The split must be train, val, test or all, and is {split!r}.{hint}")
        if split == ALL or (split == "train" and not self.splits):
            return self._combine([listed() for _, listed in self._sources])
        if split not in self.splits:
            has = f"has only {' and '.join(self.splits)}" if self.splits else "has no splits"
            raise UsageError(f"There is no {split} split: {self} {has}. Pass the part you mean.")
        keys = (split, "") if split == "train" else (split,)
        chosen = [parts[key]() for parts in self._parts for key in keys if key in parts]
        return self._combine(chosen)

    def describe(self, split: str, images: ImageList) -> str:
        """Describe the result of `images(split)`, as in "48 images in the train split of ..."."""
        count = how_many(len(images), "image")
        if split == ALL or not self.splits:
            return f"{count} in {self}"
        left_out = [*(each for each in self.splits if each != split), *self._left_out[:5]]
        without = ", ".join(left_out)
        return f"{count} in the {split} split of {self}, without {without}"

    def select(self, split: str) -> ImageList:
        """Return `images(split)`, and tell the user which images those are."""
        images = self.images(split)
        console.note(f"Reading {self.describe(split, images)}")
        return images

    def _combine(self, parts: list[ImageList]) -> ImageList:
        """Join lists without repeats. A .npy list keeps them, since label files count its rows."""
        if len(parts) == 1:
            return parts[0]
        images = concatenate(self.root, parts)
        by_rows = any(path.suffix.lower() == ".npy" for path in self.paths)
        if by_rows or len(self._sources) == 1:
            return images

        def merged(indices: list[int]) -> Entry:
            entry, *others = map(images.entry, indices)
            for other in others:
                entry = entry.merge_labels(other, str(images.path(indices[0])))
            return entry

        if repeats := len(images) - len(once := images.deduplicate(merged)):
            console.note(f"{self} name some images again. Leaving out {repeats:,} repeat(s).")
        return once

    @cached_property
    def _sources(self) -> list[tuple[Path | None, Callable[[], ImageList]]]:
        """Each path, with a function that lists it. Containers together are one source."""
        if isinstance(self._data, TorchDatasets):
            return [(None, cache(partial(self._of_datasets, self._data)))]
        if all(map(finding.is_container, self.paths)):
            return [(None, cache(partial(finding.scan_containers, self.paths)))]
        return [(path, cache(partial(find_images, path, self._prefixes))) for path in self.paths]

    def _of_datasets(self, datasets: TorchDatasets) -> ImageList:
        images = ImageList.of(self.root, datasets.entries(self._labelled))
        return replace(images, datasets=datasets)

    @cached_property
    def _parts(self) -> list[_Parts]:
        parts = [
            self._by_folder(path) or divide(listed(), self._labelled, _is_list(path))
            for path, listed in self._sources
        ]
        if len(parts) > 1:
            parts = self._by_name(parts)
            self._refuse_overlap(parts)
        return parts

    def _by_name(self, parts: list[_Parts]) -> list[_Parts]:
        """Give a path without splits of its own the split that it or its folder is called."""
        names = [self._split_name(path) for path in self.paths]
        whole = [number for number, each in enumerate(parts) if len(each) == 1]
        if not all(names[number] for number in whole):  # test_tubes/ is then a folder as any other
            names = [name if _is_only_split(name) else "" for name in names]
        parts = list(parts)
        for number in whole:
            ((stated, listed),) = parts[number].items()
            named = parse_split(names[number])[0]
            parts[number] = {conventions.split_of_source(named, stated): listed}
        found = {split: self.paths[number] for number, each in enumerate(parts) for split in each}
        if "" in found and "train" not in found and len(found) > 1:
            split = next(filter(None, found))
            raise UsageError(
                f"The splits of {self} are ambiguous: {found[split]} is the {split} split, and "
                f"{found['']} is none. Call that train, or take all images as the split all."
            )
        return parts

    def _split_name(self, path: Path) -> str:
        """Return its name or that of its nearest folder below `root` that mentions a split."""
        above = path.absolute().relative_to(self.root).parts[:-1]
        names = [path.name if path.is_dir() else path.stem, *reversed(above)]
        return next((name for name in names if parse_split(name)[0]), "")

    def _refuse_overlap(self, parts: list[_Parts]) -> None:
        splits = [(self.paths[n], *item) for n, each in enumerate(parts) for item in each.items()]
        trained = [(path, listed) for path, split, listed in splits if split in ("train", "")]
        held_out = {
            file: f"the {split} split of {path}"
            for path, split, listed in splits
            if trained and split in ("val", "test")
            for file in listed().files()
        }
        for path, listed in trained if held_out else ():
            if file := next(filter(held_out.__contains__, listed().files()), None):
                both = f"the train split of {path}, and in {held_out[file]}"
                raise split_overlap_error(f"{file} is in {both}")

    def _by_folder(self, path: Path | None) -> _Parts:
        """Find splits that are folders directly in `path`, without listing their images."""
        if path is None or not path.is_dir():
            return {}
        below = folders.subfolders(path)
        candidates = [name for name in below if parse_split(name)[0]]
        candidates = [name for name in candidates if not is_mask_folder(name)] or candidates
        filled = (name for name in candidates if finding.has_images(path / name))
        named = splits_among(filled, path) or splits_among(candidates, path)
        others = sorted(set(below) - set(named.values()))
        if not named or lists.has_metadata(path):
            return {}
        if all(_is_flat(path / name) for name in named.values()):
            beside = [name for name in others if _is_flat(path / name)]
            if _are_classes(list(named.values()), beside, self._labelled, path):
                return {"": cache(partial(find_images, path))}
        self._left_out += [f"{name}/" for name in others]
        log = ScanLog()
        for name in folders.walk(path, log=log, depth=0):
            log.skip(name, "image(s) outside the splits' folders")
        log.report_skipped(path)
        return {split: cache(partial(find_images, path / name)) for split, name in named.items()}


def _is_flat(folder: Path) -> bool:
    """Return whether a folder looks like a class's: images directly in it, and no list."""
    return not lists.has_metadata(folder) and any(folders.walk(folder, depth=0))


def _is_only_split(name: str) -> bool:
    """Return whether a name is just a split's, as test_labels is and test_tubes is not."""
    return parse_split(name)[1] in ("", "labels", "list", "files", "metadata", "annotations")


def _is_list(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in LIST_SUFFIXES and path.is_file()


def divide(images: ImageList, labelled: bool, from_list: bool) -> _Parts:
    """Divide images by the splits that their source states, or else by folders at any depth.

    A list's column counts even if it states one split for all, which a shard's name does not.
    """
    stated, by_folder = {}, dict[str, bool]()
    for entry in images.entries():
        stated[entry.split] = entry
        folder = entry.name.rpartition("/")[0]
        own = entry.label is None or entry.label == folder.rpartition("/")[2]
        by_folder[folder] = own and by_folder.get(folder, True)
    if "" in stated and len(stated) > 1:
        with_split = next(entry for split, entry in stated.items() if split)
        raise UsageError(
            f"The splits of {images} are ambiguous: {with_split.file} has images of the "
            f"{with_split.split} split, and {stated[''].file} has some of none. Name the split of "
            "all, or pass those that you mean."
        )
    settled = len(stated) > 1 or (from_list and "" not in stated)
    found = {} if settled else _split_folders(by_folder, images, labelled)
    if len(stated) == 1 and not found:
        return {next(iter(stated)): lambda: images}

    def entries_of(split: str) -> Iterator[Entry]:
        for entry in images.entries():
            own_split, label = found.get(entry.name.rpartition("/")[0], (entry.split, None))
            if own_split == split:
                yield entry if entry.label is not None else entry._replace(label=label)

    splits = [split for split, _ in found.values()]
    if len(found) < len(by_folder):
        splits += stated
    return {split: cache(partial(images.of_entries, entries_of(split))) for split in splits}


def _are_classes(named: list[str], beside: list[str], labelled: bool, place: object) -> bool:
    """Return whether the folders `named` like splits are classes, as train/ is beside bus/.

    They and the folders `beside` them all hold images directly. As splits they would have no
    labels, so they are classes if labels are needed and several other folders look like classes.
    """
    others = [n for n in beside if is_ordinary(n) and n.lower() not in _NO_CLASSES]
    others = [name for name in others if not (parse_split(name)[0] or is_mask_folder(name))]
    if not others or not all(name.lower() in conventions.SPLIT_OF_WORD for name in named):
        return False
    if labelled and len(others) > 1:
        return True
    raise UsageError(
        f"{place} is ambiguous: {' and '.join(named)} could be splits, or classes like "
        f"{others[0]}. If they are splits, pass those folders as the data. If they are classes, "
        "rename them, or pretrain with config.DATA.TRAIN.SPLIT=all."
    )


def _split_folders(
    by_folder: dict[str, bool], images: ImageList, labelled: bool
) -> dict[str, tuple[str, str]]:
    """Return the split and the class of each folder that lies in a split's folder.

    The class is the folder after the split's, or else the one before it. `by_folder` has each
    folder that holds images, with whether its name is their only label.
    """
    splits: dict[tuple[str, ...], str] = {}
    for above, names in sorted(folders.subfolder_tree(by_folder).items()):
        if any(above[:depth] in splits for depth in range(len(above) + 1)):
            continue
        place = images.root / "/".join(above)
        named = splits_among(names, place)
        flat = sorted(name for name in names if name and by_folder.get("/".join([*above, name])))
        chosen = list(named.values())
        if named and set(chosen) <= set(flat) and _are_classes(chosen, flat, labelled, place):
            continue
        splits |= {(*above, name): split for split, name in named.items()}
    found = {}
    for folder in by_folder if splits else ():
        steps = tuple(folder.split("/"))
        if depth := next((n for n in range(len(steps) + 1) if steps[:n] in splits), 0):
            around = [*steps[depth:], *steps[: depth - 1][-1:]]
            found[folder] = splits[steps[:depth]], next(filter(_names_class, around), "")
    return found


def _names_class(folder: str) -> bool:
    return is_ordinary(folder) or bool(parse_split(folder)[0])
