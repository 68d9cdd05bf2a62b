"""Everything that is decided and checked before a run's folder is written to."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from vissl_uota.config import changes, schedule
from vissl_uota.config.effects import warn_of_unlikely, warn_of_unused
from vissl_uota.config.machine import fitted_to_machine
from vissl_uota.config.pixels import normalising_all_channels
from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute
from vissl_uota.launch import datasets, inference, initial_weights, labels, network, teacher
from vissl_uota.launch.lists import Listing
from vissl_uota.launch.steering import with_steering
from vissl_uota.launch.weighting import with_fitted_weighting
from vissl_uota.runs import branch, checkpoints


@dataclass
class RunPlan:
    """
    Attributes:
        recipe: Complete, as the ranks receive it.
        checkpoint: Where the run resumes, if it does. That of a new branch is another run's.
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
        return self.recipe.folder

    @property
    def branching(self) -> bool:
        return self.checkpoint is not None and self.checkpoint.parent != self.folder

    @property
    def finished(self) -> bool:
        return self.checkpoint is not None and checkpoints.is_final(self.checkpoint)


def plan_run(recipe: Recipe, submitting: bool = False) -> RunPlan:
    """Complete the recipe for this machine, or for a SLURM job that it is `submitting`."""
    recipe = schedule.with_the_users_rate(recipe)
    warn_of_unused(recipe)
    checkpoint, damaged = checkpoints.newest(recipe.folder)
    branch_from = None if checkpoint else recipe.settings.checkpoint.branch_from
    if branch_from:
        checkpoint = branch.origin(absolute(branch_from), submitting)
    before = _recipe_of(checkpoint) if checkpoint else None

    recipe = changes.as_it_began(before, recipe) if before else recipe
    recipe = fitted_to_machine(recipe, submitting, before)
    on_compute_node = recipe.settings.slurm.use_slurm and not submitting
    listed_for = _submitted(recipe.folder) if on_compute_node else before
    recipe, listings, data = datasets.with_images(recipe, listed_for, before)
    train = listings.get("TRAIN")
    recipe = with_steering(recipe, train.images if train else None, before)
    recipe, listings = labels.with_knn_sample(with_models(recipe, before), listings, data)
    recipe = with_fitted_weighting(recipe, before)
    recipe, learning_rate = inference.inferred(recipe, checkpoint)
    warn_of_unlikely(recipe)

    if before and branch_from:
        changes.refuse_misfit_branch(before, recipe, "A branch")
    elif before:
        changes.refuse_changed_run(before, recipe)
    else:
        network.check_built_model(recipe)
    return RunPlan(recipe, listings, checkpoint, damaged, learning_rate)


def with_models(recipe: Recipe, before: Recipe | None = None) -> Recipe:
    """The model to start from, the teacher, and the network that follows from them."""
    recipe = initial_weights.with_stage_rates(initial_weights.located(recipe, before), before)
    recipe = normalising_all_channels(initial_weights.with_input_channels(recipe))
    return network.with_network(teacher.with_teacher(recipe, before))


def _recipe_of(checkpoint: Path) -> Recipe:
    """With the folder where it lies now."""
    if not (config := checkpoints.read(checkpoint).get("config")):
        raise UsageError(
            f"{checkpoint.parent} holds a run of stock VISSL, which is left as it is. To go on "
            "from its weights, choose another output= and set "
            "config.MODEL.WEIGHTS_INIT.PARAMS_FILE."
        )
    return Recipe.stored(config).changed({"CHECKPOINT.DIR": str(checkpoint.parent)})


def _submitted(folder: Path) -> Recipe | None:
    """The folder's config, which was written with its lists when a job was last submitted."""
    with suppress(OSError, yaml.YAMLError):
        return Recipe.stored(yaml.safe_load((folder / "train_config.yaml").read_bytes()))
    return None
