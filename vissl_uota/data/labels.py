"""One table of class names for all splits."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.cells import doubt_about, text_of
from vissl_uota.errors import UsageError, first_few

_HOW = "Labelled data has one folder a class, or is a list with a column called label."


def with_labels_only(images: ImageList, place: str) -> ImageList:
    """The images that have a class. Labels that are unclear are refused.

    A table may leave some labels blank. A file beside the class folders is a mistake.
    """
    blank, examples = 0, dict[str, str]()
    for entry in images.entries():
        if entry.doubt:
            raise UsageError(entry.doubt)
        examples.setdefault(entry.class_name, entry.name)
        if entry.label is None and not entry.class_name:
            raise UsageError(
                f"{place} has no labels: {entry.name} is not inside a class folder. {_HOW}"
            )
        blank += not entry.class_name
    if blank == len(images):
        raise UsageError(f"{place} has no labels. {_HOW}")
    examples.pop("", None)
    _refuse_unclear(examples, place)
    if not blank:
        return images
    console.note(f"Leaving out the {blank:,} image(s) of {place} that have no label.")
    return images.of_entries(entry for entry in images.entries() if entry.class_name)


def _refuse_unclear(examples: dict[str, str], place: str) -> None:
    """Classes that may be another's second spelling, several labels, or a mark for none.

    Whoever made a folder meant it as a class, so folders need only differ by more than their case.

    Args:
        examples: The name of an image of each class.
    """

    def named(label: str) -> str:
        return f"{label!r} (as of {examples[label]})"

    spellings: dict[object, str] = {}
    in_folders = all(label in name.split("/")[:-1] for label, name in examples.items())
    for label in examples:
        spelling = _caseless(text_of(label) or label) if in_folders else _spelling(label)
        if (twin := spellings.setdefault(spelling, label)) != label:
            raise UsageError(
                f"{place} has the labels {named(twin)} and {named(label)}, which may be one class "
                "or two. Spell them alike, or give them different names."
            )
    if in_folders:
        return
    for label in examples:
        parts = re.split(r" ?[;,+] ?|(?<=\d) (?=\d)", label)
        if len(parts) > 1 and all(part in examples for part in parts):
            raise UsageError(doubt_about(tuple(parts), f"{place}, {examples[label]}"))
    signs = [label for label in examples if not any(each.isalnum() for each in label)]
    if len(signs) == 1 and len(examples) > 2 and signs[0].strip("-?.\u2013\u2014") == "":
        raise UsageError(
            f"{place} has the label {named(signs[0])}, which may be a class or stand for none. "
            "Leave a missing label blank."
        )


def _spelling(label: str) -> object:
    """What is left without case, stray marks, a number's zeros, and the order of its words."""
    if re.fullmatch(r"[+-]?\d+([.,]\d*)?", label):
        return Decimal(label.replace(",", "."))
    text = _caseless(label.strip('."\u201c\u201d') or label)
    # The grades 3+4 and 4+3 differ.
    return tuple(sorted(re.split(r"(?<=\w)[ ;,]+(?=\w)|(?<=\D) ?[+/] ?(?=\w)", text)))


def _caseless(label: str) -> str:
    if len(label) == 1:  # A and a are two classes of letters
        return label
    seen = "".join(each for each in label if unicodedata.category(each) != "Cf")
    return unicodedata.normalize("NFKC", seen).casefold()


def class_names(images: ImageList) -> Iterable[str]:
    return (entry.class_name for entry in images.entries())


def class_numbers(classes: Sequence[str]) -> dict[str, int]:
    """By name. A folder or a stored classifier may spell 1.0 what a list gives as 1."""
    exact = {name: number for number, name in enumerate(classes)}
    return {text_of(name) or name: number for name, number in exact.items()} | exact


def numbered(
    labels: Iterable[str], place: str, classes: Sequence[str] | None = None
) -> tuple[np.ndarray, list[str]]:
    """Each label's number, and the sorted names of the classes.

    Pass the training set's `classes` for another split, which may lack some of them.
    """
    seen: dict[str, int] = {}
    numbers = array("q", (seen.setdefault(label, len(seen)) for label in labels))
    classes = sorted(seen) if classes is None else classes
    number = class_numbers(classes)
    if extra := sorted(seen.keys() - number.keys()):
        raise UsageError(f"{place} has classes that the training images lack: {first_few(extra)}.")
    return np.array([number[name] for name in seen], np.int64)[np.asarray(numbers)], list(classes)
