"""The YAML file beside a study's CSV: what its rows were trained with, and more of each run."""

import base64
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml
from pydantic import JsonValue

from vissl_uota import console
from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.runs import lock
from vissl_uota.study.results import Key

Settings = dict[str, JsonValue]
_SECTIONS = ("shared", "arms", "figures")


class Definition(NamedTuple):
    """What all runs of a study have in common, and what each arm changes."""

    shared: Settings
    arms: dict[str, Settings]


class Ledger:
    """Settings that are at their default are left out, so a later release's new keys fit in."""

    def __init__(self, csv: Path) -> None:
        self.csv, self.path = csv, csv.with_suffix(".yaml")

    def refuse_changes(self, definition: Definition, used: Set[str]) -> None:
        """Definitions bind once they have been `used`, that is, have left a checkpoint or a row."""
        (shared, arms), stored = definition, self._read()
        if used and not stored["shared"]:
            console.warn(
                f"{self.path} is missing, so the earlier results cannot be checked. They are taken "
                "to have this command's data and settings."
            )
        if used and stored["shared"] and (changes := _changes(stored["shared"], shared)):
            raise UsageError(
                f"{self.path} describes a study with other settings. Undo these changes, or choose "
                f"another output= and --csv.{changes}"
            )
        for name in sorted(used & arms.keys() & stored["arms"].keys()):
            if changes := _changes(stored["arms"][name], arms[name]):
                raise UsageError(
                    f"{self.path} describes another arm called {name}. Undo these changes, or give "
                    f"them a new name with --arm.{changes}"
                )

    def shared(self) -> Settings:
        return self._read()["shared"]

    def define(self, definition: Definition) -> None:
        with self._editing() as stored:
            stored["shared"] = definition.shared
            stored["arms"].update(definition.arms)

    def add_figures(self, key: Key, figures: dict[str, float]) -> None:
        with self._editing() as stored:
            stored["figures"][_label(key)] = figures

    def add_hits(self, key: Key, hits: dict[str, np.ndarray]) -> None:
        """For each metric, whether each test image was right. They are kept as one bit each."""
        packed = {k: base64.b64encode(np.packbits(v > 0).data).decode() for k, v in hits.items()}
        with self._editing() as stored:
            images = len(next(iter(hits.values())))
            stored.setdefault("hits", {})[_label(key)] = {"images": images, **packed}

    def hits(self, keys: list[Key], metric: str) -> dict[Key, np.ndarray]:
        """Those of the `keys` that have them."""
        stored = self._read().get("hits", {})
        return {
            key: np.unpackbits(
                np.frombuffer(base64.b64decode(own[metric]), np.uint8), count=own["images"]
            ).astype(float)
            for key in keys
            if (own := stored.get(_label(key)))
        }

    def began_with_version_0_1(self) -> bool:
        """That version kept no hits, and scored its runs in another way."""
        stored = self._read()
        return bool(stored["figures"].keys() - stored.get("hits", {}).keys())

    def figures(self, keys: list[Key]) -> list[dict[str, float]]:
        stored = self._read()["figures"]
        return [stored.get(_label(key), {}) for key in keys]

    def _read(self) -> dict[str, Any]:
        if not self.path.exists():
            return {section: {} for section in _SECTIONS}
        try:
            stored = yaml.safe_load(self.path.read_bytes())
        except (OSError, yaml.YAMLError) as problem:
            raise UsageError(f"Cannot read {self.path}: {problem}") from problem
        if not isinstance(stored, dict) or any(type(stored.get(s)) is not dict for s in _SECTIONS):
            raise UsageError(
                f"{self.path} is not a study's record. Move it, or choose another --csv."
            )
        return stored

    @contextmanager
    def _editing(self) -> Iterator[dict[str, Any]]:
        with lock.in_turn(self.csv):
            stored = self._read()
            yield stored
            with write_result(self.path, signature=b"") as file:
                yaml.safe_dump(stored, file, encoding="utf-8", default_flow_style=None, width=100)


def _label(key: Key) -> str:
    return f"{key.arm},{key.seed},{key.foreign_rate}"


def _changes(before: Settings, now: Settings) -> str:
    return "".join(
        f"\n  {key}: was {before.get(key, 'the default')}, is now {now.get(key, 'the default')}"
        for key in sorted(before | now)
        if before.get(key) != now.get(key)
    )
