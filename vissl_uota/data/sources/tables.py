"""The rows of a list as people and spreadsheets save it: paths, with labels and splits or not."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from vissl_uota.data.sources.entries import IMAGE_SUFFIXES, is_image
from vissl_uota.data.sources.vocabulary import COLUMNS, column_for, is_split
from vissl_uota.errors import UsageError

_DELIMITERS, _QUOTES = "\t;,|", "\"'\u201c\u201d\u2018\u2019"
_SPACE = " "  # stands for a path that may hold spaces, with its label after it
_SUFFIX = f"(?:{'|'.join(map(re.escape, IMAGE_SUFFIXES))})"
_MENTION = re.compile(rf"{_SUFFIX}\b", re.IGNORECASE)
_PATH_AND_REST = re.compile(rf"(.*{_SUFFIX}[{_QUOTES}]?)\s+(.*)", re.IGNORECASE)
_HEAD, _LONGEST_LINE = 50, 1 << 20
_ADD_HEADER = "Add a header, such as path,label,split."


class Row(NamedTuple):
    """None stands for a column that the list does not have."""

    line: int
    path: str
    label: str | None = None
    split: str | None = None


class _Layout(NamedTuple):
    """`skipped` counts the lines above the first row, such as a title and the header."""

    skipped: int
    delimiter: str
    header: list[str]


def rows(file: Path) -> Iterator[Row]:
    with file.open(encoding="utf-8-sig", newline="") as text:
        lines = _lines(text)
        head = list(islice(lines, _HEAD))
        layout = _layout(head, file)
        cells = _cells(chain(head[layout.skipped :], lines), layout)
        if layout.header:
            yield from _by_header(cells, layout, file)
        else:
            labelled = any(any(each[1:]) for _, each in _cells(head[layout.skipped :], layout))
            yield from _by_content(cells, labelled, file)


def _lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(_LONGEST_LINE):
        if "\0" in line:
            raise UnicodeError
        if len(line) == _LONGEST_LINE:
            raise ValueError(f"it has a line of over {_LONGEST_LINE:,} characters")
        yield line


def _layout(head: list[str], file: Path) -> _Layout:
    def is_file(line: str) -> bool:
        return any(os.path.isfile(base / _trimmed(line)) for base in (file.parent, Path()))  # noqa: PTH113

    first = next((n for n, line in enumerate(head) if _MENTION.search(line) or is_file(line)), None)
    for number in range(len(head)) if first is None else reversed(range(first)):
        if header := _as_header(head[number], number):
            return header
    if first is None or is_file(head[first]):
        return _Layout(first or 0, _SPACE, [])
    for delimiter in _DELIMITERS:
        cells = _split(head[first], delimiter)
        if len(cells) > 1 and any(map(is_image, cells)):
            above = _split(head[first - 1], delimiter) if first else []
            if sum(map(bool, above)) > 1:
                raise UsageError(
                    f"{file} has no column called path. Its columns are {', '.join(above)}."
                )
            return _Layout(first, delimiter, [])
    return _Layout(first, _SPACE, [])


def _as_header(line: str, number: int) -> _Layout | None:
    delimiter = max(_DELIMITERS, key=line.count)
    if column_for("path", titles := _split(line, delimiter)) is not None:
        return _Layout(number + 1, delimiter if len(titles) > 1 else _SPACE, titles)
    titles = line.split()
    known = [column_for(role, titles) for role in COLUMNS]
    spaced = known[0] == 0 and sum(each is not None for each in known) == len(titles)
    return _Layout(number + 1, _SPACE, titles) if spaced else None


def _split(line: str, delimiter: str) -> list[str]:
    return next(_cells([line], _Layout(0, delimiter, [])), (0, []))[1]


def _cells(lines: Iterable[str], layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    """Of each row that holds anything, with its line's number."""
    if layout.delimiter == _SPACE:
        found = ((n, _spaced(line.strip(), len(layout.header))) for n, line in enumerate(lines, 1))
    else:
        table = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True)
        found = ((table.line_num, row) for row in table)
    for line, cells in found:
        cells = list(map(_trimmed, cells))
        if any(cells) and cells != layout.header:
            yield layout.skipped + line, cells


def _spaced(line: str, columns: int) -> list[str]:
    found = None if is_image(line.rstrip(_QUOTES)) else _PATH_AND_REST.fullmatch(line)
    return [found[1], *found[2].rsplit(None, max(0, columns - 2))] if found else [line]


def _trimmed(cell: str) -> str:
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] in _QUOTES and cell[-1] in _QUOTES
    return cell[1:-1].strip() if quoted else cell


def _by_header(
    cells: Iterable[tuple[int, list[str]]], layout: _Layout, file: Path
) -> Iterator[Row]:
    header = layout.header
    columns = [column_for(role, header) for role in COLUMNS]
    # Folders must not stand in for labels that are in a column of another name.
    unlabelled = "" if sum(map(bool, header)) > 1 + (columns[2] is not None) else None
    for line, row in cells:
        if any(row[len(header) :]):
            raise UsageError(
                f"{file}, line {line}: the row has more cells than the header. Put quotes around "
                f"a cell that holds {layout.delimiter!r}."
            )
        path, label, split = (None if n is None else [*row[n:], ""][0] for n in columns)
        yield Row(line, path or "", unlabelled if label is None else label, split)


def _by_content(
    cells: Iterable[tuple[int, list[str]]], labelled: bool, file: Path
) -> Iterator[Row]:
    """The cell that ends as an image does is the path. The others are a label, then a split."""
    endings: set[str] = set()  # of the labels, where a split after a space would be
    for line, row in cells:
        others = list(filter(None, row))
        others.remove(path := next(filter(is_image, others), others[0]))
        split = others.pop() if len(row) > 2 and others and is_split(others[-1]) else None
        if len(others) > 1 or any(map(is_image, others)):
            raise UsageError(f"{file}, line {line}: cannot tell which cell is which. {_ADD_HEADER}")
        endings.update(each.split()[-1] for each in others if len(endings) < 5)
        yield Row(line, path, others[0] if others else "" if labelled else None, split)
    if len(endings) > 1 and all(map(is_split, endings)):
        raise UsageError(
            f"{file} is ambiguous: {' and '.join(sorted(endings))} could be labels or splits. "
            + _ADD_HEADER
        )
