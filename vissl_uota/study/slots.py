"""Sharing this machine's cores and GPUs among the jobs of a study that run at once."""

import os

import torch

from vissl_uota.config.machine import PASSES, PER_NODE, PER_PASS, USE_AMP, divisors
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.settings import Settings
from vissl_uota.devices import core_count

Slot = dict[str, str]  # the environment that confines a job to its share
GPUS = "CUDA_VISIBLE_DEVICES"


def fitted_to_slot(recipe: Recipe, alone: Settings, at_once: int) -> Recipe:
    """Move `recipe`, which by itself would run with the settings `alone`, onto its share.

    Each pass keeps its images, so the number of jobs changes nothing that is learned. Nor does the
    processor: on a CPU, only the user turns on bfloat16.
    """
    if not alone.on_gpu:
        return recipe.unless_set({USE_AMP: False})
    if alone.slurm.use_slurm:
        return recipe
    ranks = alone.distributed.num_proc_per_node
    if not recipe.sets(PER_NODE):
        most = max(1, min(ranks, torch.cuda.device_count() // at_once))
        ranks = divisors(alone.pass_batch, most)[-1]
    fixed = {PER_NODE: ranks, PASSES: alone.data.train.accumulation_steps}
    return recipe.changed({PER_PASS: alone.pass_batch // ranks}).changed(fixed, "by the study")


def share_machine(at_once: int, gpus_a_job: int) -> list[Slot]:
    """Divide the cores and GPUs into `at_once` equal slots, so that all arms compute alike.

    GPUs are shared only when there are too few to go round.
    """
    cores = {"LOKY_MAX_CPU_COUNT": str(max(1, core_count() // at_once))}  # `core_count` obeys it
    if not torch.cuda.device_count():
        return [cores] * at_once
    visible = os.environ.get(GPUS)
    names = visible.split(",") if visible else list(map(str, range(torch.cuda.device_count())))
    queue = names[: torch.cuda.device_count()] * at_once
    shares = (queue[slot * gpus_a_job :][:gpus_a_job] for slot in range(at_once))
    return [{**cores, GPUS: ",".join(share)} for share in shares]
