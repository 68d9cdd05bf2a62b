"""One table of class names for all splits."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError

_HOW = "Labelled data has one folder a class, or a column called label."


def with_labels_only(images: ImageList, place: str) -> ImageList:
    """A table may leave some labels blank. A file beside the class folders is a mistake."""
    blank = 0
    for entry in images.entries():
        if entry.label is None and not entry.class_name:
            raise UsageError(
                f"{place} has no labels: {entry.name} is not inside a class folder. {_HOW}"
            )
        blank += not entry.class_name
    if blank == len(images):
        raise UsageError(f"{place} has no labels. {_HOW}")
    if not blank:
        return images
    console.note(f"Leaving out the {blank:,} image(s) of {place} that have no label.")
    return images.of_entries(entry for entry in images.entries() if entry.class_name)


def class_names(images: ImageList) -> Iterable[str]:
    return (entry.class_name for entry in images.entries())


def numbered(
    labels: Iterable[str], place: str, classes: Sequence[str] | None = None
) -> tuple[np.ndarray, list[str]]:
    """Each label's number, and the sorted names of the classes.

    Pass the training set's `classes` for another split, which may lack some of them.
    """
    seen: dict[str, int] = {}
    numbers = array("q", (seen.setdefault(label, len(seen)) for label in labels))
    if classes is None:
        classes = sorted(seen)
        spellings = {name.casefold(): name for name in classes}
        if twin := next((n for n in classes if spellings[n.casefold()] != n and n[1:]), None):
            console.warn(f"{place} has both {twin} and {spellings[twin.casefold()]} as classes.")
    elif extra := sorted(seen.keys() - set(classes)):
        more = f" and {len(extra) - 5} more" if len(extra) > 5 else ""
        raise UsageError(
            f"{place} has classes that the training images lack: {', '.join(extra[:5])}{more}."
        )
    number = {name: index for index, name in enumerate(classes)}
    return np.array([number[name] for name in seen], np.int64)[np.asarray(numbers)], list(classes)
