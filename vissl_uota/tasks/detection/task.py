"""The task "detector": its head, and what its files say of it."""

import json
from typing import Any

import torch
from torch import Tensor

from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.models.backbone import Backbone, Features
from vissl_uota.tasks.base import Task, register_task
from vissl_uota.tasks.detection.network import DetectionNetwork
from vissl_uota.tasks.detection.workflow import BoxWorkflow


@register_task("detector")
class Detector(Task):
    """Gives `[n, cells, 4 + classes]`: each cell's box in the input's pixels, then its scores.

    Args:
        classes: The id and the name of each class.
        shape: The height and width of the network's input.
        strides: Those of the levels at which boxes are predicted.

    Attributes:
        threshold: The score from which a box counts as found.
    """

    needs_maps = joins_maps_of_tiles = True
    workflow = BoxWorkflow()
    threshold: Tensor

    def __init__(
        self, backbone: Backbone, classes: list[list[Any]], shape: list[int], strides: list[int]
    ) -> None:
        super().__init__(backbone)
        self.classes, self.shape = [BoxClass(*each) for each in classes], (shape[0], shape[1])
        self.network = DetectionNetwork(backbone.channels, len(classes), strides)
        self.register_buffer("threshold", torch.tensor(0.4, dtype=torch.float64))

    def forward(self, features: Features) -> Tensor:
        boxes, logits = self.network(features.maps, self.shape)
        return torch.cat([boxes, logits.sigmoid()], 2)

    def metadata(self) -> dict[str, str]:
        return {
            "classes": json.dumps([each.name for each in self.classes]),
            "category_ids": json.dumps([each.id for each in self.classes]),
            "threshold": str(self.threshold.item()),
        }
