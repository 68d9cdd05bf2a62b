"""Settings as a command line or a Python call gives them, each with its place."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from pydantic import JsonValue

from vissl_uota.config.tree import leaves
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute

COMMAND_LINE, CALL = "on the command line", "in the call"
PATHS = ("config", "data", "output")
SHORTCUTS = {
    "size": "config.DATA.SIZE",
    "epochs": "config.OPTIMIZER.num_epochs",
    "batch": "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA",
}
MODELS = {"model": "config.START.MODEL", "teacher": "config.TEACHER.MODEL"}


class Assignment(NamedTuple):
    """One setting with its value, and where it was given.

    Attributes:
        key: Dotted, from the top of the tree: `config.UOTA.TAU`.
        place: Where the user wrote it. None is a shipped recipe.
        sign: Hydra's "+", which may add a key inside a list, or its "~", which removes one.
    """

    key: str
    value: JsonValue
    place: str | None
    sign: str = ""


def by_kind(
    arguments: Sequence[str | Assignment],
) -> tuple[dict[str, str], Any, list[str], list[Assignment]]:
    """Divide the arguments into paths, the data, choices of config groups, and overrides.

    Paths never pass through Hydra, whose grammar gives meaning to commas, brackets and `$`.
    """
    paths, groups, given = {}, [], []
    data: Any = None
    for argument in arguments:
        if isinstance(argument, Assignment):
            if (argument.key, argument.place, argument.sign) == ("data", CALL, ""):
                data = argument.value
            else:
                given.append(argument)
            continue
        key, equals, value = argument.partition("=")
        if not equals and not key.startswith("~"):
            raise UsageError(f"{argument!r} is not of the form KEY=VALUE.")
        if key in ("data", "output", *MODELS) and not value:
            raise UsageError(f"{key}= is empty.")
        if key == "data":  # `[a,b]` is several paths, unless one is called so
            several = value[0] + value[-1] == "[]" and not absolute(value).exists()
            data = tuple(map(str.strip, value[1:-1].split(","))) if several else (value,)
        elif key in PATHS:
            paths[key] = value
        elif key in MODELS:
            given += (each._replace(place=f"as {key}=") for each in from_python(MODELS[key], value))
        elif "/" in key:
            groups.append(argument)
        else:
            given += from_argument(argument)
    if isinstance(data, tuple):
        if "" in data:
            raise UsageError("data= has an empty path.")
        data = tuple(map(absolute, data))
    return paths, data, groups, given


def from_argument(argument: str) -> Iterator[Assignment]:
    """Parse one `KEY=VALUE` of a command line, in Hydra's grammar."""
    try:
        override = OverridesParser.create().parse_override(argument)
    except HydraException as problem:
        raise UsageError(f"Cannot read {argument}: {str(problem).splitlines()[0]}") from problem
    if override.is_sweep_override():
        raise UsageError(f"Cannot read {argument}: a list needs [brackets], and a comma 'quotes'.")
    key = SHORTCUTS.get(override.key_or_group, override.key_or_group)
    sign = "~" if override.is_delete() else "+" if argument.startswith("+") else ""
    for inner, value in leaves(override.value(), key):  # type: ignore[arg-type]
        yield Assignment(inner, value, COMMAND_LINE, sign)


def as_value(text: str) -> str:
    """Quote a path so that `from_argument` reads it back unchanged."""
    if re.fullmatch(r"/[\w/.-]+", text, re.ASCII):
        return text
    return QuotedString(text.replace("${", r"\${"), Quote.double).with_quotes()


def as_json(key: str, value: object) -> JsonValue:
    """Turn the paths, tuples and NumPy's numbers in the value of `key` into plain values."""

    def plain(other: object) -> JsonValue:
        return other.tolist() if hasattr(other, "tolist") else os.fspath(other)  # type: ignore[call-overload]

    try:
        return json.loads(json.dumps(value, default=plain))
    except TypeError:
        raise UsageError(f"{key} cannot be a {type(value).__name__}.") from None


def from_python(key: str, value: object) -> Iterator[Assignment]:
    """Turn an override of a Python call into assignments. `key` may leave out its `config.`."""
    text = json.dumps(as_json(key, value))
    whole = key if key.startswith("config.") or key == "node_id" else f"config.{key}"
    literal = json.loads(text.replace("${", r"\\${"))  # which would be an interpolation
    for inner, each in leaves(literal, SHORTCUTS.get(key, whole)):
        yield Assignment(inner, each, CALL, "+")
