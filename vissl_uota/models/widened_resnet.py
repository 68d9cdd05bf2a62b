"""`uota_widened_resnet`, the ResNet-50 of SwAV, VICReg and VISSL with every layer made wider.

The wide ResNets of timm and torchvision widen only the inside of each block.
"""

from typing import Any

import timm
from timm.models import register_model
from torch import nn


@register_model
def uota_widened_resnet(pretrained: bool = False, widen: int = 2, **options: Any) -> nn.Module:
    """Build a ResNet-50 `widen` times as wide. `options`, such as `layers`, go to timm."""
    if pretrained:
        raise ValueError("uota_widened_resnet has no pretrained weights.")
    stem = 64 * widen
    channels = (stem, 2 * stem, 4 * stem, 8 * stem)
    model: Any = timm.create_model("resnet50", channels=channels, **options)
    # timm's stem always has 64 channels.
    model.conv1 = nn.Conv2d(model.conv1.in_channels, stem, 7, stride=2, padding=3, bias=False)
    model.bn1 = nn.BatchNorm2d(stem)
    first = model.layer1[0]
    first.conv1 = nn.Conv2d(stem, first.conv1.out_channels, 1, bias=False)
    first.downsample[0] = nn.Conv2d(stem, 4 * stem, 1, bias=False)
    return model
