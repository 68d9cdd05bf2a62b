"""The learning-rate schedule around VISSL's `auto_lr_scaling`."""

from collections.abc import Mapping, Set
from typing import Any

from vissl_uota.training.machine import global_batch

from vissl.config import AttrDict

_LR = "OPTIMIZER.param_schedulers.lr"
_LARGE_BATCH_WARMUP = 0.05  # 10 of 200 epochs, as SwAV does at large batches


def respect_explicit_rate(cfg: AttrDict, explicit: Set[str]) -> None:
    """VISSL's scaling would silently replace a rate that the user has set."""
    rates = {f"{_LR}.{key}" for key in ("start_value", "value", "values")}
    if rates & explicit and not any(key.startswith(f"{_LR}.auto_lr_scaling") for key in explicit):
        cfg.OPTIMIZER.param_schedulers.lr.auto_lr_scaling.auto_scale = False


def add_warmup(cfg: AttrDict) -> str:
    """Put a linear warm-up before the scaled cosine where one is due, and describe the result."""
    lr, share = cfg.OPTIMIZER.param_schedulers.lr, cfg.OPTIMIZER.lr_warmup_share
    scaling, batch = lr.auto_lr_scaling, global_batch(cfg)
    peak = peak_of(lr)
    text, start = f"{peak:.4g}", 0.0
    if not scaling.auto_scale:
        text += ", not scaled with the batch"
    if scaling.auto_scale and batch != scaling.base_lr_batch_size:
        text += (
            f", scaled from {scaling.base_value:g} because the global batch is {batch} "
            f"and the recipe's is {scaling.base_lr_batch_size}"
        )
        if batch > scaling.base_lr_batch_size and not share:
            share, start = _LARGE_BATCH_WARMUP, scaling.base_value
    if share and lr.name == "cosine":
        lr.schedulers = [
            {"name": "linear", "start_value": start, "end_value": peak},
            {"name": "cosine", "start_value": peak, "end_value": lr.end_value},
        ]
        lr.update(name="composite", lengths=[share, 1 - share], interval_scaling=["rescaled"] * 2)
        lr.update_interval = "step"
        text += f", after a warm-up over {share:.0%} of the run"
    return text


def floor_of(schedule: Mapping[str, Any]) -> float:
    """The value that a cosine ends at, which the jump at the switch leaves where it is."""
    if schedule["name"] == "composite":
        return floor_of(schedule["schedulers"][-1])
    return schedule["end_value"] if schedule["name"] == "cosine" else 0.0


def peak_of(schedule: Mapping[str, Any]) -> float:
    match schedule["name"]:
        case "composite":
            return max(map(peak_of, schedule["schedulers"]))
        case "constant":
            return schedule["value"]
        case "step" | "multistep":
            return max(schedule["values"])
    return max(schedule.get(key, 0.0) for key in ("start_value", "end_value", "base_value"))
