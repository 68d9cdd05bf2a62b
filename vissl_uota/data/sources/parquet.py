"""Parquet files as Hugging Face datasets store images: a column of `bytes` and `path`."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from vissl_uota.data.sources import pieces
from vissl_uota.data.sources.entries import Entry, NoImages
from vissl_uota.data.sources.vocabulary import column_for, stated_split
from vissl_uota.errors import UotaError, UsageError
from vissl_uota.extras import import_extra
from vissl_uota.files import atomic_write
from vissl_uota.locations import cache_folder

KIND, SUFFIX = "parquet", ".parquet"
_ROWS_AT_ONCE = 64


def entries(root: Path, name: str) -> Iterator[Entry]:
    """Reads no image. One is called `ROW/PATH` within its file."""
    file = root / name
    with _explained(file), _library().ParquetFile(file) as table:
        titles = table.schema_arrow.names
        image, content = _image_column(table, file)
        label, split = (
            None if number is None else titles[number]
            for number in (column_for(role, titles) for role in ("label", "split"))
        )
        classes, first = _class_names(table, label), 0
        named = f"{image}.path" in (table.schema.column(n).path for n in range(len(table.schema)))
        wanted = [each for each in (named and f"{image}.path", label, split) if each]
        for group in range(table.num_row_groups):
            count = table.metadata.row_group(group).num_rows
            cells = table.read_row_group(group, wanted, use_threads=False).flatten().to_pydict()
            paths, labels, splits = (
                cells.get(key, [None] * count) for key in (f"{image}.path", label, split)
            )
            for row in range(count):
                place = f"{file}, row {first + row}"
                member = f"{first + row}/{Path(paths[row] or '').name}".rstrip("/")
                text = _label(labels[row], classes, place)
                entry = Entry.inside(name, member, KIND, f"{group} {row} {content}", text)
                yield entry._replace(split=stated_split(str(splits[row]), place) if split else "")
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


def _class_names(table: Any, label: str | None) -> list[str]:
    """Those of a `ClassLabel`."""
    facts = json.loads((table.schema_arrow.metadata or {}).get(b"huggingface", b"{}"))
    feature = facts.get("info", {}).get("features", {}).get(label)
    return feature.get("names", []) if isinstance(feature, dict) else []


def _label(value: object, classes: list[str], place: str) -> str:
    """-1 is Hugging Face's mark for none."""
    if isinstance(value, float) and value.is_integer():  # pandas' whole numbers, beside gaps
        value = int(value)
    if not isinstance(value, str | int) or (classes and value == -1):
        return ""
    if not classes or isinstance(value, str):
        return str(value).strip()
    if value not in range(len(classes)):
        raise UsageError(f"{place}: the label {value} is none of its {len(classes)} classes.")
    return classes[value]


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
