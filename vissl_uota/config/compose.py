"""From `config=NAME data=DIR output=DIR config.KEY=VALUE ...` to a recipe that is validated."""

import copy
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from vissl_uota import console
from vissl_uota.config import checks
from vissl_uota.config.assignments import COMMAND_LINE, Assignment, by_kind
from vissl_uota.config.defaults import default_tree
from vissl_uota.config.extensions import import_extensions
from vissl_uota.config.names import KnownKeys
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.recipe_files import find_recipe, read_recipe, shipped_recipes
from vissl_uota.config.tree import Tree, assign, leaves, place_in, value_at
from vissl_uota.config.view_settings import with_asked_views
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute

_DATA_PATHS = "DATA.TRAIN.DATA_PATHS"
_WHOLE_RECIPE = ("config.DATA.*.TRANSFORMS", "config.MODEL.HEAD.PARAMS", "config.LOSS.name")


def compose_recipe(arguments: Sequence[str | Assignment]) -> Recipe:
    """Read the recipe that `arguments` name, apply their overrides, and validate the result."""
    paths, data, groups, given = by_kind(arguments)
    if not paths.get("config"):
        shipped = ", ".join(shipped_recipes())
        raise UsageError(f"Name a recipe with config=NAME. Shipped: {shipped}.")
    file = find_recipe(paths["config"])
    from_files, identity, bases = read_recipe(file, groups)
    assignments = [_with_imports(each) for each in (*from_files, *given)]
    tree, explicit = _applied(assignments)
    checks.refuse_fragment(file, [each.key for each in assignments], _WHOLE_RECIPE)
    checks.check_engine(tree["engine_name"], tree["node_id"])

    name, node = paths["config"], tree["node_id"]
    recipe = Recipe(tree["config"], name, identity, explicit, data, node, bases=tuple(bases))
    checks.check_values(recipe)
    named = recipe.settings.checkpoint.dir if recipe.sets("CHECKPOINT.DIR") else f"runs/{file.stem}"
    replaced = {"output": ("CHECKPOINT.DIR", "output" in paths), "data": (_DATA_PATHS, data)}
    for argument, (key, given_too) in replaced.items():
        if given_too and recipe.sets(key) and recipe[key]:
            console.warn(f"{recipe.named(key)} has no effect, because {argument}= takes its place.")
    folder = absolute(paths.get("output", named))
    return with_asked_views(recipe.changed({"CHECKPOINT.DIR": str(folder)}))


def _with_imports(imports: Assignment) -> Assignment:
    """Import what `config.IMPORTS` names before any key is checked: a method brings its own."""
    if imports.key != "config.IMPORTS":
        return imports
    names = imports.value
    if not isinstance(names, list):
        raise UsageError(f"config.IMPORTS ({imports.place}) must be a list, but is {names!r}.")
    folder = Path((imports.place or "").rpartition(":")[0]).parent  # of the recipe, if it is one
    located = [str(folder / n if (folder / n).is_file() else n) for n in map(str, names)]
    return imports._replace(value=list(import_extensions(located, afresh=True)))


def _applied(assignments: Sequence[Assignment]) -> tuple[Tree, dict[str, str]]:
    tree, known = default_tree(), KnownKeys(assignments)
    explicit: dict[str, str] = {}
    for each in assignments:
        key, value, place, sign = each
        if key in known.sections and sign != "~":
            if value not in (None, {}) or (value is None and place == COMMAND_LINE):
                raise UsageError(f"{key} ({place}) is a section. Set the keys inside it.")
            continue  # a heading whose settings are all commented out
        if place and not known.accepts(each):
            continue
        if value in ("inf", ".inf") and known.is_number(key):  # YAML and Hydra each know one
            value = math.inf
        try:
            above, _, name = key.rpartition(".")
            if sign == "~":
                del value_at(tree, above)[place_in(value_at(tree, above), name)]
            else:
                if known.inside_list(key) and not sign:
                    value_at(tree, key)
                assign(tree, key, copy.deepcopy(value))
        except LookupError:
            raise known.refusal(each, [name for name, _ in leaves(tree, lists=True)]) from None
        if place and key.startswith("config."):
            explicit.pop(key := key.removeprefix("config."), None)
            explicit[above.removeprefix("config.") if sign == "~" else key] = place
    if "${" not in repr(tree):
        return tree, explicit
    try:
        resolved: Any = OmegaConf.to_container(OmegaConf.create(tree), resolve=True)
    except OmegaConfBaseException as problem:
        raise UsageError(f"Cannot resolve {problem.full_key}: {problem}".split("\n")[0]) from None
    return resolved, explicit
