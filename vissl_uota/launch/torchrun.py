"""A run under `torchrun`, which starts the same command once for each rank.

The first process of a node does what the launcher does: it plans, holds the folder and reports.
The node's other processes wait for its recipe, and only train.
"""

import contextlib
import os
import pickle
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch.distributed as dist

from vissl_uota.config.assignments import Assignment
from vissl_uota.config.compose import compose_recipe
from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import Stopped, UotaError, UsageError
from vissl_uota.launch.node import ranks_reporting, run_on_this_node
from vissl_uota.rendezvous import PATIENCE, call_off, join_at, unused_part
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.engine import LauncherChannel, waits

from vissl.config import AttrDict
from vissl.utils.distributed_launcher import _distributed_worker

_GRACE_SECONDS = 10  # for the first process to say why it failed, before torchrun ends them all


def run_rank(arguments: Sequence[str | Assignment]) -> Path:
    """Train as the rank that torchrun has started this process for. Returns the run's folder."""
    node, local_rank = int(os.environ["GROUP_RANK"]), int(os.environ["LOCAL_RANK"])
    os.environ.pop("SLURM_STEP_NODELIST", None)  # VISSL would prefer SLURM's numbers of the nodes
    shared, rank, ranks = next(dist.rendezvous("env://"))
    store, key = unused_part(shared, rank, ranks), f"orders of node {node}"

    def tell(orders: Recipe | Path | None) -> None:
        """A recipe to train, the folder of a run that needs no training, or None for a refusal."""
        store.set(key, pickle.dumps(orders))  # type: ignore[arg-type]

    def train(recipe: Recipe, channel: LauncherChannel) -> None:
        if local_rank == 0:
            tell(recipe)
        settings, cfg = recipe.settings, AttrDict(recipe.for_vissl())
        join_at(store, settings.distributed.backend, rank, ranks, *waits(recipe))
        meeting, folder = settings.distributed.run_id, str(recipe.folder)
        _distributed_worker(local_rank, cfg, node, meeting, "uota_train", None, folder, channel)

    if local_rank == 0:
        outcome = None
        try:
            recipe = _fitted(compose_recipe(arguments), node, ranks)
            run_on_this_node(recipe, StopRequest(), train)
            return (outcome := recipe.folder)
        finally:
            if not store.check([key]):
                call_off(store, f"Node {node} has ended without training. Its output says why.")
                tell(outcome)
    store.wait([key], PATIENCE)  # torchrun ends this rank if the first one fails
    orders = pickle.loads(store.get(key))
    if orders is None:
        time.sleep(_GRACE_SECONDS)
        raise UotaError("This node's first process has refused the run.")
    if isinstance(orders, Path):
        return orders
    with contextlib.suppress(Stopped), ranks_reporting(StopRequest()) as channel:
        train(orders, channel)
    return orders.folder


def _fitted(recipe: Recipe, node: int, ranks: int) -> Recipe:
    if recipe.settings.slurm.use_slurm:
        raise UsageError("torchrun starts the ranks itself, so leave config.SLURM.USE_SLURM unset.")
    nodes, here = int(os.environ["GROUP_WORLD_SIZE"]), int(os.environ["LOCAL_WORLD_SIZE"])
    if nodes * here != ranks:
        raise UsageError("Give torchrun the same --nproc-per-node on every node.")
    counts = {"DISTRIBUTED.NUM_NODES": nodes, "DISTRIBUTED.NUM_PROC_PER_NODE": here}
    for key, value in counts.items():
        if recipe.sets(key) and recipe[key] != value:
            cause = f"config.{key} is {recipe[key]}, but torchrun started {value}"
            raise UsageError(f"{cause}. Leave it unset.")
    address = {"DISTRIBUTED.RUN_ID": f"{os.environ['MASTER_ADDR']}:{os.environ['MASTER_PORT']}"}
    return replace(recipe.changed({**counts, **address}, "by torchrun"), node_id=node)
