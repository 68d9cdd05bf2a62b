"""One node's part of a run: plans it, and hands it to VISSL's launcher."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType

import torch
from torch.multiprocessing import ProcessExitedException

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import Stopped, UotaError, UsageError
from vissl_uota.launch.announcements import announce, say_whether_it_helped
from vissl_uota.launch.local_copy import with_local_copies
from vissl_uota.launch.run_folder import claimed_folder
from vissl_uota.methods import METHODS
from vissl_uota.process import patched
from vissl_uota.runs import checkpoints
from vissl_uota.stopping import StopRequest, stop_signals_blocked
from vissl_uota.vissl_ext.engine import LauncherChannel

from classy_vision.dataset.transforms import TRANSFORM_REGISTRY
from classy_vision.losses import LOSS_REGISTRY
from vissl.config import AttrDict
from vissl.data.collators import COLLATOR_REGISTRY
from vissl.models.heads import MODEL_HEADS_REGISTRY
from vissl.models.trunks import MODEL_TRUNKS_REGISTRY
from vissl.utils.distributed_launcher import launch_distributed
from vissl.utils.slurm import get_node_id

Train = Callable[[Recipe, LauncherChannel], None]
_GO_ON = "To go on, raise or remove config.CHECKPOINT.STOP_AFTER_EPOCHS."


def run_on_this_node(recipe: Recipe, stop: StopRequest, train: Train | None = None) -> None:
    """Plan the run, and train this node's ranks until it ends or `stop` is asked for.

    Args:
        train: Takes the place of VISSL's launcher, where the ranks have been started already.
    """
    if torch.distributed.is_initialized():
        raise UsageError("A run forms its own process group. Destroy this process's one first.")
    several = recipe.sets("DISTRIBUTED.NUM_NODES") or recipe.settings.slurm.use_slurm
    nodes = recipe.settings.distributed.num_nodes if several else 1
    if nodes == 1:  # VISSL would take a lone job's place within a larger allocation for its rank
        os.environ.pop("SLURM_STEP_NODELIST", None)
    if (node_id := get_node_id(recipe.node_id)) not in range(nodes):
        raise UsageError(f"node_id is {node_id}, but the run has {nodes} node(s).")
    stop_after = recipe.settings.checkpoint.stop_after_epochs
    with claimed_folder(recipe, first_node=node_id == 0) as plan:
        if plan.finished:
            console.say(f"The run in {plan.folder} is already finished.")
            say_whether_it_helped(plan.recipe)
            return
        if _has_trained(plan.checkpoint, stop_after):
            console.say(f"{plan.checkpoint} already has {stop_after} epoch(s). {_GO_ON}")
            return
        if node_id == 0:
            announce(plan)
        try:
            with ranks_reporting(stop) as channel, with_local_copies(plan, stop) as complete:
                (train or _start_ranks)(complete, channel)
        except Stopped:
            if not _has_trained(checkpoints.newest(plan.folder)[0], stop_after):
                raise
            console.say(f"Saved {stop_after} epoch(s) in {plan.folder}. {_GO_ON}", "bold")
            return
    if node_id == 0:
        say_whether_it_helped(plan.recipe)
        console.say(f"Done. Checkpoints, epochs.jsonl and log.txt are in {plan.folder}", "bold")


def _has_trained(checkpoint: Path | None, epochs: int | None) -> bool:
    return bool(checkpoint and epochs and checkpoints.epochs_done(checkpoint) >= epochs)


def _start_ranks(recipe: Recipe, channel: LauncherChannel) -> None:
    launch_distributed(AttrDict(recipe.for_vissl()), recipe.node_id, "uota_train", channel)
    if channel.stop.impatient:  # VISSL swallows it
        raise KeyboardInterrupt


@contextmanager
def ranks_reporting(stop: StopRequest) -> Iterator[LauncherChannel]:
    """Open the channel to the ranks, which carries signals to them and their failures back.

    A failure that a rank has explained is raised as that one error, without the tracebacks.
    """
    with ExitStack() as undo:
        spawning = logging.getLogger("torch.multiprocessing.spawn")
        undo.enter_context(patched(spawning, "disabled", True))
        undo.enter_context(script_hidden())
        with stop_signals_blocked():
            channel = LauncherChannel(stop)
        try:
            with stop.listening():
                yield channel
        except UotaError:
            raise
        except Exception as problem:
            if not channel.failures.empty():
                raise channel.failures.get() from None
            logging.exception("The run failed")
            if stop.received:
                raise Stopped("Stopped before it could save.") from None
            if isinstance(problem, ProcessExitedException):
                raise UotaError(f"A rank died ({problem}). The same command resumes.") from None
            raise


@contextmanager
def script_hidden() -> Iterator[None]:
    """Keep new processes from running the caller's script again, unless it registers something."""
    registries = METHODS, LOSS_REGISTRY, TRANSFORM_REGISTRY, COLLATOR_REGISTRY
    registered = [*registries, MODEL_HEADS_REGISTRY, MODEL_TRUNKS_REGISTRY]
    script = sys.modules["__main__"]
    if all(part.__module__ != "__main__" for each in registered for part in each.values()):
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
