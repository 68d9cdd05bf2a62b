"""The usual names of splits, and of a table's columns."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from vissl_uota.errors import UsageError

SPLITS = {
    "train": ("train", "training", "trn", "trainset", "trainval"),
    "val": ("val", "valid", "validation", "validate", "valset", "dev", "eval", "evaluation"),
    "test": ("test", "testing", "testset", "holdout", "heldout"),
}
_SPLIT_OF = {word: split for split, words in SPLITS.items() for word in words}
_FILLERS = {"set", "split", "data", "dataset", "image", "images", "img", "imgs"}
_KINDS = ("", "image", "img", "file", "imagefile", "picture", "photo", "relative", "rel", "full")
# Earlier ones win, where a table has several.
COLUMNS = {
    "path": [
        *(
            kind + word
            for word in ("path", "name", "")
            for kind in _KINDS
            if kind or word == "path"
        ),
        *("fname", "paths", "files", "images", "filenames"),
    ],
    "label": [
        *("label", "labelname", "classname", "class", "classlabel", "category", "categoryname"),
        *("target", "cls", "labels", "finelabel", "labelid", "classid", "categoryid"),
    ],
    "split": ["split", "set", "subset", "partition", "datasplit", "datasetsplit"],
}


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def column_for(role: str, titles: Sequence[str]) -> int | None:
    """The number of the column that has that role."""
    plain = [re.sub(r"[\W_]", "", title.lower()) for title in titles]
    return next((plain.index(name) for name in COLUMNS[role] if name in plain), None)


@lru_cache(1024)
def split_in(name: str) -> tuple[str, str]:
    """The one split that `name` speaks of, and its other words: seg_train gives train and seg."""
    words = [word for word in _words(name) if word not in _FILLERS]
    splits = {_SPLIT_OF[word] for word in words if word in _SPLIT_OF}
    rest = " ".join(word for word in words if word not in _SPLIT_OF)
    return (splits.pop() if len(splits) == 1 else ""), rest


def is_split(value: str) -> bool:
    split, rest = split_in(value)
    return bool(split) and not rest


def stated_split(value: str, place: str) -> str:
    """The split that a cell of a split column names."""
    if not is_split(value):
        raise UsageError(f"{place}: the split {value!r} is none of train, val and test.")
    return split_in(value)[0]


def splits_among(names: Iterable[str], place: object) -> dict[str, str]:
    """The name of each split among folders that lie side by side, or nothing.

    It takes two splits that are otherwise called alike, so train_station and test_tube are classes.
    """
    alike: dict[str, dict[str, list[str]]] = {}
    for name in sorted(names):
        split, rest = split_in(name)
        if split:
            alike.setdefault(rest, {}).setdefault(split, []).append(name)
    sets = [each for each in alike.values() if len(each) > 1]
    if "" in alike and len(alike[""]) > 1:
        sets = [alike[""]]
    for split in SPLITS:
        if len(rivals := [name for each in sets for name in each.get(split, [])]) > 1:
            raise UsageError(
                f"{place} is ambiguous: {' and '.join(rivals)} could each be the {split} split. "
                "Rename one, or pass the folders that you mean."
            )
    return {split: each[split][0] for split in SPLITS for each in sets if split in each}
