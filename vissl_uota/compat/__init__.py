"""Importing this package makes the bundled VISSL 0.1.6 importable, and patches it to run today."""

from vissl_uota.compat import patches, upstream

upstream.expose_vissl()
patches.apply_all()
