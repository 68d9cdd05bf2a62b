"""The task "classifier": one class for each image, from a linear layer on pooled features."""

import json
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vissl_uota.data.labels import class_to_index
from vissl_uota.errors import UsageError, first_few
from vissl_uota.evaluation.confusion import Confusion, balanced_accuracy, class_figures
from vissl_uota.evaluation.knn import Answers
from vissl_uota.intervals import mean_and_margin, percent
from vissl_uota.models.backbone import Backbone, Features
from vissl_uota.tasks.base import Example, Task, register_task
from vissl_uota.tasks.classifier_selection import fit_best_classifier


@register_task("classifier")
class Classifier(Task):
    """Gives logits `[n, classes]`, for `classes` in sorted order."""

    columns = ("label", "confidence")
    output_name = "scores"
    labels_are_classes = True
    fitter = fit_best_classifier

    def __init__(self, backbone: Backbone, classes: list[str], tile_pooling: str) -> None:
        super().__init__(backbone)
        self.classes, self.tile_pooling = classes, tile_pooling
        self._numbers = class_to_index(classes)
        self.weight = nn.Parameter(torch.zeros(len(classes), backbone.width))
        self.bias = nn.Parameter(torch.zeros(len(classes)))

    def target(self, example: Example) -> Tensor:
        if example.label not in self._numbers:
            raise UsageError(
                f"{example.path} has a class that the classifier does not know: {example.label}. "
                f"It knows {first_few(self.classes)}."
            )
        return torch.tensor(self._numbers[example.label])

    def forward(self, features: Features) -> Tensor:
        return F.linear(features.pooled, self.weight, self.bias)

    def loss(self, outputs: Tensor, targets: Tensor) -> Tensor:
        return F.cross_entropy(outputs, targets, reduction="none")

    def measure(self, outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
        predicted, ranks = Answers.of([outputs], targets)
        measures = {"true": targets, "predicted": predicted, "rank": ranks}
        return measures | {"hit": predicted == targets, "loss": self.loss(outputs, targets)}

    def score(self, measures: dict[str, Tensor], per_class: bool) -> dict[str, Any]:
        pairs = zip(measures["true"].tolist(), measures["predicted"].tolist(), strict=True)
        confusion = Confusion(pairs)
        top1, interval = mean_and_margin(measures["hit"].double().numpy()[None])
        return {
            "top1": top1,
            "top1_interval": interval,
            "balanced_top1": balanced_accuracy(confusion),
            "top5": percent((measures["rank"] <= 5).double().mean()),
            **(class_figures(confusion, self.classes) if per_class else {}),
        }

    def decode(self, outputs: Tensor) -> Tensor:
        return outputs.softmax(1)

    def prediction(self, decoded: Tensor) -> tuple[str, float]:
        return self.classes[int(decoded.argmax())], round(decoded.max().item(), 4)

    def metadata(self) -> dict[str, str]:
        return {"classes": json.dumps(self.classes), "tile_pooling": self.tile_pooling}
