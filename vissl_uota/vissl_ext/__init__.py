"""This project's parts in VISSL's registries: losses, model, data source, hooks and engine."""

import vissl_uota.compat
import vissl_uota.vissl_ext.engine  # noqa: F401  (which imports all that it runs)
