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
from vissl_uota.config.assignments import (
    CALL,
    COMMAND_LINE,
    MODELS,
    Assignment,
    from_argument,
    from_python,
)
from vissl_uota.config.defaults import default_tree
from vissl_uota.config.extensions import import_extensions
from vissl_uota.config.files import find_recipe, read_recipe, shipped_recipes
from vissl_uota.config.names import PATHS, KnownKeys
from vissl_uota.config.pixels import any_way_up
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import Tree, assign, leaves, place_in, value_at
from vissl_uota.data.collection import Given
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute

_WHOLE_RECIPE = ("config.DATA.*.TRANSFORMS", "config.MODEL.HEAD.PARAMS", "config.LOSS.name")


def compose_recipe(arguments: Sequence[str | Assignment]) -> Recipe:
    paths, groups, given = _sorted(arguments)
    data = _data(arguments)
    given = [each for each in given if (each.key, each.place, each.sign) != ("data", CALL, "")]
    if not paths.get("config"):
        raise UsageError(
            f"Name a recipe with config=NAME. Shipped: {', '.join(shipped_recipes())}."
        )
    file = find_recipe(paths["config"])
    assignments = [*read_recipe(file, groups), *given]
    assignments = [
        _imported(each) if each.key == "config.IMPORTS" else each for each in assignments
    ]
    tree, explicit = _applied(assignments)
    checks.refuse_fragment(file, [each.key for each in assignments], _WHOLE_RECIPE)
    checks.check_engine(tree["engine_name"], tree["node_id"])

    recipe = Recipe(tree["config"], paths["config"], explicit, data, tree["node_id"])
    checks.check_values(recipe)
    named = recipe.settings.checkpoint.dir if recipe.sets("CHECKPOINT.DIR") else f"runs/{file.stem}"
    for argument, key in (("output", "CHECKPOINT.DIR"), ("data", "DATA.TRAIN.DATA_PATHS")):
        if (
            (argument in paths or (argument == "data" and data))
            and recipe.sets(key)
            and recipe[key]
        ):
            console.warn(f"{recipe.named(key)} has no effect, because {argument}= takes its place.")
    recipe = recipe.changed({"CHECKPOINT.DIR": str(absolute(paths.get("output", named)))})
    views = recipe.settings.data
    recipe = any_way_up(recipe) if views.any_way_up else recipe
    if views.size is None:
        return recipe
    if not (before := first_view_size(views.train.transforms or views.test.transforms)):
        raise UsageError(f"{recipe.named('DATA.SIZE')} needs transforms that have a size.")
    return with_view_sizes(recipe, views.size, before, ("TRAIN", "TEST"))


def with_view_sizes(recipe: Recipe, size: int, before: int, splits: Sequence[str]) -> Recipe:
    """Scale every size in the splits' transforms, so that `before` becomes `size`."""
    sizes: dict[str, int] = {}
    for split in splits:
        key = f"DATA.{split}.TRANSFORMS"
        for inner, value in leaves(recipe[key], key, lists=True):
            if {"size", "size_crops"} & set(inner.split(".")):
                sizes[inner] = max(1, round(value * size / before))
    return recipe.changed(sizes)


def _sorted(
    arguments: Sequence[str | Assignment],
) -> tuple[dict[str, str], list[str], list[Assignment]]:
    """Paths never pass through Hydra, whose grammar gives meaning to commas, brackets and `$`."""
    paths, groups, given = {}, [], []
    for argument in arguments:
        if isinstance(argument, Assignment):
            given.append(argument)
            continue
        key, equals, value = argument.partition("=")
        if not equals and not key.startswith("~"):
            raise UsageError(f"{argument!r} is not of the form KEY=VALUE.")
        if key in ("data", "output", *MODELS) and not value:
            raise UsageError(f"{key}= is empty.")
        if key in PATHS:
            paths[key] = value
        elif key in MODELS:
            given += (each._replace(place=f"as {key}=") for each in from_python(MODELS[key], value))
        elif "/" in key:
            groups.append(argument)
        else:
            given += from_argument(argument)
    return paths, groups, given


def _data(arguments: Sequence[str | Assignment]) -> Given | None:
    """The last that is given. `data=[a,b]` is several, unless a path is called so."""
    data: Any = None
    for each in arguments:
        if isinstance(each, Assignment):
            data = each.value if (each.key, each.place, each.sign) == ("data", CALL, "") else data
        elif each.startswith("data="):
            text = each.removeprefix("data=")
            several = text[0] + text[-1] == "[]" and not absolute(text).exists()
            data = tuple(map(str.strip, text[1:-1].split(","))) if several else (text,)
    if not isinstance(data, tuple):
        return data
    if "" in data:
        raise UsageError("data= has an empty path.")
    return tuple(map(absolute, data))


def _imported(imports: Assignment) -> Assignment:
    """This comes first, because a method brings its own keys."""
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
        if known.is_section(key) and sign != "~":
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
