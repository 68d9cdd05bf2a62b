"""File lists (CSV, text, JSON Lines or VISSL's .npy): finding the image that each row names."""

import csv
import os
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from urllib.parse import unquote

from vissl_uota import console
from vissl_uota.data.decoding import BROKEN_FILES, too_many_broken
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources import folders
from vissl_uota.data.sources.box_columns import box_columns
from vissl_uota.data.sources.conventions import is_annotations_folder, is_split, parse_split
from vissl_uota.data.sources.entries import LABEL_SEPARATOR, Entry, split_overlap_error, summary
from vissl_uota.data.sources.foreign_paths import foreign_spellings, tails
from vissl_uota.data.sources.formulas import without_apostrophe
from vissl_uota.data.sources.limits import refuse_other_kind
from vissl_uota.data.sources.members import Members
from vissl_uota.data.sources.tables import ROBOFLOW_CLASSES, Table, open_table
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.file_types import TABLE_SUFFIXES, is_image

# The lists that Hugging Face and Roboflow put beside the images, each with its column of paths.
METADATA = dict.fromkeys(("metadata.csv", "metadata.jsonl"), b"file_name")
METADATA[ROBOFLOW_CLASSES] = b"filename"
_FIRST_ROWS = 100 * BROKEN_FILES
_SEARCH_DEPTH = 4
_MALFORMED = (OSError, TypeError, ValueError, EOFError, csv.Error)
_IF_MOVED = (
    "If the images or the list have moved, move them back, or replace the start of the paths in "
    "the list. A relative path starts at the list's folder."
)


def read_list(file: Path, prefixes: tuple[str, str] = ("", "")) -> ImageList:
    """Read a file list. A row whose file is missing stays in, and counts as a broken image.

    Args:
        file: The list. Images are named from its folder.
        prefixes: `(old, new)`. A path that starts with `old` starts with `new` instead.
    """
    rows = ListedImages(file, prefixes)
    if not rows.lines:
        raise UsageError(f"The file list {file} is empty.")
    if missing := rows.check_missing():
        console.warn(missing)
    images = rows.labelled()
    rows.report(images.entries())
    return images


def is_metadata(file: Path) -> bool:
    """Return whether `file` is one of `METADATA`, and not some other table of that name."""
    if file.name not in METADATA or not file.is_file():
        return False
    with as_usage_error(f"Cannot read {file}", OSError), file.open("rb") as content:
        return METADATA[file.name] in content.readline(1 << 20)


def has_metadata(folder: Path) -> bool:
    """Return whether one of `METADATA` lies directly in `folder`."""
    return any(is_metadata(folder / name) for name in METADATA)


def read_metadata(file: Path, beside_class_folders: bool) -> list[Entry]:
    """Read the labels and splits that one of `METADATA` gives to the images that exist.

    Args:
        file: The list.
        beside_class_folders: The images lie in class folders, so columns of yes and no are
            attributes such as is_blurry, and not one-hot classes.
    """
    rows = ListedImages(file, ("", ""), beside_class_folders)
    rows.report(entries := list(rows.present()))
    return entries


class ListedImages:
    """The images that the rows of a table name.

    Args:
        file: The list.
        prefixes: See `read_list`.
        beside_class_folders: See `read_metadata`.
        table: The list's table, if it is open already.

    Attributes:
        images: Each image once.
        by_row: Each row's image.
        lines: Each row's line number.
        missing: The name that was looked for, by line, for each row whose file does not exist.
    """

    def __init__(
        self,
        file: Path,
        prefixes: tuple[str, str] = ("", ""),
        beside_class_folders: bool = False,
        table: Table | None = None,
    ) -> None:
        self._file, self.lines, self.missing = file, array("q"), dict[int, str]()
        if file.suffix.lower() in TABLE_SUFFIXES and not table:
            refuse_other_kind(file, "a table")
        with as_usage_error(f"{file} is not a list of image paths", *_MALFORMED):
            self._table = table or open_table(file)
            if beside_class_folders and not self._table.one_hot:
                self._table.one_hot = False
            self.images = self.by_row = ImageList.of(file.parent, self._locate(prefixes))
        if self._file.suffix.lower() != ".npy":  # VISSL's label files follow that row by row
            self.images = self.images.deduplicate(self._merge)

    def labelled(self) -> ImageList:
        """Return `images` with their final labels, which the folders give if no column does."""
        images = self.images
        if len(images) and images.entry(0).label is None:
            nearest = folders.Layout(images.names()).nearest_class
            return images.of_entries(
                e._replace(label="" if e.location else nearest(e.name)) for e in images.entries()
            )
        if not self.missing:
            return images
        # A last row such as "Total,12" must not add a class.
        classes = {each.label for each in self.present()}
        kept = (e if e.label in classes else e._replace(label="") for e in images.entries())
        return images.of_entries(kept)

    def present(self) -> Iterator[Entry]:
        """Iterate over the images that exist."""
        absent = set(self.missing.values())
        return (each for each in self.images.entries() if each.name not in absent)

    def _locate(self, prefixes: tuple[str, str]) -> Iterator[Entry]:
        """Yield each row's entry under its image's name.

        Images are searched for by name only if no path leads to one, so that a missing file is
        never replaced by its namesake.
        """
        rows, paths = self._table.rows(), PathResolver(self._file.parent, *prefixes)
        first = list(islice(rows, _FIRST_ROWS))
        by_path = any(paths.find(entry.name)[1] for _, entry in first)
        absolute = all(entry.name.startswith("/") for _, entry in first)
        of_boxes = box_columns(self._table.titles) is not None
        search = None if by_path or (absolute and not of_boxes) else _NameSearch(self._file)
        for line, entry in chain(first, rows):
            place = f"{self._file}, line {line}"
            if not entry.name:
                raise UsageError(f"{place}: the row names no file.")
            if search and of_boxes:
                entry = entry._replace(name=search.known_tail(entry.name))
            found, exists = search.find(entry, place) if search else paths.find(entry.name)
            if not exists:
                self.missing[line] = found.name
            self.lines.append(line)
            yield entry._replace(name=found.name, location=found.location)
        if search:
            self._table.remarks.append(str(search))

    def _merge(self, rows: list[int]) -> Entry:
        """Merge the rows of one image, as in a list that has a row for each box."""
        entry = self.images.entry(rows[0])
        for row in rows[1:]:
            place = f"{self._file}, lines {self.lines[rows[0]]} and {self.lines[row]}"
            if entry.split != (other := self.images.entry(row)).split:
                raise split_overlap_error(
                    f"{place}: {entry.name} is in the {entry.split or 'unnamed'} split and in the "
                    f"{other.split or 'unnamed'} split"
                )
            entry = entry.merge_labels(other, place)
        return entry

    def check_missing(self) -> str:
        """Refuse a list that has lost too many files. For a few, return a warning's text."""
        file, missing, count = self._file, list(self.missing.items()), len(self.lines)
        named = "".join(f"\n  line {line}: {file.parent / name}" for line, name in missing[:5])
        text = f"{len(missing):,} of {count:,} row(s) of {file} name a file that does not exist:"
        if too_many_broken(len(missing), count):
            raise UsageError(f"{text}{named}\n{_IF_MOVED}")
        return text + named if missing else ""

    def report(self, entries: Iterable[Entry]) -> None:
        """Tell the user how the list was understood, and sum up its `entries`."""
        counts = f"{len(self.lines):,} row(s), {summary(entries)}"
        if self.missing:
            counts += f", {len(self.missing):,} row(s) without a file"
        parts = filter(None, [", ".join(self._table.remarks), counts])
        console.note(f"Read {self._file}: {'; '.join(parts)}.")


class PathResolver:
    """Finds the file that a path names.

    Relative paths start at the list's folder, unless the first that is found is only in the working
    directory.

    Args:
        folder: The list's folder.
        old: A prefix of paths that is replaced.
        new: What replaces it.
    """

    def __init__(self, folder: Path, old: str, new: str) -> None:
        self._folder, self._old, self._new = str(folder), old, new
        self._bases = ["", str(Path.cwd())]
        self._members = Members(folder)

    def find(self, path: str) -> tuple[Entry, bool]:
        """Return the image, named from the list's folder, and whether it exists."""
        if path.startswith(self._old):
            path = self._new + path.removeprefix(self._old)
        for base in self._bases:
            for spelling in self._spellings(path):
                name = os.path.join(base, spelling).removeprefix("./")  # noqa: PTH118
                is_file = os.path.isfile(os.path.join(self._folder, name))  # noqa: PTH113, PTH118
                if found := Entry(name) if is_file else self._members.find(name):
                    self._bases = self._bases if spelling.startswith("/") else [base]
                    return found, True
        return Entry(os.path.join(self._bases[0], path)), False  # noqa: PTH118

    @staticmethod
    def _spellings(path: str) -> Iterator[str]:
        yield path
        yield unquote(without_apostrophe(path), errors="surrogateescape")
        path = os.path.expanduser(path.replace("\\", "/"))  # noqa: PTH111
        yield from (unicodedata.normalize(form, path) for form in ("NFC", "NFD"))


class _NameSearch:
    """Finds images for a list that omits their folder or extension, as Kaggle's do.

    The images lie below the list's folder. Those of train.csv are looked for in train/ or
    train_images/, if there is such a folder.
    """

    def __init__(self, file: Path) -> None:
        images = folders.walk(file.parent, depth=_SEARCH_DEPTH)
        names = [n for n in images if not any(map(is_annotations_folder, n.split("/")[:-1]))]
        self._used: set[str] = set()
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for name in _in_split(names, parse_split(file.stem)[0]):
            self._by_stem[_without_suffix(name.rpartition("/")[2])].append(name)

    def __str__(self) -> str:
        return f"images found by name in {os.path.commonpath(self._used or ['']) or '.'}/"

    def known_tail(self, path: str) -> str:
        """Return the longest end of another machine's path that is also the end of an image's."""
        for tail in (each for spelt in foreign_spellings(path) for each in tails(spelt)):
            namesakes = self._by_stem.get(_without_suffix(tail.rpartition("/")[2]), [])
            if any(f"/{_as_long_as(tail, name)}".endswith(f"/{tail}") for name in namesakes):
                return tail
        return path

    def find(self, entry: Entry, place: str) -> tuple[Entry, bool]:
        """Return an image and whether it exists. Split and label decide among namesakes."""
        path, labels = entry.name, set((entry.label or "").split(LABEL_SEPARATOR))
        wanted = unicodedata.normalize("NFC", path.replace("\\", "/")).removeprefix("./")
        namesakes = self._by_stem.get(_without_suffix(wanted.rpartition("/")[2]), [])
        found = [n for n in namesakes if f"/{_as_long_as(wanted, n)}".endswith(f"/{wanted}")]
        if len(found) > 1:
            found = _in_split(found, entry.split)
            found = [each for each in found if labels & set(each.split("/")[:-1])] or found
        if len(found) > 1:
            raise UsageError(
                f"{place}: {path} could be {found[0]} or {found[1]}. Give each image's path from "
                "the list's folder, with its extension."
            )
        self._used.update(name.rpartition("/")[0] for name in found)
        return Entry(found[0] if found else path), bool(found)


def _in_split(names: list[str], split: str) -> list[str]:
    """Return the names in a folder of that split, or all of them if there is no such folder.

    train_images/ is preferred to train_masks/.
    """

    def inside(name: str, only_split: bool) -> bool:
        steps = name.split("/")[:-1]
        return any(parse_split(s)[0] == split and (is_split(s) or not only_split) for s in steps)

    for only_split in (True, False) if split else ():
        if found := [name for name in names if inside(name, only_split)]:
            return found
    return names


def _without_suffix(name: str) -> str:
    return unicodedata.normalize("NFC", name.rpartition(".")[0] if is_image(name) else name)


def _as_long_as(wanted: str, name: str) -> str:
    return unicodedata.normalize("NFC", name) if is_image(wanted) else _without_suffix(name)
