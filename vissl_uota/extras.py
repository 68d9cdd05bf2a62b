"""Importing a library that only one of this package's extras installs."""

from importlib import import_module
from types import ModuleType

from vissl_uota.errors import UsageError


class MissingExtra(UsageError):
    """An optional library is missing. The message has the `pip install` that adds it."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import `module`, or raise `MissingExtra` to say that `purpose` needs the `extra`."""
    try:
        return import_module(module)
    except ImportError as problem:
        install = f"pip install 'vissl-uota[{extra}]'"
        raise MissingExtra(f"{purpose} needs {module}, which is missing: {install}") from problem
