"""The schedules of the rate, around VISSL's `auto_lr_scaling`, and of the weight decay."""

from pydantic import JsonValue

from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import matches
from vissl_uota.errors import UsageError

_LR = "OPTIMIZER.param_schedulers.lr"
_RATES = [f"{_LR}.{key}" for key in ("start_value", "value", "values", "values.*")]
_LARGE_BATCH_WARMUP = 0.05  # 10 of 200 epochs, as SwAV does at large batches


def with_the_users_rate(recipe: Recipe) -> Recipe:
    """Turn off VISSL's scaling of the rate, which would silently replace one that the user set.

    It stays on if the user has also set one of its keys, in the same place or a later one.
    """
    sources = {key: place.rsplit(":", 1)[0] for key, place in recipe.explicit.items()}
    order = {source: number for number, source in enumerate(sources.values())}
    rate, scaling = (
        max((order[sources[key]] for key in sources if matches(key, patterns)), default=-1)
        for patterns in (_RATES, [f"{_LR}.auto_lr_scaling.*"])
    )
    return recipe.changed({f"{_LR}.auto_lr_scaling.auto_scale": False} if rate > scaling else {})


def with_warmup(recipe: Recipe) -> tuple[Recipe, str]:
    """Put a linear warm-up before the scaled cosine where one is due, and describe the result."""
    optimizer, batch = recipe.settings.optimizer, recipe.settings.global_batch
    lr, share = optimizer.param_schedulers.lr, optimizer.lr_warmup_share
    scaling, text, start = lr.auto_lr_scaling, f"{lr.peak:.4g}", 0.0
    if not scaling.auto_scale:
        text += ", not scaled with the batch"
    elif batch != scaling.base_lr_batch_size:
        text += (
            f", scaled from {scaling.base_value:g} because the global batch is {batch} "
            f"and the recipe's is {scaling.base_lr_batch_size:g}"
        )
        if batch > scaling.base_lr_batch_size and not share:
            share, start = _LARGE_BATCH_WARMUP, scaling.base_value
    if not share or lr.name != "cosine":
        return recipe, text
    composite: dict[str, JsonValue] = recipe[_LR] | {
        "name": "composite",
        "schedulers": [
            {"name": "linear", "start_value": start, "end_value": lr.peak},
            {"name": "cosine", "start_value": lr.peak, "end_value": lr.end_value},
        ],
        "lengths": [share, 1 - share],
        "interval_scaling": ["rescaled"] * 2,
        "update_interval": "step",
    }
    own = recipe["OPTIMIZER.head_optimizer_params.use_different_lr"]
    recipe = recipe.changed(dict.fromkeys([_LR] if own else [_LR, f"{_LR}_head"], composite))
    return recipe, f"{text}, after a warm-up over {share:.0%} of the run"


def with_rising_decay(recipe: Recipe) -> Recipe:
    """Add the schedules of the trunk's and the heads' weight decay for `weight_decay_rise`."""
    if (rise := recipe.settings.optimizer.weight_decay_rise) == 1:
        return recipe
    of_heads = recipe["OPTIMIZER.head_optimizer_params.weight_decay"]
    starts = {"weight_decay": recipe["OPTIMIZER.weight_decay"], "weight_decay_head": of_heads}
    cosine: dict[str, JsonValue] = {"name": "cosine", "update_interval": "step"}
    schedules: dict[str, JsonValue] = {}
    for name, start in starts.items():
        if recipe.sets(key := f"OPTIMIZER.param_schedulers.{name}"):
            raise UsageError(f"{recipe.named(key)} needs config.OPTIMIZER.weight_decay_rise=1.")
        schedules[key] = cosine | {"start_value": start, "end_value": rise * start}
    return recipe.changed(schedules)
