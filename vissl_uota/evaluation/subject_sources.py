"""Where subject maps come from. Each source reads images one by one, and maps them in batches."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import nn

from vissl_uota.arbitration import subjects
from vissl_uota.data.boxes import Boxes
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.crops import Crop, cut
from vissl_uota.data.views.transforms import Normalization
from vissl_uota.evaluation.features import as_input
from vissl_uota.models.local_features import local_features


class ImageRows(Protocol):
    """Gives `width` numbers for each image. A subject map's are its cells, row by row."""

    width: int

    def read(self, images: ImageList, index: int) -> np.ndarray:
        """What `rows` needs of one image. It may run on any thread, and raise `BrokenImage`."""

    def rows(self, read: list[np.ndarray]) -> np.ndarray: ...


class CenterMaps:
    width = subjects.SIDE**2

    def read(self, images: ImageList, index: int) -> np.ndarray:
        return subjects.central_map()

    def rows(self, read: list[np.ndarray]) -> np.ndarray:
        return np.stack(read).reshape(len(read), -1)


@dataclass
class BoxMaps(CenterMaps):
    boxes: Boxes
    width = subjects.BOX_SIDE**2

    def read(self, images: ImageList, index: int) -> np.ndarray:
        return subjects.map_of_boxes(self.boxes.of(images, index))


@dataclass
class FeatureMaps:
    """`network` must be on `device` and in eval mode."""

    network: nn.Module
    size: int
    normalization: Normalization
    device: torch.device
    width = subjects.SIDE**2

    @staticmethod
    def size_for(view: int) -> int:
        """The side at which a network that trains on such views is shown whole images."""
        return max(view, min(3 * view, 224))

    def read(self, images: ImageList, index: int) -> np.ndarray:
        return whole_view(images, index, self.size)

    def rows(self, read: list[np.ndarray]) -> np.ndarray:
        return self.with_features(read)[:, -self.width :]

    @torch.no_grad()
    def with_features(self, views: list[np.ndarray]) -> np.ndarray:
        """The network's own features, then the map."""
        given = as_input(views, self.normalization, self.device)
        local, pooled = local_features(self.network, given)
        with torch.autocast(self.device.type, enabled=False):
            cells = subjects.maps_of_features(local.float())
        return torch.cat([pooled.float(), cells.flatten(1)], dim=1).cpu().numpy()


def whole_view(images: ImageList, index: int, size: int) -> np.ndarray:
    """All of the image, squeezed into a square, since a view may come from any part of it."""
    with images.open(index) as photo:
        return cut(photo, [Crop(0, 0, photo.width, photo.height, size)])[0]
