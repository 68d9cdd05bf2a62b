"""Where subject maps come from. Each is an `ImageRows`, whose row is a map's cells in order."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F

from vissl_uota.arbitration import subjects
from vissl_uota.data.boxes.lookup import Boxes
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Normalization
from vissl_uota.data.views.crops import Crop, cut
from vissl_uota.evaluation.features import as_input
from vissl_uota.models.backbone import Backbone
from vissl_uota.runs.patch_table import PatchTable, grid_of

_ENOUGH_CELLS = 7  # subjects are found in the deepest feature map that has so many rows


class CenterMaps:
    """The same central subject for every image, as a control."""

    width = subjects.SIDE**2

    def read(self, images: ImageList, index: int) -> np.ndarray:
        return subjects.central_map()

    def rows(self, read: list[np.ndarray]) -> np.ndarray:
        return np.stack(read).reshape(len(read), -1)


@dataclass
class BoxMaps(CenterMaps):
    """The subjects that a file of boxes marks."""

    boxes: Boxes
    width = subjects.BOX_SIDE**2

    def read(self, images: ImageList, index: int) -> np.ndarray:
        return subjects.map_of_boxes(self.boxes.of(images, index))


@dataclass
class FeatureMaps:
    """The subjects that stand out in a backbone's feature map of the whole image.

    Attributes:
        backbone: It must be on `device` and in eval mode.
        size: The side of the square that it is shown.
    """

    backbone: Backbone
    size: int
    normalization: Normalization
    device: torch.device
    width = subjects.SIDE**2

    def read(self, images: ImageList, index: int) -> np.ndarray:
        return whole_view(images, index, self.size)

    def rows(self, read: list[np.ndarray]) -> np.ndarray:
        return self.with_features(read)[:, -self.width :]

    @torch.no_grad()
    def with_features(self, views: list[np.ndarray]) -> np.ndarray:
        """Turn uint8 images `[size, size, channels]` into rows: pooled features, then the map."""
        given = as_input(views, self.normalization, self.device)
        pooled, maps = self.backbone.features(given)
        fine_enough = [each for each in maps.values() if each.shape[2] >= _ENOUGH_CELLS]
        local = (fine_enough[-1] if fine_enough else maps[min(maps)]).movedim(1, -1)
        with torch.autocast(self.device.type, enabled=False):
            cells = subjects.maps_of_features(local.float())
        return torch.cat([pooled.float(), cells.flatten(1)], dim=1).cpu().numpy()


@dataclass
class PatchMaps(CenterMaps):
    """The subjects that stand out in a run's stored patch features, so no teacher runs again."""

    table: PatchTable

    def read(self, images: ImageList, index: int) -> np.ndarray:
        (row,) = self.table.rows([index])
        if not row["shape"].any():
            return np.zeros((subjects.SIDE, subjects.SIDE), np.uint8)
        square = F.interpolate(grid_of(row)[None], subjects.SIDE, mode="bilinear", antialias=True)
        return subjects.maps_of_features(square.movedim(1, -1))[0].numpy()


def whole_view(images: ImageList, index: int, size: int) -> np.ndarray:
    """Return all of an image as uint8 `[size, size, channels]`, since a view may be any part."""
    with images.open(index) as photo:
        return cut(photo, [Crop(0, 0, photo.width, photo.height, size)])[0]
