"""Where the shipped recipes and the bundled VISSL lie."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# Inside an installed package, and beside it in a checkout.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
UPSTREAM = _PACKAGE / "_upstream"
