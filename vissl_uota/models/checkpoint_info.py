"""What a weights file or a model's folder holds: enough to build its network and to feed it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from vissl_uota.data.preprocessing import PAPER_CROP_SHARE, Normalization, Preprocessing
from vissl_uota.models.timm_models import Arguments

IMAGENET_CROP = {"crop_pct": PAPER_CROP_SHARE, "crop_mode": "center"}


def model_input(shape: Sequence[int], norm: Normalization, interpolation: str) -> Preprocessing:
    """Describe the input of a published model, whose `shape` is its channels, height and width."""
    channels, height, width = shape
    sides = Preprocessing(channels=channels, size=height, aspect=width / height)
    return replace(sides, normalization=norm, interpolation=interpolation)


def sample_input(shape: Sequence[int]) -> Tensor:
    """Return `[1, *shape]` of noise, which is the same each time."""
    return torch.randn(1, *shape, generator=torch.Generator().manual_seed(0))


@dataclass
class CheckpointInfo:
    """What a file or a folder holds.

    Attributes:
        architecture: A name in timm, or `transformers:MODEL_TYPE`. None is a trunk of VISSL's own.
        arguments: What the library builds the architecture with.
        preprocessing: The input that the network expects.
        remark: What the console adds, such as which of several networks was taken.
        crop: How its makers crop an image, as timm's transforms read it. Evaluation does not.
        sample: An input, and the features that the model's own library gives for it.
    """

    weights: Mapping[str, Tensor] = field(repr=False)
    architecture: str | None
    arguments: Arguments = field(default_factory=dict)
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    remark: str = ""
    crop: Mapping[str, object] = field(default_factory=dict)
    sample: tuple[Tensor, Tensor] | None = field(default=None, repr=False)
