"""`uota_convnet`, a timm model for pretraining on a CPU.

In minutes of CPU time, a plain stack of strided convolutions learns far more than a narrow ResNet.
"""

from collections.abc import Sequence
from itertools import accumulate
from operator import mul

from timm.models import register_model
from torch import Tensor, nn


class ConvNet(nn.Module):
    """3x3 convolutions, each with batch norm and ReLU, then global average pooling."""

    def __init__(
        self, widths: Sequence[int], strides: Sequence[int], num_classes: int, channels: int
    ) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for before, after, stride in zip([channels, *widths[:-1]], widths, strides, strict=True):
            convolution = nn.Conv2d(before, after, 3, stride, padding=1, bias=False)
            layers += [convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True)]
        self.layers = nn.Sequential(*layers)
        self.num_features = widths[-1]
        relus = (f"layers.{number}" for number in range(2, len(layers), 3))
        stages = zip(relus, accumulate(strides, mul), strict=True)
        self.feature_info = [{"module": name, "reduction": stride} for name, stride in stages]
        self.fc = nn.Linear(widths[-1], num_classes) if num_classes else nn.Identity()

    def forward(self, images: Tensor) -> Tensor:
        """Turn images `[n, channels, h, w]` into features `[n, width]`, or into class scores."""
        return self.fc(nn.functional.adaptive_avg_pool2d(self.layers(images), 1).flatten(1))


@register_model
def uota_convnet(
    pretrained: bool = False,
    widths: Sequence[int] = (16, 32, 64, 128, 256),
    strides: Sequence[int] = (2, 2, 2, 1, 2),
    num_classes: int = 0,
    in_chans: int = 3,
    **_timm_options: object,
) -> ConvNet:
    """Build a `ConvNet` with one convolution for each of `widths` and `strides`."""
    if pretrained:
        raise ValueError("uota_convnet has no pretrained weights.")
    return ConvNet(widths, strides, num_classes, in_chans)
