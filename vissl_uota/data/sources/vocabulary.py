"""The usual names of splits, of a table's columns, and of a data set's folders."""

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
# Names that are written as one word or as two.
_JOINED = {
    "hold out": "holdout",
    "held out": "heldout",
    **{f"{split}list": f"{split} list" for split in SPLITS},
}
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
        *("fname", "paths", "files", "images", "filenames", "filepaths", "imagepaths"),
    ],
    "id": [
        *("imageid", "imgid", "fileid", "photoid", "pictureid", "imageindex", "idcode", "id"),
        "name",
    ],
    "label": [
        *("label", "labelname", "classname", "class", "classlabel", "category", "categoryname"),
        *("target", "cls", "labels", "finelabel", "labelid", "classid", "categoryid"),
        *("classes", "categories", "classindex", "classidx", "labelindex", "labelidx"),
    ],
    "split": ["split", "set", "subset", "partition", "datasplit", "datasetsplit"],
    # These also name other things, such as the phase of a CT scan.
    "perhaps split": ["phase", "dataset", "stage", "mode", "usage", "fold", "group", "part", "use"],
}
_IMAGE_FOLDERS = {"images", "jpegimages", "imgs"}
_ANNOTATION_FOLDERS = {"labels", "masks", "annotations", "segmentationclass", "segmentationobject"}


def _words(name: str) -> list[str]:
    text = " ".join(re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return re.sub(rf"\b({'|'.join(_JOINED)})\b", lambda found: _JOINED[found[0]], text).split()


def plain(title: str) -> str:
    return re.sub(r"[\W_]", "", title.lower())


def columns_for(role: str, titles: Sequence[str]) -> list[int]:
    """The numbers of the columns that are named for that role, the likeliest first."""
    names = list(map(plain, titles))
    return [n for name in COLUMNS[role] for n, each in enumerate(names) if each == name]


def column_for(role: str, titles: Sequence[str]) -> int | None:
    return next(iter(columns_for(role, titles)), None)


def flagged_split(title: str) -> str:
    """The split that a column such as is_valid says yes or no to, or nothing."""
    split, rest = split_in(title)
    return split if set(rest.split()) <= {"is", "in", "for", "use", "used", "flag"} else ""


def names_several_splits(title: str) -> bool:
    """As train_or_test and train_val do."""
    words = set(_words(title)) - _FILLERS - {"or", "vs"}
    return words <= _SPLIT_OF.keys() and len({_SPLIT_OF[word] for word in words}) > 1


def is_images_folder(name: str) -> bool:
    return name.lower() in _IMAGE_FOLDERS


def is_annotations_folder(name: str) -> bool:
    return name.lower() in _ANNOTATION_FOLDERS


@lru_cache(1024)
def split_in(name: str) -> tuple[str, str]:
    """The one split that `name` speaks of, and its other words: seg_train gives train and seg."""
    words = [word for word in _words(name) if word not in _FILLERS]
    splits = {_SPLIT_OF[word] for word in words if word in _SPLIT_OF}
    rest = " ".join(word for word in words if word not in _SPLIT_OF)
    return (splits.pop() if len(splits) == 1 else ""), rest


@lru_cache(1024)
def is_split(value: str) -> bool:
    split, rest = split_in(value)
    return bool(split) and not rest


def stated_split(value: str, place: str) -> str:
    """The split that a cell of a split column names."""
    if not is_split(value):
        raise UsageError(f"{place}: the split {value!r} is none of train, val and test.")
    return split_in(value)[0]


def split_of_source(named: str, stated: str) -> str:
    """For a file whose name tells one split, and whose rows tell one. What either holds out, is.

    The rows of test.csv often say "train", if it was cut from a larger training set.
    """
    return named if named in ("val", "test") or not stated else stated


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
