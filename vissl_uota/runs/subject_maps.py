"""`subject_maps.npy`: uint8 `[images, side, side]`. With it, a run resumes without their source."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from vissl_uota.runs.image_table import ImageTable

NAME = "subject_maps.npy"


class SubjectMaps(ImageTable):
    def __init__(self, folder: Path, images: int, side: int) -> None:
        super().__init__(folder / NAME, (images, side, side), "|u1")

    def write(self, batches: Iterable[np.ndarray]) -> None:
        """A broken image's row is NaN, and marks nothing."""
        super().write(map(np.nan_to_num, batches))
