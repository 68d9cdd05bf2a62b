"""The layers that turn a backbone's maps into a class for each pixel."""

from collections.abc import Mapping

import torch.nn.functional as F
from torch import Tensor, nn

from vissl_uota.data.preprocessing import Shape
from vissl_uota.models.pyramid import STRIDE, WIDTH, Pyramid, cells_of, normed_convolution, resized

_DETAIL_WIDTH = 32


class Decoder(nn.Module):
    """A linear layer on the pyramid, and a branch that corrects it from the backbone's finest map.

    The branch starts at zero, so a new decoder is just the linear layer. A backbone without a map
    finer than the pyramid's, such as a plain ViT, has no branch.

    Args:
        channels: The channels of the backbone's maps, by stride.
        classes: How many classes there are.
    """

    def __init__(self, channels: Mapping[int, int], classes: int) -> None:
        super().__init__()
        self.pyramid, self.linear = Pyramid(channels), nn.Conv2d(WIDTH, classes, 1)
        self.fine_stride = min((stride for stride in channels if stride < STRIDE), default=None)
        if self.fine_stride:
            self.context = normed_convolution(WIDTH, _DETAIL_WIDTH)
            self.edges = normed_convolution(channels[self.fine_stride], _DETAIL_WIDTH)
            self.mix = normed_convolution(_DETAIL_WIDTH, _DETAIL_WIDTH, 3)
            self.correction = nn.Conv2d(_DETAIL_WIDTH, classes, 1, bias=False)
            nn.init.zeros_(self.correction.weight)

    def forward(self, maps: Mapping[int, Tensor], shape: Shape) -> Tensor:
        """Return the logits of images of this `shape`, `[n, classes, rows, columns]`."""
        return self.coarse_and_fine(maps, shape)[1]

    def coarse_and_fine(self, maps: Mapping[int, Tensor], shape: Shape) -> tuple[Tensor, Tensor]:
        """Return the linear layer's logits at the pyramid's stride, and the corrected ones."""
        coarse = self.linear(joined := self.pyramid(maps, shape))
        if not self.fine_stride:
            return coarse, coarse
        cells = cells_of(shape, self.fine_stride)
        edges = resized(self.edges(maps[self.fine_stride]), cells)
        detail = F.relu(resized(self.context(joined), cells) + edges)
        return coarse, resized(coarse, cells) + self.correction(F.relu(self.mix(detail)))
