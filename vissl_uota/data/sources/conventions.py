"""Recognising the usual names of splits, of a table's columns, and of a data set's folders."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from vissl_uota.errors import UsageError

SPLITS = {
    "train": ("train", "training", "trn", "trainset", "trainval"),
    "val": ("val", "valid", "validation", "validate", "valset", "dev", "eval", "evaluation"),
    "test": ("test", "testing", "testset", "holdout", "heldout"),
}
SPLIT_OF_WORD = {word: split for split, words in SPLITS.items() for word in words}
_FILLERS = {"set", "split", "data", "dataset", "image", "images", "img", "imgs"}
# Names that are written as one word or as two.
_JOINED = {"hold out": "holdout", "held out": "heldout"}
_JOINED |= {f"{split}list": f"{split} list" for split in SPLITS}
_KINDS = ("", "image", "img", "file", "imagefile", "picture", "photo", "relative", "rel", "full")
_MASKS = ("mask", "segmentation", "segmentationmask", "seg", "annotation", "groundtruth", "gt")
# Earlier ones win, where a table has several.
COLUMNS = {
    "path": [
        *(kind + word for word in ("path", "name") for kind in _KINDS if kind or word == "path"),
        *_KINDS[1:],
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
    "mask": [
        *(word + end for word in _MASKS for end in ("", "s", "path", "file", "filename", "name")),
        *("labelpath", "labelfile", "labelimage", "labelmap", "maskimage"),
    ],
    # These also name other things, such as the phase of a CT scan.
    "perhaps split": ["phase", "dataset", "stage", "mode", "usage", "fold", "group", "part", "use"],
}
_SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN"}
_IMAGE_FOLDERS = {"images", "jpegimages", "imgs"}
_ANNOTATION_FOLDERS = {"labels", "masks", "annotations", "segmentationclass", "segmentationobject"}


def _words(name: str) -> list[str]:
    text = " ".join(re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return re.sub(rf"\b({'|'.join(_JOINED)})\b", lambda found: _JOINED[found[0]], text).split()


def normalize_title(title: str) -> str:
    """Return a column's title in lower case, without spaces and punctuation."""
    return re.sub(r"[\W_]", "", title.lower())


def columns_for(role: str, titles: Sequence[str]) -> list[str]:
    """Return the titles that are usual for `role`, a key of `COLUMNS`, the likeliest first."""
    names = list(map(normalize_title, titles))
    return [titles[n] for name in COLUMNS[role] for n, each in enumerate(names) if each == name]


def column_for(role: str, titles: Sequence[str]) -> int | None:
    """Return the index of the likeliest column for `role`, or None if there is none."""
    return next(map(titles.index, columns_for(role, titles)), None)


def has_role(title: str) -> bool:
    """Return whether a title is usual for any role."""
    return any(normalize_title(title) in titles for titles in COLUMNS.values())


def flagged_split(title: str) -> str:
    """Return the split that a yes/no column such as is_valid marks, or "" for other titles."""
    split, rest = parse_split(title)
    return split if set(rest.split()) <= {"is", "in", "for", "use", "used", "flag"} else ""


def names_several_splits(title: str) -> bool:
    """Return whether a title names two or more splits, as train_or_test does."""
    words = set(_words(title)) - _FILLERS - {"or", "vs"}
    return words <= SPLIT_OF_WORD.keys() and len({SPLIT_OF_WORD[word] for word in words}) > 1


def is_ordinary(folder: str) -> bool:
    """Return whether a folder's name is neither a split nor one like images/ or masks/."""
    return not (is_split(folder) or folder.lower() in _IMAGE_FOLDERS | _ANNOTATION_FOLDERS)


def is_annotations_folder(name: str) -> bool:
    """Return whether a folder's name is one like labels/ or masks/."""
    return name.lower() in _ANNOTATION_FOLDERS


def is_hidden(name: str) -> bool:
    """Return whether a file or folder is hidden, or belongs to the operating system."""
    return (name.startswith(".") and name not in (".", "..")) or name in _SYSTEM_FOLDERS


@lru_cache(1024)
def parse_split(name: str) -> tuple[str, str]:
    """Return the split that `name` mentions, and its other words.

    seg_train gives `("train", "seg")`. The split is "" if there is none, or more than one.
    """
    words = [word for word in _words(name) if word not in _FILLERS]
    splits = {SPLIT_OF_WORD[word] for word in words if word in SPLIT_OF_WORD}
    rest = " ".join(word for word in words if word not in SPLIT_OF_WORD)
    return (splits.pop() if len(splits) == 1 else ""), rest


@lru_cache(1024)
def is_split(value: str) -> bool:
    """Return whether `value` names a split and nothing else, as "Validation set" does."""
    split, rest = parse_split(value)
    return bool(split) and not rest


def stated_split(value: str, place: str, hint: str = "") -> str:
    """Return the split that `value` names, or refuse it with `place` and `hint`."""
    if not is_split(value):
        raise UsageError(f"{place}: the split {value!r} is none of train, val and test.{hint}")
    return parse_split(value)[0]


def split_of_source(named: str, stated: str) -> str:
    """Choose between the split in a file's name and the one that its rows state.

    A name that holds the file out wins, because the rows of test.csv often say "train" if it was
    cut from a larger training set.
    """
    return named if named in ("val", "test") or not stated else stated


def splits_among(names: Iterable[str], place: object) -> dict[str, str]:
    """Return which of these sibling folders is which split, as `{split: name}`.

    It takes two splits whose names are otherwise alike, so train_station and test_tube give an
    empty result. Two candidates for one split are refused, with `place` in the message.
    """
    alike: dict[str, dict[str, list[str]]] = {}
    for name in sorted(names):
        split, rest = parse_split(name)
        if split:
            alike.setdefault(rest, {}).setdefault(split, []).append(name)
    sets = [each for each in alike.values() if len(each) > 1]
    if len(alike.get("", ())) > 1:
        sets = [alike[""]]
    for split in SPLITS:
        if len(rivals := [name for each in sets for name in each.get(split, [])]) > 1:
            raise UsageError(
                f"{place} is ambiguous: {' and '.join(rivals)} could each be the {split} split. "
                "Rename one, or pass the folders that you mean."
            )
    return {split: each[split][0] for split in SPLITS for each in sets if split in each}
