"""The one interface to a network of any library: pooled features, and feature maps by stride."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from vissl_uota.errors import UsageError, cause_of
from vissl_uota.models.batch_norm import restoring_modes

Result = TypeVar("Result")
_MOST_EARLY_CHANNELS = 512  # a classifier stores a matrix that grows with their square


class Features(NamedTuple):
    """What a backbone finds in a batch of `n` images.

    Attributes:
        pooled: One vector an image, `[n, width]`.
        maps: The last feature map at each stride, finest first, each `[n, channels, h, w]`. Where
            the stride does not divide a side, the library pads the image's right and bottom edges
            or cuts them off, so `h` is `height / stride` rounded up or down. Convolutions without
            padding, as in Inception, lose a few more cells.
    """

    pooled: Tensor
    maps: dict[int, Tensor]


class Backbone(nn.Module):
    """An image network that gives pooled features and feature maps.

    There is one subclass for each library, and it implements `_stages`. `width` and `channels` are
    measured on first use, with one blank image, which changes no weight and no running statistic.

    Args:
        model: The library's plain module, from images `[n, in_channels, height, width]` to
            features `[n, width]`. Files store the names of its state dict.
        in_channels: The number of channels of its input.
    """

    _usual_shape = (224, 224)  # the height and width of the blank image

    def __init__(self, model: nn.Module, in_channels: int = 3) -> None:
        super().__init__()
        self.model, self.in_channels, self.training = model, in_channels, model.training

    def forward(self, images: Tensor) -> Tensor:
        """Turn images `[n, in_channels, height, width]` into pooled features `[n, width]`."""
        return self.model(images)

    def features(self, images: Tensor) -> Features:
        """Return what `forward` gives, and the feature maps, from one pass.

        Raises:
            UsageError: This kind of model has no feature maps.
        """
        strides = [stride for stride, _ in self._layout]
        pooled, maps = self._stages(images)
        return Features(pooled, dict(zip(strides, maps, strict=True)))

    def with_early_means(self, images: Tensor) -> Tensor:
        """Return `[n, width + early_width]`: the pooled features, then the early maps' means.

        The last layer keeps what tells the training images apart. Early ones still show the
        colours and textures by which a foreign image differs from all of them.
        """
        if not self._early_strides:
            return self(images)
        pooled, maps = self.features(images)
        return torch.cat([pooled, *(maps[each].mean((2, 3)) for each in self._early_strides)], 1)

    @property
    def early_width(self) -> int:
        """The channels of the first maps, which never include the last. A plain ViT has none."""
        return sum(self.channels[stride] for stride in self._early_strides)

    @cached_property
    def _early_strides(self) -> list[int]:
        try:
            totals = zip(self.channels, accumulate(self.channels.values()), strict=True)
        except UsageError:  # it has no maps
            return []
        return [stride for stride, total in list(totals)[:-1] if total <= _MOST_EARLY_CHANNELS]

    @cached_property
    def width(self) -> int:
        """The length of an image's pooled features."""
        return self._on_blank_image(self.forward).shape[1]

    @property
    def channels(self) -> dict[int, int]:
        """The channels of each feature map, by its stride, finest first."""
        return dict(self._layout)

    def _stages(self, images: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Return the pooled features, and maps `[n, channels, h, w]` from shallow to deep."""
        raise NotImplementedError

    def _stride_of(self, stage: int, rows: int) -> int:
        """Return the stride of a stage whose map of the blank image has so many rows."""
        return 2 ** round(math.log2(self._usual_shape[0] / rows))

    @cached_property
    def _layout(self) -> list[tuple[int, int]]:
        """The stride and the channels of each map of `_stages`."""
        try:
            _, maps = self._on_blank_image(self._stages)
        except torch.OutOfMemoryError:
            raise
        except Exception as problem:  # the libraries fail in many ways
            lack = f"This {type(self.model).__name__} gives pooled features, but no feature maps"
            raise UsageError(f"{lack}: {cause_of(problem)}.") from problem
        return [(self._stride_of(n, each.shape[2]), each.shape[1]) for n, each in enumerate(maps)]

    @torch.no_grad()
    def _on_blank_image(self, function: Callable[[Tensor], Result]) -> Result:
        with restoring_modes(self):
            weight = next(self.eval().parameters())
            return function(weight.new_zeros(1, self.in_channels, *self._usual_shape))


def with_layer_outputs(
    model: nn.Module, layers: list[str], images: Tensor
) -> tuple[Tensor, list[Tensor]]:
    """Return what `model` gives for `images`, and what the `layers` of these names gave in turn."""
    outputs: list[Tensor] = []
    with ExitStack() as hooks:
        for layer in map(model.get_submodule, layers):
            hooks.enter_context(layer.register_forward_hook(lambda _, __, x: outputs.append(x)))
        return model(images), outputs


def tokens_as_map(tokens: Tensor, rows: int, columns: int) -> Tensor:
    """Lay tokens `[n, count, channels]` out as a map `[n, channels, rows, columns]`.

    The patches must come last and row by row. Class and register tokens before them are dropped.
    """
    return tokens[:, -rows * columns :].mT.unflatten(2, (rows, columns))
