"""Parquet files as Hugging Face datasets store images: a column of `bytes` and `path`."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from vissl_uota.data.sources import pieces
from vissl_uota.data.sources.cells import BAR, text_of
from vissl_uota.data.sources.columns import Columns
from vissl_uota.data.sources.entries import Entry, NoImages
from vissl_uota.data.sources.notes import Notes
from vissl_uota.data.sources.vocabulary import column_for
from vissl_uota.errors import UotaError, UsageError
from vissl_uota.extras import import_extra
from vissl_uota.files import atomic_write
from vissl_uota.locations import cache_folder

KIND, SUFFIX = "parquet", ".parquet"
_ROWS_AT_ONCE = 64


def entries(root: Path, name: str, notes: Notes) -> Iterator[Entry]:
    """Reads no image. One is called `ROW/PATH` within its file."""
    file = root / name
    with _explained(file), _library().ParquetFile(file) as table:
        image, content = _image_column(table, file)
        titles, classes = _plain_columns(table), _class_names(table)
        columns = Columns(titles, lambda: _records(table, titles, classes, file), file)
        leaves = (table.schema.column(n).path for n in range(len(table.schema)))
        wanted = [*columns.used, *[f"{image}.path"] * (f"{image}.path" in leaves)]
        records, number = _records(table, wanted, classes, file), 0
        for group in range(table.num_row_groups):
            for row in range(table.metadata.row_group(group).num_rows):
                record = next(records)
                labels, split, doubt = columns.read(record, f"{file}, row {number}")
                named = record.get(columns.label or "")
                if columns.label in classes and isinstance(named, str):  # even if it reads NA
                    labels, doubt = (named,), ""
                member = f"{number}/{Path(record.get(f'{image}.path') or '').name}".rstrip("/")
                where, label = f"{group} {row} {content}", BAR.join(labels or ())
                entry = Entry.inside(name, member, KIND, where, label)
                yield entry._replace(split=split, doubt=doubt)
                number += 1
        notes.understood[", ".join(filter(None, [f"images in {image!r}", str(columns)]))] = None


def _records(
    table: Any, titles: list[str], classes: dict[str, list[str]], file: Path
) -> Iterator[dict[str, Any]]:
    """Those columns of each row, with a class's name in place of its number."""
    first = 0
    for group in range(table.num_row_groups):
        count = table.metadata.row_group(group).num_rows
        cells = table.read_row_group(group, titles, use_threads=False).flatten().to_pydict()
        for title in cells.keys() & classes.keys():
            cells[title] = [
                _class_name(value, classes[title], f"{file}, row {row}")
                for row, value in enumerate(cells[title], first)
            ]
        yield from ({title: each[row] for title, each in cells.items()} for row in range(count))
        first += count


def read(file: str, where: str) -> bytes:
    """Parquet gives only whole groups of rows, so each group is indexed when it is first met."""
    group, row, column = map(int, where.split())
    descriptor = os.open(file, os.O_RDONLY)
    try:
        status = os.fstat(descriptor)
        version = f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}"
        index = f"{_folder(os.environ.get('VISSL_UOTA_CACHE'))}/{version}/{column}-{group}"
        try:
            return pieces.read(index, row, descriptor)
        except (FileNotFoundError, NotADirectoryError):
            _write_index(Path(index), file, version, group, column)
            return pieces.read(index, row, descriptor)
    finally:
        os.close(descriptor)


@lru_cache(1)
def _folder(_chosen: str | None) -> str:
    return str(cache_folder() / "parquet")


def _write_index(index: Path, file: str, version: str, group: int, column: int) -> None:
    metadata = _metadata(file, version)
    chunk = metadata.row_group(group).column(column)
    start = min(filter(None, (chunk.dictionary_page_offset, chunk.data_page_offset)))

    def images() -> Iterator[bytes]:
        options = {"metadata": metadata, "buffer_size": 1 << 20, "pre_buffer": False}
        with _explained(file), _library().ParquetFile(file, **options) as table:
            for rows in table.iter_batches(_ROWS_AT_ONCE, [group], [chunk.path_in_schema], False):
                values = rows.column(0)
                values = values.flatten()[0] if values.type.num_fields else values
                yield from (each.as_py() or b"" for each in values)

    try:
        index.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(index) as out:
            pieces.write(out, images(), metadata.row_group(group).num_rows, Path(file), start)
    except OSError as problem:
        raise UotaError(
            f"Cannot keep an index of {file} in {index.parent}: {problem.strerror}. The "
            "environment variable VISSL_UOTA_CACHE names another folder."
        ) from problem


@lru_cache(8)
def _metadata(file: str, _version: str) -> Any:
    with _explained(file):
        return _library().read_metadata(file)


def _image_column(table: Any, file: Path) -> tuple[str, int]:
    """Its title, and the number of the leaf that has its bytes."""
    found = {}
    for number in range(len(table.schema)):
        leaf = table.schema.column(number)
        binary = leaf.physical_type == "BYTE_ARRAY" and leaf.logical_type.type == "NONE"
        if binary and not leaf.max_repetition_level:
            found[leaf.path.removesuffix(".bytes")] = number
    if not found:
        raise NoImages(
            f"{file} has no column of images. Its columns are "
            f"{', '.join(table.schema_arrow.names)}, and none holds a file's bytes."
        )
    chosen = column_for("path", list(found)) if len(found) > 1 else 0
    if chosen is None:
        raise UsageError(
            f"{file} is ambiguous: {' and '.join(found)} could each be the column of images. "
            "Call one of them image."
        )
    return list(found.items())[chosen]


def _plain_columns(table: Any) -> list[str]:
    """The titles of those that hold numbers or text, or lists of them."""
    types, titles = import_extra("pyarrow.types", "parquet", "Parquet"), []
    for field in table.schema_arrow:
        kind = field.type.value_type if hasattr(field.type, "value_type") else field.type
        if not (types.is_nested(kind) or types.is_binary(kind) or types.is_large_binary(kind)):
            titles.append(field.name)
    return titles


def _class_names(table: Any) -> dict[str, list[str]]:
    """Those of each column that is a `ClassLabel`, or a list of them."""
    facts = json.loads((table.schema_arrow.metadata or {}).get(b"huggingface", b"{}"))
    found = {}
    for title, feature in facts.get("info", {}).get("features", {}).items():
        feature = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        if isinstance(names := feature.get("names"), list) and names:
            found[title] = names
    return found


def _class_name(value: object, classes: list[str], place: str) -> object:
    """-1 is Hugging Face's mark for none."""
    if isinstance(value, list):
        return [_class_name(each, classes, place) for each in value]
    if isinstance(value, str) or not (number := text_of(value)):
        return value
    if value != -1 and value not in range(len(classes)):
        raise UsageError(f"{place}: the label {value} is none of its {len(classes)} classes.")
    return None if value == -1 else classes[int(number)]


def _library() -> Any:
    import_extra("pyarrow", "parquet", "Parquet")
    return import_extra("pyarrow.parquet", "parquet", "Parquet")


@contextmanager
def _explained(file: Path | str) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except (OSError, ValueError, NotImplementedError) as problem:
        cause = " ".join(str(problem).split())
        raise UsageError(f"{file} is cut short, damaged or no Parquet file: {cause}") from problem
