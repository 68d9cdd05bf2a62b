"""Parsing lists as tools and spreadsheets save them. Every line is read, reported or refused."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from vissl_uota.data.sources import conventions
from vissl_uota.data.sources.columns import Columns, Record, cell_text, parse_labels
from vissl_uota.data.sources.conventions import column_for, is_split, normalize_title, parse_split
from vissl_uota.data.sources.entries import Entry
from vissl_uota.errors import UsageError, as_usage_error, first_few
from vissl_uota.file_types import IMAGE_SUFFIX_PATTERN, is_image

ROBOFLOW_CLASSES = "_classes.csv"
DELIMITERS, _QUOTES = "\t;,|", "\"'\u201c\u201d\u2018\u2019"
SPACE = " "  # stands for a path that may hold spaces, with its label after it
_MENTION = re.compile(rf"{IMAGE_SUFFIX_PATTERN}\b", re.IGNORECASE)
_PATH_AND_REST = re.compile(rf"(.*{IMAGE_SUFFIX_PATTERN}[{_QUOTES}]?)\s+(.*)", re.IGNORECASE)
_HEAD, _LONGEST_LINE = 50, 1 << 20
_ADD_HEADER = "Add a header, such as path,label,split."
_CLOSE_QUOTE = 'Close or remove it. Within a quoted cell, a quote is written twice, as "".'
Row = tuple[int, Entry]  # with the number of its first line


class Table:
    """A list file. Subclasses parse one format each.

    Attributes:
        titles: The columns' titles. They are empty if the file has no header.
        remarks: How `rows` understood the file, for the console.
        one_hot: See `Columns`.
        path_title: The title of the images' column, once `rows` has found it.
        columns: The roles of the other columns, once `rows` has found them.
    """

    def __init__(self, file: Path) -> None:
        self.file, self.remarks = file, list[str]()
        self.titles: list[str] = []
        self.one_hot = True if file.name == ROBOFLOW_CLASSES else None
        self.path_title = ""
        self.columns: Columns | None = None

    def records(self) -> Iterator[tuple[int, Record]]:
        """Yield each row's line number, and its cells by title."""
        raise NotImplementedError

    def rows(self) -> Iterator[Row]:
        """Yield each row's line number, and an `Entry` with its path as the list spells it."""
        number = _path_column(self.titles)
        if number is None:
            raise _no_path_column(self.file, self.titles)
        title, others = self.titles[number], self.titles[:number] + self.titles[number + 1 :]
        if normalize_title(title) in map(normalize_title, others):
            raise UsageError(f"{self.file} is ambiguous: it has two columns called {title}.")
        columns = Columns(others, lambda: (r for _, r in self.records()), self.file, self.one_hot)
        self.path_title, self.columns = title, columns
        for line, record in self.records():
            path, entry = record.get(title), columns.read(record, f"{self.file}, line {line}")
            # Folders must not stand in for labels that are in a column of another name.
            label = "" if entry.label is None and columns.unread else entry.label
            yield line, entry._replace(name="" if path is None else str(path), label=label)
        self.remarks[:0] = filter(None, [f"paths in {title!r}", str(columns)])


def open_table(file: Path) -> Table:
    """Return the `Table` for a file, chosen by its extension."""
    return {".npy": _Array, ".jsonl": _JsonLines}.get(file.suffix.lower(), TextTable)(file)


class _Array(Table):
    """VISSL's list of paths."""

    def rows(self) -> Iterator[Row]:
        paths = np.load(self.file, mmap_mode="r")
        return enumerate((Entry(os.fsdecode(path)) for path in paths), 1)


class _JsonLines(Table):
    def __init__(self, file: Path) -> None:
        super().__init__(file)
        self.titles = list({title: None for _, record in self.records() for title in record})

    def records(self) -> Iterator[tuple[int, Record]]:
        for line, text in enumerate(_lines(self.file), 1):
            with as_usage_error(f"{self.file}, line {line} is no JSON", json.JSONDecodeError):
                record = json.loads(text) if text.strip() else {}
            if not isinstance(record, dict):
                raise UsageError(f"{self.file}, line {line} is no JSON object.")
            if text.strip():
                yield line, record


class TextTable(Table):
    """Delimited text, with or without a header.

    Args:
        file: The list.
        content: What to read in place of the file's own bytes.

    Attributes:
        delimiter: What separates the cells.
        start: How many lines lie above the rows. A header is the last of them.
    """

    def __init__(self, file: Path, content: bytes | None = None) -> None:
        super().__init__(file)
        self._content = content
        self._head, self._comments = list(islice(_lines(file, content), _HEAD)), set[int]()
        first = next((n for n, line in enumerate(self._head) if self._names_image(line)), None)
        above = range(len(self._head) if first is None else first)
        if headers := [(n, *found) for n in above if (found := _as_header(self._head[n]))]:
            line, self.delimiter, self.titles = max(headers, key=lambda h: _header_score(h[2]))
            self._title_lines, self.start = line, line + 1
            if first is not None:
                self._refuse_id_beside_path(_split(self._head[first], self.delimiter))
        else:
            self.start = self._title_lines = first or 0
            self.delimiter = self._delimiter_without_header(first)

    def _is_file(self, cell: str) -> bool:
        return any(os.path.isfile(base / trimmed(cell)) for base in (self.file.parent, Path()))  # noqa: PTH113

    def _names_image(self, line: str) -> bool:
        return bool(_MENTION.search(line)) or self._is_file(line)

    def _refuse_id_beside_path(self, cells: list[str]) -> None:
        """Refuse to use an id column if another holds paths: a row's id may name another image."""
        named = [n for n, cell in enumerate(cells) if is_image(cell) and "://" not in cell]
        by_id = column_for("path", self.titles) is None
        if by_id and named and _path_column(self.titles) not in named:
            raise _no_path_column(self.file, self.titles)

    def _delimiter_without_header(self, first: int | None) -> str:
        if first is None and self._head:
            titles = _split(self._head[0], max(DELIMITERS, key=self._head[0].count))
            if column_for("label", titles) is not None:
                raise _no_path_column(self.file, titles)
        if first is None or self._is_file(self._head[first]):
            return SPACE
        for delimiter in DELIMITERS:
            cells = _split(self._head[first], delimiter)
            if len(cells) > 1 and any(map(is_image, cells)):
                above = _split(self._head[first - 1], delimiter) if first else []
                if sum(map(bool, above)) > 1:
                    raise _no_path_column(self.file, above)
                return delimiter
        return SPACE

    def rows(self) -> Iterator[Row]:
        yield from super().rows() if self.titles else self._by_content()
        title = [n for n in range(1, self._title_lines + 1) if self._head[n - 1].strip()]
        for lines, kind in ((title, "a title"), (sorted(self._comments), "comments")):
            if lines:
                numbers = first_few(list(map(str, lines)))
                self.remarks.append(f"line(s) {numbers} passed over as {kind}")

    def records(self) -> Iterator[tuple[int, Record]]:
        for line, cells in self._cells():
            if any(cells[len(self.titles) :]):
                raise UsageError(
                    f"{self.file}, line {line}: the row has more cells than the header. Put quotes "
                    f"around a cell that holds {self.delimiter!r}."
                )
            yield line, dict(zip(self.titles, cells, strict=False))

    def _by_content(self) -> Iterator[Row]:
        """Read rows without a header: the cell that names an image, then a label and a split."""
        labelled = any(sum(map(bool, cells)) > 1 for _, cells in self._cells())
        self.remarks.append("no header, so paths with their labels" if labelled else "no header")
        endings: set[str] = set()  # of the labels, where a split after a space would be
        for line, row in self._cells():
            place, others = f"{self.file}, line {line}", list(filter(None, row))
            others.remove(path := next(filter(is_image, others), others[0]))
            split = others.pop() if len(row) > 2 and others and is_split(others[-1]) else None
            if len(others) > 1 or any(map(is_image, others)):
                raise UsageError(f"{place}: cannot tell which cell is which. {_ADD_HEADER}")
            endings.update(each.split()[-1] for each in others if len(endings) < 5)
            labels = parse_labels(others[0]) if others else ()
            entry = Entry(path, split=parse_split(split)[0] if split else "")
            yield line, entry.with_labels(labels, place) if labelled else entry
        if len(endings) > 1 and all(map(is_split, endings)):
            raise UsageError(
                f"{self.file} is ambiguous: {' and '.join(sorted(endings))} could be labels or "
                f"splits. {_ADD_HEADER}"
            )

    def _cells(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the line number and the cells of each row that is not empty or a comment."""
        lines = islice(_lines(self.file, self._content), self.start, None)
        if self.delimiter == SPACE:
            spaced = (_spaced(line.strip(), len(self.titles)) for line in lines)
            found: Iterable[tuple[int, list[str]]] = enumerate(spaced, self.start + 1)
        else:
            found = self._delimited(lines)
        for line, cells in found:
            cells = list(map(trimmed, cells))
            if cells and cells[0].startswith("#") and self._is_comment(cells):
                self._comments.add(line)
            elif any(cells) and cells != self.titles:
                yield line, cells

    def _is_comment(self, cells: list[str]) -> bool:
        is_path = not _path_column(self.titles) or not any(cells[1:])
        return is_path and bool(cell_text(cells[0])) and not any(map(self._is_file, cells))

    def _delimited(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))
        # `csv` skips the spaces before a quoted cell, and refuses those after it.
        padding = re.compile(rf'(?<=") +(?=[{self.delimiter}\r\n]|$)')
        lines = (padding.sub("", line) for line in lines)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = self.start + 1
        try:
            for cells in reader:
                if (last := self.start + reader.line_num) > line:
                    self._refuse_swallowed_rows(cells, line, last)
                yield line, cells
                line = last + 1
        except csv.Error as problem:
            raise UsageError(
                f"{self.file}, line {line}: a quote opens a cell, and is not closed at that cell's "
                f"end ({problem}). {_CLOSE_QUOTE}"
            ) from None

    def _refuse_swallowed_rows(self, cells: list[str], line: int, last: int) -> None:
        """Refuse two stray quotes, which make one valid cell of all rows between them."""
        column = _path_column(self.titles)
        if column is None or re.search("[\r\n]", "".join(cells[column : column + 1])):
            swallowed = True
        else:
            broken = (each for cell in cells if len(each := re.split("\r\n?|\n", cell)) > 1)
            parts = [part.split(self.delimiter) for each in broken for part in each]
            if is_image("".join(cells[column : column + 1]).strip()):
                swallowed = any(is_image(trimmed(cell)) for each in parts for cell in each)
            else:  # an id looks like any other text
                swallowed = any(len(each) > 1 for each in parts)
        if swallowed:
            raise UsageError(
                f"{self.file}, line {line}: a quote opens a cell that takes in the rows up to line "
                f"{last}. {_CLOSE_QUOTE}"
            )


def _lines(file: Path, content: bytes | None = None) -> Iterator[str]:
    not_utf8 = f"{file} is not UTF-8. Save it as UTF-8, or as CSV UTF-8. Reading it failed"
    with (
        as_usage_error(not_utf8, UnicodeError),
        file.open("rb") if content is None else io.BytesIO(content) as binary,
        io.TextIOWrapper(binary, encoding="utf-8-sig", newline="") as text,
    ):
        while line := text.readline(_LONGEST_LINE):
            if "\0" in line:
                raise UnicodeError("it holds a null character")
            if len(line) == _LONGEST_LINE:
                raise ValueError(f"it has a line of over {_LONGEST_LINE:,} characters")
            yield line


def _path_column(titles: list[str]) -> int | None:
    number = column_for("path", titles)
    return column_for("id", titles) if number is None else number


def _no_path_column(file: Path, titles: list[str]) -> UsageError:
    if not titles:
        return UsageError(f"The file list {file} is empty.")
    return UsageError(f"{file} has no column called path. Its columns are {', '.join(titles)}.")


def _as_header(line: str) -> tuple[str, list[str]] | None:
    """Return the line's delimiter and titles, if one of the titles names the images."""
    delimiter = max(DELIMITERS, key=line.count)
    if _path_column(titles := _split(line, delimiter)) is not None:
        return delimiter if len(titles) > 1 else SPACE, titles
    titles = line.split()
    spaced = _path_column(titles) == 0 and _header_score(titles)[0] == len(titles)
    return (SPACE, titles) if spaced else None


def _header_score(titles: list[str]) -> tuple[int, int]:
    """Rank a possible header, to tell it from a heading such as Images or from a row."""
    return sum(map(conventions.has_role, titles)), sum(map(bool, titles))


def _split(line: str, delimiter: str) -> list[str]:
    """Split one line leniently, because it may be a heading with any quotes in it."""
    cells = next(csv.reader([line[: 1 << 16]], delimiter=delimiter, skipinitialspace=True), [])
    return list(map(trimmed, cells))


def _spaced(line: str, columns: int) -> list[str]:
    found = None if is_image(line.rstrip(_QUOTES)) else _PATH_AND_REST.fullmatch(line)
    if found:
        return [found[1], *found[2].rsplit(None, max(0, columns - 2))]
    return line.split(None, columns - 1) if columns > 1 and not _MENTION.search(line) else [line]


def trimmed(cell: str) -> str:
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] in _QUOTES and cell[-1] in _QUOTES
    return cell[1:-1].strip() if quoted else cell
