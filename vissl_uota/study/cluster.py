"""Submitting a study's jobs to SLURM, each arm to start when its warm-up has ended well."""

from collections.abc import Sequence
from pathlib import Path
from subprocess import CalledProcessError, run

from vissl_uota import console
from vissl_uota.errors import as_usage_error
from vissl_uota.launch.slurm import TrainingJob, prepare_submission, send
from vissl_uota.study.jobs import Job


def submit_jobs(jobs: Sequence[Job]) -> None:
    """Submit each job that is not already in the queue from an earlier call."""
    numbers: dict[Path, str] = {}
    for job in jobs:
        note = job.folder / "job_id.txt"
        if note.exists() and note.read_text() in _queued():
            numbers[job.folder] = note.read_text()
            console.say(f"{job.title}: job {numbers[job.folder]} is already in the queue")
            continue
        recipe = job.recipe
        if job.after and job.after.folder in numbers and not job.after.done():
            after, flags = numbers[job.after.folder], "SLURM.ADDITIONAL_PARAMETERS"
            recipe = recipe.changed({f"{flags}.dependency": f"afterok:{after}"})
            recipe = recipe.changed({f"{flags}.kill_on_invalid_dep": "yes"})
        plan = prepare_submission(recipe)
        numbers[job.folder] = send(plan, TrainingJob(recipe, job.run))
        note.write_text(numbers[job.folder])
        console.say(f"{job.title}: submitted job {numbers[job.folder]}")


def _queued() -> list[str]:
    command = ["squeue", "--me", "--noheader", "--format=%i"]
    with as_usage_error("Cannot see which jobs are in the queue", OSError, CalledProcessError):
        return run(command, capture_output=True, text=True, check=True).stdout.split()
