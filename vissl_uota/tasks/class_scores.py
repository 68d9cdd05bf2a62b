"""A classifier's figures in `eval`, from its logits in any runtime."""

from typing import Any

import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.labels import class_to_index
from vissl_uota.evaluation.confidence import accuracy_by_confidence, calibration_error
from vissl_uota.evaluation.confusion import Confusion, balanced_accuracy, class_figures
from vissl_uota.evaluation.knn import Answers
from vissl_uota.intervals import mean_and_margin, percent
from vissl_uota.tasks.class_predictions import DECIMALS, UNKNOWN_ABOVE


class ClassScores:
    """Scores a classifier of these `classes`, on images that may have others too."""

    def __init__(self, classes: list[str]) -> None:
        self.classes, self._numbers = classes, class_to_index(classes)
        self._unlearnt: list[str] = []  # the classes that only test images have

    def number_of(self, label: str) -> int:
        """A class that it has not learnt gets a number after its own, so it is never right."""
        if label not in self._numbers:
            self._numbers[label] = len(self.classes) + len(self._unlearnt)
            self._unlearnt.append(label)
        return self._numbers[label]

    def measure(self, outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
        """Return `Task.measure`, from logits `[n, classes]`."""
        learnt = targets < len(self.classes)
        predicted, ranks = Answers.of([outputs], targets * learnt)
        return {
            "true": targets,
            "predicted": predicted,
            "confidence": outputs.softmax(1).amax(1),
            "hit": predicted == targets,
            "hit_in_5": learnt & (ranks <= 5),
            "loss": F.cross_entropy(outputs, targets * learnt, reduction="none") * learnt,
        }

    def score(self, measures: dict[str, Tensor], per_class: bool) -> dict[str, Any]:
        """Return `Task.score`."""
        pairs = zip(measures["true"].tolist(), measures["predicted"].tolist(), strict=True)
        confusion = Confusion(pairs)
        top1, interval = mean_and_margin(measures["hit"].double().numpy()[None])
        answers = _rounded(measures["confidence"]), measures["hit"]
        unknown = None
        if "novelty" in measures:
            unknown = percent((_rounded(measures["novelty"]) > UNKNOWN_ABOVE).double().mean())
        return {
            "top1": top1,
            "top1_interval": interval,
            "balanced_top1": balanced_accuracy(confusion),
            "top5": percent(measures["hit_in_5"].double().mean()),
            "ece": calibration_error(*answers),
            "by_confidence": accuracy_by_confidence(*answers),
            "unknown": unknown,
            **(class_figures(confusion, self.classes + self._unlearnt) if per_class else {}),
        }


def _rounded(values: Tensor) -> Tensor:
    """As `predict` writes them, so that a cut that `eval` reports keeps the same images there."""
    return values.double().round(decimals=DECIMALS)
