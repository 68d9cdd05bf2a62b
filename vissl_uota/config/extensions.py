"""`config.IMPORTS`: the user's own modules, which register methods or VISSL's parts."""

import sys
from collections.abc import Iterable
from importlib import import_module, reload
from pathlib import Path
from types import ModuleType

from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.files import absolute


def import_extensions(names: Iterable[str], afresh: bool = False) -> list[str]:
    """Import modules by their names or `.py` files, and return the names with absolute paths.

    With `afresh`, a file that was edited since this process imported it is imported again.
    """
    located = [str(absolute(name)) if name.endswith(".py") else name for name in names]
    for name in located:
        file = Path(name) if name.endswith(".py") else None
        if file and not file.is_file():
            raise UsageError(f"config.IMPORTS names {file}, which does not exist.")
        if file and str(file.parent) not in sys.path:
            sys.path.append(str(file.parent))  # where loader workers, too, will look for it
        with as_usage_error(f"Cannot import {name} of config.IMPORTS", ModuleNotFoundError):
            module = import_module(file.stem if file else name)
        if file and not file.samefile(getattr(module, "__file__", None) or "/"):
            raise UsageError(f"Rename {file}: there is another module called {file.stem}.")
        if file and afresh:
            _follow_edits(module, file)
    return located


def _follow_edits(module: ModuleType, file: Path) -> None:
    source = file.read_bytes()
    if vars(module).setdefault("_imported_source", source) != source:
        with as_usage_error(f"{file} was edited, so restart Python", ValueError):
            reload(module)  # VISSL's registries take a name only once
        vars(module)["_imported_source"] = source
