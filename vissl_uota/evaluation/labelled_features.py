"""The features that a classifier learns from, and the choice of how to pool tiles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import POOLINGS, extract_features
from vissl_uota.evaluation.linear import tune
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.models.exported import Exported
from vissl_uota.models.loading import Pretrained


@dataclass
class LabelledFeatures:
    """The features and the labels of one split.

    Attributes:
        values: `[n, len(poolings) * width]`.
        labels: `[n]`.
        poolings: For tiled images, `values` holds each of these, side by side.
    """

    values: Tensor
    labels: Tensor
    poolings: Sequence[str] = ("mean",)

    @classmethod
    def of(
        cls,
        model: Pretrained | Exported,
        data: LabelledData,
        role: str,
        poolings: Sequence[str] = POOLINGS,
    ) -> "LabelledFeatures":
        """Pass the images of the `role` "train" or "val" through the model."""
        device, images = best_device(), data.images[role].read_as(model.preprocessing)
        if isinstance(model, Exported):
            rows, values = model.features(images)
            return cls(torch.from_numpy(values), data.labels[role][rows])
        network = model.network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
        poolings = poolings if model.preprocessing.tile else ("mean",)
        found = extract_features(network, images, device, poolings=poolings)
        return cls(found.values, data.labels[role][found.rows], poolings)

    def only(self, rows: Tensor) -> "LabelledFeatures":
        """Return these ascending rows. All rows are not copied, since they may fill the memory."""
        if len(rows) == len(self.labels):
            return self
        return replace(self, values=self.values[rows], labels=self.labels[rows])

    def pooled_by(self, pooling: str) -> Tensor:
        """Return the features `[n, width]` of one pooling."""
        return self.values.chunk(len(self.poolings), 1)[self.poolings.index(pooling)]

    def best_pooling(self, classes: int, device: torch.device) -> str:
        """Return the pooling that gives a linear probe the lowest cross-validated loss."""

        def loss(pooling: str) -> float:
            features = self.pooled_by(pooling)
            return tune(features, self.labels, classes, device, quiet=True, balanced=True).loss

        return min(self.poolings, key=loss) if len(self.poolings) > 1 else self.poolings[0]
