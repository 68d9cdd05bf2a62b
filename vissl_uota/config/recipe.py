"""A recipe: VISSL's `config` tree, its typed settings, and where the user set what."""

import copy
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from vissl_uota.config.defaults import default_tree
from vissl_uota.config.settings import Settings
from vissl_uota.config.tree import Tree, assign, inside, leaves, value_at
from vissl_uota.data.collection import Given
from vissl_uota.errors import UsageError, did_you_mean
from vissl_uota.validation import SettingError, explained


@dataclass(frozen=True)
class Recipe:
    """It never changes: each step of planning a run returns another.

    Attributes:
        explicit: The dotted keys that the user set, each with its place, such as `mine.yaml:4`.
            Those that were set last come last.
    """

    tree: Tree = field(repr=False)
    name: str = ""
    explicit: Mapping[str, str] = field(default_factory=dict)
    data: Given | None = None
    node_id: int = 0

    @classmethod
    def stored(cls, config: JsonValue) -> "Recipe":
        """A run's saved config. Where it lacks a later release's key, that key's default held."""
        tree = default_tree()["config"]
        for key, value in leaves(config):
            assign(tree, key, value)
        return cls(tree)

    def __getitem__(self, key: str) -> Any:
        """A value as it stands, unchecked."""
        return value_at(self.tree, key)

    @cached_property
    def settings(self) -> Settings:
        with self.explaining():
            return Settings.model_validate(self.tree)

    @property
    def folder(self) -> Path:
        return Path(self["CHECKPOINT.DIR"])

    def changed(self, values: Mapping[str, JsonValue], place: str | None = None) -> "Recipe":
        """With `place`, the values count as the user's."""
        tree = copy.deepcopy(self.tree)
        for key, value in values.items():
            assign(tree, key, copy.deepcopy(value))
        explicit = {**self.explicit, **dict.fromkeys(values, place)} if place else self.explicit
        return replace(self, tree=tree, explicit=explicit)

    def unless_set(self, values: Mapping[str, JsonValue]) -> "Recipe":
        """`changed`, but for the keys that the user has given a definite value."""
        free = (key for key in values if key not in self.explicit or self[key] in (None, "auto"))
        return self.changed({key: values[key] for key in free})

    def sets(self, section: str) -> bool:
        """Whether the user has set that key, or one inside it."""
        return any(inside(key, section) for key in self.explicit)

    def named(self, key: str) -> str:
        """The key for a message, with the place where it or a list around it was set."""
        around = (each for each in reversed(list(self.explicit)) if inside(key, each))
        within = (each for each in self.explicit if each.startswith(f"{key}."))
        source = next(around, None) or next(within, None)
        return f"config.{key}" + (f" ({self.explicit[source]})" if source else "")

    def refuse_unknown(self, key: str, known: Collection[str]) -> None:
        if (name := self[key]) not in known:
            hint = did_you_mean(name, known) or f" There are: {', '.join(sorted(known))}."
            raise UsageError(f"{self.named(key)} is {name!r}, which is not known.{hint}")

    @contextmanager
    def explaining(self, section: str = "") -> Iterator[None]:
        """Inside, pydantic's findings on that section are one message."""
        try:
            with explained(section):
                yield
        except SettingError as problem:
            raise UsageError(f"{self.named(problem.key)} {problem.complaint}") from None
