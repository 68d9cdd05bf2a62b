"""Self-supervised pretraining with Unsupervised OuTlier Arbitration (Wang et al., NeurIPS 2021).

The names here load their libraries on first use. The weighting needs only PyTorch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from vissl_uota.errors import Stopped, UotaError, UsageError

if TYPE_CHECKING:
    from vissl_uota.api import (
        embed,
        evaluate,
        export,
        finetune_detectron2,
        fit_classifier,
        fit_detector,
        fit_segmenter,
        fit_task,
        inspect,
        load_backbone,
        pick,
        predict,
        study,
        train,
        write_report,
    )
    from vissl_uota.arbitration import RunningCovariance, robust_view_weights, view_weights
    from vissl_uota.runs.run import Run

__all__ = [
    "Run",
    "RunningCovariance",
    "Stopped",
    "UotaError",
    "UsageError",
    "embed",
    "evaluate",
    "export",
    "finetune_detectron2",
    "fit_classifier",
    "fit_detector",
    "fit_segmenter",
    "fit_task",
    "inspect",
    "load_backbone",
    "pick",
    "predict",
    "robust_view_weights",
    "study",
    "train",
    "view_weights",
    "write_report",
]

_HOMES = {
    "Run": "runs.run",
    **dict.fromkeys(("RunningCovariance", "robust_view_weights", "view_weights"), "arbitration"),
}


# Python binds a package to its name when it is first imported, which would hide the function.
for _name in ("export", "study"):
    import_module(f"{__name__}.{_name}")
    del globals()[_name]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
