"""`epochs.jsonl`: one line for each finished epoch."""

import json
from pathlib import Path
from typing import Any

from vissl_uota.files import atomic_write

NAME = "epochs.jsonl"


def read(folder: Path) -> list[dict[str, Any]]:
    path = folder / NAME
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def record(folder: Path, line: dict[str, Any]) -> None:
    """Add an epoch's line, in place of any that an interrupted run left from that epoch on."""
    lines = [earlier for earlier in read(folder) if earlier["epoch"] < line["epoch"]] + [line]
    with atomic_write(folder / NAME) as file:
        file.writelines(f"{json.dumps(each)}\n".encode() for each in lines)
