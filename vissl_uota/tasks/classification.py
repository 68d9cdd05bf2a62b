"""The task "classifier": one class for each image, from a linear layer on pooled features."""

import json
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vissl_uota import console
from vissl_uota.evaluation.splits import unlearnt_classes
from vissl_uota.models.backbone import Backbone, Features
from vissl_uota.tasks.base import Example, Task, register_task
from vissl_uota.tasks.class_predictions import COLUMNS, class_predictions
from vissl_uota.tasks.class_scores import ClassScores
from vissl_uota.tasks.classifier_selection import fit_best_classifier
from vissl_uota.tasks.novelty import Novelty


@register_task("classifier")
class Classifier(Task):
    """Gives logits `[n, classes]`, for `classes` in sorted order.

    With `early_means`, its novelty reads the backbone's early maps beside the pooled features.
    """

    columns = COLUMNS
    output_name = "scores"
    labels_are_classes = True
    fitter = fit_best_classifier

    def __init__(
        self, backbone: Backbone, classes: list[str], tile_pooling: str, early_means: bool = True
    ) -> None:
        super().__init__(backbone)
        self.classes, self.tile_pooling = classes, tile_pooling
        self._scores = ClassScores(classes)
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
        return torch.tensor(self._scores.number_of(example.label))

    def pool(self, backbone: Backbone, images: Tensor) -> Tensor:
        return backbone.with_early_means(images) if self._early_width else backbone(images)

    def forward(self, features: Features) -> Tensor:
        """The classes come from the pooled features alone. Only novelty reads the early means."""
        return F.linear(features.pooled[:, : self.weight.shape[1]], self.weight, self.bias)

    def loss(self, outputs: Tensor, targets: Tensor) -> Tensor:
        return F.cross_entropy(outputs, targets, reduction="none")

    def measure(self, outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
        return self._scores.measure(outputs, targets)

    def score(self, measures: dict[str, Tensor], per_class: bool) -> dict[str, Any]:
        return self._scores.score(measures, per_class)

    def decode(self, outputs: Tensor) -> Tensor:
        return outputs.softmax(1)

    def predictions(self, features: Features) -> list[tuple[Any, ...]]:
        novelty = None
        if not (cause := self.why_no_novelty()):
            novelty = self.novelty(features).detach().cpu().numpy()
        elif not self._noted:
            console.note(f"The columns novelty and unknown are blank. {cause}")
            self._noted = True
        probabilities = self.decode(self(features)).detach().cpu().numpy()
        return class_predictions(self.classes, probabilities, novelty)

    def why_no_novelty(self) -> str | None:
        if self.distances.tau > 0:
            return None
        return "This classifier was stored without novelty. Run `classify` again to get it."

    def novelty(self, features: Features) -> Tensor:
        return self.distances(features.pooled)

    def metadata(self) -> dict[str, str]:
        return {"classes": json.dumps(self.classes), "tile_pooling": self.tile_pooling}
