"""What a user passes as data, and its division into train, val and test."""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

from vissl_uota import console
from vissl_uota.data.finding import (
    common_folder,
    expanded,
    find_images,
    holds_anything,
    in_containers,
    is_container,
)
from vissl_uota.data.listing import ImageList, Packer, joined
from vissl_uota.data.sources.folders import subfolders
from vissl_uota.data.sources.torch_datasets import Datasets
from vissl_uota.data.sources.vocabulary import SPLITS, split_in, splits_among
from vissl_uota.errors import UsageError, did_you_mean

Given: TypeAlias = tuple[Path, ...] | Datasets
ALL = "all"
_Parts: TypeAlias = dict[str, Callable[[], ImageList]]  # by split, or under "" if there is none


def as_given(data: Any) -> Given:
    """A path, several, a Dataset, or a dict of Datasets by split."""
    several = data if isinstance(data, list | tuple) else [data]
    if several and all(isinstance(each, str | os.PathLike) for each in several):
        return tuple(Path(each).expanduser() for each in several)
    return data if isinstance(data, Datasets) else Datasets(data)


class Collection:
    """Several paths that are called like splits are splits. Each is listed when it is asked for.

    Args:
        labelled: Labels are wanted, which may cost a Dataset a pass over its items.
        prefixes: As in `lists.entries`.
    """

    def __init__(
        self, data: Any, labelled: bool = False, prefixes: tuple[str, str] = ("", "")
    ) -> None:
        self.given, self._labelled, self._prefixes = as_given(data), labelled, prefixes
        patterns = () if isinstance(self.given, Datasets) else self.given
        found = (path for pattern in patterns for path in expanded(pattern))
        self.paths = list({path.resolve(): path for path in found}.values())
        self.root = common_folder(self.paths) if self.paths else Path()
        self._left_out: list[str] = []

    def __str__(self) -> str:
        if isinstance(self.given, Datasets):
            return str(self.given)
        more = f" and {len(self.given) - 2} more" * (len(self.given) > 2)
        return (", " if more else " and ").join(map(str, self.given[:2])) + more

    @cached_property
    def splits(self) -> list[str]:
        """Empty, unless there are two."""
        named = {split for parts in self._parts for split in parts if split}
        return [split for split in SPLITS if split in named] if len(named) > 1 else []

    def images(self, split: str = ALL) -> ImageList:
        """Data without splits is all of it "train", and so is such a path beside others."""
        if split not in (*SPLITS, ALL):
            hint = did_you_mean(split, [*SPLITS, ALL])
            raise UsageError(f"The split must be train, val, test or all, and is {split!r}.{hint}")
        if split == ALL or (split == "train" and not self.splits):
            return self._joined([listed() for _, listed in self._sources])
        if split not in self.splits:
            has = f"has only {' and '.join(self.splits)}" if self.splits else "has no splits"
            raise UsageError(f"There is no {split} split: {self} {has}. Pass the part you mean.")
        keys = (split, "") if split == "train" else (split,)
        return self._joined([parts[key]() for parts in self._parts for key in keys if key in parts])

    def taken(self, split: str, images: ImageList) -> str:
        """What `images(split)` has given, in words."""
        if split == ALL or not self.splits:
            return f"{len(images):,} images in {self}"
        left_out = [*(each for each in self.splits if each != split), *self._left_out[:5]]
        return (
            f"{len(images):,} images in the {split} split of {self}, without {', '.join(left_out)}"
        )

    def announced(self, split: str) -> ImageList:
        images = self.images(split)
        console.note(f"Reading {self.taken(split, images)}")
        return images

    def _joined(self, lists: list[ImageList]) -> ImageList:
        return lists[0] if len(lists) == 1 else joined(self.root, lists)

    @cached_property
    def _sources(self) -> list[tuple[Path | None, Callable[[], ImageList]]]:
        """Shards that are named one by one are one source."""
        if isinstance(self.given, Datasets):
            return [(None, cache(partial(self._of_datasets, self.given)))]
        if all(map(is_container, self.paths)):
            return [(None, cache(partial(in_containers, self.paths)))]
        return [(path, cache(partial(find_images, path, self._prefixes))) for path in self.paths]

    def _of_datasets(self, datasets: Datasets) -> ImageList:
        images = ImageList.of(self.root, datasets.entries(self._labelled))
        images.datasets = datasets
        return images

    @cached_property
    def _parts(self) -> list[_Parts]:
        parts = [self._by_folder(path) or _divided(listed()) for path, listed in self._sources]
        if len(parts) == 1 or any(len(each) > 1 for each in parts):
            return parts
        names = [split_in(path.stem)[0] for path in self.paths]
        if not all(names):
            return parts
        return [{name: listed} for name, (_, listed) in zip(names, self._sources, strict=True)]

    def _by_folder(self, path: Path | None) -> _Parts:
        if path is None or not path.is_dir():
            return {}
        candidates = [name for name in subfolders(path) if split_in(name)[0]]
        filled = (name for name in candidates if holds_anything(path / name))
        named = splits_among(filled, path) or splits_among(candidates, path)
        self._left_out += sorted(
            f"{name}/" for name in subfolders(path) if named and name not in named.values()
        )
        return {split: cache(partial(find_images, path / name)) for split, name in named.items()}


def _divided(images: ImageList) -> _Parts:
    """By what the source says, or else by folders at any depth, such as images/train/."""
    stated, folders = {}, set()
    for entry in images.entries():
        stated[entry.split] = entry
        folders.add(entry.name.rpartition("/")[0])
    if "" in stated and len(stated) > 1:
        with_split = next(entry for split, entry in stated.items() if split)
        raise UsageError(
            f"The splits of {images} are ambiguous: {with_split.file} has images of the "
            f"{with_split.split} split, and {stated[''].file} has some of none. Name the split of "
            "all, or pass those that you mean."
        )
    found = {} if len(stated) > 1 else _split_folders(folders, images)
    if len(stated) == 1 and not found:
        return {next(iter(stated)): lambda: images}
    packers: dict[str, Packer] = defaultdict(Packer)
    for entry in images.entries():
        split, label = found.get(entry.name.rpartition("/")[0], (entry.split, None))
        packers[split].add(entry if entry.label is not None else entry._replace(label=label))
    lists = {s: images.like_this(ImageList(images.root, p.buffer())) for s, p in packers.items()}
    return {split: partial(lists.__getitem__, split) for split in lists}


def _split_folders(folders: set[str], images: ImageList) -> dict[str, tuple[str, str]]:
    """The split and the class of each folder that lies in a split's folder.

    The class is the folder after the split's, or the one before it where there is none.
    """
    candidates: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for folder in folders:
        steps = tuple(folder.split("/"))
        for depth, step in enumerate(steps):
            if split_in(step)[0]:
                candidates[steps[:depth]].add(step)
    splits = {
        (*above, name): split
        for above, names in candidates.items()
        for split, name in splits_among(names, images.root / "/".join(above)).items()
    }
    found = {}
    for folder in folders if splits else ():
        steps = tuple(folder.split("/"))
        if depth := next((n for n in range(len(steps) + 1) if steps[:n] in splits), 0):
            found[folder] = splits[steps[:depth]], [*steps[depth:], *steps[: depth - 1][-1:], ""][0]
    return found
