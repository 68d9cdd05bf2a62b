"""File lists, as VISSL's .npy or as text: each image that their rows name, once."""

import csv
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.broken import BROKEN_FILES, too_many_broken
from vissl_uota.data.listing import ImageList, Packer
from vissl_uota.data.sources.cells import BAR
from vissl_uota.data.sources.entries import Entry
from vissl_uota.data.sources.layout import Layout
from vissl_uota.data.sources.notes import summary
from vissl_uota.data.sources.paths import Names, Paths
from vissl_uota.data.sources.tables import ROBOFLOW_CLASSES, Row, Table, table_in
from vissl_uota.errors import UsageError

SUFFIXES = (".npy", ".txt", ".csv", ".tsv", ".lst", ".jsonl")
# The lists that Hugging Face and Roboflow put beside the images, each with its column of paths.
METADATA = {
    **dict.fromkeys(("metadata.csv", "metadata.jsonl"), "file_name"),
    ROBOFLOW_CLASSES: "filename",
}
_FIRST_ROWS = 100 * BROKEN_FILES


def listed(file: Path, prefixes: tuple[str, str] = ("", "")) -> ImageList:
    """Named from the list's folder. A row without a file stays, and counts as a broken image.

    Args:
        prefixes: The start of a path that is to be replaced, and what takes its place.
    """
    with _explained(file):
        images = _Images(table_in(file), prefixes)
    images.check_missing()
    found = images.found
    if found.entry(0).label is None:
        nearest = Layout(found.names()).nearest_class
        found = found.of_entries(e._replace(label=nearest(e.name)) for e in found.entries())
    elif images.missing:  # a last row such as "Total,12" must not add a class
        classes = {each.label for each in images.present()}
        kept = (e if e.label in classes else e._replace(label="") for e in found.entries())
        found = found.of_entries(kept)
    images.report(found.entries())
    return found


def is_metadata(file: Path) -> bool:
    """Whether it is one of `METADATA`, and not some other table of that name."""
    if file.name not in METADATA or not file.is_file():
        return False
    with _explained(file), file.open(encoding="utf-8-sig", errors="replace") as text:
        return METADATA[file.name] in text.readline(1 << 20)


def has_metadata(folder: Path) -> bool:
    return any(is_metadata(folder / name) for name in METADATA)


def metadata(file: Path, beside_class_folders: bool) -> list[Entry]:
    """What such a list says of the images that are there. Their folder tells which those are.

    Beside class folders, columns of yes and no are facts such as is_blurry, and no other classes.
    """
    with _explained(file):
        table = table_in(file)
        if beside_class_folders and not table.one_hot:
            table.one_hot = False
        images = _Images(table, ("", ""))
    images.report(found := list(images.present()))
    return found


class _Images:
    """
    Attributes:
        found: Packed as they are read, since a list may have millions of rows.
        missing: The rows that name no file that exists, each with the name that was looked for.
    """

    def __init__(self, table: Table, prefixes: tuple[str, str]) -> None:
        self._table, self._file, self.missing = table, table.file, list[Row]()
        packer, self._lines = Packer(), array("q")
        for row, found in self._located(prefixes):
            self.missing += [] if found else [row]
            labels, split, doubt = row.facts
            label = None if labels is None else BAR.join(labels)
            packer.add(Entry(row.path, label, split, doubt=doubt))
            self._lines.append(row.line)
        self.found = ImageList(self._file.parent, packer.buffer())
        if self._file.suffix.lower() != ".npy":  # VISSL's label files follow that row by row
            self.found = self.found.each_once(self._merged)

    def present(self) -> Iterator[Entry]:
        absent = {row.path for row in self.missing}
        return (each for each in self.found.entries() if each.name not in absent)

    def _located(self, prefixes: tuple[str, str]) -> Iterator[tuple[Row, bool]]:
        """Each row with its image's name, and whether that exists.

        Images are searched for by name only if no path leads to one, so that a missing file is
        never replaced by its namesake.
        """
        rows, paths = self._table.rows(), Paths(self._file.parent, *prefixes)
        first = list(islice(rows, _FIRST_ROWS))
        leading = any(paths.find(row.path)[1] for row in first)
        names = None if leading or all(r.path.startswith("/") for r in first) else Names(self._file)
        for row in chain(first, rows):
            place = f"{self._file}, line {row.line}"
            if not row.path:
                raise UsageError(f"{place}: the row names no file.")
            if names:
                name, found = names.find(row.path, row.facts.split, row.facts.labels or (), place)
            else:
                name, found = paths.find(row.path)
            yield row._replace(path=name), found
        if names:
            self._table.understood.append(str(names))

    def _merged(self, rows: list[int]) -> Entry:
        """The rows of one image, as in a list that has a row for each box."""
        entry = self.found.entry(rows[0])
        for row in rows[1:]:
            place = f"{self._file}, lines {self._lines[rows[0]]} and {self._lines[row]}"
            if entry.split != (other := self.found.entry(row)).split:
                raise UsageError(
                    f"{place}: {entry.name} is in the {entry.split or 'unnamed'} split and in the "
                    f"{other.split or 'unnamed'} split. An image that is trained on cannot be held "
                    "out, so give it one split."
                )
            entry = entry.with_labels_of(other, place)
        return entry

    def check_missing(self) -> None:
        file, missing, count = self._file, self.missing, len(self._lines)
        if not count:
            raise UsageError(f"The file list {file} is empty.")
        named = "".join(f"\n  line {row.line}: {file.parent / row.path}" for row in missing[:5])
        text = f"{len(missing):,} of {count:,} row(s) of {file} name a file that does not exist:"
        if too_many_broken(len(missing), count):
            raise UsageError(text + named)
        if missing:
            console.warn(text + named)

    def report(self, found: Iterable[Entry]) -> None:
        counts = [f"{len(self._lines):,} row(s)", summary(found)]
        counts += [f"{len(self.missing):,} row(s) without a file"] * bool(self.missing)
        parts = filter(None, [", ".join(self._table.understood), ", ".join(counts)])
        console.note(f"Read {self._file}: {'; '.join(parts)}.")


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except UnicodeError as problem:
        raise UsageError(f"{file} is not UTF-8. Save it as UTF-8, or as CSV UTF-8.") from problem
    except (OSError, TypeError, ValueError, EOFError, csv.Error) as problem:
        raise UsageError(f"{file} is not a list of image paths: {problem}.") from problem
