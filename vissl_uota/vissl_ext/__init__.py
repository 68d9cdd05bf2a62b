"""The host. Importing it makes VISSL 0.1.6 run today, and puts our parts into its registries."""

from importlib import import_module

from vissl_uota.vissl_ext import patches, upstream

upstream.expose_vissl()
patches.apply_all()
import_module(f"{__name__}.engine")  # which imports all that it runs
