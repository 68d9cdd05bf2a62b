"""A model that another runtime runs. `eval`, `predict` and `embed` need only its outputs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing, Shape


class ImageOutputs(NamedTuple):
    """What an export gives for one image.

    Attributes:
        row: The image's place in its list.
        shape: The height and width at which the file was given it.
        outputs: The arrays by name, without the batch's axis. Those of tiles are joined.
    """

    row: int
    shape: Shape
    outputs: dict[str, np.ndarray]


@dataclass
class Exported(ABC):
    """An exported backbone or task model, with the attributes that `Pretrained` has too.

    Attributes:
        parameters: The number of its backbone's weights, if the file tells it.
        learnt: The digests of the images that it has learnt from, if the file tells them.
    """

    name: str
    path: Path | None
    description: Mapping[str, str] = field(repr=False)
    preprocessing: Preprocessing
    parameters: int | None
    learnt: np.ndarray | None = field(repr=False)

    @abstractmethod
    def outputs(self, images: ImageList) -> Iterator[ImageOutputs]:
        """Yield the outputs of each readable image."""

    @abstractmethod
    def for_images(self, images: ImageList, intensity: object, tile: int = 0) -> "Exported":
        """Return the model, after checking that it can read `images` as asked."""

    def features(self, images: ImageList) -> tuple[list[int], np.ndarray]:
        """Return the readable images' rows, and a backbone's features `[images, width]`."""
        found = [(each.row, each.outputs["features"]) for each in self.outputs(images)]
        return [row for row, _ in found], np.stack([values for _, values in found])
