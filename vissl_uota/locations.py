"""Where the shipped recipes, the bundled VISSL and the cache lie."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# Inside an installed package, and beside it in a checkout.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
UPSTREAM = _PACKAGE / "_upstream"


def cache_folder() -> Path:
    """Return the folder for results that runs share, and that can be computed again."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "vissl-uota")
    return Path(os.environ.get("VISSL_UOTA_CACHE") or usual).expanduser().absolute()
