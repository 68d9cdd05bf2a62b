"""Fits a recipe to the machine: whatever the user has not set follows what is there."""

import shutil

import torch
from pydantic import JsonValue

from vissl_uota import console, devices
from vissl_uota.config.batch import PER_NODE, PER_PASS, keeping_global_batch, reaching_global_batch
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.errors import UsageError
from vissl_uota.process import allowed_threads, loader_workers

USE_AMP = "MODEL.AMP_PARAMS.USE_AMP"
_WORKERS = "DATA.NUM_DATALOADER_WORKERS"


def fitted_to_machine(recipe: Recipe, submitting: bool, before: Recipe | None = None) -> Recipe:
    """
    Args:
        submitting: Under SLURM the device and the process count come from the recipe, and are
            checked only later, on the compute node.
        before: The recipe of the checkpoint that the run goes on from.
    """
    recipe = reaching_global_batch(_with_ranks(recipe, before))
    recipe = keeping_global_batch(recipe, before) if before else recipe
    return recipe if submitting else _on_this_node(recipe)


def _with_ranks(recipe: Recipe, before: Recipe | None) -> Recipe:
    if not recipe.settings.slurm.use_slurm:
        gpus = torch.cuda.device_count()
        alone: dict[str, JsonValue] = {"DISTRIBUTED.NUM_NODES": 1, "DISTRIBUTED.RUN_ID": "auto"}
        device = "gpu" if gpus else "cpu"
        recipe = recipe.unless_set({**alone, "MACHINE.DEVICE": device, PER_NODE: max(1, gpus)})
    settings = recipe.settings
    chosen: dict[str, JsonValue] = {"DISTRIBUTED.BACKEND": "nccl", "DISTRIBUTED.NCCL_DEBUG": False}
    if not settings.on_gpu:
        # The CPU's autocast would leave the exp and softmax of VISSL's own losses in bfloat16.
        mixed = recipe[USE_AMP] and bool(settings.method) and devices.cpu_has_bfloat16()
        chosen[USE_AMP] = mixed and (before is None or before[USE_AMP])
        chosen[PER_PASS] = min(recipe[PER_PASS], settings.machine.cpu_batch or recipe[PER_PASS])
        chosen |= {"DISTRIBUTED.BACKEND": "gloo", PER_NODE: 1}
    without_apex = ["MODEL.SYNC_BN_CONFIG.SYNC_BN_TYPE", "MODEL.AMP_PARAMS.AMP_TYPE"]
    recipe = recipe.unless_set(chosen).changed(dict.fromkeys(without_apex, "pytorch"))

    ranks = recipe.settings.distributed
    if not settings.on_gpu and ranks.backend == "nccl":
        raise UsageError("The nccl backend needs GPUs. On the CPU, leave the backend unset.")
    if ranks.num_nodes > 1 and ranks.run_id == "auto" and not settings.slurm.use_slurm:
        raise UsageError(
            f"{ranks.num_nodes} nodes need an address to meet at. Give each node its node_id=N "
            "and config.DISTRIBUTED.RUN_ID=HOST:PORT of node 0, or set config.SLURM.USE_SLURM=true."
        )
    return recipe


def _on_this_node(recipe: Recipe) -> Recipe:
    on_gpu, processes = recipe.settings.on_gpu, recipe[PER_NODE]
    if on_gpu:
        _check_gpus(processes, torch.cuda.device_count())
    elif (
        not recipe.sets("MACHINE.DEVICE") and shutil.which("nvidia-smi") and devices.no_gpu_cause()
    ):
        console.warn(f"Training on the CPU, beside NVIDIA's driver.{devices.no_gpu_cause()}")
    if recipe.settings.model.amp_params.dtype == "auto":
        old = on_gpu and torch.cuda.get_device_capability()[0] < 8  # before Ampere
        recipe = recipe.changed({"MODEL.AMP_PARAMS.DTYPE": "float16" if old else "bfloat16"})
    cores = max(1, devices.core_count() // processes)
    workers, threads = loader_workers(cores, on_gpu), allowed_threads(cores)
    if not workers and threads > 1 and not recipe.sets(_WORKERS) and _has_tiny_views(recipe):
        return recipe.unless_set({_WORKERS: 1, "MACHINE.NUM_THREADS": threads})
    recipe = recipe.unless_set({_WORKERS: workers})
    left = max(1, cores - recipe.settings.data.num_dataloader_workers)
    return recipe.unless_set({"MACHINE.NUM_THREADS": allowed_threads(left)})


def _has_tiny_views(recipe: Recipe) -> bool:
    """Making such views costs about as much as the step, and a worker overlaps the two."""
    return 0 < (first_view_size(recipe.settings.data.train.transforms) or 0) <= 32


def _check_gpus(wanted: int, found: int) -> None:
    on_cpu = "To train on the CPU, set config.MACHINE.DEVICE=cpu."
    if found < wanted:
        fewer = " Lower config.DISTRIBUTED.NUM_PROC_PER_NODE, or torchrun's --nproc-per-node."
        raise UsageError(
            f"The run asks for {wanted} GPU(s), and PyTorch finds {found} here."
            + (fewer if found else f"{devices.no_gpu_cause()} {on_cpu}")
        )
    if fault := devices.gpu_fault(wanted):
        raise UsageError(f"{fault} {on_cpu}")
