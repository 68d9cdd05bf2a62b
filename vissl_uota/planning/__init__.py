"""From a recipe to a checked plan of the run. Nothing here writes to the run's folder."""

import vissl_uota.vissl_ext  # noqa: F401
