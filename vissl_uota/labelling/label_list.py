"""The CSV file of images and their labels, which `pick`, the page and a spreadsheet all edit."""

import csv
import fcntl
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from vissl_uota.data.collection import divide
from vissl_uota.data.labels import check_class_name
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.conventions import stated_split
from vissl_uota.data.sources.formulas import inert
from vissl_uota.data.sources.lists import ListedImages
from vissl_uota.data.sources.tables import SPACE, TextTable
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.file_types import TABLE_SUFFIXES
from vissl_uota.files import atomic_write, is_stream
from vissl_uota.labelling.row_paths import as_cell, image_path, portable
from vissl_uota.labelling.sheet import Sheet

__all__ = ["Change", "LabelList", "Row", "check_class_name"]
_TITLES = ("path", "label", "split")


class Row(NamedTuple):
    """One image of the list.

    Attributes:
        path: The cell's text, which identifies the row.
        label: The class as `classify` reads it, or "" if there is none.
        split: "train", "val" or "test".
    """

    path: str
    label: str
    split: str


class Change(NamedTuple):
    """A `new` label for the row `path`, whose label was `old` when it was last read."""

    path: str
    old: str
    new: str


class LabelList:
    """A list with the columns path, label and split. Nothing of it is kept between two calls.

    A change rewrites only the cells that it concerns. An image on several rows is one `Row`, and a
    new label goes to all of them.

    Args:
        file: The list, which need not exist yet.
    """

    def __init__(self, file: Path) -> None:
        self.file = file

    def read(self) -> tuple[list[Row], ImageList]:
        """Return the rows, and their images in the same order. A missing file is a broken image."""
        version = _Version(self.file, self._content())
        version.listed.check_missing()
        return version.rows, version.images

    def set_labels(self, changes: Sequence[Change]) -> list[Change]:
        """Save new labels. Return the changes not made, because the row no longer has `old`."""
        with self._in_turn():
            while True:
                content = self._content()
                edited, refused = _Version(self.file, content).with_labels(changes)
                if edited is None or self._replace(content, edited):
                    return refused

    def add(self, images: ImageList, split: str) -> None:
        """Append a row with a blank label for each image that the list does not have yet."""
        split = stated_split(split, str(self.file))
        _Version(self.file, self._content()).listed.check_missing()  # before anything is created
        with as_usage_error(f"Cannot write {self.file}", OSError):
            self.file.parent.mkdir(parents=True, exist_ok=True)
            paths = [image_path(images, index, self.file) for index in range(len(images))]
        with self._in_turn():
            while True:
                content = self._content()
                if self._replace(content, _Version(self.file, content).with_images(paths, split)):
                    return

    def _content(self) -> bytes:
        if self.file.suffix.lower() not in TABLE_SUFFIXES:
            raise UsageError(f"{self.file} is no list that labels can be saved in. Name a .csv.")
        with as_usage_error(f"Cannot read {self.file}", OSError), suppress(FileNotFoundError):
            if is_stream(self.file):
                raise UsageError(f"{self.file} is no file. Name a .csv.")
            return self.file.read_bytes()
        return b""

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        """Lock the list's folder, since the file itself is replaced, and flush it afterwards."""
        with as_usage_error(f"Cannot write {self.file}", OSError):
            folder = os.open(self.file.resolve().parent, os.O_RDONLY)
            try:
                with suppress(OSError):  # a disk without locks
                    fcntl.flock(folder, fcntl.LOCK_EX)
                yield
                with suppress(OSError):  # nor can every disk flush a folder
                    os.fsync(folder)
            finally:
                with suppress(OSError):  # or a worker that was forked meanwhile would keep it
                    fcntl.flock(folder, fcntl.LOCK_UN)
                os.close(folder)

    def _replace(self, content: bytes, edited: bytes) -> bool:
        """Save `edited`, unless a spreadsheet, which takes no lock, has just replaced `content`."""
        if self._content() != content:
            return False
        if content and not os.access(self.file, os.W_OK):
            raise UsageError(f"Cannot write {self.file}: it is read-only.")
        if edited != content:
            with atomic_write(self.file.resolve()) as file:
                file.write(edited)
        return True


class _Version:
    """One content of the list, as the reader understands it, and edited copies of that content.

    Each copy is read back before it is returned, so no edit can change what another row means.

    Attributes:
        listed: The reader's result.
        rows: A row for each image.
        images: Their images.
    """

    def __init__(self, file: Path, content: bytes) -> None:
        if not content.decode("utf-8-sig", "replace").strip():
            delimiter = "\t" if file.suffix.lower() == ".tsv" else ","
            content = f"{delimiter.join(_TITLES)}\n".encode()
        with as_usage_error(f"{file} is not a list of image paths", ValueError, csv.Error):
            table = TextTable(file, content)
        if not table.titles or (table.delimiter == SPACE and len(table.titles) > 1):
            raise UsageError(f"{file} is no CSV list with a header, such as {','.join(_TITLES)}.")
        self.listed = ListedImages(file, table=table)
        assert table.columns
        self._file, self._content, self._table, self._columns = file, content, table, table.columns
        if several := self._columns.classes or self._columns.other_labels:
            raise UsageError(
                f"{file} has labels in several columns, such as {several[0]}. Labels are saved in "
                "a single column, so give it one that is called label."
            )
        self.images = self.listed.labelled()
        if not self._columns.label and len({each.label for each in self.images.entries()}) == 1:
            blank = (each._replace(label="") for each in self.images.entries())
            self.images = self.images.of_entries(blank)  # a folder that holds all is no class
        self._lines = defaultdict[str, list[int]](list)  # by the image's file, in the rows' order
        for image, line in zip(self.listed.by_row.files(), self.listed.lines, strict=True):
            self._lines[image].append(line)
        self._paths = {line: str(cells[table.path_title]) for line, cells in table.records()}
        parts = divide(self.images, labelled=True, from_list=True) if len(self.images) else {}
        splits = {name: split for split, part in parts.items() for name in part().names()}
        self.rows = [
            Row(self._paths[lines[0]], entry.class_name, splits[entry.name] or "train")
            for lines, entry in zip(self._lines.values(), self.images.entries(), strict=True)
        ]

    def with_labels(self, changes: Sequence[Change]) -> tuple[bytes | None, list[Change]]:
        """Return the content with the changes that still apply, or None, and the other changes."""
        groups = list(self._lines.values())
        numbers = {self._paths[line]: n for n, lines in enumerate(groups) for line in lines}
        labels, refused = dict[int, str](), []
        for change in changes:
            number = numbers.get(change.path)
            if number is not None and labels.get(number, self.rows[number].label) == change.old:
                labels[number] = change.new
            else:
                refused.append(change)
        if not labels:
            return None, refused
        sheet, title = self._sheet()
        for number, label in labels.items():
            for line in groups[number]:
                sheet.set(line, title, str(inert(label)))
        saved = _Version(self._file, bytes(sheet))
        if list(saved._lines) != list(self._lines):
            raise self._unfit("labels")
        for number, label in labels.items():
            if saved.listed.images.entry(number).label != label:
                raise UsageError(f"{self._file} cannot keep the label {label!r} as it is spelt.")
        return bytes(sheet), refused

    def with_images(self, paths: Sequence[Path], split: str) -> bytes:
        """Return the content with a blank row of `split` for each new one of `paths`."""
        known = set(files := list(map(os.path.realpath, self._lines)))
        new = {real: path for path in paths if (real := os.path.realpath(path)) not in known}
        relative = [portable(path, self._file.parent) for path in new.values()]
        # The user's rows may start at the working folder, or be bare names that are searched for.
        for spelt in (relative, list(new.values()), [Path(path.name) for path in new.values()]):
            saved = _Version(self._file, content := self._appended(spelt, split))
            if (
                list(map(os.path.realpath, saved._lines)) == [*files, *new]
                and saved.rows[: len(files)] == self.rows
                and all(row.split == split for row in saved.rows[len(files) :])
            ):
                return content
        raise self._unfit(f"new rows of the {split} split")

    def _appended(self, paths: Sequence[Path], split: str) -> bytes:
        sheet, flags = self._sheet()[0], self._columns.flags
        if not (titles := self._columns.splits) and not flags:
            titles = ["split"]
        if not any(each.split for each in self.images.entries()):
            for title in titles:
                sheet.set_column(title, self._by_line([row.split for row in self.rows]))
        cells = dict.fromkeys(titles, split) | {t: str(s == split) for t, s in flags.items()}
        for path in paths:
            sheet.append(cells | {self._table.path_title: as_cell(path)})
        return bytes(sheet)

    def _sheet(self) -> tuple[Sheet, str]:
        """Return the text to edit, and the title of its label column, which is added if need be."""
        sheet = Sheet(self._table, self._content, list(self.listed.lines))
        if not self._columns.label:
            sheet.set_column("label", self._by_line([str(inert(row.label)) for row in self.rows]))
        return sheet, self._columns.label or "label"

    def _by_line(self, texts: list[str]) -> list[str]:
        """Repeat each image's text for all of its rows."""
        pairs = zip(self._lines.values(), texts, strict=True)
        by_line = {line: text for lines, text in pairs for line in lines}
        return [by_line[line] for line in self.listed.lines]

    def _unfit(self, what: str) -> UsageError:
        return UsageError(
            f"{self._file} cannot take {what} without being misread, and is unchanged. Give it one "
            f"header with the columns {', '.join(_TITLES)}, and paths that start at its folder."
        )
