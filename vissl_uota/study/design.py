"""From a recipe, arms and seeds to the runs of a study. All of it is checked before any starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from vissl_uota import console
from vissl_uota.config.assignments import Assignment
from vissl_uota.config.compose import compose_recipe
from vissl_uota.config.effects import warn_of_unused
from vissl_uota.config.machine import fitted_to_machine
from vissl_uota.config.pixels import chosen_preprocessing
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.resuming import refuse_misfit_branch
from vissl_uota.config.schedule import with_the_users_rate
from vissl_uota.config.tree import matches
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.splits import LabelledData, trials_of
from vissl_uota.planning.images import check_one_batch
from vissl_uota.planning.named_models import StartingModel
from vissl_uota.planning.plan import with_models
from vissl_uota.planning.steering_checks import with_steering
from vissl_uota.runs import checkpoints
from vissl_uota.runs.manifest import NamedModel
from vissl_uota.study.arms import WARMUP, overrides_of
from vissl_uota.study.continuing import MODEL_ROLES, Origin
from vissl_uota.study.identity import definition_of
from vissl_uota.study.jobs import ArmJob, Job, WarmUpJob
from vissl_uota.study.ledger import Definition, Ledger, Record
from vissl_uota.study.results import RESULTS, SWEEP_RECORD, Key, read_results
from vissl_uota.study.slots import fitted_to_slot

Arguments = Sequence[str | Assignment]
_BRANCH, _STOP = "CHECKPOINT.BRANCH_FROM", "CHECKPOINT.STOP_AFTER_EPOCHS"
# A study sets these itself. Where the user does, this is what to do in their place.
_RESERVED = {
    "SEED_VALUE": "Use --seeds.",
    "DATA.FOREIGN_RATE": "Use --foreign-rate.",
    _BRANCH: "Every arm branches from its seed's warm-up.",
    _STOP: "Every arm runs to the end.",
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
    """A study that has been checked, and can name the jobs for any seeds.

    Attributes:
        recipes: The recipes of the warm-up and of each arm, without seed and folder.
        switch: The number of warm-up epochs. An arm that is steered trains its own.
        changed_models: For each recipe, the earlier runs' models that are now other networks.
        label: What tells it from the other studies of a sweep.
    """

    recipes: dict[str, Recipe]
    definition: Definition
    switch: int
    foreign_rate: float
    folder: Path
    csv: Path
    changed_models: dict[str, dict[str, NamedModel]]
    label: str = ""

    def record(self) -> None:
        """Store the definition in the ledger beside the CSV, and in the folder's own."""
        for file in {self.csv, self.folder / RESULTS}:
            Ledger(file).define(self.definition)

    def jobs(self, seeds: Sequence[int]) -> list[Job]:
        """Return the jobs for the rows that the CSV lacks, each warm-up before its arms."""
        done, jobs = read_results(self.csv), list[Job]()
        for seed in seeds:
            warmup = WarmUpJob(self._recipe(WARMUP, seed, {_STOP: self.switch}), None, self.label)
            for arm, recipe in self.recipes.items():
                if arm == WARMUP or (key := Key(arm, seed, self.foreign_rate)) in done:
                    continue
                after = warmup if _shares_warmup(recipe, self.switch) else None
                if after and after not in jobs and not after.done():
                    jobs.append(after)
                own = self._recipe(arm, seed, {_BRANCH: str(after.folder)} if after else {})
                jobs.append(
                    ArmJob(
                        own, after, self.label, key=key, csv=self.csv, definition=self.definition
                    )
                )
        self._refuse_changed_models(jobs)
        return jobs

    def _recipe(self, name: str, seed: int, more: Mapping[str, int | str]) -> Recipe:
        suffix = f"_foreign{self.foreign_rate}" if self.foreign_rate else ""
        folder = str(self.folder / f"seed{seed}{suffix}" / name)
        return self.recipes[name].changed({"SEED_VALUE": seed, "CHECKPOINT.DIR": folder, **more})

    def _refuse_changed_models(self, jobs: list[Job]) -> None:
        """Every run that begins opens its teacher. A branch needs no starting model."""
        needing = {
            job.title: f"{MODEL_ROLES[role]} {model.name}"
            for job in jobs
            for role, model in self.changed_models[job.folder.name].items()
            if not checkpoints.any_in(job.folder) and (role == "teacher" or not job.after)
        }
        if needing:
            raise UsageError(
                f"This study's {min(needing.values())} is no longer the same network. Either its "
                "files have changed, or it is now fed and pooled in another way. So "
                f"{', '.join(needing)} could not be compared with the earlier runs. Leave those "
                "out with --seeds and --arms, or begin anew in another output=."
            )


def design_study(
    arguments: Arguments,
    arms: Mapping[str, Arguments],
    foreign_rate: float,
    csv: Path | None,
    at_once: int = 1,
) -> Study:
    """Check a study as `check_study` does, and record it."""
    study = check_study(arguments, arms, foreign_rate, csv, at_once)
    study.record()
    return study


def check_study(
    arguments: Arguments,
    arms: Mapping[str, Arguments],
    foreign_rate: float,
    csv: Path | None,
    at_once: int = 1,
) -> Study:
    """Check a study, also against its earlier runs, and write nothing.

    Args:
        arguments: As for `train`, such as `["config=NAME", "data=DIR"]`.
        arms: Each arm with the user's overrides, from `chosen_arms`.
        foreign_rate: The share of local crops that are swapped for crops of other images.
        csv: Where the rows go. None is results.csv in the study's folder.
        at_once: How many jobs will share this machine.
    """
    given = compose_recipe(arguments)
    _refuse_reserved(set(given.explicit))
    if given.data is None:
        raise UsageError("A study needs data=DIR, with some labels to score the arms on.")
    found = Collection(given.data, labelled=True)
    data, images = LabelledData.find(found), found.images("train")
    trials_of(data.labels["train"], data.classes, "val" in data.images, None, 1)  # it may refuse
    if "val" not in data.images:
        console.note("The data has no val split, so the arms are scored by cross-validation.")
    folder = folder_of(given, arguments, "study")
    if (folder / SWEEP_RECORD).exists():
        raise UsageError(f"{folder} holds a sweep. Give its --sweep, or choose another output=.")
    csv = (csv or folder / RESULTS).absolute()
    used = used_arms(folder, csv)
    records = (Ledger(file).read() for file in used if used[file])
    record = next((each for each in records if each.shared), Record())
    origin = Origin.find(given, keys_of(arguments), record, folder)

    common = [*arguments, f"config.DATA.FOREIGN_RATE={foreign_rate}"]
    if "HOOKS.KNN.EVERY_EPOCHS" not in (*given.explicit, *origin.command.explicit):
        common.append("config.HOOKS.KNN.EVERY_EPOCHS=0")
    asked, planned = _recipes(common, arms, origin, data, images)
    _warn_of_unused(given, [asked[name] for name in arms])

    switch, alone = _switch(planned[WARMUP]), planned[WARMUP].settings
    changed = {name: origin.changed_models(recipe) for name, recipe in planned.items()}
    as_begun = {name: recipe.with_facts(**changed[name]) for name, recipe in planned.items()}
    definition = definition_of(asked, as_begun, data, images, switch)
    definition.command = origin.command.model_dump()
    for file, names in used.items():
        Ledger(file).refuse_changes(definition, names)
    recipes = {name: fitted_to_slot(recipe, alone, at_once) for name, recipe in asked.items()}
    return Study(recipes, definition, switch, foreign_rate, folder, csv, changed)


def folder_of(given: Recipe, arguments: Arguments, kind: str) -> Path:
    """The folder that `arguments` name, or else one that is called after the recipe and `kind`."""
    named = "output" in keys_of(arguments) or "CHECKPOINT.DIR" in given.explicit
    return given.folder if named else given.folder.with_name(f"{given.folder.name}_{kind}")


def used_arms(folder: Path, csv: Path) -> dict[Path, set[str]]:
    """The arms with a row in `csv`, and under the folder's own CSV those with a checkpoint."""
    used = {csv: {key.arm for key in read_results(csv)}}
    started = {each.parent.name for each in folder.glob("seed*/*/model_*.torch")}
    used.setdefault(folder / RESULTS, set()).update(started)
    return used


def _recipes(
    common: Arguments,
    arms: Mapping[str, Arguments],
    origin: Origin,
    data: LabelledData,
    images: ImageList,
) -> tuple[dict[str, Recipe], dict[str, Recipe]]:
    """Check the warm-up and each arm, and return their recipes as composed and as planned."""
    warmup = origin.applied_to(compose_recipe([*common, "config.UOTA.ENABLED=false"]))
    start = StartingModel(warmup)
    preprocessing = warmup.manifest.preprocessing or chosen_preprocessing(warmup, images)
    asked, planned = {WARMUP: warmup}, dict[str, Recipe]()

    def plan(recipe: Recipe) -> Recipe:
        """With `start`, and the teacher of an earlier recipe, no model is opened twice."""
        teacher = next(filter(None, (each.manifest.teacher for each in planned.values())), None)
        recipe = recipe.with_facts(preprocessing=preprocessing, teacher=teacher)
        recipe = fitted_to_machine(recipe, submitting=recipe.settings.slurm.use_slurm)
        return with_steering(with_models(recipe, start), images)

    shared = planned[WARMUP] = plan(warmup)
    switch, dim = _switch(shared), shared.method_setup.embedding_dim
    if not preprocessing.tile:
        check_one_batch(shared, data.about, len(images))
    typed = {*keys_of(common), *origin.command.typed}
    for name, own in arms.items():
        try:
            # A user's arm may have the name of one of the steered ones.
            usual = overrides_of("" if own else name, shared.settings.uota, dim, typed)
            asked[name] = recipe = origin.applied_to(compose_recipe([*common, *usual, *own]))
            _refuse_own(own)
            explicit = {key: place for key, place in recipe.explicit.items() if key in keys_of(own)}
            warn_of_unused(replace(with_the_users_rate(recipe), explicit=explicit))
            planned[name] = plan(recipe)
        except UsageError as problem:
            raise UsageError(f"In the arm {name}: {problem}") from problem
        if _shares_warmup(recipe, switch):
            refuse_misfit_branch(shared, planned[name], f"The arm {name}")
    return asked, planned


def _shares_warmup(arm: Recipe, switch: int) -> bool:
    return switch > 0 and not arm.subject_source


def _warn_of_unused(given: Recipe, arms: Sequence[Recipe]) -> None:
    """A teacher or boxes that any arm is steered by have their effect."""
    used = [_SOURCE_KEYS.get(arm.subject_source or "", "") for arm in arms]
    explicit = {key: place for key, place in given.explicit.items() if not matches(key, used)}
    enabled = replace(given, explicit=explicit).changed({"UOTA.ENABLED": True})
    warn_of_unused(with_the_users_rate(enabled))


def _refuse_reserved(keys: set[str]) -> None:
    for key in sorted(keys & _RESERVED.keys()):
        raise UsageError(f"A study sets config.{key} itself. {_RESERVED[key]}")


def keys_of(overrides: Arguments) -> set[str]:
    """The names of the arguments, such as "data", and the keys that they set without `config.`."""
    keys = (each.partition("=")[0] if isinstance(each, str) else each.key for each in overrides)
    return {key.lstrip("+~").removeprefix("config.") for key in keys}


def _refuse_own(overrides: Arguments) -> None:
    _refuse_reserved(keys_of(overrides))
    for key in sorted(keys_of(overrides) & set(_SHARED)):
        raise UsageError(f"config.{key} is the same for all arms. Set it for the whole study.")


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
