"""How `import vissl` finds the bundled VISSL."""

import importlib.util
import sys
from pathlib import Path

from vissl_uota.errors import UotaError
from vissl_uota.locations import UPSTREAM


def expose_vissl() -> None:
    """Load `vissl` from the bundle, without exposing the `configs` package that lies beside it."""
    init = UPSTREAM / "vissl" / "__init__.py"
    if not init.exists():
        raise UotaError("VISSL is fetched when this package is built. Run `pip install -e .`.")
    spec = importlib.util.spec_from_file_location("vissl", init)
    assert spec is not None and spec.loader is not None
    sys.modules["vissl"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["vissl"])
    sys.path.insert(0, str(Path(__file__).with_name("child_path")))
