"""Submitting a study's jobs to SLURM, each arm to start when its warm-up has ended well."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from vissl_uota import console
from vissl_uota.errors import UsageError
from vissl_uota.launch.slurm import TrainingJob, prepare_submission, send
from vissl_uota.study.jobs import Job


def submit_jobs(jobs: Sequence[Job]) -> None:
    """A job that is in the queue from an earlier call is left there."""
    numbers: dict[Path, str] = {}
    for job in jobs:
        note = job.folder / "job_id.txt"
        if note.exists() and note.read_text() in _queued():
            numbers[job.folder] = note.read_text()
            console.say(f"{job.title}: job {numbers[job.folder]} is already in the queue")
            continue
        recipe = job.recipe
        if job.after and job.after.folder in numbers and not job.after.done():
            flags = {
                "dependency": f"afterok:{numbers[job.after.folder]}",
                "kill_on_invalid_dep": "yes",
            }
            recipe = recipe.changed({f"SLURM.ADDITIONAL_PARAMETERS.{k}": flags[k] for k in flags})
        plan = prepare_submission(recipe)
        numbers[job.folder] = send(plan, TrainingJob(recipe, job.run))
        note.write_text(numbers[job.folder])
        console.say(f"{job.title}: submitted job {numbers[job.folder]}")


def _queued() -> list[str]:
    command = ["squeue", "--me", "--noheader", "--format=%i"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    except (OSError, subprocess.CalledProcessError) as problem:
        raise UsageError(f"Cannot see which jobs are in the queue: {problem}") from problem
