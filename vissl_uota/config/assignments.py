"""Settings as a command line or a Python call gives them, each with its place."""

import json
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from pydantic import JsonValue

from vissl_uota.config.tree import leaves
from vissl_uota.errors import UsageError

COMMAND_LINE, CALL = "on the command line", "in the call"
SHORTCUTS = {
    "size": "config.DATA.SIZE",
    "epochs": "config.OPTIMIZER.num_epochs",
    "batch": "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA",
}
MODELS = {"model": "config.START.MODEL", "teacher": "config.TEACHER.MODEL"}


class Assignment(NamedTuple):
    """
    Attributes:
        key: Dotted, from the top of the tree: `config.UOTA.TAU`.
        place: Where the user wrote it. None is a shipped recipe.
        sign: Hydra's "+", which may add a key inside a list, or its "~", which removes one.
    """

    key: str
    value: JsonValue
    place: str | None
    sign: str = ""


def from_argument(argument: str) -> Iterator[Assignment]:
    """`KEY=VALUE` in Hydra's grammar."""
    try:
        override = OverridesParser.create().parse_override(argument)
    except HydraException as problem:
        raise UsageError(f"Cannot read {argument}: {str(problem).splitlines()[0]}") from problem
    if override.is_sweep_override():
        raise UsageError(f"Cannot read {argument}: a list needs [brackets], and a comma 'quotes'.")
    key = SHORTCUTS.get(override.key_or_group, override.key_or_group)
    sign = "~" if override.is_delete() else argument[0] * argument.startswith("+")
    for inner, value in leaves(override.value(), key):  # type: ignore[arg-type]
        yield Assignment(inner, value, COMMAND_LINE, sign)


def as_value(text: str) -> str:
    """A path, as `from_argument` must be given it."""
    if re.fullmatch(r"/[\w/.-]+", text, re.ASCII):
        return text
    return QuotedString(text.replace("${", r"\${"), Quote.double).with_quotes()


def from_python(key: str, value: object) -> Iterator[Assignment]:
    """`key` may leave out its `config.`. Paths, tuples and NumPy's numbers do as values."""

    def plain(other: object) -> JsonValue:
        return other.tolist() if hasattr(other, "tolist") else os.fspath(other)  # type: ignore[call-overload]

    try:
        text = json.dumps(value, default=plain)
    except TypeError:
        raise UsageError(f"{key} cannot be a {type(value).__name__}.") from None
    whole = key if key.startswith("config.") or key == "node_id" else f"config.{key}"
    literal = json.loads(text.replace("${", r"\\${"))  # which would be an interpolation
    for inner, each in leaves(literal, SHORTCUTS.get(key, whole)):
        yield Assignment(inner, each, CALL, "+")
