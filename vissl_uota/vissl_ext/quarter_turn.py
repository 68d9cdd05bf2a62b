"""The transforms that this project adds to VISSL's, for its own pipeline."""

import random
from typing import Any

from PIL import Image

from classy_vision.dataset.transforms import ClassyTransform, register_transform


@register_transform("RandomQuarterTurn")
class RandomQuarterTurn(ClassyTransform):
    """Turns an image a quarter anticlockwise, with probability `p`."""

    def __init__(self, p: float = 0.5) -> None:
        self.p = p

    def __call__(self, image: Image.Image) -> Image.Image:
        return image.transpose(Image.Transpose.ROTATE_90) if random.random() < self.p else image

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "RandomQuarterTurn":
        return cls(config.get("p", 0.5))
