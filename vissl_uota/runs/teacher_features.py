"""`teacher_features.npy`: a row for each of a run's images, and a last one with their mean.

With its own copy, a run resumes without its teacher and without the shared cache.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from vissl_uota.runs.image_table import ImageTable

NAME = "teacher_features.npy"


class TeacherFeatures(ImageTable):
    def __init__(self, folder: Path, images: int, width: int) -> None:
        super().__init__(folder / NAME, (images + 1, width), "<f4")

    def centred(self, indices: Sequence[int]) -> Tensor:
        """An image that the teacher could not read gets zeros, which have no direction."""
        return torch.from_numpy(np.nan_to_num(self.rows[indices] - self.rows[-1]))

    def write(self, batches: Iterable[np.ndarray]) -> None:
        """`batches` hold the float32 rows in order, with NaN for a broken image."""
        super().write(self._and_their_mean(batches))

    def _and_their_mean(self, batches: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        total, count = np.zeros(self.shape[1]), 0
        for rows in batches:
            yield rows
            whole = rows[~np.isnan(rows[:, 0])]
            total, count = total + whole.sum(0, np.float64), count + len(whole)
        yield total / max(1, count)
