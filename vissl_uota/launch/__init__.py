"""From a recipe to a finished run: on this machine, under torchrun, or through SLURM."""

import vissl_uota.vissl_ext  # noqa: F401
