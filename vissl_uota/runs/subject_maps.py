"""`subject_maps.npy`: uint8 `[images, side, side]`. With it, a run resumes without their source."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

import numpy as np

from vissl_uota.arbitration.subjects import pick_subject
from vissl_uota.runs.image_table import ImageTable

NAME = "subject_maps.npy"
_SAMPLED = 2000


class SubjectMaps(ImageTable):
    def __init__(self, folder: Path, images: int, side: int) -> None:
        super().__init__(folder / NAME, (images, side, side), "|u1")

    def write(self, batches: Iterable[np.ndarray]) -> None:
        """A broken image's row is NaN, and marks nothing."""
        super().write(map(np.nan_to_num, batches))

    def steerable_share(self, largest: float) -> float:
        """How often a steered draw finds a subject, in a sample of the images."""
        rng, sample = Random(0), self.rows[:: len(self.rows) // _SAMPLED + 1]
        found = (pick_subject(each, rng, (1, 1), (1, 1), largest) for each in sample)
        return sum(each is not None for each in found) / len(sample)
