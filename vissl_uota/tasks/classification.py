"""The task "classifier": one class for each image, from a linear layer on pooled features."""

import json
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vissl_uota import console
from vissl_uota.data.labels import class_to_index
from vissl_uota.evaluation.confidence import accuracy_by_confidence, calibration_error
from vissl_uota.evaluation.confusion import Confusion, balanced_accuracy, class_figures
from vissl_uota.evaluation.knn import Answers
from vissl_uota.evaluation.splits import unlearnt_classes
from vissl_uota.intervals import mean_and_margin, percent
from vissl_uota.models.backbone import Backbone, Features
from vissl_uota.tasks.base import Example, Task, register_task
from vissl_uota.tasks.classifier_selection import fit_best_classifier
from vissl_uota.tasks.novelty import UNKNOWN_ABOVE, Novelty


@register_task("classifier")
class Classifier(Task):
    """Gives logits `[n, classes]`, for `classes` in sorted order.

    With `early_means`, its novelty reads the backbone's early maps beside the pooled features.
    """

    columns = ("label", "confidence", "novelty", "unknown")
    output_name = "scores"
    labels_are_classes = True
    fitter = fit_best_classifier

    def __init__(
        self, backbone: Backbone, classes: list[str], tile_pooling: str, early_means: bool = True
    ) -> None:
        super().__init__(backbone)
        self.classes, self.tile_pooling = classes, tile_pooling
        self._numbers = class_to_index(classes)
        self._unlearnt: list[str] = []  # the classes that only test images have
        self.weight = nn.Parameter(torch.zeros(len(classes), backbone.width))
        self.bias = nn.Parameter(torch.zeros(len(classes)))
        self._early_width = backbone.early_width if early_means else 0
        self.distances = Novelty(len(classes), backbone.width, self._early_width)
        self._noted = False

    def fit_novelty(self, features: Tensor, classes: Tensor) -> None:
        """Learn what familiar images look like, which `novelty` and `unknown` need.

        Args:
            features: `[n, width + early_width]`, what `pool` gives for the labelled images and
                for any unlabelled ones. A few of them may be foreign.
            classes: `[n]`, each one's class number: its label, or else the predicted one.
        """
        self.distances.fit(features, classes)

    def check_test_labels(self, labels: list[str], model: str) -> None:
        unlearnt_classes(labels, self.classes, model)

    def target(self, example: Example) -> Tensor:
        """A class that it has not learnt gets a number after its own, so it is never right."""
        if example.label not in self._numbers:
            self._numbers[example.label] = len(self.classes) + len(self._unlearnt)
            self._unlearnt.append(example.label)
        return torch.tensor(self._numbers[example.label])

    def pool(self, backbone: Backbone, images: Tensor) -> Tensor:
        return backbone.with_early_means(images) if self._early_width else backbone(images)

    def forward(self, features: Features) -> Tensor:
        """The classes come from the pooled features alone. Only novelty reads the early means."""
        return F.linear(features.pooled[:, : self.weight.shape[1]], self.weight, self.bias)

    def loss(self, outputs: Tensor, targets: Tensor) -> Tensor:
        return F.cross_entropy(outputs, targets, reduction="none")

    def measure(self, outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
        learnt = targets < len(self.classes)
        predicted, ranks = Answers.of([outputs], targets * learnt)
        return {
            "true": targets,
            "predicted": predicted,
            "confidence": self.decode(outputs).amax(1),
            "hit": predicted == targets,
            "hit_in_5": learnt & (ranks <= 5),
            "loss": self.loss(outputs, targets * learnt) * learnt,
        }

    def score(self, measures: dict[str, Tensor], per_class: bool) -> dict[str, Any]:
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

    def decode(self, outputs: Tensor) -> Tensor:
        return outputs.softmax(1)

    def predictions(self, features: Features) -> list[tuple[Any, ...]]:
        confidences, numbers = self.decode(self(features)).cpu().max(1)
        labels = [self.classes[number] for number in numbers.tolist()]
        novelty = unknown = [None] * len(labels)
        if not (cause := self.why_no_novelty()):
            values = _rounded(self.novelty(features).cpu())
            novelty, unknown = values.tolist(), (values > UNKNOWN_ABOVE).tolist()
        elif not self._noted:
            console.note(f"The columns novelty and unknown are blank. {cause}")
            self._noted = True
        return list(zip(labels, _rounded(confidences).tolist(), novelty, unknown, strict=True))

    def why_no_novelty(self) -> str | None:
        if self.distances.tau > 0:
            return None
        return "This classifier was stored without novelty. Run `classify` again to get it."

    def novelty(self, features: Features) -> Tensor:
        return self.distances(features.pooled)

    def metadata(self) -> dict[str, str]:
        return {"classes": json.dumps(self.classes), "tile_pooling": self.tile_pooling}


def _rounded(values: Tensor) -> Tensor:
    """As `predict` writes them, so that a cut that `eval` reports keeps the same images there."""
    return values.double().round(decimals=4)
