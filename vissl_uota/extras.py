"""Importing a library that only one of this package's extras installs."""

from importlib import import_module
from types import ModuleType

from vissl_uota.errors import UsageError


class MissingExtra(UsageError):
    """Its message holds the `pip install` that adds the library."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as problem:
        raise MissingExtra(
            f"{purpose} needs {module}, which is missing: pip install 'vissl-uota[{extra}]'"
        ) from problem
