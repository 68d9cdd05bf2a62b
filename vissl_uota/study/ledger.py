"""The YAML file beside a study's CSV: what its rows were trained with, and more of each run."""

import base64
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import numpy as np
import yaml
from pydantic import BaseModel, ValidationError

from vissl_uota import console
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.files import write_result
from vissl_uota.runs import lock
from vissl_uota.runs.manifest import FORMAT_VERSION
from vissl_uota.runs.migrations import NOT_RECORDED, upgrade_ledger
from vissl_uota.study.results import Key

Settings = dict[str, Any]


class Definition(BaseModel):
    """What a study is. Settings at their default are left out, so a later release's keys fit in.

    Attributes:
        shared: What all runs have in common: dotted settings, and facts such as the images.
        arms: What each arm changes.
        command: The `Command` that began the study. It is not compared.
    """

    shared: Settings = {}
    arms: dict[str, Settings] = {}
    command: Settings = {}


class Record(Definition, extra="allow"):
    """The content of a ledger. Keys that a user has added to it are kept.

    Attributes:
        scored_on: Which part of each image all rows are scored on.
        figures: For each row, the figures of its weights and its warm-up.
        hits: For each row and metric, one bit a test image that says whether it was right.
    """

    format_version: int = FORMAT_VERSION
    scored_on: Literal["whole", "central_crop"] = "whole"
    figures: dict[str, dict[str, float]] = {}
    hits: dict[str, dict[str, Any]] = {}

    def figures_of(self, key: Key) -> dict[str, float]:
        """The figures of one row, which are empty if it was added to the CSV by hand."""
        return self.figures.get(_label(key), {})

    def hits_of(self, key: Key, metric: str) -> np.ndarray:
        """1 or 0 for each test image of one row, or an empty array if that is not known."""
        own = self.hits.get(_label(key)) or {"images": 0, metric: ""}
        packed = np.frombuffer(base64.b64decode(own[metric]), np.uint8)
        return np.unpackbits(packed, count=own["images"]).astype(float)


class Ledger:
    """Reads and writes the `Record` beside `csv`. Jobs may write to it at the same time."""

    def __init__(self, csv: Path) -> None:
        self.csv, self.path = csv, csv.with_suffix(".yaml")

    def read(self) -> Record:
        """Return the record in today's format. It is empty if the file does not exist."""
        if not self.path.exists():
            return Record()
        with as_usage_error(f"Cannot read {self.path}", OSError, yaml.YAMLError):
            stored = yaml.safe_load(self.path.read_bytes())
        with suppress(AttributeError, KeyError, TypeError, ValidationError):
            upgraded = upgrade_ledger(stored, self.path)
            if {"shared", "arms", "figures"} <= upgraded.keys():
                return Record(**upgraded)
        raise UsageError(f"{self.path} is not a study's record. Move it, or choose another --csv.")

    def refuse_changes(self, definition: Definition, used: Set[str]) -> None:
        """Refuse another definition, once some arms are `used`: they have a checkpoint or a row."""
        stored = self.read()
        if used and not stored.shared:
            console.warn(
                f"{self.path} is missing, so the earlier results cannot be checked. They are taken "
                "to have this command's data and settings."
            )
        elif used and (changed := changes(stored.shared, definition.shared)):
            raise UsageError(
                f"{self.path} describes a study with other settings. Undo these changes, or choose "
                f"another output= and --csv.{changed}"
            )
        for name in sorted(used & definition.arms.keys() & stored.arms.keys()):
            if changed := changes(stored.arms[name], definition.arms[name]):
                raise UsageError(
                    f"{self.path} describes another arm called {name}. Undo these changes, or give "
                    f"them a new name with --arm.{changed}"
                )

    def define(self, definition: Definition) -> None:
        """Store `definition`. Arms that it does not name stay as they are."""
        with self._editing() as stored:
            stored.shared, stored.command = definition.shared, definition.command
            stored.arms.update(definition.arms)

    def add(self, key: Key, figures: dict[str, float], hits: dict[str, np.ndarray]) -> None:
        """Store a row's `figures`, and for each metric its `hits`: 1 or 0 for each test image."""
        packed: dict[str, Any] = {}
        for metric, each in hits.items():
            bits = base64.b64encode(np.packbits(each > 0).data).decode()
            packed |= {"images": len(each), metric: bits}
        with self._editing() as stored:
            stored.figures[_label(key)], stored.hits[_label(key)] = figures, packed

    @contextmanager
    def _editing(self) -> Iterator[Record]:
        with lock.in_turn(self.csv):
            stored = self.read()
            yield stored
            text = yaml.safe_dump(stored.model_dump(), default_flow_style=None, width=100)
            with write_result(self.path, signature=b"") as file:
                file.write(text.encode())


def _label(key: Key) -> str:
    return f"{key.arm},{key.seed},{key.foreign_rate}"


def changes(before: Settings, now: Settings) -> str:
    """Return a line for each setting that is known to differ."""
    return "".join(
        f"\n  {key}: was {before.get(key, 'the default')}, is now {now.get(key, 'the default')}"
        for key in sorted(before | now)
        if before.get(key) not in (now.get(key), NOT_RECORDED)
    )
