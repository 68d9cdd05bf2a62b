"""The Python API, which docs/api.md describes. The commands call it too.

Each function raises `UsageError` for input that cannot work, never exits, and leaves the process
as it found it. It imports its work late, so that `--help` is instant.
"""

from vissl_uota.api.applying import embed, load_backbone, predict
from vissl_uota.api.evaluating import evaluate
from vissl_uota.api.exporting import FORMATS, export
from vissl_uota.api.finetuning import finetune_detectron2
from vissl_uota.api.fitting import fit_classifier, fit_detector, fit_segmenter, fit_task
from vissl_uota.api.picking import pick
from vissl_uota.api.studying import study
from vissl_uota.api.training import inspect, train, write_report

__all__ = [
    "FORMATS",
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
    "study",
    "train",
    "write_report",
]
