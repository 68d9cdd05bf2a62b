"""From a recipe, arms and seeds to the runs of a study. All of it is checked before any starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from vissl_uota.config.changes import as_it_began, refuse_misfit_branch
from vissl_uota.config.compose import compose_recipe
from vissl_uota.config.effects import warn_of_unused
from vissl_uota.config.machine import fitted_to_machine
from vissl_uota.config.pixels import chosen_reading
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.schedule import with_the_users_rate
from vissl_uota.config.tree import matches
from vissl_uota.data.reading import Reading
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.launch.datasets import check_one_batch
from vissl_uota.launch.plan import with_models
from vissl_uota.launch.steering import with_steering
from vissl_uota.study.arms import WARMUP, overrides_of
from vissl_uota.study.identity import TRUNK_RATES, definition_of, models_of, recipe_of, steering_of
from vissl_uota.study.jobs import ArmJob, Job, WarmUpJob
from vissl_uota.study.ledger import Definition, Ledger, Settings
from vissl_uota.study.older import OlderStudy
from vissl_uota.study.results import Key, read_results
from vissl_uota.study.slots import fitted_to_slot

_DECAY = "OPTIMIZER.layer_decay"
# A study sets these itself. Where the user does, this is what to do in their place.
_RESERVED = {
    "SEED_VALUE": "Use --seeds.",
    "DATA.FOREIGN_RATE": "Use --foreign-rate.",
    "CHECKPOINT.BRANCH_FROM": "Every arm branches from its seed's warm-up.",
    "CHECKPOINT.STOP_AFTER_EPOCHS": "Every arm runs to the end.",
}
_SHARED = (
    *("UOTA.WARMUP_EPOCHS", "SLURM.USE_SLURM", "CHECKPOINT.DIR"),
    *("MODEL.WEIGHTS_INIT.PARAMS_FILE", "DATA.TRAIN.BATCHSIZE_PER_REPLICA"),
    *("DATA.TRAIN.GLOBAL_BATCH", "DATA.TRAIN.ACCUMULATION_STEPS"),
    *("START.MODEL", "model", "TEACHER.MODEL", "teacher"),
)
_SOURCE_KEYS = {"teacher": "TEACHER.*", "boxes": "UOTA.BOXES"}


@dataclass
class Study:
    """
    Attributes:
        recipes: Those of the warm-up and of each arm, without seed and folder.
        switch: The number of warm-up epochs. An arm that is steered sooner trains its own.
        changed_models: Those of an `older` study that no new run can have as its runs did.
    """

    recipes: dict[str, Recipe]
    definition: Definition
    switch: int
    foreign_rate: float
    folder: Path
    csv: Path
    older: OlderStudy | None = None
    changed_models: Sequence[str] = ()

    @property
    def on_cluster(self) -> bool:
        return self.recipes[WARMUP].settings.slurm.use_slurm

    def jobs(self, seeds: Sequence[int]) -> list[Job]:
        """What the CSV still lacks, each warm-up before its arms."""
        done = read_results(self.csv)
        jobs: list[Job] = []
        for seed in seeds:
            keys = (Key(arm, seed, self.foreign_rate) for arm in self.recipes if arm != WARMUP)
            missing = [key for key in keys if key not in done]
            warmup = WarmUpJob(self._recipe(WARMUP, seed)) if self.switch else None
            if any(self._branches(key.arm) for key in missing) and warmup and not warmup.done():
                jobs.append(warmup)
            for key in missing:
                recipe = self._recipe(key.arm, seed)
                after = warmup if self._branches(key.arm) else None
                jobs.append(ArmJob(recipe, after, key, self.csv, self.definition))
        if self.older:
            for section in self.changed_models:
                self.older.refuse_needing(section, jobs)
        return jobs

    def _branches(self, arm: str) -> bool:
        return _shares_warmup(self.recipes[arm], self.switch)

    def _recipe(self, name: str, seed: int) -> Recipe:
        suffix = f"_foreign{self.foreign_rate}" if self.foreign_rate else ""
        folder = self.folder / f"seed{seed}{suffix}"
        values: dict[str, int | str] = {"SEED_VALUE": seed, "CHECKPOINT.DIR": str(folder / name)}
        if name == WARMUP:
            values["CHECKPOINT.STOP_AFTER_EPOCHS"] = self.switch
        elif self._branches(name):
            values["CHECKPOINT.BRANCH_FROM"] = str(folder / WARMUP)
        return self.recipes[name].changed(values)


def design_study(
    arguments: Sequence[str],
    arms: Mapping[str, list[str]],
    foreign_rate: float,
    csv: Path | None,
    at_once: int = 1,
) -> Study:
    """`arguments` are those of `train`, and `arms` is what `chosen_arms` gives."""
    given = compose_recipe(arguments)
    _refuse_reserved(set(given.explicit))
    if given.data is None:
        raise UsageError("A study needs data=DIR, with labelled train/ and val/ to score arms on.")
    if "val" not in (data := LabelledData.find(given.data)).images:
        raise UsageError(f"A study needs labels in a val split, and has only {data.about}.")
    common = [*arguments, f"config.DATA.FOREIGN_RATE={foreign_rate}"]
    if "HOOKS.KNN.EVERY_EPOCHS" not in given.explicit:
        common.append("config.HOOKS.KNN.EVERY_EPOCHS=0")

    folder = given.folder
    named = any(each.startswith("output=") for each in arguments)
    if not named and "CHECKPOINT.DIR" not in given.explicit:
        folder = folder.with_name(f"{folder.name}_study")
    csv = (csv or folder / "results.csv").absolute()
    recorded = Ledger(csv).shared() or Ledger(folder / "results.csv").shared()
    older = OlderStudy.of(folder)
    reading = older.reading if older else chosen_reading(given, data.images["train"])

    recipes = {WARMUP: _composed([*common, "config.UOTA.ENABLED=false"], recorded)}
    shared = _completed(recipes[WARMUP], reading)
    switch = _switch(shared)
    if not reading.tile:
        check_one_batch(shared, data.about, len(data.images["train"]))
    dim = shared["MODEL.HEAD.PARAMS.-1.1.dims.-1"]
    sources = {}
    for name, own in arms.items():
        try:
            # A user's arm may have the name of one of the steered ones.
            usual = overrides_of("" if own else name, shared.settings.uota, dim, _keys(arguments))
            recipes[name] = _composed([*common, *usual, *own], recorded)
            _refuse_own(own)
            own_keys = {k: v for k, v in recipes[name].explicit.items() if k in _keys(own)}
            warn_of_unused(replace(with_the_users_rate(recipes[name]), explicit=own_keys))
            completed = _completed(recipes[name], reading)
            completed = with_steering(completed, data.images["train"], None)
        except UsageError as problem:
            raise UsageError(f"In the arm {name}: {problem}") from problem
        if _shares_warmup(completed, switch):
            refuse_misfit_branch(shared, completed, f"The arm {name}")
        sources[name] = steering_of(older.with_its_digests(completed) if older else completed)
    _warn_of_unused(given, [recipes[name] for name in arms])

    facts: dict[str, int | str] = {
        "warm-up epochs": switch,
        "global batch": shared.settings.global_batch,
    }
    if (passes := shared.settings.data.train.accumulation_steps) > 1:
        facts["passes a step"] = passes
    models = models_of(older.with_its_digests(shared) if older else shared)
    study = Study(
        recipes,
        definition_of(recipes, data, facts | models, sources),
        switch,
        foreign_rate,
        folder,
        csv,
        older,
        older.changed_models(shared) if older else (),
    )
    _register(study)
    slotted = {name: fitted_to_slot(recipes[name], shared.settings, at_once) for name in recipes}
    kept = {"DATA.READING": older.reading.as_text()} if older else {}
    return replace(study, recipes={name: each.changed(kept) for name, each in slotted.items()})


def _composed(arguments: Sequence[str], recorded: Settings) -> Recipe:
    """A study that is older than its recipe's tuning goes on as it began, also with new seeds."""
    recipe = compose_recipe(arguments)
    if "starting model" in recorded and TRUNK_RATES not in recorded:
        recipe = recipe.changed({_DECAY: recipe[_DECAY]}, "by the study")
    if "global batch" not in recorded or not recipe.settings.checkpoint.retuned:
        return recipe
    ranks = fitted_to_machine(recipe, submitting=True).settings.ranks
    return as_it_began(recipe_of(recorded, ranks), recipe)


def _shares_warmup(arm: Recipe, switch: int) -> bool:
    return switch > 0 and arm.settings.steer_epoch != 0


def _warn_of_unused(given: Recipe, arms: Sequence[Recipe]) -> None:
    """A teacher or boxes that any arm is steered by have their effect."""
    used = [_SOURCE_KEYS.get(arm.settings.subject_source or "", "") for arm in arms]
    explicit = {key: place for key, place in given.explicit.items() if not matches(key, used)}
    enabled = replace(given, explicit=explicit).changed({"UOTA.ENABLED": True})
    warn_of_unused(with_the_users_rate(enabled))


def _refuse_reserved(keys: set[str]) -> None:
    for key in sorted(keys & _RESERVED.keys()):
        raise UsageError(f"A study sets config.{key} itself. {_RESERVED[key]}")


def _keys(overrides: Sequence[str]) -> set[str]:
    return {each.partition("=")[0].lstrip("+~").removeprefix("config.") for each in overrides}


def _refuse_own(overrides: list[str]) -> None:
    keys = _keys(overrides)
    _refuse_reserved(keys)
    for key in sorted(keys & set(_SHARED)):
        raise UsageError(f"config.{key} is the same for all arms. Set it for the whole study.")


def _completed(recipe: Recipe, reading: Reading) -> Recipe:
    recipe = recipe.changed({"DATA.READING": reading.as_text()})
    return with_models(fitted_to_machine(recipe, submitting=recipe.settings.slurm.use_slurm))


def _switch(recipe: Recipe) -> int:
    settings = recipe.changed({"UOTA.ENABLED": True}).settings
    if settings.method is None:
        raise UsageError(f"A study needs a loss such as swav_uota_loss, not {settings.loss.name}.")
    if settings.switch_epoch is None:
        raise UsageError(
            f"config.UOTA.WARMUP_EPOCHS is {settings.uota.warmup_epochs}, which leaves the arms "
            f"none of the run's {settings.optimizer.num_epochs} epoch(s)."
        )
    return settings.switch_epoch


def _register(study: Study) -> None:
    """Refuse to mix this study with a different one, in the CSV or in the folder."""
    recorded = {key.arm for key in read_results(study.csv)}
    started = {each.parent.name for each in study.folder.glob("seed*/*/model_*.torch")}
    used = {study.folder / "results.csv": started}
    used[study.csv] = used.get(study.csv, set()) | recorded
    for csv, arms in used.items():
        Ledger(csv).refuse_changes(study.definition, arms)
    for csv in used:
        Ledger(csv).define(study.definition)
