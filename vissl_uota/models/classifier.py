"""A backbone with a linear layer and class names, as one safetensors file."""

import json
from typing import BinaryIO

import torch
from torch import Tensor, nn

from vissl_uota.models.export import write_safetensors
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.tile_pooling import pool_tiles

# Beside the backbone's tensors, so the file is also that backbone's export.
_PREFIX = "uota_classifier."


class Classifier(nn.Module):
    """From normalised images to a logit for each of `classes`, which are sorted.

    Args:
        learnt: The digests of its training images' pixels, so that it is never scored on them.
        tile_pooling: One of `TILE_POOLINGS`, for a model that reads images in tiles.
        finetuned: Its backbone has learnt from those images too.
    """

    def __init__(
        self,
        model: Pretrained,
        classes: list[str],
        weight: Tensor,
        bias: Tensor,
        learnt: Tensor,
        tile_pooling: str = "mean",
        finetuned: bool = False,
    ) -> None:
        super().__init__()
        self.model, self.classes, self.learnt = model, classes, learnt
        self.tile_pooling, self.finetuned = tile_pooling, finetuned
        self.backbone, self.layer = model.network, nn.Linear(weight.shape[1], len(classes))
        self.layer.load_state_dict({"weight": weight, "bias": bias})
        self.eval()

    @property
    def joins_tiles(self) -> bool:
        """Whether its batch is the tiles of one image. With the mean, each tile can be scored."""
        return bool(self.model.reading.tile) and self.tile_pooling != "mean"

    def forward(self, images: Tensor) -> Tensor:
        features = self.backbone(images)
        if self.joins_tiles:
            features = pool_tiles(features, [self.tile_pooling])
        return self.layer(features)

    def write(self, file: BinaryIO) -> None:
        own = {**self.layer.state_dict(), "learnt": self.learnt}
        write_safetensors(
            self.model,
            file,
            {_PREFIX + key: value.cpu() for key, value in own.items()},
            classes=json.dumps(self.classes),
            tile_pooling=self.tile_pooling,
            finetuned=json.dumps(self.finetuned),
        )

    @classmethod
    def of(cls, model: Pretrained) -> "Classifier | None":
        """The classifier in the file that `model` comes from."""
        tensors = model.content.get("state_dict", {})
        if f"{_PREFIX}weight" not in tensors:
            return None
        return cls(
            model,
            json.loads(model.content["classes"]),
            tensors[f"{_PREFIX}weight"],
            tensors[f"{_PREFIX}bias"],
            # Files of version 0.1 have none of these.
            tensors.get(f"{_PREFIX}learnt", torch.empty(0, dtype=torch.int64)),
            model.content.get("tile_pooling", "mean"),
            json.loads(model.content.get("finetuned", "false")),
        )


def learnt_by_backbone(model: Pretrained) -> Tensor:
    """The digests of the images that it was finetuned on, which can test no later probe on it."""
    whole = Classifier.of(model)
    return whole.learnt if whole and whole.finetuned else torch.empty(0, dtype=torch.int64)
