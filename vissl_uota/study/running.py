"""Running a study or a sweep, here or on SLURM, and showing what it has found."""

from collections.abc import Callable, Sequence
from pathlib import Path

from vissl_uota import console
from vissl_uota.errors import UotaError, UsageError
from vissl_uota.study.cluster import submit_jobs
from vissl_uota.study.design import Study
from vissl_uota.study.findings import Findings
from vissl_uota.study.local import run_here
from vissl_uota.study.results import RESULTS
from vissl_uota.study.summary import summarize
from vissl_uota.study.sweep import SweepRecord
from vissl_uota.study.sweep_summary import summarize_sweep


def run_studies(
    studies: Sequence[Study], seeds: Sequence[int], at_once: int, show: Callable[[], Findings]
) -> Findings | None:
    """Run what the studies lack, and `show` the result. Returns None if SLURM is to run it.

    One seed is run in all studies before the next, so a sweep that is stopped has whole curves.
    """
    work = [job for study in studies for job in study.jobs(seeds)]
    work.sort(key=lambda job: seeds.index(job.recipe["SEED_VALUE"]))
    if work and work[0].recipe.settings.slurm.use_slurm:
        submit_jobs(work)
        rows = studies[0].csv if len(studies) == 1 else f"its value's {RESULTS}"
        console.say(f"Each arm adds its row to {rows}. The same command then shows the tables.")
        return None
    if not (failed := run_here(work, at_once)):
        return show()
    if any(study.csv.exists() for study in studies):
        show()
    names = ", ".join(job.title for job in failed)
    raise UotaError(f"These did not finish: {names}. The same command tries them again.")


def show_folder(folder: Path, detect: float) -> Findings:
    """Show the results of the study or the sweep in `folder`."""
    if SweepRecord.read(folder):
        return summarize_sweep(folder, detect)
    if not (folder / RESULTS).exists():
        raise UsageError(f"{folder} holds no results of a study. Start one with config=NAME.")
    return summarize(folder / RESULTS, detect)
