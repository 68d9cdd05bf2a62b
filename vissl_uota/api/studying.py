"""Paired comparisons of weighting and steering, at one setting or along a sweep."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from vissl_uota.api.arguments import Data, Overrides, Place, as_count, as_path, as_recipe_arguments
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.process import preserved_process_state

if TYPE_CHECKING:
    from vissl_uota.study.design import Arguments
    from vissl_uota.study.findings import Findings

SweepArgument = str | Mapping[str, Iterable[object]] | None
_DEFAULT_SEEDS = (0, 1, 2)


def study(
    config: Place | None = None,
    *,
    data: Data | None = None,
    output: Place | None = None,
    model: Place | None = None,
    teacher: Place | None = None,
    size: int | None = None,
    epochs: int | None = None,
    batch: int | None = None,
    overrides: Overrides = None,
    seeds: Iterable[int] = _DEFAULT_SEEDS,
    arms: Sequence[str] | None = None,
    own_arms: Mapping[str, Overrides] | None = None,
    sweep: SweepArgument = None,
    foreign_rate: float = 0.0,
    csv: Place | None = None,
    jobs: int = 1,
    detect: float = 1.0,
) -> Findings | None:
    """Train and compare several arms of a recipe, as docs/study.md describes, or go on with that.

    Returns each arm's "means" and the "differences", or None once jobs are submitted to SLURM.
    The arguments up to `overrides` are those of `train`. Without `config`, it only reads the
    results in `output` or `csv`.

    Args:
        arms: The built-in arms. The default is those that compare the estimators.
        own_arms: Further arms, each with its overrides: `{"sharp": {"UOTA.TAU": 25}}`.
        sweep: One setting with its values, such as `{"min_crop": [0.01, 0.08, 0.25]}`.
        foreign_rate: The share of small crops that are swapped for crops of other images.
        csv: The results file. The default is results.csv in `output`.
        jobs: How many runs share this machine.
        detect: The difference, in points, for which the needed seeds are given.
    """
    places = {"config": config, "output": output, "model": model, "teacher": teacher}
    shortcuts = {"size": size, "epochs": epochs, "batch": batch}
    own = list((own_arms or {}).items())
    with as_recipe_arguments(places, data, overrides, shortcuts) as settings:
        return run_study(settings, seeds, arms, own, sweep, foreign_rate, csv, jobs, detect)


@preserved_process_state()
def run_study(
    settings: Arguments,
    seeds: Iterable[int],
    arms: Sequence[str] | None,
    arm: Sequence[tuple[str, Overrides]],
    sweep: SweepArgument,
    foreign_rate: float,
    csv: Place | None,
    jobs: int,
    detect: float,
) -> Findings | None:
    """Do as `study` does, with the recipe and each `arm` of one's own as a command gives them."""
    from vissl_uota.study.arms import chosen_arms
    from vissl_uota.study.design import check_study, design_study
    from vissl_uota.study.running import run_studies, show_folder
    from vissl_uota.study.summary import summarize
    from vissl_uota.study.sweep import design_sweep
    from vissl_uota.study.swept import Swept

    file, jobs = None if csv is None else as_path(csv), as_count("jobs", jobs, 1)
    if file and file.suffix.lower() != ".csv":
        raise UsageError(f"The name of the CSV must end in .csv, but is {file}.")
    if not 0 < detect < math.inf:
        raise UsageError(f"The difference to detect must be above 0 points, but is {detect}.")
    chosen, seeds = chosen_arms(arms, arm, foreign_rate), _seeds(seeds)
    only_output = len(settings) == 1 and str(settings[0]).startswith("output=")
    if only_output or (file and not settings):
        if sweep or arms or arm or seeds != list(_DEFAULT_SEEDS):
            raise UsageError(
                "To run more seeds, arms or values, give config= and data= as the first command "
                "did. To see the results, leave out the seeds, the arms and the sweep."
            )
        if file and not settings:
            return summarize(file, detect)
        return show_folder(as_path(str(settings[0]).removeprefix("output=")), detect)

    if sweep is None:
        one = design_study(settings, chosen, foreign_rate, file, jobs)
        return run_studies([one], seeds, jobs, partial(summarize, one.csv, detect))
    if file:
        raise UsageError("A sweep keeps each value's rows in its own folder, so it takes no --csv.")
    check = partial(check_study, arms=chosen, foreign_rate=foreign_rate, csv=None, at_once=jobs)
    folder, studies = design_sweep(settings, Swept.of(sweep), check)
    return run_studies(studies, seeds, jobs, partial(show_folder, folder, detect))


def _seeds(given: Iterable[int]) -> list[int]:
    with as_usage_error(
        f"seeds must list whole numbers, as range(5) does, not {given!r}", TypeError
    ):
        seeds = list(dict.fromkeys(map(operator.index, given)))
    if not seeds or min(seeds) < 0:
        raise UsageError(f"A study needs at least one seed, and none below 0, but has {seeds}.")
    return seeds
