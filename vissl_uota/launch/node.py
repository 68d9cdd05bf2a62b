"""One node's part of a run: announces it, and hands it to VISSL's launcher."""

import logging
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from unittest import mock

import numpy as np
import torch
from torch.multiprocessing import ProcessExitedException

from vissl_uota import console
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.errors import Stopped, UotaError, UsageError
from vissl_uota.launch.datasets import training_images
from vissl_uota.launch.folder import claimed_folder
from vissl_uota.launch.local_copy import with_local_copies
from vissl_uota.launch.plan import RunPlan
from vissl_uota.methods import METHODS
from vissl_uota.runs import checkpoints
from vissl_uota.runs.comparison import Comparison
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
    """`train` takes the place of VISSL's launcher where the ranks have been started already."""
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
            _say_whether_it_helped(plan)
            return
        if _has_trained(plan.checkpoint, stop_after):
            console.say(f"{plan.checkpoint} already has {stop_after} epoch(s). {_GO_ON}")
            return
        if node_id == 0:
            _announce(plan)
        try:
            with ranks_reporting(stop) as channel, with_local_copies(plan, stop) as complete:
                (train or _start_ranks)(complete, channel)
        except Stopped:
            if not _has_trained(checkpoints.newest(plan.folder)[0], stop_after):
                raise
            console.say(f"Saved {stop_after} epoch(s) in {plan.folder}. {_GO_ON}", "bold")
            return
    if node_id == 0:
        _say_whether_it_helped(plan)
        console.say(f"Done. Checkpoints, epochs.jsonl and log.txt are in {plan.folder}", "bold")


def _say_whether_it_helped(plan: RunPlan) -> None:
    settings, comparison = plan.recipe.settings, Comparison.read(plan.folder)
    if comparison and comparison.epochs == settings.optimizer.num_epochs:
        level, headline, detail = comparison.verdict()
        console.say(f"{headline}: {detail}", {"good": "green", "bad": "red"}.get(level, "yellow"))
    elif (file := settings.model.weights_init.params_file) and not settings.test_model:
        # The starting model must see the images as the run does.
        reading, size = settings.data.reading, first_view_size(settings.data.train.transforms)
        words = [settings.start.model or file, plan.folder, "--data", "LABELLED"]
        words += ["--size", size] if size else []
        words += ["--tile", reading.tile] if reading.tile else []
        if limits := [
            np.format_float_positional(each, trim="-") for pair in reading.ranges for each in pair
        ]:
            words += ["--range", *limits]
        console.say(f"To learn whether it helped: vissl-uota eval {shlex.join(map(str, words))}")


def _has_trained(checkpoint: Path | None, epochs: int | None) -> bool:
    return bool(checkpoint and epochs and checkpoints.epochs_done(checkpoint) >= epochs)


def _start_ranks(recipe: Recipe, channel: LauncherChannel) -> None:
    launch_distributed(AttrDict(recipe.tree), recipe.node_id, "uota_train", channel)
    if channel.stop.impatient:  # VISSL swallows it
        raise KeyboardInterrupt


def _announce(plan: RunPlan) -> None:
    recipe, settings = plan.recipe, plan.recipe.settings
    title = (settings.method and settings.method.title) or settings.loss.name
    trunk, amp, train = settings.model.trunk, settings.model.amp_params, settings.data.train
    names = {"timm": trunk.timm.name, "resnet": f"resnet{recipe['MODEL.TRUNK.RESNETS.DEPTH']}"}
    size = first_view_size(train.transforms)
    where = f"CPU, {settings.ranks} process(es) of {settings.machine.num_threads} thread(s)"
    if settings.on_gpu:
        where = f"{settings.ranks} x {torch.cuda.get_device_name()}"
    rows = {
        "Recipe": f"{recipe.name}: {title}{'+UOTA' * settings.uota.enabled}, "
        f"{names.get(trunk.name, trunk.name)}{f' at {size} pixels' if size else ''}, "
        f"{settings.optimizer.num_epochs} epoch(s), "
        f"global batch {settings.global_batch}",
        "Machine": f"{where}, {amp.dtype if amp.use_amp else 'float32'}",
        "Rate": plan.learning_rate,
    }
    if rates := settings.optimizer.stage_rates:
        rows["Rate"] += f"; the trunk takes {rates[0]:.2g} to {rates[-1]:.2g} of it, by depth"
    if train.accumulation_steps > 1:
        rows["Recipe"] += f" in {train.accumulation_steps} passes of {settings.pass_batch}"
    if listing := plan.listings.get("TRAIN"):
        used = training_images(recipe, listing)
        limited = f"{used:,} of " * (used < len(listing.images))
        rows["Data"] = f"{limited}{listing.about}; {settings.data.view_pipeline} pipeline"
    if listing := plan.listings.get("TEST"):
        rows["Tested"] = listing.about
    if (reading := settings.data.reading).ranges or reading.channels != 3:
        scaled = f", black to white is {reading.ranges_in_words()}" * bool(reading.ranges)
        rows["Pixels"] = f"{reading.channels} channel(s){scaled}"
    if start := settings.start.about or settings.model.weights_init.params_file:
        rows["Start"] = start
    if (teacher := settings.teacher).about:
        same = teacher.digest == settings.start.digest
        rows["Teacher"] = (
            f"{'the starting model' if same else teacher.about}, shown {teacher.size} pixels"
        )
    if (switch := settings.switch_epoch) is not None:
        rows["UOTA"] = f"from epoch {switch + 1}, {Arbiter(settings=settings.uota).describe()}"
    if settings.subject_source:
        rows["Steer"] = settings.steering_in_words
    if settings.data.foreign_rate:
        rows["Foreign"] = f"{settings.data.foreign_rate:.0%} of local crops show another image"
    rows["Output"] = f"{plan.folder}"
    if plan.branching:
        rows["Output"] += f", branching from {plan.checkpoint}"
    elif plan.checkpoint:
        rows["Output"] += f", resuming from {plan.checkpoint.name}"
    for label, text in rows.items():
        console.say(f"{label:<8} {text}")


@contextmanager
def ranks_reporting(stop: StopRequest) -> Iterator[LauncherChannel]:
    """Inside, signals reach the ranks, and a failure that one has explained is that sentence."""
    with ExitStack() as undo:
        spawning = logging.getLogger("torch.multiprocessing.spawn")
        undo.enter_context(mock.patch.object(spawning, "disabled", True))
        _hide_the_script(undo)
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


def _hide_the_script(undo: ExitStack) -> None:
    """Ranks and workers would run the caller's script again. They need only what it registers."""
    registries = METHODS, LOSS_REGISTRY, TRANSFORM_REGISTRY, COLLATOR_REGISTRY
    registered = [*registries, MODEL_HEADS_REGISTRY, MODEL_TRUNKS_REGISTRY]
    if all(part.__module__ != "__main__" for each in registered for part in each.values()):
        undo.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
        sys.modules["__main__"] = ModuleType("__main__")
