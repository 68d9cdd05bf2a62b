"""What a listing tells the user: what it found, and which files it did not take."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from vissl_uota import console
from vissl_uota.data.sources.cells import BAR
from vissl_uota.data.sources.entries import Entry
from vissl_uota.data.sources.vocabulary import SPLITS

HIDDEN = "hidden file(s) or folder(s)"
_MOST_KINDS = 8
_LISTS = (".csv", ".tsv", ".jsonl", ".yaml")


class PassedOver:
    def __init__(self) -> None:
        self._kinds, self._list = Counter[str](), ""

    def add(self, name: str, kind: str = "") -> None:
        """Its kind is its extension, unless one is given."""
        suffix = os.path.splitext(name)[1].lower()  # noqa: PTH122
        self._kinds[kind or suffix or "without an extension"] += 1
        if not kind and suffix in _LISTS:
            self._list = min(self._list or name, name)

    def __str__(self) -> str:
        ranked = sorted(self._kinds.items(), key=lambda each: (-each[1], each[0]))
        if rest := sum(count for _, count in ranked[_MOST_KINDS:]):
            ranked[_MOST_KINDS:] = [("of other kinds", rest)]
        return ", ".join(f"{count:,} {kind}" for kind, count in ranked)

    def report(self, place: object) -> None:
        if self._kinds:
            hint = f" If {self._list} has labels or splits, pass it as the data." * bool(self._list)
            console.note(f"Passed over in {place}: {self}.{hint}")


@dataclass
class Notes:
    """Gathered over many shards, to be said once. `understood` is a set that keeps its order."""

    understood: dict[str, None] = field(default_factory=dict)
    passed: PassedOver = field(default_factory=PassedOver)


def summary(entries: Iterable[Entry]) -> str:
    """How many images there are of each kind, in words."""
    splits, labels = Counter[str](), Counter[str]()
    for entry in entries:
        splits[entry.split] += 1
        labels[entry.label or ""] += 1
    divided = ", ".join(f"{splits[split]:,} {split}" for split in SPLITS if splits[split])
    text, blank = (
        f"{splits.total():,} image(s)" + f" ({divided})" * bool(divided),
        labels.pop("", 0),
    )
    if not labels:
        return text
    classes = {each for label in labels for each in label.split(BAR)}
    several = sum(count for label, count in labels.items() if BAR in label)
    kinds = {"class(es)": len(classes), "without a label": blank, "with several labels": several}
    return ", ".join([text, *(f"{count:,} {kind}" for kind, count in kinds.items() if count)])
