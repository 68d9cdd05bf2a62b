"""`study` and `simulate`."""

import argparse
from pathlib import Path

from vissl_uota import console
from vissl_uota.cli import options as shared
from vissl_uota.errors import UotaError, UsageError


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser(
        "study",
        help="compare estimators or steering, paired over seeds",
        usage="vissl-uota study config=NAME data=DIR [output=DIR] [config.KEY=VALUE ...] [options]",
        description="For each seed, train one warm-up and then every arm from it. The same command "
        "goes on where it stopped. With --csv alone, show that file's tables and plot.",
    )
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE")
    parser.add_argument(
        "--seeds", type=_seeds, default=[0, 1, 2], metavar="A,B", help="default: 0,1,2"
    )
    parser.add_argument(
        "--arms",
        type=_names,
        metavar="A,B",
        help="default: baseline,control,uota,uota_robust,by_size, and with a foreign rate oracle; "
        "others: unsteered,steer_center,steer_teacher,steer_boxes",
    )
    parser.add_argument(
        "--arm",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "'config.KEY=VALUE ...'"),
        help="add an arm of your own",
    )
    parser.add_argument(
        "--foreign-rate",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="swap this share of local crops for crops of other images",
    )
    parser.add_argument(
        "--csv", type=shared.path, metavar="FILE", help="default: results.csv in the output folder"
    )
    parser.add_argument(
        "--jobs", type=shared.positive, default=1, metavar="N", help="runs at a time, without SLURM"
    )
    parser.set_defaults(run=_study)

    parser = commands.add_parser("simulate", help="bias and variance with and without weights")
    shared.add_output(parser, "FILE.png", "the plot to write")
    parser.set_defaults(run=_simulate)


def _names(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def _seeds(text: str) -> list[int]:
    if not _names(text) or not all(seed.isdecimal() for seed in _names(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of whole numbers, such as 0,1,2")
    return list(dict.fromkeys(map(int, _names(text))))


def _study(
    settings: list[str],
    seeds: list[int],
    arms: list[str] | None,
    arm: list[list[str]],
    foreign_rate: float,
    csv: Path | None,
    jobs: int,
) -> None:
    from vissl_uota.study.arms import chosen_arms
    from vissl_uota.study.cluster import submit_jobs
    from vissl_uota.study.design import design_study
    from vissl_uota.study.local import run_here
    from vissl_uota.study.summary import summarize

    if csv and csv.suffix.lower() != ".csv":
        raise UsageError(f"The name of the CSV must end in .csv, but is {csv}.")
    if csv and not settings:
        summarize(csv)
        return
    chosen = chosen_arms(arms, arm, foreign_rate)
    study = design_study(settings, chosen, foreign_rate, csv, jobs)
    work = study.jobs(seeds)
    if work and work[0].recipe.settings.slurm.use_slurm:
        submit_jobs(work)
        console.say(
            f"Each arm adds its row to {study.csv}. The same command then shows the tables."
        )
        return
    failed = run_here(work, jobs)
    if not failed or study.csv.exists():
        summarize(study.csv)
    if failed:
        names = ", ".join(job.title for job in failed)
        raise UotaError(f"These did not finish: {names}. The same command tries them again.")


def _simulate(output: Path) -> None:
    from vissl_uota.study.simulation import show_simulation

    show_simulation(output)
