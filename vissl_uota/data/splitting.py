"""Dividing listed images into splits, by what their source says or by their folders."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from vissl_uota.data.listing import ImageList, Packer
from vissl_uota.data.sources.layout import is_ordinary
from vissl_uota.data.sources.vocabulary import SPLITS, split_in, splits_among
from vissl_uota.errors import UsageError

Parts: TypeAlias = dict[str, Callable[[], ImageList]]  # by split, or under "" if there is none
_NO_CLASSES = ("unlabeled", "unlabelled", "unsup", "extra", "pred", "predict", "predictions")


def divided(images: ImageList, labelled: bool) -> Parts:
    """By what the source says, or else by folders at any depth, such as images/train/."""
    stated, folders = {}, dict[str, bool]()
    for entry in images.entries():
        stated[entry.split] = entry
        folder = entry.name.rpartition("/")[0]
        own = entry.label is None or entry.label == folder.rpartition("/")[2]
        folders[folder] = own and folders.get(folder, True)
    if "" in stated and len(stated) > 1:
        with_split = next(entry for split, entry in stated.items() if split)
        raise UsageError(
            f"The splits of {images} are ambiguous: {with_split.file} has images of the "
            f"{with_split.split} split, and {stated[''].file} has some of none. Name the split of "
            "all, or pass those that you mean."
        )
    found = {} if len(stated) > 1 else _split_folders(folders, images, labelled)
    if len(stated) == 1 and not found:
        return {next(iter(stated)): lambda: images}
    packers: dict[str, Packer] = defaultdict(Packer)
    for entry in images.entries():
        split, label = found.get(entry.name.rpartition("/")[0], (entry.split, None))
        packers[split].add(entry if entry.label is not None else entry._replace(label=label))
    lists = {s: images.like_this(ImageList(images.root, p.buffer())) for s, p in packers.items()}
    return {split: partial(lists.__getitem__, split) for split in lists}


def are_classes(named: list[str], beside: list[str], labelled: bool, place: object) -> bool:
    """Whether folders that are `named` like splits are classes, as train/ is beside bus/.

    Each of them, and of those `beside` them, holds its images itself. As splits they would have no
    labels, so where labels are wanted and several other folders look like classes, they are too.
    """
    words = {word for each in SPLITS.values() for word in each}
    others = [n for n in beside if is_ordinary(n) and n.lower() not in _NO_CLASSES]
    others = [name for name in others if not split_in(name)[0]]
    if not others or not all(name.lower() in words for name in named):
        return False
    if labelled and len(others) > 1:
        return True
    raise UsageError(
        f"{place} is ambiguous: {' and '.join(named)} could be splits, or classes like "
        f"{others[0]}. If they are splits, pass those folders as the data. If they are classes, "
        "rename them, or pretrain with config.DATA.TRAIN.SPLIT=all."
    )


def _split_folders(
    folders: dict[str, bool], images: ImageList, labelled: bool
) -> dict[str, tuple[str, str]]:
    """The split and the class of each folder that lies in a split's folder.

    The class is the folder after the split's, or the one before it where there is none.

    Args:
        folders: Those that hold images, each with whether its name is all that labels them.
    """
    children: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for folder in folders:
        steps = tuple(folder.split("/"))
        for depth, step in enumerate(steps):
            children[steps[:depth]].add(step)
    splits: dict[tuple[str, ...], str] = {}
    for above, names in sorted(children.items()):
        if any(above[:depth] in splits for depth in range(len(above) + 1)):
            continue
        place = images.root / "/".join(above)
        named = splits_among(names, place)
        flat = sorted(name for name in names if name and folders.get("/".join([*above, name])))
        chosen = list(named.values())
        if named and set(chosen) <= set(flat) and are_classes(chosen, flat, labelled, place):
            continue
        splits |= {(*above, name): split for split, name in named.items()}
    found = {}
    for folder in folders if splits else ():
        steps = tuple(folder.split("/"))
        if depth := next((n for n in range(len(steps) + 1) if steps[:n] in splits), 0):
            around = [*steps[depth:], *steps[: depth - 1][-1:]]
            found[folder] = splits[steps[:depth]], next(filter(_names_class, around), "")
    return found


def _names_class(folder: str) -> bool:
    return is_ordinary(folder) or bool(split_in(folder)[0])
