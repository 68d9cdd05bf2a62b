"""Parquet files as Hugging Face datasets store images: a column of `bytes` and `path`.

Parquet can only be read a row group at a time, and training needs single images in random order.
So the first read of a row group extracts its images to one file in the cache folder. That file
holds `rows + 1` int64 offsets, and then the images' bytes. The extracted files take as much room
as the images do, and can be deleted between runs.
"""

import fcntl
import json
import os
import re
import shutil
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from vissl_uota.data.sources.columns import Columns, cell_text
from vissl_uota.data.sources.conventions import column_for
from vissl_uota.data.sources.entries import Entry, NoImages, ScanLog
from vissl_uota.errors import UotaError, UsageError, as_usage_error, cause_of
from vissl_uota.extras import import_extra
from vissl_uota.files import DAY, atomic_write
from vissl_uota.locations import cache_folder

KIND, SUFFIX = "parquet", ".parquet"
_ARROW_ERRORS = (OSError, ValueError, NotImplementedError)
_EXTRACTS = re.compile(r"\d+-\d+--?\d+-\d{16,}")  # as `version` names them
_BATCH_ROWS = 64  # a row group may be larger than the memory


def scan(root: Path, name: str, log: ScanLog) -> Iterator[Entry]:
    """Yield the images of the file `root / name`, without reading them. Each is `ROW/PATH`."""
    file = root / name
    with _open(file) as table:
        image, column = _image_column(table, file)
        titles, classes = _plain_columns(table), _class_names(table)
        columns = Columns(titles, lambda: _records(table, titles, classes, file), file)
        sizes = (table.metadata.row_group(n).num_rows for n in range(table.num_row_groups))
        rows = ((group, row) for group, size in enumerate(sizes) for row in range(size))
        records = _records(table, [*columns.used, f"{image}.path"], classes, file)
        for number, ((group, row), record) in enumerate(zip(rows, records, strict=True)):
            entry = columns.read(record, f"{file}, row {number}")
            label = record.get(columns.label or "")
            if columns.label in classes and isinstance(label, str):  # even if it reads NA
                entry = entry._replace(label=label, label_error="")
            member = f"{number}/{Path(record.get(f'{image}.path') or '').name}".rstrip("/")
            entry = entry._replace(label=entry.label or "")
            yield entry.in_container(name, member, KIND, f"{group} {row} {column}")
    log.remarks.append(", ".join(filter(None, [f"images in {image!r}", str(columns)])))
    log.remarks.append(f"each is copied to {cache_folder() / KIND} when it is first read")


def read(file: str, address: str) -> bytes:
    """Read one image. `address` is its row group, row and column, as `scan` wrote them."""
    group, row, column = map(int, address.split())
    path = cache_folder().joinpath(KIND, version(file), f"{column}-{group}.images")
    try:
        images = path.open("rb", buffering=0)
    except OSError:  # it was never extracted, or has been cleaned up
        _extract(Path(file), group, column, path)
        images = path.open("rb", buffering=0)
    with images:
        (table_size,) = struct.unpack("<q", images.read(8))
        if 8 * (row + 2) > table_size:
            raise OSError("its Parquet file has lost rows since it was listed")
        start, end = struct.unpack("<2q", os.pread(images.fileno(), 16, 8 * row))
        return os.pread(images.fileno(), end - start, start)


def version(file: Path | str) -> str:
    """Return a name that changes whenever the file does, even if its mtime is set back."""
    status = os.stat(file)  # noqa: PTH116
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


def _extract(file: Path, group: int, column: int, path: Path) -> None:
    """Write the images of a row group to `path`, which appears only once it is complete."""
    try:
        _remove_stale_extracts(path.parent.parent)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.with_suffix(".lock").open("w") as lock:
            with suppress(OSError):  # without locks, several processes may do the same work
                fcntl.flock(lock, fcntl.LOCK_EX)
            if path.exists():
                return
            with suppress(OSError):
                path.with_name("source").symlink_to(file.absolute())
            metadata = _metadata(file, path.parent.name)
            with atomic_write(path) as out:
                offsets = [out.seek(8 * (metadata.row_group(group).num_rows + 1))]
                for image in _images(file, metadata, group, column):
                    offsets.append(offsets[-1] + out.write(image))
                out.seek(0)
                out.write(struct.pack(f"<{len(offsets)}q", *offsets))
    except OSError as problem:
        raise UotaError(
            f"Cannot extract the images of {file} to {path.parent}: {cause_of(problem)}. They "
            "need as much room as the file. The variable VISSL_UOTA_CACHE names another folder."
        ) from problem


@cache  # once in a process is enough
def _remove_stale_extracts(parent: Path) -> None:
    """Delete the extracts of files that have changed or are gone.

    They are kept for a day, because another host may be reading a file that only it can see.
    """
    for folder in parent.glob("*"):
        if not _EXTRACTS.fullmatch(folder.name):  # the cache may lie among the user's own files
            continue
        with suppress(OSError):
            current = (folder / "source").exists() and version(folder / "source") == folder.name
            if not current and time.time() - folder.stat().st_mtime > DAY:
                shutil.rmtree(folder)


def _images(file: Path, metadata: Any, group: int, column: int) -> Iterator[bytes]:
    title = metadata.schema.column(column).path
    with _open(file, metadata=metadata, buffer_size=1 << 20, pre_buffer=False) as table:
        for batch in table.iter_batches(_BATCH_ROWS, [group], [title], use_threads=False):
            values = batch.column(0)
            values = values.flatten()[0] if values.type.num_fields else values
            yield from (each.as_py() or b"" for each in values)


@lru_cache(8)
def _metadata(file: Path, _version: str) -> Any:
    with _open(file) as table:
        return table.metadata


def _records(
    table: Any, titles: list[str], classes: dict[str, list[str]], file: Path
) -> Iterator[dict[str, Any]]:
    """Yield those of the columns `titles` that exist, row by row, with classes by name."""
    number = 0
    for group in range(table.num_row_groups):
        cells = table.read_row_group(group, titles, use_threads=False).flatten().to_pydict()
        for row in range(table.metadata.row_group(group).num_rows):
            record = {title: values[row] for title, values in cells.items()}
            for title in record.keys() & classes.keys():
                record[title] = _class_name(record[title], classes[title], f"{file}, row {number}")
            yield record
            number += 1


def _image_column(table: Any, file: Path) -> tuple[str, int]:
    """Return the title of the column of images, and the index of the leaf with its bytes."""
    found = {}
    for number in range(len(table.schema)):
        leaf = table.schema.column(number)
        binary = leaf.physical_type == "BYTE_ARRAY" and leaf.logical_type.type == "NONE"
        if binary and not leaf.max_repetition_level:
            found[leaf.path.removesuffix(".bytes")] = number
    if not found:
        titles = ", ".join(table.schema_arrow.names)
        raise NoImages(f"{file} has no column of images: no file's bytes are in {titles}.")
    chosen = column_for("path", list(found)) if len(found) > 1 else 0
    if chosen is None:
        rivals = f"{' and '.join(found)} could each be the column of images"
        raise UsageError(f"{file} is ambiguous: {rivals}. Call one of them image.")
    return list(found.items())[chosen]


def _plain_columns(table: Any) -> list[str]:
    """Return the titles of the columns that hold numbers or text, or lists of them."""
    types, titles = import_extra("pyarrow.types", "parquet", "Parquet"), []
    for field in table.schema_arrow:
        kind = field.type.value_type if hasattr(field.type, "value_type") else field.type
        if not (types.is_nested(kind) or types.is_binary(kind) or types.is_large_binary(kind)):
            titles.append(field.name)
    return titles


def _class_names(table: Any) -> dict[str, list[str]]:
    """Return the class names of each column that is a `ClassLabel`, or a list of them."""
    facts = json.loads((table.schema_arrow.metadata or {}).get(b"huggingface", b"{}"))
    found = {}
    for title, feature in facts.get("info", {}).get("features", {}).items():
        feature = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        if isinstance(names := feature.get("names"), list) and names:
            found[title] = names
    return found


def _class_name(value: object, classes: list[str], place: str) -> object:
    """Replace a class's number by its name. -1 is Hugging Face's mark for no label."""
    if isinstance(value, list):
        return [_class_name(each, classes, place) for each in value]
    if isinstance(value, str) or not (number := cell_text(value)):
        return value
    if value != -1 and value not in range(len(classes)):
        raise UsageError(f"{place}: the label {value} is none of its {len(classes)} classes.")
    return None if value == -1 else classes[int(number)]


@contextmanager
def _open(file: Path, **options: Any) -> Iterator[Any]:
    """Open a `pyarrow.parquet.ParquetFile`, and explain any failure to read it."""
    import_extra("pyarrow", "parquet", "Parquet")
    library = import_extra("pyarrow.parquet", "parquet", "Parquet")
    damaged = f"{file} is cut short, damaged or no Parquet file"
    with as_usage_error(damaged, *_ARROW_ERRORS), library.ParquetFile(file, **options) as table:
        yield table
