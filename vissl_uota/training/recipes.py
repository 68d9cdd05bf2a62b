"""From `config=NAME data=DIR output=DIR config.KEY=VALUE ...` to a composed recipe."""

import functools
import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from vissl_uota.compat.upstream import UPSTREAM
from vissl_uota.errors import UsageError, did_you_mean
from vissl_uota.locations import CONFIGS

_OUR_ARGUMENTS = ("config", "data", "output")
_SHIPPED = (CONFIGS, UPSTREAM / "configs")


@dataclass
class Recipe:
    """
    Attributes:
        config: VISSL's `config` tree, before anything is inferred.
        explicit: The dotted keys that the user set, on the command line or in a file of their own.
    """

    name: str
    config: dict[str, Any]
    explicit: set[str]
    data: Path | None
    engine_name: str
    node_id: int


def compose_recipe(arguments: Sequence[str]) -> Recipe:
    """Paths never pass through Hydra, whose grammar gives meaning to commas, brackets and `$`."""
    ours, overrides = {}, []
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not equals and not key.startswith("~"):
            raise UsageError(f"{argument!r} is not of the form KEY=VALUE.")
        if key in _OUR_ARGUMENTS:
            if not value:
                raise UsageError(f"{key}= is empty.")
            ours[key] = value
        else:
            overrides.append(argument)
    if "config" not in ours:
        raise UsageError(
            f"Name a recipe with config=NAME. Shipped: {', '.join(shipped_recipes())}."
        )

    file = _find_recipe(ours["config"])
    tree, explicit = _compose(file, overrides)
    config = tree["config"]
    for section in {key.partition(".")[0] for key in default_config() if "." in key}:
        if not isinstance(config.get(section), dict):
            raise UsageError(f"config.{section} is a section. Set the keys inside it.")
    folder = ours.get("output") or config["CHECKPOINT"]["DIR"]
    if "output" not in ours and "CHECKPOINT.DIR" not in explicit:
        folder = f"runs/{file.stem}"
    config["CHECKPOINT"]["DIR"] = str(absolute(folder))
    data = absolute(ours["data"]) if "data" in ours else None
    return Recipe(ours["config"], config, explicit, data, tree["engine_name"], tree["node_id"])


def absolute(path: str) -> Path:
    return Path(path).expanduser().absolute()


def shipped_recipes() -> list[str]:
    folder = CONFIGS / "config"
    return [
        str(file.relative_to(folder).with_suffix("")) for file in sorted(folder.glob("*/*.yaml"))
    ]


@functools.cache
def default_config() -> dict[str, Any]:
    """Every key that VISSL or this project defines, dotted, with its default."""
    files = UPSTREAM / "vissl/config/defaults.yaml", CONFIGS / "uota_defaults.yaml"
    trees: list[Any] = [OmegaConf.to_container(OmegaConf.load(file)) for file in files]
    return {key: value for tree in trees for key, value in leaves(tree["config"])}


def leaves(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping) and value:
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _config_roots() -> list[Path]:
    """As in VISSL, `./configs` comes first."""
    return [root for root in (Path.cwd() / "configs", *_SHIPPED) if root.is_dir()]


def _find_recipe(name: str) -> Path:
    if name.endswith((".yaml", ".yml")) and absolute(name).is_file():
        return absolute(name).resolve()
    folders = [root / "config" for root in _config_roots()]
    for folder in folders:
        file = folder / f"{name.removesuffix('.yaml')}.yaml"
        if file.is_file():
            return file.resolve()
    known = [
        str(f.relative_to(top).with_suffix("")) for top in folders for f in top.rglob("*.yaml")
    ]
    raise UsageError(
        f"There is no recipe {name}."
        + (did_you_mean(name, known) or f" Shipped: {', '.join(shipped_recipes())}.")
    )


def _compose(file: Path, overrides: list[str]) -> tuple[dict[str, Any], set[str]]:
    keys = [override.partition("=")[0].lstrip("+~") for override in overrides]
    explicit = {key.removeprefix("config.") for key in keys if key.startswith("config.")}
    try:
        recipe = OmegaConf.load(file)
        if not isinstance(recipe, DictConfig) or not {"config", "defaults"} & set(recipe):
            raise UsageError(f"{file} is not a recipe: its settings must lie under `config:`.")
        if not any(file.is_relative_to(root.resolve()) for root in _SHIPPED):
            own: Any = OmegaConf.to_container(recipe)
            own["config"] = _without_empty_sections(own.get("config") or {})
            explicit |= {key for key, _ in leaves(own["config"])}
            recipe = OmegaConf.create(own)
        # Stored, so that it needs no `@package` line, which Hydra would miss after a BOM.
        ConfigStore.instance().store("chosen", recipe, group="config", package="_global_")
        return _hydra_compose(overrides), explicit
    except (yaml.YAMLError, UnicodeError) as problem:
        raise UsageError(f"{file} is not valid UTF-8 YAML: {problem}") from problem
    except (HydraException, OmegaConfBaseException) as problem:
        raise _explain(problem, overrides) from problem


def _without_empty_sections(tree: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """A heading whose settings are all commented out is null, and would wipe out its section."""
    kept = {}
    for key, value in tree.items():
        inner = f"{prefix}{key}."
        if isinstance(value, dict):
            kept[key] = _without_empty_sections(value, inner)
        elif value is not None or not any(name.startswith(inner) for name in default_config()):
            kept[key] = value
    return kept


def _hydra_compose(overrides: list[str]) -> dict[str, Any]:
    roots = [*_config_roots(), UPSTREAM / "vissl/config"]
    search_path = json.dumps([f"file://{root}" for root in roots], ensure_ascii=False)
    with warnings.catch_warnings(), initialize_config_dir(str(CONFIGS), version_base="1.3"):
        warnings.simplefilter("ignore")
        chosen = ["config=chosen", f"hydra.searchpath={search_path}", *overrides]
        tree: Any = OmegaConf.to_container(compose("uota_defaults", chosen), resolve=True)
    return tree


def _explain(problem: Exception, overrides: list[str]) -> UsageError:
    first_line = str(problem).strip().partition("\n")[0]
    for key in (override.partition("=")[0] for override in overrides):
        if f"Could not override '{key}'" in first_line and "/" not in key:
            groups = [override for override in overrides if "/" in override.partition("=")[0]]
            known = [*(name for name, _ in leaves(_hydra_compose(groups))), *_OUR_ARGUMENTS]
            return UsageError(f"There is no setting {key}.{did_you_mean(key, known)}")
    options = str(problem).partition("Available options in")[2].partition("Config search path")[0]
    if options:
        first_line += f". Choose from: {', '.join(options.splitlines()[1:]).replace(chr(9), '')}"
    return UsageError(f"Cannot compose the recipe: {first_line}")
