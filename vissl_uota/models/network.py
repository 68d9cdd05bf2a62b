"""The network that a method trains: a backbone, and heads on its features."""

from collections.abc import Sequence
from itertools import groupby

import torch
from torch import Tensor, nn

from vissl_uota.models.backbone import Backbone


class Network(nn.Module):
    """A backbone and its heads, which take all views of a batch in one call.

    Args:
        backbone: From images `[n, 3, h, w]` to features `[n, width]`.
        heads: Applied one after another. The last may return a list of tensors.
        precision: The backbone's autocast. The heads, and all that is done with their outputs,
            stay in float32: losses divide by temperatures near 0.05, which would magnify bfloat16's
            rounding to several percent.
    """

    def __init__(
        self, backbone: nn.Module, heads: Sequence[nn.Module], precision: torch.dtype | None = None
    ) -> None:
        super().__init__()
        self.backbone, self.heads, self.precision = backbone, nn.Sequential(*heads), precision

    def forward(self, views: Sequence[Tensor]) -> list[Tensor]:
        """Turn views, each `[images, channels, h, w]`, into outputs `[views, images, width]`."""
        with torch.autocast(views[0].device.type, self.precision, self.precision is not None):
            outputs = self.outputs(list(views))
        outputs = outputs if isinstance(outputs, list) else [outputs]
        return [at_least_float32(each).unflatten(0, (len(views), -1)) for each in outputs]

    def outputs(self, views: list[Tensor]) -> Tensor | list[Tensor]:
        """Neighbouring views of one size are one batch to the backbone, and all to the heads."""
        batches = (torch.cat(list(alike)) for _, alike in groupby(views, lambda each: each.shape))
        features = torch.cat([self.backbone(batch) for batch in batches])
        with torch.autocast(features.device.type, enabled=False):
            return self.heads(at_least_float32(features))

    def as_backbone(self) -> Backbone:
        """Return the backbone behind the interface that gives feature maps, with the same weights.

        Do not store it in a method, which would then hold the student's parameters.
        """
        if not isinstance(self.backbone, Backbone):
            raise TypeError("This network was built on a plain module, which has no feature maps.")
        return self.backbone


def at_least_float32(values: Tensor) -> Tensor:
    """Convert half precision to float32, and leave float64 as it is."""
    return values.to(torch.promote_types(values.dtype, torch.float32))
