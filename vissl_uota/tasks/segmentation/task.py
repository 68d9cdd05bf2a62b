"""The task "segmenter": its head, and what its files say of it."""

import json
from typing import Any

from torch import Tensor

from vissl_uota.data.masks import Legend
from vissl_uota.models.backbone import Backbone, Features
from vissl_uota.tasks.base import Task, register_task
from vissl_uota.tasks.segmentation.decoder import Decoder
from vissl_uota.tasks.segmentation.workflow import MaskWorkflow


@register_task("segmenter")
class Segmenter(Task):
    """Gives logits `[n, classes, rows, columns]`, on a coarse grid that covers the whole input.

    Args:
        legend: The classes and their colours, from `Legend.as_json`.
        shape: The height and width of the network's input.
    """

    needs_maps = joins_maps_of_tiles = True
    workflow = MaskWorkflow()

    def __init__(self, backbone: Backbone, legend: dict[str, Any], shape: list[int]) -> None:
        super().__init__(backbone)
        self.legend, self.shape = Legend.from_json(legend), (shape[0], shape[1])
        self.decoder = Decoder(backbone.channels, len(self.legend.classes))

    def forward(self, features: Features) -> Tensor:
        return self.decoder(features.maps, self.shape)

    def metadata(self) -> dict[str, str]:
        legend = self.legend
        return {"classes": json.dumps(legend.classes), "colours": json.dumps(legend.colours)}
