"""Which columns of a table give labels and splits. Lists, Parquet and shards all go by this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from vissl_uota.data.sources.cells import doubt_about, in_order, labels_in, text_of, truth_of
from vissl_uota.data.sources.vocabulary import (
    SPLITS,
    column_for,
    columns_for,
    flagged_split,
    is_split,
    names_several_splits,
    plain,
    split_in,
    splits_among,
)
from vissl_uota.errors import UsageError, first_few

Record: TypeAlias = Mapping[str, object]  # a row's cells by their titles
_MOST_VALUES = 100  # a column with more holds neither splits, nor yes and no
_SHORT_SPLITS = {"tr", "va", "vl", "te", "ts", "tst"}
_NO_CLASS = ("unlabeled", "unlabelled")  # Roboflow's column for the images that have none


class Facts(NamedTuple):
    """What a row says of its image. `labels` is None where the table has no place for any."""

    labels: tuple[str, ...] | None = None
    split: str = ""
    doubt: str = ""


class Columns:
    """
    Args:
        titles: Those of all columns but the images'.
        records: Goes through the rows, for columns whose titles do not tell what they hold.
        place: The table, for messages.
        one_hot: Every column is known to be a class, even one that is called target or train.
            None leaves that to their values.

    Attributes:
        label: The title of the labels.
        unread: The titles that have no role.
    """

    def __init__(
        self,
        titles: Sequence[str],
        records: Callable[[], Iterable[Record]],
        place: object,
        one_hot: bool | None = None,
    ) -> None:
        classes = list(filter(None, titles)) if one_hot else []
        titles = [] if one_hot else [each for each in titles if not _is_index(each)]
        labels, splits = ([titles[n] for n in columns_for(r, titles)] for r in ("label", "split"))
        others = [each for each in titles if each not in labels + splits]
        values = _values(others, records)
        self.label = next(iter(labels), None)
        # A column that is called just `label` or `split` is the one that is meant.
        self._rivals = [] if plain(self.label or "") == "label" else labels[1:]
        self._blanks: set[str] = set()  # how the table spells a missing label
        self._only_codes = cache(partial(_holds_only_codes, self.label or "", records))
        self._pairs: dict[tuple[str, bool, object], object] = {}
        splits = splits[:1] if splits and plain(splits[0]) == "split" else splits
        self._splits = splits or [each for each in values if _holds_splits(each, values[each])]
        binary = [each for each in values if _says_yes_or_no(values[each])]
        rest = [each for each in others if each not in self._splits]
        self._classes = classes if one_hot is not None or labels else _one_hot(rest, binary)
        asking = (each for each in rest if each in binary or split_in(each)[1] == "is")
        flags = (each for each in asking if each not in self._classes)
        self._flags = {each: split for each in flags if (split := flagged_split(each))}
        self.used = [*labels[:1], *self._rivals, *self._classes, *self._splits, *self._flags]
        self.unread = [each for each in titles if each not in self.used]
        self._refuse_unclear(titles, values, place)

    def _refuse_unclear(
        self, titles: list[str], values: dict[str, set[str]], place: object
    ) -> None:
        for title in self.used:
            if list(map(plain, titles)).count(plain(title)) > 1 and title not in self._classes:
                raise UsageError(f"{place} is ambiguous: it has two columns called {title}.")
        for title in [each for each in self._flags if plain(each) == "valid"]:
            if len(set(map(truth_of, values[title]))) > 1:
                raise UsageError(
                    f"{place} is ambiguous: its column {title} may or may not mark the val split. "
                    "Call it is_valid if it does, and something else if it does not."
                )
            del self._flags[title]

    def __str__(self) -> str:
        roles = [f"labels in {self.label!r}"] if self.label else []
        if self._blanks:
            roles.append(f"{_quoted(sorted(self._blanks))} taken for no label")
        if self._classes:
            roles.append(f"a class in each of {_quoted(self._classes)}")
        if splits := [*self._splits, *self._flags]:
            roles.append(f"splits in {_quoted(splits)}")
        if self.unread:
            roles.append(f"{_quoted(self.unread)} not read")
        return ", ".join(roles)

    def read(self, record: Record, place: str) -> Facts:
        split = self._split(record, place) if self._splits or self._flags else ""
        if self.label:
            if not (labels := labels_in(cell := record.get(self.label))):
                return Facts((), split, self._blank(cell, place))
            doubt = doubt_about(labels, place) or self._rivalry(record, labels, place)
            return Facts(labels, split, doubt)
        if not self._classes:
            return Facts(None, split)
        for title in self._classes:
            if truth_of(cell := record.get(title)) is None and text_of(cell):
                raise UsageError(f"{place}: {title} is {cell}. It must be 0 or 1.")
        marked = (each for each in self._classes if truth_of(record.get(each)))
        labels = in_order(text_of(each) or each for each in marked if plain(each) not in _NO_CLASS)
        return Facts(labels, split, doubt_about(labels, place))

    def _blank(self, cell: object, place: str) -> str:
        """NA is how R writes a missing value, but beside EU and AS it is North America."""
        if isinstance(cell, str) and cell:
            self._blanks.add(cell)
        if cell != "NA" or not self._only_codes():
            return ""
        return (
            f"{place}: the label NA may be a class like the others, or stand for none. Rename the "
            "class, or leave the cell blank."
        )

    def _split(self, record: Record, place: str) -> str:
        """The one that all of its columns allow."""
        allowed = set(SPLITS)
        for title in self._splits:
            if not is_split(cell := str(record.get(title) or "")):
                raise UsageError(
                    f"{place}: the split {cell!r} is none of train, val and test. If the column "
                    f"{title} does not hold the splits, rename or remove it."
                )
            allowed &= {split_in(cell)[0]}
        for title, split in self._flags.items():
            if (truth := truth_of(record.get(title))) is None:
                value = text_of(record.get(title)) or "blank"
                raise UsageError(f"{place}: {title} is {value}. It must be true or false.")
            allowed = allowed & {split} if truth else allowed - {split}
        if not allowed:
            said = (f"{title} is {record.get(title)}" for title in [*self._splits, *self._flags])
            raise UsageError(f"{place}: the row's split is ambiguous: {' and '.join(said)}.")
        return min(allowed, key=("train", "test", "val").index)

    def _rivalry(self, record: Record, labels: tuple[str, ...], place: str) -> str:
        """Columns such as class_name and class_id must divide the images in the same way."""
        for title in self._rivals:
            if (others := labels_in(record.get(title))) and (
                self._pairs.setdefault((title, True, labels), others) != others
                or self._pairs.setdefault((title, False, others), labels) != labels
            ):
                return (
                    f"{place}: the columns {self.label} and {title} could each be the labels, and "
                    "they differ. Call the one that you mean label."
                )
        return ""


def _is_index(title: str) -> bool:
    """pandas writes its index without a title, and calls it so when it has read that back."""
    numbered = title.startswith(("Unnamed: ", "__index_level_")) or title in ("", "index")
    return numbered or column_for("id", [title]) is not None


def _values(titles: list[str], records: Callable[[], Iterable[Record]]) -> dict[str, set[str]]:
    """The different values of each column that has few."""
    values: dict[str, set[str]] = {title: set() for title in titles}
    for record in records() if values else ():
        for title, seen in list(values.items()):
            seen.add(text_of(record.get(title)))
            if len(seen) > _MOST_VALUES:
                del values[title]
        if not values:
            break
    return {title: seen - {""} for title, seen in values.items()}


def _holds_splits(title: str, values: set[str]) -> bool:
    """Whatever it is called, a column that has train and test in it must not be passed over."""
    likely = "split" in plain(title) or column_for("perhaps split", [title]) is not None
    short = len(values) > 1 and set(map(str.lower, values)) <= _SHORT_SPLITS
    if likely and (short or any(map(is_split, values))):
        return True
    spoken_of = {each if names_several_splits(each) else split_in(each)[0] for each in values}
    if any(map(is_split, values)) and len(spoken_of) > 1 and "" not in spoken_of:
        return True  # such as Training beside PublicTest
    try:
        return names_several_splits(title) or bool(splits_among(values, title))
    except UsageError:  # two spellings of one split, beside another split
        return len({split_in(each)[0] for each in values if is_split(each)}) > 1


def _holds_only_codes(title: str, records: Callable[[], Iterable[Record]]) -> bool:
    labels = (label for record in records() for label in labels_in(record.get(title)))
    return all(len(each) <= 3 and each.isalpha() and each.isupper() for each in labels)


def _says_yes_or_no(values: set[str]) -> bool:
    return bool(values) and None not in map(truth_of, values)


def _one_hot(titles: list[str], binary: list[str]) -> list[str]:
    """The columns that each stand for a class. It takes two, and no column of another kind."""
    flags = [each for each in titles if flagged_split(each) and not is_split(each)]
    classes = [each for each in titles if each not in flags]
    named = any(not is_split(each) for each in classes)
    return classes if len(classes) > 1 and named and set(classes) <= set(binary) else []


def _quoted(titles: list[str]) -> str:
    return first_few(list(map(repr, titles)), 6)
