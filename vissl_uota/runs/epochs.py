"""`epochs.jsonl`: one line for each finished epoch."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from vissl_uota import console
from vissl_uota.files import atomic_write

NAME = "epochs.jsonl"
_ALWAYS = {"epoch", "loss", "uota_active"}


class Line(TypedDict, total=False):
    """One epoch's figures. docs/training.md explains the keys."""

    epoch: int
    lr: float
    uota_active: bool
    loss: float
    weight_ess: float
    weight_by_view: list[float]
    weight_histogram: list[float]
    foreign_auroc: float
    embedding_rank: float
    knn_top1: float
    probe_miou: float
    broken_images: int
    seconds: float


def read(folder: Path) -> list[Line]:
    """Read the run's history. A damaged line is left out with a warning."""
    path, lines = folder / NAME, []
    for number, text in enumerate(path.read_bytes().splitlines() if path.exists() else (), 1):
        line = None
        with suppress(ValueError):
            line = json.loads(text)
        if isinstance(line, dict) and line.keys() >= _ALWAYS:
            lines.append(Line(**line))
        elif text.strip():
            console.warn(f"Line {number} of {path} is damaged, so its epoch's figures are lost.")
    return lines


def write(folder: Path, lines: Iterable[Line]) -> None:
    """Replace the run's history with `lines`."""
    with atomic_write(folder / NAME) as file:
        file.writelines(f"{json.dumps(each)}\n".encode() for each in lines)


def before(folder: Path, epoch: int) -> list[Line]:
    """Read the lines before `epoch`. An interrupted run may have left later ones."""
    return [line for line in read(folder) if line["epoch"] < epoch]


def record(folder: Path, line: Line) -> None:
    """Add an epoch's line, and drop any that an earlier attempt left from that epoch on."""
    write(folder, [*before(folder, line["epoch"]), line])
