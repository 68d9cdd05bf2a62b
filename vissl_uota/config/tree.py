"""VISSL's config as plain dicts and lists, addressed by dotted keys such as `A.LIST.0.b`."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import reduce
from typing import Any

from pydantic import JsonValue

Tree = dict[str, Any]


def leaves(node: JsonValue, prefix: str = "", lists: bool = False) -> Iterator[tuple[str, Any]]:
    """Yield each value with its dotted key. Lists count as values, unless `lists` is true."""
    if node and (isinstance(node, dict) or (lists and isinstance(node, list))):
        for name, value in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(value, f"{prefix}.{name}" if prefix else str(name), lists)
    else:
        yield prefix, node


def value_at(node: JsonValue, key: str) -> Any:
    """Return the value of a dotted key, or raise a `LookupError`."""
    return reduce(lambda inner, name: inner[place_in(inner, name)], key.split("."), node)  # type: ignore[index]


def place_in(node: JsonValue, name: str) -> Any:
    """Turn one part of a dotted key into an index of `node`, which is a list or a dict."""
    if isinstance(node, list) and name.removeprefix("-").isdecimal():
        return int(name)
    if not isinstance(node, dict):
        raise LookupError(name)
    return name


def assign(tree: Tree, key: str, value: JsonValue) -> None:
    """Set a dotted key in place, and make the sections on the way that are missing."""
    *above, last = key.split(".")
    node: Any = tree
    for name in above:
        if isinstance(node, dict) and node.get(name) is None:
            node[name] = {}
        node = node[place_in(node, name)]
    node[place_in(node, last)] = value


def inside(key: str, section: str) -> bool:
    """Whether `key` is that section, or lies in it."""
    return f"{key}.".startswith(f"{section}.")


def inside_any(key: str, sections: Sequence[str]) -> bool:
    """Whether `key` is one of `sections`, or lies in one."""
    return any(inside(key, section) for section in sections)


def matches(key: str, patterns: Sequence[str]) -> bool:
    """Whether `key` fits any of the shell-style `patterns`."""
    return any(fnmatchcase(key, pattern) for pattern in patterns)
