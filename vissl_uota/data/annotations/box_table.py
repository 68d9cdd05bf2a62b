"""A CSV with a row for each box. A row whose box is blank names a negative."""

import csv
import math
import re
from contextlib import suppress
from pathlib import Path

from vissl_uota.data.annotations.records import (
    AnnotatedImage,
    Annotations,
    Category,
    Instance,
    numbered_by_name,
    seem_relative,
)
from vissl_uota.data.sources.box_columns import BoxColumns, box_columns, class_column
from vissl_uota.data.sources.columns import Record, cell_text
from vissl_uota.data.sources.formulas import without_apostrophe
from vissl_uota.data.sources.limits import LARGE_FILE, refuse_unfit
from vissl_uota.data.sources.lists import ListedImages
from vissl_uota.data.sources.tables import TextTable
from vissl_uota.errors import UsageError, as_usage_error

_ONLY_CLASS = "object"
_MALFORMED = (OSError, ValueError, csv.Error)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


def read_box_table(file: Path) -> Annotations:
    """Read a table of boxes, whose images and splits are found as those of any list are."""
    refuse_unfit(file, LARGE_FILE, "a table")
    with as_usage_error(f"{file} is not a table of boxes", *_MALFORMED):
        table = TextTable(file)
    if not (columns := box_columns(table.titles)):
        raise UsageError(
            f"{file} is not a table of boxes. Its header must have path, label, and xmin, ymin, "
            "xmax, ymax or x, y, w, h."
        )
    rows, label = ListedImages(file, table=table), class_column(table.titles)
    images: dict[str, AnnotatedImage] = {}
    for entry, (line, record) in zip(rows.by_row.entries(), table.records(), strict=True):
        place = f"{file}, line {line}"
        size = _size(record, columns, place)
        new = AnnotatedImage(len(images) + 1, entry.name, size, [], split=entry.split)
        image = images.setdefault(entry.name, new)
        if size and size != (image.size or size):
            raise UsageError(f"{place}: an earlier row gives {entry.name} another size.")
        if box := _box(record, columns, place):
            name = without_apostrophe(cell_text(record.get(label))) if label else _ONLY_CLASS
            if not name:
                raise UsageError(f"{place}: the box has no {label}.")
            image.instances.append(Instance(box, Category(0, name)))
    annotations = numbered_by_name(list(images.values()), file.parent)
    annotations.relative = seem_relative(annotations)
    return annotations


def _box(record: Record, columns: BoxColumns, place: str) -> tuple[float, ...]:
    """Return a row's corners, or none if its box is blank."""
    if columns.box[0] in record and not record.keys() >= set(columns.box):
        raise UsageError(f"{place} ends before its box does. The file may be cut short.")
    if not any(cell_text(record.get(title)) for title in columns.box):
        return ()
    x, y, right, bottom = (_number(record, title, place) for title in columns.box)
    if columns.form == "cxcywh":
        x, y = x - right / 2, y - bottom / 2
    if columns.form != "xyxy":
        right, bottom = x + right, y + bottom
    return x, y, max(x, right), max(y, bottom)


def _size(record: Record, columns: BoxColumns, place: str) -> tuple[float, float] | None:
    if not columns.image_size or not all(cell_text(record.get(e)) for e in columns.image_size):
        return None
    width, height = (_number(record, title, place) for title in columns.image_size)
    return (width, height) if min(width, height) > 0 else None


def _number(record: Record, title: str, place: str) -> float:
    """Parse a cell, which may have a decimal comma."""
    text = cell_text(record.get(title)).removeprefix("'").replace("\u2212", "-")
    if _THOUSANDS.fullmatch(text):
        raise UsageError(
            f"{place}: {title} is {text}, whose comma may mark thousands or decimals. Write "
            "numbers with a decimal point, and without other marks."
        )
    with suppress(ValueError):
        if math.isfinite(number := float(text.replace(",", "."))):
            return number
    raise UsageError(f"{place}: {title} is {text or 'blank'}. It must be a number.")
