"""The study's CSV. It is also its state: an arm that has a row is not run again."""

import csv
import io
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.files import write_result
from vissl_uota.runs import lock

RESULTS, SWEEP_RECORD = "results.csv", "sweep.yaml"
METRICS = ("knn_top1", "linear_top1")


class Key(NamedTuple):
    """What identifies a row of the CSV."""

    arm: str
    seed: int
    foreign_rate: float


Results = dict[Key, dict[str, float]]
COLUMNS = (*Key._fields, *METRICS)


def read_results(path: Path) -> Results:
    """Each row's accuracies in percent. A file that does not exist has no rows."""
    header, *rows = _read_rows(path)
    results: Results = {}
    for row in rows:
        cells = dict(zip(map(str.lower, header), row, strict=False))
        try:
            key = Key(cells["arm"], int(cells["seed"]), float(cells["foreign_rate"]))
            values = {metric: float(cells[metric]) for metric in METRICS}
            percentages = [100 * key.foreign_rate, *values.values()]
            if not key.arm or not all(0 <= value <= 100 for value in percentages):
                raise ValueError
        except (KeyError, ValueError):
            raise UsageError(
                f"{path} has the row {','.join(row)}, which is not an arm's name, a seed, a "
                "foreign rate and two percentages."
            ) from None
        if results.setdefault(key, values) != values:
            raise UsageError(
                f"{path} has two different rows for {key.arm} at seed {key.seed} and foreign rate "
                f"{key.foreign_rate:g}."
            )
    return results


def add_result(path: Path, key: Key, accuracies: dict[str, float]) -> None:
    """Add a row unless it is there. Jobs may do this at once, and a user's own columns are kept."""
    cells = key._asdict() | {metric: f"{accuracies[metric]:.2f}" for metric in METRICS}
    with lock.in_turn(path):
        if key in read_results(path):
            return
        rows, text = _read_rows(path), io.StringIO()
        rows.append([cells.get(column.lower(), "") for column in rows[0]])
        csv.writer(text, lineterminator="\n").writerows(rows)
        with write_result(path, signature=b"") as file:
            file.write(text.getvalue().encode())


def _read_rows(path: Path) -> list[list[str]]:
    """The header, then each row that holds anything."""
    unreadable = f"Cannot read {path} as a UTF-8 CSV file"
    rows: list[list[str]] = []
    with as_usage_error(unreadable, OSError, UnicodeError, csv.Error), suppress(FileNotFoundError):
        lines = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, strict=True)]
    rows = [row for row in rows if any(row)] or [list(COLUMNS)]
    names = [cell.lower() for cell in rows[0]]
    if any(names.count(column) != 1 for column in COLUMNS):
        raise UsageError(
            f"{path} is not a study's CSV: its first line must name the columns "
            f"{','.join(COLUMNS)}, separated by commas."
        )
    return rows
