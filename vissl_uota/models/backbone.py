"""What it takes to build a backbone anew and to feed it, and how a file says that."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor, nn

from vissl_uota.data.reading import PAPER_CROP_SHARE, Reading
from vissl_uota.data.views.transforms import Normalization
from vissl_uota.models import transformers_models
from vissl_uota.models.timm_models import Arguments, create_timm_model

IMAGENET = Normalization((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
IMAGENET_CROP = {"crop_pct": PAPER_CROP_SHARE, "crop_mode": "center"}


def create_backbone(architecture: str, arguments: Arguments) -> nn.Module:
    """From images `[n, channels, h, w]` to features `[n, width]`, with random weights."""
    if architecture.startswith(transformers_models.PREFIX):
        return transformers_models.create_transformers_model(**arguments)
    return create_timm_model(architecture, arguments)


def sample_input(shape: Sequence[int]) -> Tensor:
    """A batch of one image of noise, which is the same each time."""
    return torch.randn(1, *shape, generator=torch.Generator().manual_seed(0))


@dataclass
class Contents:
    """What a file or a folder holds.

    Attributes:
        architecture: A name in timm, or `transformers:MODEL_TYPE`. None is a trunk of VISSL's own.
        remark: What the console adds, such as which of several networks was taken.
        crop: How its makers crop an image, as timm's transforms read it. Evaluation does not.
        sample: An input, and the features that the model's own library gives for it.
    """

    weights: Mapping[str, Tensor] = field(repr=False)
    architecture: str | None
    arguments: Arguments = field(default_factory=dict)
    image_size: int = 224
    normalization: Normalization = IMAGENET
    remark: str = ""
    reading: Reading = field(default_factory=Reading)
    crop: Mapping[str, object] = field(default_factory=dict)
    sample: tuple[Tensor, Tensor] | None = field(default=None, repr=False)

    @classmethod
    def described(cls, weights: Mapping[str, Tensor], description: Mapping[str, str]) -> "Contents":
        """`description` is that of an export, or names only the architecture."""
        name, arguments = (
            description["architecture"],
            json.loads(description.get("arguments", "{}")),
        )
        if not {"image_size", "mean", "std"} <= description.keys():
            return cls(weights, name, arguments)
        mean, std = (tuple(json.loads(description[key])) for key in ("mean", "std"))
        if description.get("library") == "transformers":
            name = transformers_models.PREFIX + name
            arguments |= transformers_models.pooling_argument(description["output"])
        size, reading = int(description["image_size"]), Reading.stored(description.get("reading"))
        if "view" not in description:  # a file that was written for the central crop keeps it
            reading = replace(reading, crop_share=PAPER_CROP_SHARE)
        return cls(weights, name, arguments, size, Normalization(mean, std), reading=reading)
