"""Which differences between two recipes keep one from going on from the other's checkpoint."""

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import inside, leaves, matches
from vissl_uota.errors import UsageError

# Where and how a run executes, as opposed to what it learns.
_NO_CHANGE = (
    *("SLURM.*", "DISTRIBUTED.*", "MACHINE.*", "CHECKPOINT.*", "HOOKS.*", "PROFILING.*"),
    *("MONITORING.*", "REPRODUCIBILITY.*", "VERBOSE", "LOG_FREQUENCY", "MULTI_PROCESSING_METHOD"),
    *("DATA.NUM_DATALOADER_WORKERS", "DATA.PIN_MEMORY", "DATA.VIEW_PIPELINE", "DATA.*_PATHS"),
    *("DATA.*.IMAGE_LIST", "DATA.*.LOCAL_COPY", "DATA.*.COPY_*", "DATA.*.DATASET_NAMES"),
    *("DATA.*_PATH_PREFIX", "DATA.*.FINGERPRINT", "IMPORTS"),
    *("DATA.*.IMAGE_ROOT", "DATA.*.DATASET_FILE", "DATA.*.ABOUT"),
    *("UOTA.BOXES", "DATA.TRAIN.BOXES_DIGEST"),  # compared in launch/steering.py
    *("DATA.*.BATCHSIZE_PER_REPLICA", "DATA.*.MMAP_MODE", "MODEL.AMP_PARAMS.*", "MODEL.COMPILE"),
    *("DATA.TRAIN.GLOBAL_BATCH", "DATA.TRAIN.ACCUMULATION_STEPS", "DATA.CACHE_GB"),
    *("MODEL.SYNC_BN_CONFIG.*", "MODEL.FSDP_CONFIG.*", "MODEL.WEIGHTS_INIT.PARAMS_FILE"),
    *("LOSS.*.world_size", "LOSS.*.output_dir", "LOSS.*.num_train_samples"),
    # Which models these are is told by their weights, in launch/named_models.py.
    *("START.*", "TEACHER.MODEL", "TEACHER.PATH", "TEACHER.DIGEST", "TEACHER.ABOUT"),
    *("TEACHER.CACHE_DIR", "TEACHER.WIDTH"),
)
# These repeat or follow from other settings, whose difference says it better.
_DERIVED = (
    *("LOSS.*.uota.*", "LOSS.*.setup.*", "LOSS.*.name", "MODEL._MODEL_INIT_SEED", "*.lr_head.*"),
    *("DATA.SIZE", "DATA.READING"),
)
_FREE_FORM = ("MODEL.TRUNK.TIMM.ARGS.*", "DATA.*.COLLATE_FUNCTION_PARAMS.*")
# What may have to change to get a run past a divergence. None of it shapes the saved state.
_TUNABLE = (
    *("UOTA.TAU", "UOTA.SHARPNESS", "UOTA.LR_FACTOR"),
    *("OPTIMIZER.param_schedulers.*", "MODEL.GRAD_CLIP.*"),
)
_FREE_IN_BRANCHES = (
    *_TUNABLE,
    "UOTA.*",
    "SEED_VALUE",
    "DATA.FOREIGN_RATE",
    *("DATA.TRAIN.TRANSFORMS", "DATA.ANY_WAY_UP"),
)


def shapes_learning(key: str) -> bool:
    return not matches(key, (*_NO_CHANGE, *_DERIVED))


def as_it_began(before: Recipe, now: Recipe) -> Recipe:
    """A run that is older than its recipe's `CHECKPOINT.RETUNED` keys keeps its own values."""
    if before["LOSS.name"] != now["LOSS.name"]:
        return now
    known = before["CHECKPOINT.RETUNED"]
    try:
        kept = {key: before[key] for key in now.settings.checkpoint.retuned if key not in known}
        users = {key: now[key] for key in now.explicit if any(inside(key, each) for each in kept)}
        return now.changed({**kept, **users, "CHECKPOINT.RETUNED": known}) if kept else now
    except LookupError:  # the run lacks such a setting, so it is compared as it stands
        return now


def refuse_changed_run(before: Recipe, now: Recipe) -> None:
    saving, changes = now.settings.checkpoint, _changes(before, now)
    if not saving.auto_resume:
        raise UsageError(
            f"{now.folder} already holds a run, and config.CHECKPOINT.AUTO_RESUME is false. "
            "Choose another output=."
        )
    tuning = all(matches(key, _TUNABLE) for key in changes)
    if changes and tuning and saving.allow_tuning:
        console.warn(f"Resuming with changed settings:{''.join(changes.values())}")
    elif changes:
        raise UsageError(
            f"{now.folder} holds a run with another recipe. Resume it with its own settings"
            + (", or with config.CHECKPOINT.ALLOW_TUNING=true" if tuning else "")
            + f", or choose another output=.{''.join(changes.values())}"
        )


def refuse_misfit_branch(before: Recipe, now: Recipe, name: str) -> None:
    """Refuse the branch called `name` if the other run's saved state would not fit it."""
    method, free = now.settings.method, list(_FREE_IN_BRANCHES)
    if not (method and method.taught):
        free.append("TEACHER.*")
    if method:
        own = ("num_crops", *method.free_in_branches)
        free += [f"LOSS.{now.settings.loss.name}.{key}" for key in own]
    if fixed := [text for key, text in _changes(before, now).items() if not matches(key, free)]:
        raise UsageError(
            f"{name} goes on from another run's checkpoint, so it cannot change the model, the "
            f"optimiser, the run's length, or settings that shape the loss's state.{''.join(fixed)}"
        )


def _changes(before: Recipe, now: Recipe) -> dict[str, str]:
    """A line for each key that makes `now` another recipe than `before`."""
    old, new = dict(leaves(before.tree)), dict(leaves(now.tree))
    keys = (old.keys() & new.keys()) | {key for key in old | new if matches(key, _FREE_FORM)}
    unread = [f"LOSS.{name}.*" for name in now["LOSS"] if name != now["LOSS.name"]]
    return {
        key: f"\n  config.{key}: was {old.get(key, 'unset')}, is now {new.get(key, 'unset')}"
        for key in sorted(keys)
        if old.get(key) != new.get(key) and shapes_learning(key) and not matches(key, unread)
    }
