"""`Entry`, which is all that is known of an image before it is opened, and summaries of a scan."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from vissl_uota import console
from vissl_uota.data.sources.conventions import SPLITS
from vissl_uota.errors import UsageError

LABEL_SEPARATOR = "|"  # between the labels of an image that has several
HIDDEN = "hidden file(s) or folder(s)"
_MAX_KINDS = 8


class NoImages(UsageError):
    """A shard or a Parquet file is intact, but holds no images."""


class Entry(NamedTuple):
    """One image of a data source.

    Attributes:
        name: Its path from the source's root. In a shard, this is `SHARD/MEMBER`.
        label: Its class, or "" if it has none. With None, the first folder of `name` is the class.
        split: "train", "val" or "test" if the source says so, and otherwise "".
        location: Where to read an image that is not a file of its own: see `in_container`.
        tile: The fields of a `tiles.Box`, if the entry is one tile of the image.
        label_error: Why `label` cannot be used as the image's class. It is raised only where
            labels are needed, so pretraining is not affected.
    """

    name: str
    label: str | None = None
    split: str = ""
    location: str = ""
    tile: tuple[int, ...] = ()
    label_error: str = ""

    def in_container(self, file: str, member: str, kind: str, address: str) -> "Entry":
        """Return the entry as the image `member` of a shard, a Parquet file or a Dataset.

        Args:
            file: The container's name from the source's root.
            member: The image's name inside it.
            kind: "tar", "parquet" or "item", which selects the reader.
            address: What that reader needs to find the image.
        """
        location = f"{kind} {len(member) + 1} {address}"
        return self._replace(name=f"{file}/{member}", location=location)

    @property
    def file(self) -> str:
        """The name of the file on disk: the image itself, or its container."""
        return self.name[: -int(self.location.split(" ", 2)[1])] if self.location else self.name

    @property
    def class_name(self) -> str:
        """The image's class, or "" if it has none."""
        folder, separator, _ = self.name.partition("/")
        return (folder if separator else "") if self.label is None else self.label

    def with_labels(self, labels: tuple[str, ...], place: str) -> "Entry":
        """Return the entry with these labels. `place` says where they were read, for messages."""
        error = self.label_error or multi_label_error(labels, place)
        return self._replace(label=LABEL_SEPARATOR.join(labels), label_error=error)

    def merge_labels(self, other: "Entry", place: str) -> "Entry":
        """Return the entry with the labels of `other` added, which is the same image."""
        if other.label == self.label or not (other.label or other.label_error):
            return self
        both = [*self.class_name.split(LABEL_SEPARATOR), *other.class_name.split(LABEL_SEPARATOR)]
        merged = self._replace(label_error=self.label_error or other.label_error)
        return merged.with_labels(sorted_labels(both), place)

    def as_text(self) -> str:
        """Serialise the entry for a run's list of images. A plain file is just its name."""
        if self[1:] == (None, "", "", (), ""):
            return self.name
        label = [] if self.label is None else [self.label, *filter(None, [self.label_error])]
        tile = " ".join(map(str, self.tile))
        return "\0".join([self.name, self.split, self.location, tile, *label])

    @classmethod
    def from_text(cls, text: str) -> "Entry":
        """Parse what `as_text` has written."""
        if "\0" not in text:
            return cls(text)
        name, split, location, tile, *label = text.split("\0", 5)
        box = tuple(map(int, tile.split()))
        return cls(name, label[0] if label else None, split, location, box, *label[1:])


def sorted_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Sort labels, and drop blanks and repeats."""
    return tuple(sorted(set(labels) - {""}))


def multi_label_error(labels: tuple[str, ...], place: str) -> str:
    """Return the message for an image that has several labels, or "" for one or none."""
    if len(labels) < 2:
        return ""
    rule = "a classifier learns one class an image. Give each image one label, or none."
    return f"{place}: one image has the labels {' and '.join(labels)}, but {rule}"


def split_overlap_error(finding: str) -> UsageError:
    """Return the error for an image that is in two splits. `finding` says which, and where."""
    rule = "An image that is trained on cannot be held out, so give it one split."
    return UsageError(f"{finding}. {rule}")


def summary(entries: Iterable[Entry]) -> str:
    """Describe entries, as in "12 image(s) (8 train, 4 test), 2 class(es)"."""
    splits, labels = Counter[str](), Counter[str]()
    for entry in entries:
        splits[entry.split] += 1
        labels[entry.label or ""] += 1
    text, blank = f"{splits.total():,} image(s)", labels.pop("", 0)
    if by_split := ", ".join(f"{splits[split]:,} {split}" for split in SPLITS if splits[split]):
        text += f" ({by_split})"
    if not labels:
        return text
    classes = {each for label in labels for each in label.split(LABEL_SEPARATOR)}
    several = sum(count for label, count in labels.items() if LABEL_SEPARATOR in label)
    kinds = {"class(es)": len(classes), "without a label": blank, "with several labels": several}
    return ", ".join([text, *(f"{count:,} {kind}" for kind, count in kinds.items() if count)])


class ScanLog:
    """What a scan of a folder or of shards tells the user.

    Attributes:
        remarks: How the files were understood, such as which column gave the labels.
    """

    def __init__(self) -> None:
        self.remarks, self._skipped, self._list = list[str](), Counter[str](), ""

    def skip(self, name: str, kind: str = "") -> None:
        """Count a file that is not taken, under `kind`, or else under its extension."""
        suffix = os.path.splitext(name)[1].lower()  # noqa: PTH122
        self._skipped[kind or suffix or "without an extension"] += 1
        if not kind and suffix in (".csv", ".tsv", ".jsonl", ".yaml"):
            self._list = min(self._list or name, name)

    def report_skipped(self, place: object) -> None:
        """Print how many files of each kind were skipped in `place`, if any were."""
        ranked = sorted(self._skipped.items(), key=lambda each: (-each[1], each[0]))
        if rest := sum(count for _, count in ranked[_MAX_KINDS:]):
            ranked[_MAX_KINDS:] = [("of other kinds", rest)]
        hint = f" If {self._list} has labels or splits, pass it as the data." if self._list else ""
        if counts := ", ".join(f"{count:,} {kind}" for kind, count in ranked):
            console.note(f"Passed over in {place}: {counts}.{hint}")
