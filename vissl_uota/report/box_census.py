"""What `inspect` says of boxes: their counts, and their sizes in the images and in the networks."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from vissl_uota.data.boxes.boxed_images import BoxedImages
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.report.view_zoom import ViewZoom
from vissl_uota.tasks.detection.input_size import chosen_input, sides_in_input

# In a view's pixels: the least size of an object, which is a cell of the pyramid, and a good one.
_TOO_SMALL, _ENOUGH = 8, 12
_RARE = 0.05  # a class with a smaller share of the boxes prompts no advice
_STEP = 16  # the sizes that are advised are its multiples


def count_boxes(boxed: BoxedImages, unannotated: int) -> dict[str, Any]:
    """Return the figures that docs/inspecting_boxes.md lists for one split."""
    counts = np.bincount(_labels(boxed), minlength=len(boxed.classes)).tolist()
    return {
        "annotated": len(boxed),
        "negatives": sum(not len(each.boxes) for each in boxed.objects),
        "unannotated": unannotated,
        "crowds": sum(int(each.crowd.sum()) for each in boxed.objects),
        "boxes": {each.name: count for each, count in zip(boxed.classes, counts, strict=True)},
    }


def has_objects(boxed: BoxedImages) -> bool:
    """Tell whether there is a box that is no crowd's."""
    return len(_labels(boxed)) > 0


@dataclass(frozen=True)
class BoxSizes:
    """How large the boxes of some images are, which must have one.

    Attributes:
        preprocessing: How the recipe reads the images.
        zoom: How its largest views scale them, if that can be told.
    """

    boxed: BoxedImages
    preprocessing: Preprocessing
    zoom: ViewZoom | None

    def figures(self) -> dict[str, Any]:
        """Return the keys `sizes`, `view`, `input` and `advice` of docs/inspecting_boxes.md."""
        chosen, labels = chosen_input(self.preprocessing, self.boxed), _labels(self.boxed)
        sides = {"image": self._in_images(), "input": sides_in_input(chosen, self.boxed)}
        if self.zoom:
            sides["view"] = self._in_views(self.zoom)
        sizes = {
            self.boxed.classes[label].name: {
                place: np.median(each[labels == label], 0).astype(float).round(1).tolist()
                for place, each in sides.items()
            }
            for label in np.unique(labels)
        }
        return {
            "sizes": sizes,
            "view": self.zoom and {"size": self.zoom.size, "tile": self.preprocessing.tile},
            "input": {"size": list(chosen.shape[::-1]), "tile": chosen.tile},
            "advice": self._advice(self.zoom) if self.zoom else "",
        }

    def _in_images(self) -> np.ndarray:
        boxes = np.concatenate([each.boxes[~each.crowd] for each in self.boxed.objects])
        return boxes[:, 2:] - boxes[:, :2]

    def _in_views(self, zoom: ViewZoom) -> np.ndarray:
        return self._in_images() * zoom.scales(self._image_sizes(), self.preprocessing)[:, None]

    def _image_sizes(self) -> np.ndarray:
        """Return `[boxes, 2]`: the size of each one's image."""
        counts = [np.count_nonzero(~each.crowd) for each in self.boxed.objects]
        return self.boxed.sizes.repeat(counts, 0)

    def _advice(self, zoom: ViewZoom) -> str:
        """Say how to enlarge the smallest common class, if the views shrink it too much."""
        labels, shown = _labels(self.boxed), np.sqrt(self._in_views(zoom).prod(1))
        counts = np.bincount(labels)
        common = np.flatnonzero(counts >= min(_RARE * len(labels), counts.max()))
        label = min(common, key=lambda each: np.median(shown[labels == each]))
        small = float(np.median(shown[labels == label]))
        own = float(np.median(np.sqrt(self._in_images()[labels == label].prod(1))))
        if round(small) >= min(_TOO_SMALL, round(own)):
            return ""
        wanted = min(_ENOUGH, own)  # enlarging an image adds no detail
        tile = zoom.tile_for(wanted / own, self.preprocessing)
        size = _STEP * math.ceil(self.preprocessing.size * wanted / small / _STEP)
        return (
            f"A usual box of the class {self.boxed.classes[label].name} is {own:.0f} pixels across "
            f"in the images, and only about {small:.0f} in the pretraining views. To keep it at "
            f"about {wanted:.0f}, add config.DATA.TILE={_STEP * max(1, round(tile / _STEP))}, or "
            f"else size={size}. Steering enlarges small subjects too, and `report` says whether a "
            "run needs it."
        )


def _labels(boxed: BoxedImages) -> np.ndarray:
    own = [each.labels[~each.crowd] for each in boxed.objects]
    return np.concatenate([np.empty(0, np.int64), *own])
