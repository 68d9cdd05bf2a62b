"""Every key that VISSL, this project or a method defines, with its default."""

import copy
import functools
from collections.abc import Iterator
from typing import Any

from omegaconf import OmegaConf
from pydantic import BaseModel, JsonValue

from vissl_uota.config.settings import Settings
from vissl_uota.config.tree import Tree, assign, leaves
from vissl_uota.locations import UPSTREAM
from vissl_uota.methods import METHODS


def default_tree() -> Tree:
    """Return a new copy of all defaults: `config`, and the few keys beside it."""
    tree = copy.deepcopy(_of_vissl())
    for key, value in _added(Settings, "config"):
        assign(tree, key, value)
    for name, method in METHODS.items():
        assign(tree, f"config.LOSS.{name}", method.Settings().model_dump(mode="json"))
    return tree


def default_config() -> dict[str, Any]:
    """Return the defaults under `config`, by their dotted keys."""
    return dict(leaves(default_tree()["config"]))


@functools.cache
def _of_vissl() -> Tree:
    tree: Any = OmegaConf.to_container(OmegaConf.load(UPSTREAM / "vissl/config/defaults.yaml"))
    return {key: value for key, value in tree.items() if key not in ("defaults", "hydra")}


def _added(section: type[BaseModel], prefix: str) -> Iterator[tuple[str, JsonValue]]:
    for name, field in section.model_fields.items():
        key, kind = f"{prefix}.{field.alias or name}", field.annotation
        if not field.is_required():
            yield from [] if field.exclude else [(key, copy.deepcopy(field.default))]
        elif hasattr(kind, "model_fields"):
            yield from _added(kind, key)  # type: ignore[arg-type]
