"""Importing this makes `import vissl` work, with this project's parts in VISSL's registries."""

import vissl_uota.vissl_ext  # noqa: F401
