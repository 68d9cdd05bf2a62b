"""Submitting a run through VISSL's SLURM launcher, as a job that saves and requeues itself."""

import shutil
import signal
import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import submitit
from pydantic import JsonValue
from submitit.core.utils import FailedJobError

from vissl_uota import console
from vissl_uota.compat.patches import submit_with_vissl
from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import Stopped, UsageError, as_usage_error
from vissl_uota.files import absolute
from vissl_uota.launch.node import run_on_this_node
from vissl_uota.launch.run_folder import claimed_folder
from vissl_uota.planning.plan import RunPlan
from vissl_uota.process import preserved_process_state
from vissl_uota.stopping import StopRequest

from vissl.config import AttrDict

_GB_PER_GPU = 32
_WARNING_SECONDS = 180  # before the time limit, to reach a log point and save


def submit(recipe: Recipe) -> None:
    """Check the run, and submit it as one job, unless it is finished."""
    plan = prepare_submission(recipe)
    if plan.finished:
        console.say(f"The run in {plan.folder} is already finished.")
        return
    number = send(plan, TrainingJob(recipe))
    console.say(f"Submitted job {number}.", "bold")
    console.say(f"Its progress goes to {_log_folder(plan.recipe)}/{number}_0_log.out")
    console.say(f"Checkpoints, epochs.jsonl and log.txt go to {plan.folder}")


def prepare_submission(recipe: Recipe) -> RunPlan:
    """Plan all that does not depend on the compute node, and list the data into the folder."""
    if not recipe.settings.slurm.partition:
        raise UsageError("Name a partition with config.SLURM.PARTITION=NAME; `sinfo` lists them.")
    if not shutil.which("sbatch"):
        raise UsageError("config.SLURM.USE_SLURM is set, but there is no sbatch on this machine.")
    with claimed_folder(recipe, first_node=True, submitting=True) as plan:
        return plan


def send(plan: RunPlan, job: "TrainingJob") -> str:
    """Hand `job` to SLURM with the resources that the plan asks for, and return its number."""
    recipe = plan.recipe.changed({"SLURM.LOG_FOLDER": str(_log_folder(plan.recipe))})
    with as_usage_error("SLURM refused the job", FailedJobError):
        return submit_with_vissl(AttrDict(recipe.tree), job, _corrections(recipe))


def _log_folder(recipe: Recipe) -> Path:
    chosen = recipe.sets("SLURM.LOG_FOLDER")
    return absolute(recipe.settings.slurm.log_folder) if chosen else recipe.folder / "slurm"


def _corrections(recipe: Recipe) -> dict[str, JsonValue]:
    """Changes to the request that VISSL makes. None takes a parameter out."""
    slurm, processes = recipe.settings.slurm, recipe.settings.distributed.num_proc_per_node
    minutes, on_gpu = 60 * slurm.time_hours + slurm.time_minutes, recipe.settings.on_gpu
    flags = {key.replace("_", "-"): value for key, value in slurm.additional_parameters.items()}
    cpus = flags.get("cpus-per-task", slurm.num_cpu_per_proc * processes)
    changes: dict[str, JsonValue] = {
        # From SLURM 22.05 to 23.02, srun does not inherit the job's CPUs, and would get one.
        "slurm_srun_args": ["--kill-on-bad-exit", f"--cpus-per-task={cpus}"],
        "slurm_signal_delay_s": min(_WARNING_SECONDS, 60 * minutes // 4),
        "slurm_additional_parameters": {"requeue": True, **slurm.additional_parameters},
        "slurm_partition": slurm.partition,
        "slurm_constraint": slurm.constraint or None,
        "stderr_to_stdout": True,
    }
    if not on_gpu:
        changes["gpus_per_node"] = None
    if not recipe.sets("SLURM.MEM_GB"):  # few nodes have VISSL's 250 GB to give
        changes["mem_gb"] = _GB_PER_GPU * processes if on_gpu else None
    return changes


class TrainingJob:
    """What each node runs. It holds the composed recipe, so later edits of a file do not reach it.

    It requeues by itself. submitit's handler would do so at once, before the ranks have saved,
    and only three times.
    """

    def __init__(
        self, recipe: Recipe, work: Callable[[Recipe, StopRequest], None] = run_on_this_node
    ) -> None:
        self.recipe, self.work = recipe, work

    def __call__(self) -> None:
        job, stop = submitit.JobEnvironment(), StopRequest()
        with preserved_process_state(), console.exit_on_failure():
            try:
                with stop.listening():
                    self.work(self._recipe_for(job), stop)
            except Stopped as problem:
                if signal.SIGUSR2 not in stop.signals:
                    raise
                if job.global_rank == 0:
                    console.say(f"{problem.summary} Requeueing job {job.job_id}.")
                    subprocess.run(["scontrol", "requeue", job.job_id], check=True)

    def _recipe_for(self, job: submitit.JobEnvironment) -> Recipe:
        port = self.recipe.settings.slurm.port_id
        if not self.recipe.sets("SLURM.PORT_ID"):  # two jobs may share a node
            port = 20000 + int(job.raw_job_id) % 10000
        address = f"{job.hostnames[0]}:{port}"
        meeting = {"DISTRIBUTED.INIT_METHOD": "tcp", "DISTRIBUTED.RUN_ID": address}
        return replace(self.recipe.changed(meeting), node_id=job.global_rank)
