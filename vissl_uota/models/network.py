"""The network that a method trains: a backbone, and heads on its features."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn

from vissl_uota.models.backbone import Backbone, Features

Outputs = Tensor | list[Tensor]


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
            return _by_view(self.outputs(list(views)), len(views))

    def with_maps(self, views: Sequence[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        """Return what `forward` does, and for each view a map `[images, width, h, w]`, in one pass.

        The network's one head makes them, in its method `on_maps(maps, shape)`. That is given the
        backbone's maps by stride and the views' shape, and runs in the backbone's precision.
        """
        with torch.autocast(views[0].device.type, self.precision, self.precision is not None):
            outputs, maps = self.outputs_and_maps(list(views))
        by_view = (own for alike in maps for own in at_least_float32(alike).split(len(views[0])))
        return _by_view(outputs, len(views)), list(by_view)

    def outputs(self, views: list[Tensor]) -> Outputs:
        """Neighbouring views of one size are one batch to the backbone, and all to the heads."""
        features = torch.cat([self.backbone(batch) for batch in _by_size(views)])
        with torch.autocast(features.device.type, enabled=False):
            return self.heads(at_least_float32(features))

    def outputs_and_maps(self, views: list[Tensor]) -> tuple[Outputs, list[Tensor]]:
        """Like `outputs`, with a map for each batch of the backbone."""
        return run_with_maps(self.as_backbone().features, self.heads, views)

    def as_backbone(self) -> Backbone:
        """Return the backbone behind the interface that gives feature maps, with the same weights.

        Do not store it in a method, which would then hold the student's parameters.
        """
        if not isinstance(self.backbone, Backbone):
            raise TypeError("This network was built on a plain module, which has no feature maps.")
        return self.backbone


def run_with_maps(
    features: Callable[[Tensor], Features], heads: Iterable[Any], views: list[Tensor]
) -> tuple[Outputs, list[Tensor]]:
    """Run a backbone's `features` and its one head, as `Network.outputs_and_maps` describes."""
    (head,), pooled, maps = heads, [], []
    for batch in _by_size(views):
        found = features(batch)
        pooled.append(found.pooled)
        maps.append(head.on_maps(found.maps, batch.shape[2:]))
    with torch.autocast(views[0].device.type, enabled=False):
        return head(at_least_float32(torch.cat(pooled))), maps


def _by_size(views: list[Tensor]) -> Iterator[Tensor]:
    return (torch.cat(list(alike)) for _, alike in groupby(views, lambda each: each.shape))


def _by_view(outputs: Outputs, views: int) -> list[Tensor]:
    outputs = outputs if isinstance(outputs, list) else [outputs]
    return [at_least_float32(each).unflatten(0, (views, -1)) for each in outputs]


def at_least_float32(values: Tensor) -> Tensor:
    """Convert half precision to float32, and leave float64 as it is."""
    return values.to(torch.promote_types(values.dtype, torch.float32))
