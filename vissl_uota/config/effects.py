"""Warnings of settings that are valid, and would not do what they seem to in this run."""

from collections.abc import Iterator, Sequence

from vissl_uota import console
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.arbitration.estimators import ESTIMATORS
from vissl_uota.config.assignments import CALL, COMMAND_LINE
from vissl_uota.config.defaults import default_config
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import leaves, matches
from vissl_uota.data.views.transforms import normalization_of

_REPLACED = (
    *("VERBOSE", "HOOKS.CHECK_NAN", "HOOKS.PERF_STATS.*", "DATA.ENABLE_ASYNC_GPU_COPY"),
    *("DATA.*_SAMPLER", "DATA.*.BASE_DATASET", "DATA.*.ENABLE_QUEUE_DATASET"),
    *("DATA.TEST.DROP_LAST", "DISTRIBUTED.MANUAL_GRADIENT_REDUCTION", "*.SYNC_BN_TYPE"),
    *("MODEL.FSDP_CONFIG.*", "MODEL.SHARDED_DDP_SETUP.*", "MODEL.AMP_PARAMS.AMP_*"),
    *("*.STATE_DICT_KEY_NAME", "*.SKIP_LAYERS", "*.REMOVE_PREFIX", "*.APPEND_PREFIX"),
    *(f"CHECKPOINT.{key}" for key in ("APPEND_*", "BACKEND", "OVERWRITE_*", "LATEST_*", "USE_*")),
)
_OTHER_TOOLS = ("EXTRACT_FEATURES.*", "CLUSTERFIT.*", "SVM.*", "IMG_RETRIEVAL.*", "NEAREST_*")
_LR, _HEAD = "OPTIMIZER.param_schedulers.lr", "OPTIMIZER.head_optimizer_params"
# Each key that must be true for the keys beside it to count.
_SWITCHES = {
    "UOTA.ENABLED": ["UOTA.*"],
    "UOTA.STEER": ["UOTA.SUBJECTS", "UOTA.BOXES"],
    "TEST_MODEL": ["DATA.TEST.*", "TEST_EVERY_NUM_EPOCH"],
    "SLURM.USE_SLURM": ["SLURM.*"],
    "OPTIMIZER.use_larc": ["OPTIMIZER.larc_config.*"],
    f"{_LR}.auto_lr_scaling.auto_scale": [f"{_LR}.auto_lr_scaling.*"],
    f"{_HEAD}.use_different_lr": [f"{_LR}_head.*"],
    f"{_HEAD}.use_different_wd": [f"{_HEAD}.weight_decay"],
    "MODEL.GRAD_CLIP.USE_GRAD_CLIP": ["MODEL.GRAD_CLIP.*"],
    "MODEL.AMP_PARAMS.USE_AMP": ["MODEL.AMP_PARAMS.DTYPE"],
    "MODEL.CUDA_CACHE.CLEAR_CUDA_CACHE": ["MODEL.CUDA_CACHE.*"],
    "MODEL.SYNC_BN_CONFIG.CONVERT_BN_TO_SYNC_BN": ["MODEL.SYNC_BN_CONFIG.*"],
    "MODEL.FEATURE_EVAL_SETTINGS.EVAL_MODE_ON": ["MODEL.FEATURE_EVAL_SETTINGS.*"],
    "DATA.TRAIN.COPY_TO_LOCAL_DISK": ["DATA.TRAIN.COPY_*"],
    "HOOKS.TENSORBOARD_SETUP.USE_TENSORBOARD": ["HOOKS.TENSORBOARD_SETUP.*", "MONITORING.*"],
}
# Each key that chooses a kind, and for some keys the only kinds that read them.
_CHOICES: dict[str, dict[str, Sequence[str]]] = {
    "OPTIMIZER.name": {
        "OPTIMIZER.momentum": ["sgd", "lars", "rmsprop", "rmsprop_tf"],
        **dict.fromkeys(["OPTIMIZER.nesterov", "OPTIMIZER.*larc*"], ("sgd",)),
        **dict.fromkeys(["OPTIMIZER.betas", "OPTIMIZER.amsgrad"], ("adam", "adamw")),
        **dict.fromkeys(["OPTIMIZER.eta", "OPTIMIZER.exclude_bias_and_norm"], ("lars",)),
        **dict.fromkeys(["OPTIMIZER.alpha", "OPTIMIZER.centered"], ("rmsprop", "rmsprop_tf")),
        "OPTIMIZER.eps": ["adam", "adamw", "rmsprop", "rmsprop_tf"],
    },
    f"{_LR}.name": {
        f"{_LR}.value": ["constant"],
        f"{_LR}.values": ["step", "multistep"],
        f"{_LR}.gamma": ["step_with_fixed_gamma"],
        f"{_LR}.milestones": ["multistep"],
        f"{_LR}.start_value": ["cosine", "linear", "cosine_warm_restart", "inverse_sqrt"],
        f"{_LR}.end_value": ["cosine", "linear", "cosine_warm_restart"],
        "OPTIMIZER.lr_warmup_share": ["cosine"],
        **{f"{_LR}.{key}": ["composite"] for key in ("schedulers", "lengths", "interval_scaling")},
    },
    "MODEL.TRUNK.NAME": {"MODEL.TRUNK.TIMM.*": ["timm"]},
    "UOTA.COVARIANCE": dict.fromkeys(["UOTA.SHRINKAGE", "UOTA.COVARIANCE_MOMENTUM"], ("global",)),
    "UOTA.ESTIMATOR": {
        f"UOTA.{key.upper()}": [name]
        for name in ESTIMATORS
        for key in ESTIMATORS[name].own_settings
    },
}


def warn_of_unused(recipe: Recipe) -> None:
    """Warn of each setting of the user's that this run would not read, and say why.

    A file's key that repeats its default draws no warning, as in a copy of a whole config.
    """
    defaults, unused = default_config(), {}
    for key, value in leaves(recipe.tree):
        typed = recipe.explicit.get(key) in (COMMAND_LINE, CALL)
        if recipe.sets(key) and (typed or value != defaults.get(key)):
            unused[key] = next(_reasons(recipe, key), None)
    for reason in filter(None, dict.fromkeys(unused.values())):
        keys = [recipe.named(key) for key in unused if unused[key] == reason]
        verb = "have" if keys[1:] else "has"
        console.warn(f"{', '.join(keys)} {verb} no effect, because {reason}.")


def warn_of_unlikely(recipe: Recipe) -> None:
    """Warn of values that work but can hardly be meant, such as a learning rate of 0."""
    rate = recipe.settings.optimizer.param_schedulers.lr
    if not rate.peak:
        console.warn(f"{recipe.named(_LR)} is 0 throughout, so nothing will be learnt.")
    if recipe.sets(end := f"{_LR}.end_value") and rate.floor >= rate.peak > 0:
        console.warn(f"{recipe.named(end)} is not below the start, so the rate never falls.")
    for name, split in recipe.settings.splits.items():
        if max(normalization_of(split.transforms).mean) > 1:
            key = recipe.named(f"DATA.{name}.TRANSFORMS")
            console.warn(f"{key} subtracts a mean above 1, but pixels run from 0 to 1.")


def _reasons(recipe: Recipe, key: str) -> Iterator[str]:
    loss, trunk = recipe["LOSS.name"], recipe["MODEL.TRUNK.NAME"]
    if matches(key, _REPLACED):
        yield "the part of VISSL that read it is replaced here"
    if matches(key, _OTHER_TOOLS):
        yield "it belongs to one of VISSL's tools that this project does not run"
    if matches(key, ["LOSS.*.*"]) and not key.startswith(f"LOSS.{loss}."):
        yield f"the loss is {loss}, whose settings are in config.LOSS.{loss}"
    if trunk == "timm" and matches(key, ["MODEL.TRUNK.*.*"]) and ".TIMM." not in key:
        yield "the trunk is timm's, chosen by config.MODEL.TRUNK.TIMM.NAME"
    if trunk == "timm" and key == "MODEL.INPUT_TYPE":
        yield "the trunk is timm's, which is given RGB"
    small = recipe["MODEL.TRUNK.TIMM.NAME"] == "uota_convnet" and ".TIMM.ARGS." in key
    if small and not key.endswith((".widths", ".strides")):
        yield "uota_convnet has only the arguments widths and strides"
    if recipe.settings.method and key.startswith(f"LOSS.{loss}."):
        unused = recipe.method_settings.unused()
        yield from filter(None, [unused.get(key.removeprefix(f"LOSS.{loss}."))])
    source = recipe.subject_source
    if key.startswith("TEACHER.") and not recipe.settings.distils and source != "teacher":
        yield f"{loss} takes no teacher, as pretrain/distil_uota does, but for config.UOTA.STEER"
    if key == "TEACHER.COMPONENTS" and not recipe.settings.learns_patches:
        yield f"{loss} learns no patch features, as pretrain/distil_dense_uota does"
    if key == "TEACHER.SIZE_LIMIT" and (recipe["TEACHER.SIZE"] or recipe.settings.learns_patches):
        yield "config.TEACHER.SIZE, or in a dense run the student's map, decides the teacher's size"
    if key == "UOTA.BOXES" and source not in (None, "boxes"):
        yield f"config.UOTA.SUBJECTS is {source}"
    starts = recipe["START.MODEL"] or recipe["MODEL.WEIGHTS_INIT.PARAMS_FILE"]
    if key in ("OPTIMIZER.layer_decay", "OPTIMIZER.weight_scale") and not starts:
        yield "the run does not start from weights"
    if key.startswith("METERS.") and recipe.settings.method:
        yield "VISSL's meters need a loss with labels"
    for choice, readers in _CHOICES.items():
        for pattern, kinds in readers.items():
            if matches(key, [pattern]) and recipe[choice] not in kinds:
                yield f"it needs config.{choice}={' or '.join(kinds)}, which is {recipe[choice]}"
    for switch, patterns in _SWITCHES.items():
        if key != switch and matches(key, patterns) and not recipe[switch]:
            yield f"config.{switch} is {'false' if recipe[switch] is False else 0}"
    estimator = Arbiter(settings=recipe.settings.uota).estimator
    if key in (f"UOTA.{name.upper()}" for name in estimator.unused_settings()):
        yield f"the weights are chosen by: {estimator.describe()}"
    if key == f"{_LR}.update_interval" and recipe["OPTIMIZER.lr_warmup_share"]:
        yield "a schedule with a warm-up moves at every step"
    rate = recipe.settings.optimizer.param_schedulers.lr
    replaced = rate.auto_lr_scaling.auto_scale and rate.peak != rate.auto_lr_scaling.base_value
    if replaced and key in (f"{_LR}.start_value", f"{_LR}.value"):
        yield f"config.{_LR}.auto_lr_scaling.base_value takes its place"
