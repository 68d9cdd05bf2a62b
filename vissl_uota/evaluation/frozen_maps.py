"""A frozen network's features for each cell of an image, seen at the image's own aspect."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.decoding import Pixels
from vissl_uota.data.preprocessing import Preprocessing, whole_cells
from vissl_uota.data.views.crops import Crop, cut
from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import as_input
from vissl_uota.models.backbone import Backbone
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.pyramid import Pyramid, deep_strides, resized

_MOST_OBLONG = 4  # a longer strip is squeezed, which bounds the memory that it takes


@dataclass(frozen=True)
class FrozenMaps:
    """Gives a trained pyramid's map, or else the backbone's maps of stride 8 and more, joined.

    The networks must be on `device`, and in eval mode.
    """

    backbone: Backbone
    pyramid: Pyramid | None
    preprocessing: Preprocessing
    device: torch.device

    @classmethod
    def of(cls, model: Pretrained) -> "FrozenMaps":
        """Move the model to the best device. One that has no feature maps is refused."""
        device, pyramid = best_device(), model.pyramid
        pyramid = pyramid.to(device).eval() if pyramid else None
        return cls(model.backbone.to(device).eval(), pyramid, model.preprocessing, device)

    @property
    def strides(self) -> list[int]:
        """The strides of the backbone's maps that are used, finest first."""
        return deep_strides(self.backbone.channels)

    def view(self, photo: Pixels) -> np.ndarray:
        """Resize an image or a tile to the model's short side, and to a whole number of cells."""
        short, cell = min(photo.width, photo.height), self.strides[0]
        height, width = (
            whole_cells(min(self.preprocessing.shape) * min(side, _MOST_OBLONG), cell)
            for side in (photo.height / short, photo.width / short)
        )
        whole = Crop(0, 0, photo.width, photo.height, height, width / height)
        return cut(photo, [whole], self.preprocessing.interpolation)[0]

    @torch.no_grad()
    def __call__(self, view: np.ndarray) -> Tensor:
        """Turn a uint8 view `[h, w, channels]` into a map `[width, rows, columns]` of it."""
        images = as_input([view], self.preprocessing.normalization, self.device)
        maps = self.backbone.features(images).maps
        if self.pyramid:
            return self.pyramid(maps, view.shape[:2])[0].float()
        # Some networks' stages differ in magnitude a hundredfold.
        levels = [F.normalize(maps[stride].float()) for stride in self.strides]
        rows, columns = levels[0].shape[2:]
        return torch.cat([resized(level, (rows, columns)) for level in levels], 1)[0]
