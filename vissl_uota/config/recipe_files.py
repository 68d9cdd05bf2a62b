"""A recipe's files, in the order in which Hydra's defaults lists lay them over each other."""

import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from hydra import initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from vissl_uota.config.assignments import Assignment
from vissl_uota.config.tree import Tree, leaves
from vissl_uota.errors import UsageError, as_usage_error, did_you_mean
from vissl_uota.files import absolute
from vissl_uota.locations import CONFIGS, UPSTREAM

_SHIPPED = (CONFIGS, UPSTREAM / "configs")
_CHOSEN = "vissl_uota_recipe"
_UNREADABLE = (yaml.YAMLError, OmegaConfBaseException, UnicodeError, OSError)


def shipped_recipes() -> list[str]:
    """List the names of this project's own recipes."""
    return _names(CONFIGS / "config", "*/*.yaml")


def find_recipe(name: str) -> Path:
    """Return the file that `config=NAME` means: a path, or a name under `./configs` or shipped."""
    if name.lower().endswith((".yaml", ".yml")) and absolute(name).is_file():
        return absolute(name).resolve()
    folders = [root / "config" for root in _roots()]
    for folder in folders:
        if (file := folder / f"{name.removesuffix('.yaml')}.yaml").is_file():
            return file.resolve()
    known = [each for folder in folders for each in _names(folder, "**/*.yaml")]
    hint = did_you_mean(name, known) or f" Shipped: {', '.join(shipped_recipes())}."
    raise UsageError(f"There is no recipe {name}.{hint}")


def read_recipe(file: Path, groups: Sequence[str]) -> tuple[list[Assignment], str, list[str]]:
    """Read what `file`, those that it builds on, and the overrides of config `groups` set.

    Also returns the recipe's identity: a shipped recipe's name, or the user's own files with what
    each builds on. What the files set is no part of it. Last come the shipped files among them.
    """
    identity = [f"{file.parent.name}/{file.stem}", *groups]
    folders = [file.parent, *_roots(), *(root / "config" for root in _roots())]
    found: list[Assignment] = []
    bases: list[str] = []
    own: dict[str, Assignment] = {}
    for name, package in _defaults_list(file, folders, groups):
        places = (folder / f"{name.removesuffix('.yaml')}.yaml" for folder in folders)
        path = file if name == _CHOSEN else next(filter(Path.is_file, places))
        layer = list(_read(path, package))
        if _is_shipped(path):
            bases.append(f"{path.parent.name}/{path.stem}")
        else:
            identity.append(f"{path.resolve()}:{_load(path).get('defaults')}")
        if any(name.startswith(group.lstrip("+").partition("=")[0]) for group in groups):
            own = {}
        for each in layer:
            if each.key in own and own[each.key].value != each.value:
                raise UsageError(
                    f"{each.key} ({own[each.key].place}) has no effect, because {name} comes after "
                    "it. Put _self_ last in `defaults`."
                )
        if name == _CHOSEN:
            own = {each.key: each for each in layer if each.place}
        found += layer
    return found, " ".join(identity), bases


def _is_shipped(file: Path) -> bool:
    return any(file.resolve().is_relative_to(root.resolve()) for root in _SHIPPED)


def _roots() -> list[Path]:
    """As in VISSL, `./configs` comes first."""
    return [root for root in (Path.cwd() / "configs", *_SHIPPED) if root.is_dir()]


def _names(folder: Path, pattern: str) -> list[str]:
    return [str(file.relative_to(folder).with_suffix("")) for file in sorted(folder.glob(pattern))]


def _defaults_list(file: Path, folders: list[Path], groups: Sequence[str]) -> list[tuple[str, str]]:
    """Each file's name, and the key under which its content goes."""
    parents = _load(file).get("defaults") or []
    if not isinstance(parents, list):
        raise UsageError(f"In {file}, `defaults` must be a list: [{parents}, _self_].")
    search_path = json.dumps([f"file://{folder}" for folder in folders[1:]], ensure_ascii=False)
    try:
        with _hydra_in(file.parent):
            ConfigStore.instance().store(_CHOSEN, {"defaults": parents})
            overrides = [f"hydra.searchpath={search_path}", *groups]
            loader = GlobalHydra.instance().config_loader()
            entries = loader.compute_defaults_list(_CHOSEN, overrides, RunMode.RUN).defaults
    except RecursionError:
        raise UsageError(f"The `defaults` of {file} lead back to themselves.") from None
    except (HydraException, OmegaConfBaseException, ValueError, yaml.YAMLError) as problem:
        text = " ".join(str(problem).partition("Config search path")[0].split())
        raise UsageError(f"Cannot compose {file}: {text.replace(_CHOSEN, file.name)}") from problem
    named = [(each.config_path or "", each.package or "") for each in entries]
    return [(name, package) for name, package in named if not name.startswith("hydra/")]


@contextmanager
def _hydra_in(folder: Path) -> Iterator[None]:
    """Also inside a program that uses Hydra itself."""
    theirs, GlobalHydra.instance().hydra = GlobalHydra.instance().hydra, None
    try:
        with warnings.catch_warnings(), initialize_config_dir(str(folder), version_base="1.3"):
            warnings.simplefilter("ignore")
            yield
    finally:
        GlobalHydra.instance().hydra = theirs


def _load(file: Path) -> Tree:
    with as_usage_error(f"Cannot read {file} as UTF-8 YAML", *_UNREADABLE):
        content: Any = OmegaConf.to_container(OmegaConf.load(file))
    if not isinstance(content, dict):
        raise UsageError(f"{file} is not a recipe: its settings must lie under `config:`.")
    return content


def _read(file: Path, package: str) -> Iterator[Assignment]:
    content = _load(file)
    content.pop("defaults", None)
    # So a file needs no `@package` line, which Hydra would also miss after a BOM.
    whole = not package or any(str(key).lower().partition(".")[0] == "config" for key in content)
    shipped = _is_shipped(file)
    lines = {} if shipped else dict(_lines(yaml.compose(file.read_bytes(), yaml.SafeLoader)))
    for key, value in leaves(content) if content else ():
        place = None if shipped else f"{file}:{lines[key]}" if key in lines else str(file)
        yield Assignment(key if whole else f"{package}.{key}", value, place)


def _lines(node: yaml.Node | None, prefix: str = "") -> Iterator[tuple[str, int]]:
    for key, inner in node.value if isinstance(node, yaml.MappingNode) else ():
        yield f"{prefix}{key.value}", key.start_mark.line + 1
        yield from _lines(inner, f"{prefix}{key.value}.")
