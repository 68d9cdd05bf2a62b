"""The rule for resuming: a run keeps its stored settings, apart from explicit overrides.

Overrides and the user's own recipe files are explicit. Shipped recipes and defaults are not, so a
release may change those without touching a run that has begun. `going_on_from` applies the rule.
`refuse_changed_run` and `refuse_misfit_branch` then decide whether the overrides are allowed.
"""

import copy
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import Tree, assign, inside_any, leaves, matches, value_at
from vissl_uota.config.view_settings import with_asked_views
from vissl_uota.errors import UsageError, first_few
from vissl_uota.runs import migrations
from vissl_uota.runs.manifest import Request

# These are never kept: they control one launch, or follow its machine. The global batch is kept
# by the manifest, and is shared out anew.
_EACH_LAUNCH = """
    CHECKPOINT.DIR CHECKPOINT.STOP_AFTER_EPOCHS CHECKPOINT.BRANCH_FROM CHECKPOINT.ALLOW_TUNING
    CHECKPOINT.AUTO_RESUME MACHINE DISTRIBUTED SLURM MULTI_PROCESSING_METHOD TEACHER.CACHE_DIR
    DATA.NUM_DATALOADER_WORKERS DATA.PIN_MEMORY DATA.CACHE_GB DATA.TRAIN.COPY_TO_LOCAL_DISK
    DATA.TRAIN.COPY_DESTINATION_DIR DATA.TEST.COPY_TO_LOCAL_DISK DATA.TEST.COPY_DESTINATION_DIR
    DATA.TRAIN.GLOBAL_BATCH DATA.TRAIN.BATCHSIZE_PER_REPLICA DATA.TRAIN.ACCUMULATION_STEPS
    TEACHER.CACHE_GB
""".split()  # noqa: SIM905
_DATA_PATHS = ("DATA.TRAIN.DATA_PATHS", "DATA.TEST.DATA_PATHS")
_MODELS = ("START.MODEL", "TEACHER.MODEL", "MODEL.WEIGHTS_INIT.PARAMS_FILE")
_PATHS = (*_DATA_PATHS, *_MODELS, "UOTA.BOXES", "HOOKS.KNN.LABELLED")
# Where and how a run executes, as opposed to what it learns.
_NO_CHANGE = (
    *("SLURM.*", "DISTRIBUTED.*", "MACHINE.*", "CHECKPOINT.*", "HOOKS.*", "PROFILING.*"),
    *("MONITORING.*", "REPRODUCIBILITY.*", "VERBOSE", "LOG_FREQUENCY", "MULTI_PROCESSING_METHOD"),
    *("DATA.NUM_DATALOADER_WORKERS", "DATA.PIN_MEMORY", "DATA.VIEW_PIPELINE", "DATA.*_PATHS"),
    *("DATA.*.COPY_*", "DATA.*.DATASET_NAMES", "DATA.*_PATH_PREFIX", "IMPORTS"),
    *("DATA.*.BATCHSIZE_PER_REPLICA", "DATA.*.MMAP_MODE", "MODEL.AMP_PARAMS.*", "MODEL.COMPILE"),
    *("DATA.TRAIN.GLOBAL_BATCH", "DATA.TRAIN.ACCUMULATION_STEPS", "DATA.CACHE_GB"),
    *("MODEL.SYNC_BN_CONFIG.*", "MODEL.FSDP_CONFIG.*", "MODEL.WEIGHTS_INIT.PARAMS_FILE"),
    *("LOSS.*.world_size", "LOSS.*.output_dir", "LOSS.*.num_train_samples"),
    # These files are known by their content, wherever they lie.
    *("START.MODEL", "TEACHER.MODEL", "TEACHER.CACHE_*", "UOTA.BOXES"),
)
# These follow from other settings, whose difference says it better.
_DERIVED = ("MODEL._MODEL_INIT_SEED", "*.lr_head.*", "DATA.SIZE")
_FREE_FORM = ("MODEL.TRUNK.TIMM.ARGS.*", "DATA.*.COLLATE_FUNCTION_PARAMS.*")
# What may have to change to get a run past a divergence. None of it shapes the saved state.
_TUNABLE = (
    *("UOTA.TAU", "UOTA.SHARPNESS", "UOTA.LR_FACTOR"),
    *("OPTIMIZER.param_schedulers", "MODEL.GRAD_CLIP"),
)
_VIEWS = ("DATA.TRAIN.TRANSFORMS", "DATA.ANY_WAY_UP", "DATA.FOREIGN_RATE")


def request_of(recipe: Recipe, planned: Recipe | None = None) -> Request:
    """Record a composed recipe, so that `with_stored_settings` can go on from it.

    Paths are taken from `planned`, where they are absolute. So a URL, which may hold a password,
    is stored as the file that it was downloaded to.
    """
    if planned:
        recipe = recipe.changed({k: planned[k] for k in _PATHS if recipe[k] and planned[k]})
    data = list(map(str, recipe.data)) if isinstance(recipe.data, tuple) else []
    explicit = list(recipe.explicit)
    return Request(recipe=recipe.identity, data=data, explicit=explicit, settings=recipe.tree)


def with_stored_settings(recipe: Recipe, request: Request, free: Sequence[str] = ()) -> Recipe:
    """Lay what `recipe` sets explicitly over the settings of `request`.

    Another recipe than the stored one is returned as it is, so that all of it gets compared.

    Args:
        free: Further keys or sections that `recipe` decides, whether it sets them or not.
    """
    if request.recipe != recipe.identity:
        return recipe
    tree, own = Recipe.stored(request.settings).tree, [*_EACH_LAUNCH, *free, *recipe.explicit]
    for key in own:
        _copy_setting(key, recipe.tree, tree)
    kept = {key: "when the run began" for key in request.explicit if not inside_any(key, own)}
    recipe = replace(recipe, tree=tree, explicit=kept | dict(recipe.explicit))
    if request.data and recipe.data is None and not inside_any(_DATA_PATHS[0], own):
        recipe = replace(recipe, data=tuple(map(Path, request.data)))
    return with_asked_views(recipe)


def going_on_from(stored: Recipe, recipe: Recipe) -> Recipe:
    """Give `recipe` the settings and the manifest of the checkpoint that it resumes or branches.

    A branch decides for itself all that a branch may change.
    """
    recipe = replace(recipe, manifest=stored.manifest)
    if not recipe.resumes:
        recipe = recipe.with_facts(subjects=None, fitted={})
    if request := stored.manifest.request:
        free = () if recipe.resumes else free_in_branches(recipe)
        merged = with_stored_settings(recipe, request, free)
        if left_out := [f"config.{key}" for key in merged.explicit if key not in recipe.explicit]:
            console.say(f"Keeping what the run was given before: {first_few(left_out)}.")
        return merged
    kept = {key: stored[key] for key in migrations.kept_settings(stored.tree, recipe["LOSS.name"])}
    if recipe.resumes:
        kept |= {key: stored[key] for key in migrations.first_weighting(recipe.bases)}
    kept |= migrations.implied_settings(stored.tree, stored.manifest.start)
    return with_stored_settings(recipe, request_of(recipe.changed(kept)))


def _copy_setting(key: str, source: Tree, target: Tree) -> None:
    """Where the two trees have lists of different shapes, the whole list is copied."""
    try:
        assign(target, key, copy.deepcopy(value_at(source, key)))
    except LookupError:
        whole_list, *indices = re.split(r"\.-?\d", key)
        _copy_setting(whole_list if indices else key.rpartition(".")[0], source, target)


def shapes_learning(key: str) -> bool:
    """Whether the dotted `key` decides what a run learns, and not only where and how it runs."""
    return not matches(key, (*_NO_CHANGE, *_DERIVED))


def free_in_branches(recipe: Recipe) -> list[str]:
    """The keys and sections that a branch may change, because they shape no saved state."""
    method, free = recipe.settings.method, [*_TUNABLE, *_VIEWS, "UOTA", "SEED_VALUE"]
    if not recipe.settings.distils:
        free.append("TEACHER")
    own = ("num_crops", *method.free_in_branches) if method else ()
    return free + [f"LOSS.{recipe.settings.loss.name}.{key}" for key in own]


def refuse_changed_run(stored: Recipe, now: Recipe) -> None:
    """Refuse to resume the `stored` run as `now` if that would change what it learns."""
    saving, changes = now.settings.checkpoint, _changes(stored, now)
    if not saving.auto_resume:
        cause = f"{now.folder} already holds a run, and config.CHECKPOINT.AUTO_RESUME is false"
        raise UsageError(f"{cause}. Choose another output=.")
    tuning = all(inside_any(key, _TUNABLE) for key in changes)
    if changes and tuning and saving.allow_tuning:
        console.warn(f"Resuming with changed settings:{''.join(changes.values())}")
    elif changes:
        raise UsageError(
            f"{now.folder} holds a run with another recipe. Resume it with its own settings"
            + (", or with config.CHECKPOINT.ALLOW_TUNING=true" if tuning else "")
            + f", or choose another output=.{''.join(changes.values())}"
        )


def refuse_misfit_branch(stored: Recipe, now: Recipe, name: str) -> None:
    """Refuse the branch called `name` if the other run's saved state would not fit it."""
    free = free_in_branches(now)
    if fixed := [text for key, text in _changes(stored, now).items() if not inside_any(key, free)]:
        raise UsageError(
            f"{name} goes on from another run's checkpoint, so it cannot change the model, the "
            f"optimiser, the run's length, or settings that shape the loss's state.{''.join(fixed)}"
        )


def _changes(stored: Recipe, now: Recipe) -> dict[str, str]:
    """A line for each key that makes `now` another recipe than `stored`."""
    old, new = dict(leaves(stored.tree)), dict(leaves(now.tree))
    keys = (old.keys() & new.keys()) | {key for key in old | new if matches(key, _FREE_FORM)}
    unread = [f"LOSS.{name}.*" for name in now["LOSS"] if name != now["LOSS.name"]]
    return {
        key: f"\n  config.{key}: was {old.get(key, 'unset')}, is now {new.get(key, 'unset')}"
        for key in sorted(keys)
        if old.get(key) != new.get(key) and shapes_learning(key) and not matches(key, unread)
    }
