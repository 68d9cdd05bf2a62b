"""The features that a classifier learns from, and the choice of how to pool tiles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import extract_features
from vissl_uota.evaluation.linear import tune
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.tile_pooling import TILE_POOLINGS


@dataclass
class LabelledFeatures:
    """
    Attributes:
        poolings: For tiled images, `values` holds each of these, side by side.
    """

    values: Tensor
    labels: Tensor
    poolings: Sequence[str] = ("mean",)

    @classmethod
    def of(
        cls,
        model: Pretrained,
        data: LabelledData,
        role: str,
        poolings: Sequence[str] = TILE_POOLINGS,
    ) -> "LabelledFeatures":
        device, images = best_device(), data.images[role].read_as(model.reading)
        network = model.network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
        poolings = poolings if model.reading.tile else ("mean",)
        found = extract_features(
            network, images, model.image_size, model.normalization, device, poolings=poolings
        )
        return cls(found.values, data.labels[role][found.rows], poolings)

    def only(self, rows: Tensor) -> "LabelledFeatures":
        """`rows` are ascending. All of them may be too large to copy."""
        if len(rows) == len(self.labels):
            return self
        return replace(self, values=self.values[rows], labels=self.labels[rows])

    def pooled_by(self, pooling: str) -> Tensor:
        return self.values.chunk(len(self.poolings), 1)[self.poolings.index(pooling)]

    def best_pooling(self, classes: int, device: torch.device) -> str:
        """The one that gives a linear probe the least cross-validated loss."""

        def loss(pooling: str) -> float:
            features = self.pooled_by(pooling)
            return tune(features, self.labels, classes, device, quiet=True, balanced=True).loss

        return min(self.poolings, key=loss) if len(self.poolings) > 1 else self.poolings[0]
