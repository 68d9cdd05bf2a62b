"""Reading labels and splits from a table's rows. Lists, Parquet and shards share these rules."""

import ast
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import TypeAlias

from vissl_uota.data.sources import conventions
from vissl_uota.data.sources.box_columns import box_columns
from vissl_uota.data.sources.conventions import column_for, is_split, normalize_title, parse_split
from vissl_uota.data.sources.entries import LABEL_SEPARATOR, Entry, sorted_labels
from vissl_uota.data.sources.formulas import without_apostrophe
from vissl_uota.errors import UsageError, first_few
from vissl_uota.file_types import is_image

Record: TypeAlias = Mapping[str, object]  # a row's cells by their titles
_Rows: TypeAlias = Callable[[], Iterable[Record]]
_MAX_DISTINCT = 100  # a column with more holds neither splits, nor yes and no
_SHORT_SPLITS = {"tr", "va", "vl", "te", "ts", "tst"}
_NO_CLASS = ("unlabeled", "unlabelled")  # Roboflow's column for the images that have none
# As spreadsheets, R, pandas and databases write a missing value. "None" is often a class.
_MISSING = {
    *("", "#N/A", "#NA", "#N/A N/A", "#NV", "N/A", "n/a", "NA", "<NA>", "NaN", "nan", "NULL"),
    *("null", "\\N", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#ERROR!"),
    *("#SPILL!", "#CALC!", "NAN", "-NaN", "-nan", "Null", "N/a", "1.#IND", "-1.#IND", "1.#QNAN"),
}
_TRUTHS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n"), False),
}


def cell_text(cell: object) -> str:
    """Return a cell as text with one spelling for each value: 1.0 is "1", and NA is ""."""
    return "" if cell is None else _normalize_text(str(cell))


@lru_cache(4096)
def _normalize_text(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if whole := re.fullmatch(r"(-?\d+)\.0+", text):  # pandas' whole numbers, beside gaps
        return whole[1]
    if re.fullmatch(r"-?\d\.\d+e\+\d\d", text) and float(text).is_integer():  # numpy.savetxt's
        return str(int(float(text)))
    return "" if text in _MISSING else text


def parse_bool(cell: object) -> bool | None:
    """Return what a yes/no cell says, or None if it says something else."""
    return _TRUTHS.get(cell_text(cell).lower())


def parse_labels(cell: object) -> tuple[str, ...]:
    """Return a cell's labels, sorted. Several are a list, a list's `repr`, or like "cat|dog"."""
    if isinstance(cell, list | tuple):
        return sorted_labels(map(cell_text, cell))
    return () if isinstance(cell, dict | bytes) else _parse_label_text(cell_text(cell))


@lru_cache(4096)
def _parse_label_text(text: str) -> tuple[str, ...]:
    text = without_apostrophe(text)
    if text.startswith("[") and text.endswith("]"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return sorted_labels(map(cell_text, ast.literal_eval(text)))
    parts = [text] if text == LABEL_SEPARATOR else text.split(LABEL_SEPARATOR)
    return sorted_labels(map(cell_text, parts))


class Columns:
    """Works out which columns hold the labels and the splits, and reads them from each row.

    Args:
        titles: The titles of all columns except the images'.
        records: Iterates over the rows, to examine columns whose titles do not tell their role.
        place: The table, for messages.
        one_hot: True if every column is a class, even one called target or train. False if none is.
            With None, their values decide.

    Attributes:
        label: The title of the label column, if there is one.
        other_labels: The titles of more columns that could be the labels, and must agree with it.
        classes: The titles of the one-hot columns.
        splits: The titles of the columns that name a split.
        flags: The split that each yes/no column such as is_valid marks, by title.
        used: The titles that `read` needs.
        unread: The titles that give neither labels nor splits.
        masks: Those of them whose columns name mask files.
    """

    def __init__(
        self, titles: Sequence[str], records: _Rows, place: object, one_hot: bool | None = None
    ) -> None:
        classes = list(filter(None, titles)) if one_hot else []
        titles = [] if one_hot else [each for each in titles if not _is_index(each)]
        labels, splits = (conventions.columns_for(role, titles) for role in ("label", "split"))
        self._boxes = boxes.box if (boxes := box_columns(titles)) else ()
        others = [each for each in titles if each not in (*labels, *splits, *self._boxes)]
        values = _distinct_values(others, records)
        self.label = next(iter(labels), None)
        # A column that is called just `label` or `split` is the one that is meant.
        self.other_labels = [] if normalize_title(self.label or "") == "label" else labels[1:]
        self._blanks: set[str] = set()  # how the table spells a missing label
        self._only_codes = cache(partial(_holds_only_codes, self.label or "", records))
        self._pairs: dict[tuple[str, bool, object], object] = {}
        splits = splits[:1] if splits and normalize_title(splits[0]) == "split" else splits
        self.splits = splits or [each for each in values if _holds_splits(each, values[each])]
        self._blank_split = cache(partial(_meaning_of_blank_split, self.splits, records))
        self._blank_is_train = False  # whether a row has been read so
        binary = [t for t, seen in values.items() if seen and None not in map(parse_bool, seen)]
        rest = [each for each in others if each not in self.splits]
        self.classes = classes if one_hot is not None or labels else _one_hot(rest, binary)
        asking = (each for each in rest if each in binary or parse_split(each)[1] == "is")
        flags = (each for each in asking if each not in self.classes)
        self.flags = {each: split for each in flags if (split := conventions.flagged_split(each))}
        self.used = [*labels[:1], *self.other_labels, *self.classes, *self.splits, *self.flags]
        self.unread = [each for each in titles if each not in self.used]
        self.masks = [
            title
            for title in conventions.columns_for("mask", self.unread)
            if title not in values or any(map(is_image, values[title]))
        ]
        normalized = list(map(normalize_title, titles))
        for title in (*self.used, *self._boxes):
            if title not in self.classes and normalized.count(normalize_title(title)) > 1:
                raise UsageError(f"{place} is ambiguous: it has two columns called {title}.")
        for title in [each for each in self.flags if normalize_title(each) == "valid"]:
            if len(set(map(parse_bool, values[title]))) > 1:
                raise UsageError(
                    f"{place} is ambiguous: its column {title} may or may not mark the val split. "
                    "Call it is_valid if it does, and something else if it does not."
                )
            del self.flags[title]

    def __str__(self) -> str:
        roles = [f"labels in {self.label!r}"] if self.label else []
        if self._blanks:
            roles.append(f"{_quoted(sorted(self._blanks))} taken for no label")
        if self.classes:
            roles.append(f"a class in each of {_quoted(self.classes)}")
        if splits := [*self.splits, *self.flags]:
            roles.append(f"splits in {_quoted(splits)}")
        if self._blank_is_train:
            roles.append("a blank split taken for train")
        if self.masks:
            roles.append(f"masks in {_quoted(self.masks)}")
        if self._boxes:
            roles.append(f"boxes in {_quoted(list(self._boxes))}")
        if unread := [each for each in self.unread if each not in (*self.masks, *self._boxes)]:
            roles.append(f"{_quoted(unread)} not read")
        return ", ".join(roles)

    def read(self, record: Record, place: str) -> Entry:
        """Return a row's label and split as an `Entry` without a name.

        Its label is None if the table has no labels. `place` names the row in messages.
        """
        split = self._split(record, place) if self.splits or self.flags else ""
        if self.label:
            if not (labels := parse_labels(cell := record.get(self.label))):
                return Entry("", "", split, label_error=self._blank_label_error(cell, place))
            error = self._label_conflict(record, labels, place)
            return Entry("", split=split, label_error=error).with_labels(labels, place)
        if not self.classes:
            return Entry("", split=split)
        for title in self.classes:
            if parse_bool(cell := record.get(title)) is None and cell_text(cell):
                raise UsageError(f"{place}: {title} is {cell}. It must be 0 or 1.")
        marked = (each for each in self.classes if parse_bool(record.get(each)))
        names = (cell_text(e) or e for e in marked if normalize_title(e) not in _NO_CLASS)
        return Entry("", split=split).with_labels(sorted_labels(names), place)

    def _blank_label_error(self, cell: object, place: str) -> str:
        """Check a blank label. R writes NA for none, but beside EU and AS it may be a class."""
        if isinstance(cell, str) and cell:
            self._blanks.add(cell)
        if cell != "NA" or not self._only_codes():
            return ""
        doubt = "the label NA may be a class like the others, or stand for none"
        return f"{place}: {doubt}. Rename the class, or leave the cell blank."

    def _split(self, record: Record, place: str) -> str:
        """Return the one split that all of the row's split columns allow."""
        blank = not self.flags and not any(_stated(record, title) for title in self.splits)
        if blank and (meant := self._blank_split()) is not None:
            self._blank_is_train = bool(meant)
            return meant
        allowed = set(conventions.SPLITS)
        for title in self.splits:
            hint = f" If the column {title} does not hold the splits, rename or remove it."
            allowed &= {conventions.stated_split(str(record.get(title) or ""), place, hint)}
        for title, split in self.flags.items():
            if (truth := parse_bool(record.get(title))) is None:
                value = cell_text(record.get(title)) or "blank"
                raise UsageError(f"{place}: {title} is {value}. It must be true or false.")
            allowed = allowed & {split} if truth else allowed - {split}
        if not allowed:
            said = (f"{title} is {record.get(title)}" for title in [*self.splits, *self.flags])
            raise UsageError(f"{place}: the row's split is ambiguous: {' and '.join(said)}.")
        return min(allowed, key=("train", "test", "val").index)

    def _label_conflict(self, record: Record, labels: tuple[str, ...], place: str) -> str:
        """Check that columns such as class_name and class_id group the images alike."""
        for title in self.other_labels if len(labels) == 1 else ():
            if (others := parse_labels(record.get(title))) and (
                self._pairs.setdefault((title, True, labels), others) != others
                or self._pairs.setdefault((title, False, others), labels) != labels
            ):
                return (
                    f"{place}: the columns {self.label} and {title} could each be the labels, and "
                    "they differ. Call the one that you mean label."
                )
        return ""


def _is_index(title: str) -> bool:
    """Return whether a column is an id, or the index that pandas writes."""
    numbered = title.startswith(("Unnamed: ", "__index_level_")) or title in ("", "index")
    return numbered or column_for("id", [title]) is not None


def _distinct_values(titles: list[str], records: _Rows) -> dict[str, set[str]]:
    """Return the distinct values of each column that has few of them."""
    values: dict[str, set[str]] = {title: set() for title in titles}
    for record in records() if values else ():
        for title, seen in list(values.items()):
            seen.add(cell_text(record.get(title)))
            if len(seen) > _MAX_DISTINCT:
                del values[title]
        if not values:
            break
    return {title: seen - {""} for title, seen in values.items()}


def _holds_splits(title: str, values: set[str]) -> bool:
    """Return whether a column's values are splits, whatever its title."""
    likely = "split" in normalize_title(title) or column_for("perhaps split", [title]) is not None
    short = len(values) > 1 and set(map(str.lower, values)) <= _SHORT_SPLITS
    if likely and (short or any(map(is_split, values))):
        return True
    several = conventions.names_several_splits
    mentioned = {each if several(each) else parse_split(each)[0] for each in values}
    if any(map(is_split, values)) and len(mentioned) > 1 and "" not in mentioned:
        return True  # such as Training beside PublicTest
    try:
        return several(title) or bool(conventions.splits_among(values, title))
    except UsageError:  # two spellings of one split, beside another split
        return len({parse_split(each)[0] for each in values if is_split(each)}) > 1


def _stated(record: Record, title: str) -> str:
    return "" if (cell := record.get(title)) is None else str(cell).strip()


def _meaning_of_blank_split(titles: list[str], records: _Rows) -> str | None:
    """Return the split of a row that states none, "" if no row states one, or None if in doubt.

    Where train is written out row after row, a blank is a row that someone has typed in. Otherwise
    it may mean "as above", which is how a spreadsheet saves merged cells.
    """
    if not any(_stated(record, title) for record in records() for title in titles):
        return ""
    splits = (parse_split(_stated(record, titles[0]))[0] for record in records())
    return "train" if ("train", "train") in pairwise(splits) else None


def _holds_only_codes(title: str, records: _Rows) -> bool:
    labels = (label for record in records() for label in parse_labels(record.get(title)))
    return all(len(each) <= 3 and each.isalpha() and each.isupper() for each in labels)


def _one_hot(titles: list[str], binary: list[str]) -> list[str]:
    """Return the one-hot class columns. There must be two, and no column of another kind."""
    flags = [each for each in titles if conventions.flagged_split(each) and not is_split(each)]
    classes = [each for each in titles if each not in flags]
    named = any(not is_split(each) for each in classes)
    return classes if len(classes) > 1 and named and set(classes) <= set(binary) else []


def _quoted(titles: list[str]) -> str:
    return first_few(list(map(repr, titles)), 6)
