"""Choosing how a run is launched."""

import os
from collections.abc import Sequence
from pathlib import Path

from vissl_uota.config.assignments import Assignment
from vissl_uota.config.compose import compose_recipe
from vissl_uota.launch.node import run_on_this_node
from vissl_uota.launch.slurm import submit
from vissl_uota.launch.torchrun import run_rank
from vissl_uota.stopping import StopRequest


def start(arguments: Sequence[str | Assignment]) -> Path:
    """Train, or submit a job that does. Returns the run's folder."""
    if "TORCHELASTIC_RUN_ID" in os.environ:
        return run_rank(arguments)
    recipe = compose_recipe(arguments)
    if recipe.settings.slurm.use_slurm:
        submit(recipe)
    else:
        run_on_this_node(recipe, StopRequest())
    return recipe.folder
