"""What a user passes as data, and its division into train, val and test."""

import os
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
from vissl_uota.data.listing import ImageList, joined
from vissl_uota.data.sources import folders, lists
from vissl_uota.data.sources.entries import Entry
from vissl_uota.data.sources.notes import PassedOver
from vissl_uota.data.sources.torch_datasets import Datasets
from vissl_uota.data.sources.vocabulary import SPLITS, split_in, split_of_source, splits_among
from vissl_uota.data.splitting import Parts, are_classes, divided
from vissl_uota.errors import UsageError, did_you_mean

Given: TypeAlias = tuple[Path, ...] | Datasets
ALL = "all"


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
        prefixes: As in `lists.listed`.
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

    def _joined(self, parts: list[ImageList]) -> ImageList:
        """An image that several paths lead to comes once, unless label files count the rows."""
        if len(parts) == 1:
            return parts[0]
        images = joined(self.root, parts)
        by_rows = any(path.suffix.lower() == ".npy" for path in self.paths)
        if by_rows or len(self._sources) == 1:
            return images

        def merged(indices: list[int]) -> Entry:
            entry, *others = map(images.entry, indices)
            for other in others:
                entry = entry.with_labels_of(other, str(images.path(indices[0])))
            return entry

        if repeats := len(images) - len(once := images.each_once(merged)):
            console.note(f"{self} name some images again. Leaving out {repeats:,} repeat(s).")
        return once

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
    def _parts(self) -> list[Parts]:
        parts = [
            self._by_folder(path) or divided(listed(), self._labelled)
            for path, listed in self._sources
        ]
        if len(parts) > 1:
            parts = self._by_name(parts)
            self._refuse_overlap(parts)
        return parts

    def _by_name(self, parts: list[Parts]) -> list[Parts]:
        """A path without splits of its own is the split that it or its folder is called."""
        names = [self._split_name(path) for path in self.paths]
        whole = [number for number, each in enumerate(parts) if len(each) == 1]
        if not all(names[number] for number in whole):  # test_tubes/ is then a folder as any other
            names = [name if _is_only_split(name) else "" for name in names]
        parts = list(parts)
        for number in whole:
            ((stated, listed),) = parts[number].items()
            parts[number] = {split_of_source(split_in(names[number])[0], stated): listed}
        found = {
            split: path for each, path in zip(parts, self.paths, strict=True) for split in each
        }
        if "" in found and "train" not in found and len(found) > 1:
            split = next(filter(None, found))
            raise UsageError(
                f"The splits of {self} are ambiguous: {found[split]} is the {split} split, and "
                f"{found['']} is none. Call that train, or take all images as the split all."
            )
        return parts

    def _split_name(self, path: Path) -> str:
        """Its own name, or that of the nearest folder below `root`, that speaks of a split."""
        above = path.absolute().relative_to(self.root).parts[:-1]
        names = [path.name if path.is_dir() else path.stem, *reversed(above)]
        return next((name for name in names if split_in(name)[0]), "")

    def _refuse_overlap(self, parts: list[Parts]) -> None:
        sides: dict[bool, list[tuple[Path, str, Callable[[], ImageList]]]] = {True: [], False: []}
        for path, each in zip(self.paths, parts, strict=True):
            for split, listed in each.items():
                sides[split in ("val", "test")].append((path, split, listed))
        if not all(sides.values()):
            return
        held_out = {
            file: (path, split) for path, split, listed in sides[True] for file in listed().files()
        }
        for path, _, listed in sides[False]:
            if file := next(filter(held_out.__contains__, listed().files()), None):
                other, split = held_out[file]
                raise UsageError(
                    f"{file} is in the train split of {path}, and in the {split} split of {other}. "
                    "An image that is trained on cannot be held out, so give it one split."
                )

    def _by_folder(self, path: Path | None) -> Parts:
        """Splits that lie directly in a folder, which need not be listed to be known."""
        if path is None or not path.is_dir():
            return {}
        below = folders.subfolders(path)
        candidates = [name for name in below if split_in(name)[0]]
        filled = (name for name in candidates if holds_anything(path / name))
        named = splits_among(filled, path) or splits_among(candidates, path)
        others = sorted(set(below) - set(named.values()))
        if not named or lists.has_metadata(path):
            return {}
        if all(_is_flat(path / name) for name in named.values()):
            beside = [name for name in others if _is_flat(path / name)]
            if are_classes(list(named.values()), beside, self._labelled, path):
                return {"": cache(partial(find_images, path))}
        self._left_out += [f"{name}/" for name in others]
        passed = PassedOver()
        for name in folders.walk(path, passed=passed, depth=0):
            passed.add(name, "image(s) outside the splits' folders")
        passed.report(path)
        return {split: cache(partial(find_images, path / name)) for split, name in named.items()}


def _is_flat(folder: Path) -> bool:
    """As a class's folder is: it holds its images itself, and no list that labels them."""
    return not lists.has_metadata(folder) and any(folders.walk(folder, depth=0))


def _is_only_split(name: str) -> bool:
    """As test and test_labels are, and test_tubes is not."""
    return split_in(name)[1] in ("", "labels", "list", "files", "metadata", "annotations")
