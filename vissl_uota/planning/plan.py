"""Everything that is decided and checked before a run's folder is written to."""

from dataclasses import dataclass, replace
from pathlib import Path

from vissl_uota.config import resuming
from vissl_uota.config.effects import warn_of_unlikely, warn_of_unused
from vissl_uota.config.machine import fitted_to_machine
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.schedule import with_the_users_rate
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute
from vissl_uota.memory import release_dropped_models
from vissl_uota.planning.class_labels import with_knn_sample
from vissl_uota.planning.derived_settings import with_derived_settings
from vissl_uota.planning.estimator_fit import with_fitted_weighting
from vissl_uota.planning.image_lists import Listing
from vissl_uota.planning.images import training_images, with_images
from vissl_uota.planning.named_models import (
    StartingModel,
    with_stage_rates,
    with_starting_model,
    with_teacher,
)
from vissl_uota.planning.network_checks import check_built_model, with_network
from vissl_uota.planning.patches import check_disk
from vissl_uota.planning.steering_checks import with_steering
from vissl_uota.runs import checkpoints, migrations


@dataclass
class RunPlan:
    """A run that is ready to start.

    Attributes:
        recipe: Its complete config and manifest, as the ranks receive them.
        listings: The images of "TRAIN", "TEST" and "KNN", which are yet to be saved with the run.
        checkpoint: Where the run resumes, if it does. A new branch's is in another run's folder.
        damaged: Newer checkpoints that cannot be used.
        learning_rate: The schedule, in words.
    """

    recipe: Recipe
    listings: dict[str, Listing]
    checkpoint: Path | None
    damaged: list[Path]
    learning_rate: str

    @property
    def folder(self) -> Path:
        """The run's folder."""
        return self.recipe.folder

    @property
    def finished(self) -> bool:
        """Whether nothing is left to train."""
        return self.checkpoint is not None and checkpoints.is_final(self.checkpoint)


def plan_run(recipe: Recipe, submitting: bool = False) -> RunPlan:
    """Complete the recipe for this machine, or for a SLURM job that it is `submitting`."""
    checkpoint, damaged = checkpoints.newest(recipe.folder)
    if not checkpoint and (origin := recipe.settings.checkpoint.branch_from):
        checkpoint = _branch_point(absolute(origin), submitting)
    stored = _stored_in(checkpoint) if checkpoint else None
    asked = with_the_users_rate(resuming.going_on_from(stored, recipe) if stored else recipe)
    warn_of_unused(asked)

    start = StartingModel(asked)
    recipe = fitted_to_machine(asked, submitting)
    recipe, listings, data = with_images(recipe, start, submitting)
    recipe = with_steering(recipe, listings["TRAIN"].images if "TRAIN" in listings else None)
    recipe = with_models(recipe, start)
    recipe, listings = with_knn_sample(recipe, listings, data)
    recipe = with_fitted_weighting(recipe)
    recipe, learning_rate = with_derived_settings(recipe)
    warn_of_unlikely(recipe)

    if stored is None:
        check_built_model(recipe, start)
    elif recipe.resumes:
        resuming.refuse_changed_run(stored, recipe)
    else:
        resuming.refuse_misfit_branch(stored, recipe, "A branch")
    if "TRAIN" in listings and not (checkpoint and checkpoints.is_final(checkpoint)):
        check_disk(recipe, training_images(recipe, listings["TRAIN"].images))
    del start
    if recipe.manifest.start or recipe.manifest.teacher:
        release_dropped_models()
    return RunPlan(_with_record(recipe, asked), listings, checkpoint, damaged, learning_rate)


def with_models(recipe: Recipe, start: StartingModel | None = None) -> Recipe:
    """Add the model to start from, the teacher, and the network that follows from them.

    Pass `start` to share one reading of the starting weights among several calls.
    """
    start = start or StartingModel(recipe)
    recipe = with_teacher(with_starting_model(recipe, start), start)
    return with_network(with_stage_rates(recipe, start))


def _branch_point(folder: Path, submitting: bool) -> Path | None:
    """The checkpoint that a branch starts from. A job may be submitted before it is written."""
    checkpoint, _ = checkpoints.newest(folder)
    if checkpoint is None and not (submitting and (folder / "train_config.yaml").exists()):
        raise UsageError(f"config.CHECKPOINT.BRANCH_FROM is {folder}, which has no checkpoint.")
    if checkpoint and checkpoints.is_final(checkpoint):
        cure = "To start from its weights, set config.MODEL.WEIGHTS_INIT.PARAMS_FILE."
        raise UsageError(f"{folder} holds no unfinished run of vissl-uota to branch from. {cure}")
    return checkpoint


def _stored_in(checkpoint: Path) -> Recipe:
    if "config" not in (content := checkpoints.read(checkpoint)):
        cause = f"{checkpoint.parent} holds a run of stock VISSL, which is left as it is"
        cure = "choose another output= and set config.MODEL.WEIGHTS_INIT.PARAMS_FILE"
        raise UsageError(f"{cause}. To go on from its weights, {cure}.")
    stored = Recipe.from_checkpoint(content)
    images = migrations.with_fingerprints(stored.manifest.images, checkpoint.parent)
    return stored.with_facts(images=images, resumed_from=str(checkpoint), local_copies={})


def _with_record(recipe: Recipe, asked: Recipe) -> Recipe:
    """Add what a later launch must keep to, and no step has recorded."""
    settings, listed = recipe.settings, recipe.manifest.preprocessing or recipe.preprocessing
    return recipe.with_facts(
        preprocessing=replace(recipe.preprocessing, aspect=listed.aspect),  # which shaped the tiles
        global_batch=settings.global_batch,
        passes=settings.data.train.accumulation_steps,
        mixed_precision=settings.model.amp_params.use_amp,
        request=resuming.request_of(asked, planned=recipe),
    )
