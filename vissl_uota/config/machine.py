"""Fits a recipe to the machine: whatever the user has not set follows what is there.

That includes how a step's global batch is shared among the ranks, and among each rank's passes. A
pass is one forward and backward over `BATCHSIZE_PER_REPLICA` images a rank. A step adds up the
gradients of `ACCUMULATION_STEPS` passes.
"""

import shutil

import torch
from pydantic import JsonValue

from vissl_uota import console, devices
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.errors import UsageError
from vissl_uota.process import allowed_threads, loader_workers

USE_AMP = "MODEL.AMP_PARAMS.USE_AMP"
_WORKERS = "DATA.NUM_DATALOADER_WORKERS"
PER_PASS, PASSES = "DATA.TRAIN.BATCHSIZE_PER_REPLICA", "DATA.TRAIN.ACCUMULATION_STEPS"
PER_NODE = "DISTRIBUTED.NUM_PROC_PER_NODE"


def fitted_to_machine(recipe: Recipe, submitting: bool) -> Recipe:
    """Choose the device, ranks, precision, batch, workers and threads that the user left open.

    Args:
        submitting: Under SLURM the device and the process count come from the recipe, and are
            checked only later, on the compute node.
    """
    recipe = reaching_global_batch(_with_ranks(recipe))
    if batch := recipe.manifest.global_batch:
        recipe = keeping_global_batch(recipe, batch, recipe.manifest.passes)
    return recipe if submitting else _on_this_node(recipe)


def _with_ranks(recipe: Recipe) -> Recipe:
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
        chosen[USE_AMP] = mixed and recipe.manifest.mixed_precision is not False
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
    unasked = not recipe.sets("MACHINE.DEVICE")
    if on_gpu:
        _check_gpus(processes, torch.cuda.device_count())
    elif unasked and shutil.which("nvidia-smi") and (cause := devices.no_gpu_cause()):
        console.warn(f"Training on the CPU, beside NVIDIA's driver.{cause}")
    if recipe.settings.model.amp_params.dtype == "auto":
        old = on_gpu and torch.cuda.get_device_capability()[0] < 8  # before Ampere
        recipe = recipe.changed({"MODEL.AMP_PARAMS.DTYPE": "float16" if old else "bfloat16"})
    cores = max(1, devices.core_count() // processes)
    workers, threads = loader_workers(cores, on_gpu), allowed_threads(cores)
    # Making tiny views costs about as much as the step, and a worker overlaps the two.
    tiny_views = 0 < (first_view_size(recipe.settings.data.train.transforms) or 0) <= 32
    if tiny_views and not workers and threads > 1 and not recipe.sets(_WORKERS):
        return recipe.unless_set({_WORKERS: 1, "MACHINE.NUM_THREADS": threads})
    recipe = recipe.unless_set({_WORKERS: workers})
    left = max(1, cores - recipe.settings.data.num_dataloader_workers)
    return recipe.unless_set({"MACHINE.NUM_THREADS": allowed_threads(left)})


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


def divisors(number: int, most: int) -> list[int]:
    """List the divisors of `number` up to `most`, in ascending order."""
    return [each for each in range(1, min(number, most) + 1) if number % each == 0]


def reaching_global_batch(recipe: Recipe) -> Recipe:
    """Give `GLOBAL_BATCH` the fewest passes, none of them over `BATCHSIZE_PER_REPLICA` a rank."""
    settings = recipe.settings
    batch, most = settings.data.train.global_batch, settings.data.train.batchsize_per_replica
    if batch is None:
        return recipe
    chosen = settings.slurm.use_slurm or recipe.sets(PER_NODE)
    if batch % settings.ranks and not chosen and settings.distributed.num_nodes == 1:
        fewer = divisors(batch, settings.ranks)[-1]
        reason = f"which is the most that can share a global batch of {batch} equally"
        console.warn(f"Using {fewer} of {settings.ranks} GPUs, {reason}.")
        recipe = recipe.changed({PER_NODE: fewer})
    ranks = recipe.settings.ranks
    share = _share(batch, ranks, f"config.DATA.TRAIN.GLOBAL_BATCH is {batch}")
    passes = recipe[PASSES] if recipe.sets(PASSES) else share // divisors(share, most)[-1]
    per_pass, rest = divmod(share, passes)
    if rest or (recipe.sets(PASSES) and recipe.sets(PER_PASS) and per_pass != most):
        raise UsageError(
            f"config.{PASSES} is {passes}, which does not give a global batch of {batch} on "
            f"{ranks} rank(s). Leave it unset, and it follows from the batch."
        )
    if per_pass < 2 <= min(share, most):
        raise UsageError(
            f"A global batch of {batch} gives each rank {share} images, which split only into "
            f"passes of one. Choose a rounder number, or set config.{PER_PASS}={share}."
        )
    return recipe.changed({PER_PASS: per_pass, PASSES: passes})


def keeping_global_batch(recipe: Recipe, batch: int, passes: int) -> Recipe:
    """Share a resumed run's `batch`, which took so many `passes`, among today's ranks."""
    ranks, asked = recipe.settings.ranks, recipe.settings.data.train.global_batch
    held = f"The run in {recipe.folder} has a global batch of {batch}"
    share = _share(batch, ranks, held)
    if asked is None and recipe.sets(PER_PASS):
        recipe = recipe.unless_set({PASSES: max(1, min(share // recipe[PER_PASS], passes))})
    elif asked is None:
        recipe = recipe.unless_set({} if share % passes else {PASSES: passes})
        recipe = recipe.changed({PER_PASS: max(1, share // recipe[PASSES])})
    if recipe.settings.global_batch != batch:
        raise UsageError(
            f"{held}, not {recipe.settings.global_batch}. On {ranks} rank(s), resume it with "
            f"config.{PER_PASS}={share}, or in smaller passes with "
            f"config.DATA.TRAIN.GLOBAL_BATCH={batch}."
        )
    return recipe


def _share(batch: int, ranks: int, subject: str) -> int:
    if batch % ranks:
        raise UsageError(
            f"{subject}, which {ranks} ranks cannot share. Run it on a number of ranks that "
            f"divides it: {', '.join(map(str, divisors(batch, 64)))}."
        )
    return batch // ranks
