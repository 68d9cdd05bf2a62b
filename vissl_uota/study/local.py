"""Running a study's jobs on this machine, several at a time, each in a process of its own."""

import multiprocessing
import os
import signal
from collections.abc import Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import torch

from vissl_uota import console
from vissl_uota.devices import core_count
from vissl_uota.errors import Stopped
from vissl_uota.launch.node import script_hidden
from vissl_uota.process import environment, preserved_process_state
from vissl_uota.stopping import STOP_SIGNALS, StopRequest, stop_signals_blocked
from vissl_uota.study.jobs import ArmJob, Job
from vissl_uota.study.results import read_results
from vissl_uota.study.slots import GPUS, Slot, share_machine


def run_here(jobs: Sequence[Job], at_once: int) -> list[Job]:
    """Run `jobs`, so many `at_once`. A failure stops only the jobs that depend on it.

    Returns the jobs that failed, and those that could not start for that reason.
    """
    ranks = (job.recipe.settings.distributed.num_proc_per_node for job in jobs)
    free = share_machine(at_once, gpus_a_job=max(ranks, default=1))
    waiting, failed, stop = list(jobs), [], StopRequest()
    running: dict[int, tuple[Job, BaseProcess, Slot]] = {}
    with stop.listening(), console.progress_bar() as bar:
        row = bar.add_task("study", total=len(jobs))
        while running or (waiting and not stop.received):
            unfinished = [*waiting, *(job for job, *_ in running.values())]
            ready = [job for job in waiting if job.after not in unfinished]
            if ready and free and not stop.received:
                job, slot = ready[0], free.pop()
                waiting.remove(job)
                process = _start(job, slot)
                running[process.sentinel] = job, process, slot
                continue
            for sentinel in set(running).intersection(wait(list(running))):
                job, process, slot = running.pop(sentinel)
                process.join()
                free.append(slot)
                bar.advance(row)
                if process.exitcode == 0:
                    _announce(job)
                elif not stop.received:
                    console.warn(f"{job.title} failed. {_cause(job, process.exitcode)}")
                    failed += [job, *(other for other in waiting if other.after == job)]
                    waiting = [other for other in waiting if other.after != job]
    if stop.received:
        raise Stopped("The study is stopped.")
    return failed


def _log_of(job: Job) -> Path:
    return job.folder.with_name(f"{job.folder.name}.txt")


def _start(job: Job, slot: Slot) -> BaseProcess:
    job.folder.parent.mkdir(parents=True, exist_ok=True)
    console.say(f"{job.title}: started; its progress goes to {_log_of(job)}")
    multiprocessing.set_forkserver_preload([__name__])  # VISSL is then imported once for all jobs
    # CUDA reads its variable once, perhaps in an import, so a job on GPUs needs a new interpreter.
    context: Any = multiprocessing.get_context("spawn" if GPUS in slot else "forkserver")
    with stop_signals_blocked(), environment(slot), script_hidden():
        process = context.Process(target=_work, args=(job, dict(os.environ)))
        process.start()
    return process


def _work(job: Job, variables: dict[str, str]) -> None:
    with _log_of(job).open("a") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    os.environ.clear()  # the fork server has those of the first study in this process
    os.environ.update(variables)
    torch.set_num_threads(core_count())
    with console.exit_on_failure(), preserved_process_state():
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        job.run(job.recipe, StopRequest())


def _announce(job: Job) -> None:
    outcome = "done"
    if isinstance(job, ArmJob):
        row = read_results(job.csv)[job.key]
        outcome = f"kNN {row['knn_top1']:.2f}%, linear {row['linear_top1']:.2f}%"
    console.say(f"{job.title}: {outcome}", "bold")


def _cause(job: Job, exit_code: int | None) -> str:
    if exit_code is not None and exit_code < 0:
        return f"It was killed by {signal.Signals(-exit_code).name}."
    last_error = _log_of(job).read_text(errors="replace").rpartition("Error: ")[2]
    return f"{last_error.strip()[-1000:]} (See {_log_of(job)})"
