"""`vissl-uota train`: plans a run, sets up its folder, and hands it to VISSL's launcher."""

import contextlib
import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml
from torch.multiprocessing import ProcessExitedException

from vissl_uota import console
from vissl_uota.compat.patches import log_to_folder
from vissl_uota.errors import UotaError, UsageError
from vissl_uota.files import PARTIAL_SUFFIX, atomic_write
from vissl_uota.hooks.switch import switch_epoch
from vissl_uota.losses import loss_class
from vissl_uota.runs import checkpoints, lock
from vissl_uota.stopping import Stopped, stop_request
from vissl_uota.training import machine
from vissl_uota.training.datasets import training_images
from vissl_uota.training.engine import RankLink
from vissl_uota.training.plan import RunPlan, plan_run
from vissl_uota.training.recipes import Recipe, compose_recipe

from vissl.utils.distributed_launcher import launch_distributed
from vissl.utils.slurm import get_node_id


def train(arguments: Sequence[str]) -> None:
    run_on_this_node(compose_recipe(arguments))


def run_on_this_node(recipe: Recipe) -> None:
    several_nodes = (
        "DISTRIBUTED.NUM_NODES" in recipe.explicit or recipe.config["SLURM"]["USE_SLURM"]
    )
    nodes = recipe.config["DISTRIBUTED"]["NUM_NODES"] if several_nodes else 1
    if nodes == 1:  # VISSL would take a lone job's place within a larger allocation for its rank
        os.environ.pop("SLURM_STEP_NODELIST", None)
    node_id = get_node_id(recipe.node_id)
    with claimed_folder(recipe, first_node=node_id == 0) as plan:
        if node_id not in range(nodes):
            raise UsageError(f"node_id is {node_id}, but the run has {nodes} node(s).")
        if plan.checkpoint and checkpoints.is_final(plan.checkpoint):
            console.say(f"The run in {plan.folder} is already finished.")
            return
        if node_id == 0:
            _announce(recipe, plan)
        _launch(plan, node_id)
    if node_id == 0:
        console.say(f"Done. Checkpoints, epochs.jsonl and log.txt are in {plan.folder}", "bold")


@contextlib.contextmanager
def claimed_folder(recipe: Recipe, first_node: bool, submitting: bool = False) -> Iterator[RunPlan]:
    """Plan the run and hold its folder. A refused run leaves the folder as it was, or absent."""
    folder = Path(recipe.config["CHECKPOINT"]["DIR"])
    with contextlib.ExitStack() as held:
        existed = folder.is_dir()
        with _explaining_unwritable(folder):
            if existed and first_node:
                held.enter_context(lock.exclusive(folder))
        plan = plan_run(recipe, submitting)
        with _explaining_unwritable(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if not existed and first_node:
                held.enter_context(lock.exclusive(folder))
            _write_folder(plan, first_node)
        yield plan


@contextlib.contextmanager
def _explaining_unwritable(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        raise UsageError(f"Cannot write the run to {folder}: {problem.strerror}.") from problem


def _write_folder(plan: RunPlan, first_node: bool) -> None:
    log_to_folder(output_dir=str(plan.folder), rank=0 if first_node else 1)
    for listing in plan.listings.values():
        listing.keep_with_run()
    for path in plan.damaged:
        with contextlib.suppress(FileNotFoundError):  # another node was first
            path.rename(path.with_suffix(".damaged"))
    if not first_node:
        return
    if plan.checkpoint:
        checkpoints.link(plan.checkpoint)
        for leftover in plan.folder.glob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink(missing_ok=True)
    with atomic_write(plan.folder / "train_config.yaml") as file:
        yaml.safe_dump(plan.cfg.to_dict(), file, encoding="utf-8", allow_unicode=True)


def _announce(recipe: Recipe, plan: RunPlan) -> None:
    cfg, method = plan.cfg, loss_class(plan.cfg.LOSS.name)
    trunk, switch = cfg.MODEL.TRUNK, switch_epoch(cfg)
    title = (method.title if method else cfg.LOSS.name) + ("+UOTA" if cfg.UOTA.ENABLED else "")
    network = {"timm": trunk.TIMM.NAME, "resnet": f"resnet{trunk.RESNETS.DEPTH}"}
    rows = {
        "Recipe": f"{recipe.name}: {title}, {network.get(trunk.NAME, trunk.NAME)}, "
        f"{cfg.OPTIMIZER.num_epochs} epoch(s), global batch {machine.global_batch(cfg)}",
        "Machine": machine.describe(cfg),
        "Rate": plan.learning_rate,
    }
    if listing := plan.listings.get("TRAIN"):
        rows["Data"] = (
            f"{training_images(listing):,} images in {cfg.DATA.TRAIN.DATA_PATHS[0]}, "
            f"{cfg.DATA.VIEW_PIPELINE} pipeline"
        )
    if switch is not None:
        rows["UOTA"] = f"from epoch {switch + 1}, tau {cfg.UOTA.TAU:g}"
    rows["Output"] = f"{plan.folder}" + (
        f", resuming from {plan.checkpoint.name}" if plan.checkpoint else ""
    )
    for label, text in rows.items():
        console.say(f"{label:<8} {text}")


def _launch(plan: RunPlan, node_id: int) -> None:
    link = RankLink()
    try:
        with stop_request.listening():
            launch_distributed(plan.cfg, node_id, "uota_train", link)
    except Exception as problem:
        if not link.failures.empty():
            raise link.failures.get() from None
        logging.exception("The run failed")
        if stop_request.received:
            raise Stopped("Stopped before it could save. The same command resumes.") from None
        if isinstance(problem, ProcessExitedException):
            raise UotaError(f"A rank died ({problem}). The same command resumes.") from None
        raise
