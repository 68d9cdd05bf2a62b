"""Checking a data set's labels, and numbering its classes alike in all splits."""

import re
import shlex
import unicodedata
from array import array
from collections.abc import Container, Iterable, Sequence
from decimal import Decimal

import numpy as np

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.columns import cell_text, parse_labels
from vissl_uota.data.sources.entries import LABEL_SEPARATOR, multi_label_error
from vissl_uota.data.sources.formulas import inert
from vissl_uota.data.sources.tables import DELIMITERS, trimmed
from vissl_uota.errors import UsageError, first_few
from vissl_uota.file_types import TABLE_SUFFIXES

_HOW = "Labelled data has one folder a class, or is a list with a column called label."
_MARKS_FOR_NONE = "-?.\u2013\u2014"
_LONGEST_NAME = 200


def with_labels_only(images: ImageList, place: str) -> ImageList:
    """Return the images that have a label, and refuse labels that are ambiguous.

    A table may leave some labels blank, but a file beside the class folders is an error. `place`
    names the data in messages.
    """
    blank, examples = 0, dict[str, str]()
    for entry in images.entries():
        if entry.label_error:
            raise UsageError(entry.label_error)
        examples.setdefault(entry.class_name, entry.name)
        if entry.label is None and not entry.class_name:
            raise UsageError(f"{place} has no labels: {entry.name} is in no class folder. {_HOW}")
        blank += not entry.class_name
    if blank == len(images):
        source = re.sub(r"^The \w+ split of ", "", place)
        if source.lower().endswith(TABLE_SUFFIXES):
            raise UsageError(
                f"{place} has no labels: no row has one yet. Give them with `vissl-uota label "
                f"{shlex.quote(source)}`, or type them into a column called label."
            )
        raise UsageError(f"{place} has no labels. {_HOW}")
    examples.pop("", None)
    _refuse_unclear(examples, place)
    if not blank:
        return images
    console.note(f"Leaving out the {blank:,} image(s) of {place} that have no label.")
    return images.of_entries(entry for entry in images.entries() if entry.class_name)


def _refuse_unclear(examples: dict[str, str], place: str) -> None:
    """Refuse a class that may be a second spelling, several labels, or a mark for no label.

    Folders are meant as classes, so they need only differ by more than their case. `examples` has
    the name of one image of each class.
    """

    def named(label: str) -> str:
        return f"{label!r} (as of {examples[label]})"

    spellings: dict[object, str] = {}
    in_folders = all(label in name.split("/")[:-1] for label, name in examples.items())
    for label in examples:
        spelling = _caseless(cell_text(label) or label) if in_folders else _spelling(label)
        if (twin := spellings.setdefault(spelling, label)) != label:
            raise UsageError(
                f"{place} has the labels {named(twin)} and {named(label)}, which may be one class "
                "or two. Spell them alike, or give them different names."
            )
    if in_folders:
        return
    for label in examples:
        if parts := _joined_classes(label, examples):
            raise UsageError(multi_label_error(parts, f"{place}, {examples[label]}"))
    signs = [label for label in examples if not any(each.isalnum() for each in label)]
    if len(signs) == 1 and len(examples) > 2 and not signs[0].strip(_MARKS_FOR_NONE):
        raise UsageError(
            f"{place} has the label {named(signs[0])}, which may be a class or stand for none. "
            "Leave a missing label blank."
        )


def check_class_name(name: str, known: Iterable[str]) -> str:
    """Return a class's name as a list will store it, or refuse one that would be misread.

    Args:
        name: What the user has typed. Spare spaces are dropped, and 1.0 becomes 1.
        known: The list's classes. A name that differs from one only by its case becomes that one.
    """
    typed, classes = name, set(known) - {""}
    name = cell_text(name)
    if not name.strip(_MARKS_FOR_NONE):
        raise UsageError(f"{typed!r} would be taken for no label. Choose another name.")
    if len(name) > _LONGEST_NAME or console.printable(name) != name:
        raise UsageError(f"A class name has at most {_LONGEST_NAME} characters, all printable.")
    if LABEL_SEPARATOR in name:
        raise UsageError(f"{typed!r} holds {LABEL_SEPARATOR}, which separates several labels.")
    padded = re.search(f'" [{DELIMITERS}]', name)  # it looks like the end of a quoted cell
    if padded or parse_labels(trimmed(str(inert(name)))) != (name,):
        raise UsageError(f"A list cannot keep the quotes or brackets of {typed!r}. Leave them out.")
    if name in classes:
        return name
    for other in sorted(classes):
        if _caseless(other) == _caseless(name):
            return other
        if _spelling(other) == _spelling(name):
            raise UsageError(f"{typed!r} could be taken for the class {other!r}. Rename one.")
    for label in (name, *sorted(classes)):
        if (parts := _joined_classes(label, {name, *classes})) and name in (label, *parts):
            several = " and ".join(parts)
            raise UsageError(f"{label!r} could be taken for the labels {several}. Rename one.")
    return name


def _joined_classes(label: str, classes: Container[str]) -> tuple[str, ...]:
    """Return the classes that a label such as "cat, dog" consists of, if it does."""
    parts = re.split(r" ?[;,+] ?|(?<=\d) (?=\d)", label)
    return tuple(parts) if len(parts) > 1 and all(part in classes for part in parts) else ()


def spelt_alike(label: str, other: str) -> bool:
    """Tell whether two labels may be one class, spelt in two ways."""
    first, second = (re.sub(r"(?<=\w)[_-](?=\w)", " ", each) for each in (label, other))
    return _spelling(first) == _spelling(second)


def _spelling(label: str) -> object:
    """Return a label without case, stray marks, a number's zeros and the order of its words."""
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
    """Iterate over each image's class name, which is "" for an image without one."""
    return (entry.class_name for entry in images.entries())


def class_to_index(classes: Sequence[str]) -> dict[str, int]:
    """Map class names to their indices. A class called "1.0" is also found as "1"."""
    exact = {name: number for number, name in enumerate(classes)}
    return {cell_text(name) or name: number for name, number in exact.items()} | exact


def encode_labels(
    labels: Iterable[str], place: str, classes: Sequence[str] | None = None
) -> tuple[np.ndarray, list[str]]:
    """Return each label's class index as int64 `[images]`, and the classes' names.

    Args:
        labels: A class name for each image.
        place: The data, for messages.
        classes: The training set's classes, when encoding another split, which may lack some of
            them. The default is the sorted labels.
    """
    seen: dict[str, int] = {}
    numbers = array("q", (seen.setdefault(label, len(seen)) for label in labels))
    classes = sorted(seen) if classes is None else classes
    number = class_to_index(classes)
    if extra := sorted(seen.keys() - number.keys()):
        raise UsageError(f"{place} has classes that the training images lack: {first_few(extra)}.")
    return np.array([number[name] for name in seen], np.int64)[np.asarray(numbers)], list(classes)
