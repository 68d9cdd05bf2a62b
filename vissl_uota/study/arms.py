"""The arms of a study, each as overrides of the study's recipe."""

import re
import shlex
from collections.abc import Mapping, Sequence, Set

from vissl_uota.arbitration.estimators import AUTHORS_TAU_PER_DIMENSION, UotaSettings
from vissl_uota.arbitration.subjects import USUAL_SHARE
from vissl_uota.config.assignments import Assignment, from_python
from vissl_uota.errors import UsageError, as_usage_error, did_you_mean

WARMUP = "warmup"
WEIGHTING = ("baseline", "control", "uota", "uota_robust", "by_size", "oracle")
STEERED = {f"steer_{source}": source for source in ("center", "teacher", "boxes")}
BUILT_IN = (*WEIGHTING, "unsteered", *STEERED)
_AUTHORS_JUMP = 2.0
OwnSettings = str | Sequence[str] | Mapping[str, object] | None


def chosen_arms(
    names: Sequence[str] | None, custom: Sequence[tuple[str, OwnSettings]], foreign_rate: float
) -> dict[str, Sequence[str | Assignment]]:
    """Check the arms that the user chose, and return each with the user's overrides for it.

    Args:
        names: From `--arms`. None is the arms that compare the estimators.
        custom: From `--arm`: pairs of a name and its overrides. Text is split as by a shell.
        foreign_rate: Above 0, the default arms include the oracle.
    """
    own: dict[str, Sequence[str | Assignment]] = {}
    for name, given in custom:
        if not re.fullmatch(r"[A-Za-z][\w.-]{0,39}", name) or name in (WARMUP, *WEIGHTING, *own):
            raise UsageError(
                f"An arm cannot be called {name!r}. Give it a name of its own: a letter, then up "
                "to 39 letters, digits, dots, dashes or underscores."
            )
        own[name] = _own_overrides(name, given)
    if isinstance(names, str):
        names = [names]
    elif names is None:
        names = [name for name in WEIGHTING if foreign_rate or name != "oracle"]
    for name in names:
        if name not in (*BUILT_IN, *own):
            hint = did_you_mean(name, [*BUILT_IN, *own])
            raise UsageError(f"There is no arm {name}.{hint} Built in: {', '.join(BUILT_IN)}.")
    if not names and not own:
        raise UsageError("A study needs at least one arm.")
    return {name: [] for name in names} | own


def _own_overrides(name: str, given: OwnSettings) -> Sequence[str | Assignment]:
    if isinstance(given, Mapping):
        return [each for key, value in given.items() for each in from_python(key, value)]
    with as_usage_error(f"Cannot read the overrides of the arm {name}", ValueError):
        overrides = shlex.split(given) if isinstance(given, str) else list(given or [])
    if strays := [each for each in overrides if not each.lstrip("+~").startswith("config.")]:
        raise UsageError(f"The arm {name} takes only config.KEY=VALUE, not {strays[0]!r}.")
    return overrides


def overrides_of(name: str, uota: UotaSettings, dim: int, typed: Set[str]) -> list[str]:
    """Return the overrides that make the arm `name` of a recipe whose settings are `uota`.

    Args:
        dim: The width of the embeddings, which the authors' tau follows.
        typed: The keys set by arguments. An arm's usual settings give way to them, and its
            defining ones do not.
    """
    if name in ("unsteered", *STEERED):
        share = (uota.steer or USUAL_SHARE) if name in STEERED else 0.0
        source = [f"config.UOTA.SUBJECTS={STEERED[name]}"] if share else []
        return ["config.UOTA.ENABLED=True", f"config.UOTA.STEER={share}", *source]
    usual: dict[str, float | str] = {
        "LR_FACTOR": _AUTHORS_JUMP if uota.lr_factor == 1 else uota.lr_factor
    }
    # With two views the authors' estimator is flat, so those recipes keep their own.
    if name == "uota" and uota.center != "clean":
        usual |= {"TAU": AUTHORS_TAU_PER_DIMENSION * dim, "CENTER": 2}
        usual |= {"COVARIANCE": "global", "SHRINKAGE": 0.0, "COVARIANCE_MOMENTUM": 0.0}
    defining: dict[str, dict[str, float | str]] = {
        "baseline": {"ENABLED": False},
        "control": {"ESTIMATOR": "paper", "TAU": "inf"},
        "uota": {"ESTIMATOR": "paper", "BY_SIZE": False},
        "uota_robust": {"ESTIMATOR": "robust", "BY_SIZE": False},
        "by_size": {"ESTIMATOR": "robust", "BY_SIZE": True},
        "oracle": {"ESTIMATOR": "oracle", "BY_SIZE": False},
    }
    settings = {key: value for key, value in usual.items() if f"UOTA.{key}" not in typed}
    settings |= {"ENABLED": True, **defining.get(name, {})}
    if name in WEIGHTING and uota.steer:
        settings["STEER"] = 0.0
    return [f"config.UOTA.{key}={value}" for key, value in settings.items()]
