"""Taking a run's folder, and putting into it what the ranks will read."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import yaml

from vissl_uota.compat.patches import log_to_folder
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.files import atomic_write
from vissl_uota.output_guard import RUN_FILES
from vissl_uota.planning.image_lists import list_file
from vissl_uota.planning.plan import RunPlan, plan_run
from vissl_uota.runs import checkpoints, epochs, lock
from vissl_uota.runs.start_comparison import BEST


@contextlib.contextmanager
def claimed_folder(recipe: Recipe, first_node: bool, submitting: bool = False) -> Iterator[RunPlan]:
    """Plan the run and hold its folder. A refused run leaves the folder as it was, or absent."""
    folder, unwritable = recipe.folder, f"Cannot write the run to {recipe.folder}"
    with contextlib.ExitStack() as held:
        existed = folder.is_dir()
        with as_usage_error(unwritable, OSError):
            if existed and first_node:
                _refuse_others_files(folder)
                held.enter_context(lock.exclusive(folder))
        plan = plan_run(recipe, submitting)
        with as_usage_error(unwritable, OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if not existed and first_node:
                held.enter_context(lock.exclusive(folder))
            _write_folder(plan, first_node)
        yield plan


def _refuse_others_files(folder: Path) -> None:
    """A folder that holds no run may hold anything, except files that a run would replace."""
    names = sorted(each.name for each in folder.iterdir())
    taken = [name for name in names if RUN_FILES.fullmatch(name) or name == BEST]
    if taken and not _holds_a_run(folder):
        cause = f"{folder} holds no run, and a run would overwrite its {' and '.join(taken)}"
        raise UsageError(f"{cause}. Choose another output=.")


def _holds_a_run(folder: Path) -> bool:
    """Before its first checkpoint, a run is known by its list of images, or by its config."""
    if checkpoints.any_in(folder) or ImageList.load_if_whole(folder, list_file(folder, "train")):
        return True
    with contextlib.suppress(OSError, yaml.YAMLError, KeyError, TypeError):
        tree = yaml.safe_load((folder / "train_config.yaml").read_bytes())
        return "UOTA" in tree and folder.samefile(tree["CHECKPOINT"]["DIR"])
    return False


def _write_folder(plan: RunPlan, first_node: bool) -> None:
    log_to_folder(output_dir=str(plan.folder), rank=0 if first_node else 1)
    for listing in plan.listings.values():
        listing.keep_with_run()
    for path in plan.damaged:
        with contextlib.suppress(FileNotFoundError):  # another node was first
            path.rename(path.with_suffix(".damaged"))
    if not first_node:
        return
    if plan.checkpoint:  # a branch inherits its history, and a run sheds any damaged lines
        done = checkpoints.epochs_done(plan.checkpoint)
        epochs.write(plan.folder, epochs.before(plan.checkpoint.parent, done))
    if plan.checkpoint and plan.recipe.resumes:
        checkpoints.link(plan.checkpoint)
    with atomic_write(plan.folder / "train_config.yaml") as file:
        yaml.safe_dump(plan.recipe.tree, file, encoding="utf-8", allow_unicode=True)
    plan.recipe.manifest.write(plan.folder)  # after the config, by which the folder is known
