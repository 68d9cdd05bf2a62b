"""The CSV file of predictions that are one row an image."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import Any

from vissl_uota.data.sources.formulas import inert
from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.tasks.workflow import Destination, Opened, Row


def write_table(
    model: Opened, columns: Sequence[str], predict: Callable[[], list[Row]], to: Destination
) -> list[Row]:
    """Return the rows of `predict`, and write them as asked. An unfit file is refused first."""
    if to.draw:
        raise UsageError(
            f"{model.name} is a {model.description['task']}, whose predictions are a table, so "
            "there is nothing to draw. Leave out --draw."
        )
    if not to.output:
        return predict()
    header = ",".join(["path", *columns[:2]]).encode()  # how earlier results begin
    with write_result(to.output, model.path, to.inputs, header) as file:
        file.write(as_csv(rows := predict()))
    return rows


def as_csv(rows: list[dict[str, Any]]) -> bytes:
    """Return predictions as a UTF-8 table that is safe to open in a spreadsheet."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(rows[0])
    table.writerows(map(_cell, row.values()) for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else inert(value)
