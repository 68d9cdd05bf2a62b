"""The columns of `eval`'s tables that say how large and how fast each model is."""

from typing import Any

from vissl_uota import console
from vissl_uota.errors import how_many

Row = dict[str, Any]
_RUNTIMES = {"onnxruntime": "onnxruntime", "pytorch": "PyTorch"}


def cost_titles(rows: list[Row]) -> list[str]:
    """Return the titles of `cost_cells`."""
    return ["pixels", "parameters", *(["file"] if _have_files(rows) else []), "latency"]


def cost_cells(row: Row, rows: list[Row]) -> list[str]:
    """Return the cells of one of `rows`. If their runtimes differ, PyTorch's times are marked."""
    parameters = "" if row["parameters"] is None else f"{row['parameters'] / 1e6:.1f} M"
    file = [_file(row)] if _have_files(rows) else []
    marked = row["latency_runtime"] == "pytorch" and len(_runtimes(rows)) > 1
    return [str(row["size"]), parameters, *file, _latency(row) + ("*" if marked else "")]


def say_costs(rows: list[Row]) -> None:
    """Say what was timed. A single model has no such columns, so its figures are said too."""
    if "latency_ms" not in (first := rows[0]):
        return
    how = f"for one image on {how_many(first['latency_threads'], 'thread')} of this processor"
    runtime = _RUNTIMES[first["latency_runtime"]]
    if len(rows) == 1:
        console.say(
            f"The file has {_file(first)}, and takes {_latency(first)} {how}, in {runtime}."
        )
    elif len(_runtimes(rows)) == 1:
        console.say(f"Latency is the median {how}, in {runtime}.")
    else:
        console.say(
            f"Latency is the median {how}, in onnxruntime. A * is timed in PyTorch, and cannot be "
            "compared with the others."
        )


def _runtimes(rows: list[Row]) -> set[str]:
    return {row["latency_runtime"] for row in rows}


def _have_files(rows: list[Row]) -> bool:
    return any(row["file_bytes"] for row in rows)


def _file(row: Row) -> str:
    if not (size := row["file_bytes"]):
        return ""
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"


def _latency(row: Row) -> str:
    return f"{row['latency_ms']:g} ms"
