"""Importing this makes `import vissl` work: it loads the bundled VISSL 0.1.6, and patches it."""

import importlib.util
import sys
from pathlib import Path

from vissl_uota.compat import patches
from vissl_uota.errors import UotaError
from vissl_uota.locations import UPSTREAM

# VISSL is loaded by its file, so that the `configs` package beside it stays out of `sys.path`.
if not (_init := UPSTREAM / "vissl" / "__init__.py").exists():
    raise UotaError("VISSL is fetched when this package is built. Run `pip install -e .`.")
_spec = importlib.util.spec_from_file_location("vissl", _init)
assert _spec is not None and _spec.loader is not None
sys.modules["vissl"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["vissl"])
sys.path.insert(0, str(Path(__file__).with_name("child_path")))
patches.apply_all()
