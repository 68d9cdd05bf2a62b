"""What VISSL infers from a config, such as the scaled learning rate, and its trainer."""

from pydantic import JsonValue

from vissl_uota.config.recipe import Recipe
from vissl_uota.config.schedule import with_rising_decay, with_warmup
from vissl_uota.errors import UsageError, as_usage_error

from classy_vision.optim import OPTIMIZER_REGISTRY, build_optimizer_schedulers
from classy_vision.optim.param_scheduler import PARAM_SCHEDULER_REGISTRY
from vissl.config import AttrDict
from vissl.utils.hydra_config import infer_and_assert_hydra_config

_STOCK_TRAINER = {"TASK_NAME": "self_supervision_task", "TRAIN_STEP_NAME": "standard_train_step"}
_OUR_TRAINER = {"TASK_NAME": "uota_task", "TRAIN_STEP_NAME": "uota_train_step"}
_REFUSALS = (AssertionError, LookupError, RuntimeError, TypeError, ValueError, ZeroDivisionError)
_SCHEDULES = "OPTIMIZER.param_schedulers"
_BASES = [f"{_SCHEDULES}.{rate}.auto_lr_scaling.base_lr_batch_size" for rate in ("lr", "lr_head")]


def with_derived_settings(recipe: Recipe) -> tuple[Recipe, str]:
    """Let VISSL complete and check the config. Also returns the learning rate in words."""
    optimizer, passes = recipe.settings.optimizer, recipe.settings.data.train.accumulation_steps
    recipe.refuse_unknown("OPTIMIZER.name", OPTIMIZER_REGISTRY)
    recipe.refuse_unknown(f"{_SCHEDULES}.lr.name", PARAM_SCHEDULER_REGISTRY)
    rate, epochs = optimizer.param_schedulers.lr, optimizer.num_epochs
    if rate.name == "multistep" and max(rate.milestones, default=0) >= epochs:
        raise UsageError(
            f"{recipe.named('OPTIMIZER.param_schedulers.lr.milestones')} is {rate.milestones}, and "
            f"the run has {epochs} epoch(s). Set earlier ones, each with its entry in `values`."
        )
    # VISSL scales the rates with the batch of one pass, so it is told of a base that much smaller.
    cfg = AttrDict(recipe.changed({key: recipe[key] / passes for key in _BASES}).tree)
    refusal = f"VISSL refuses this recipe or its {recipe.named(_SCHEDULES)}"
    with as_usage_error(refusal, *_REFUSALS):
        infer_and_assert_hydra_config(cfg)
        recipe = recipe.changed(cfg.to_dict() | {key: recipe[key] for key in _BASES})
        recipe, in_words = with_warmup(with_rising_decay(recipe))
        build_optimizer_schedulers(AttrDict(recipe["OPTIMIZER"]))
    if cfg.OPTIMIZER.name == "zero" or cfg.TRAINER not in (_STOCK_TRAINER, _OUR_TRAINER):
        limit = "Only VISSL's standard task and step are supported, without FSDP or ZeRO"
        raise UsageError(f"{limit}; this recipe has TRAINER {dict(cfg.TRAINER)}.")
    ours: dict[str, JsonValue] = {
        "TRAINER": dict(_OUR_TRAINER),  # also for VISSL's recipes, which frees them from apex
        "OPTIMIZER.momentum": float(optimizer.momentum),
        # VISSL would take any file named *model_final* to mean that the run is finished.
        "CHECKPOINT.OVERWRITE_EXISTING": True,
        "CHECKPOINT.APPEND_DISTR_RUN_ID": False,
    }
    return recipe.changed(ours), in_words
