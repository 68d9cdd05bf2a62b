"""A teacher's features on disk, each under a digest of the pixels that it was computed from.

So an image is found again after it was moved, copied or renamed, and never after it was edited.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from vissl_uota.row_cache import RowCache, key_of

Compute = Callable[[list[np.ndarray]], np.ndarray]


class FeatureCache(RowCache):
    """Gives the features of images, and computes only those that it has not stored.

    Args:
        compute: Turns images into their rows, `[images, width]`. The others are `RowCache`'s.

    Attributes:
        computed: The number of images that it did not have.
    """

    _ROWS = "the teacher's features"
    _LIMIT, _PLACE = "config.TEACHER.CACHE_GB", "config.TEACHER.CACHE_DIR"

    def __init__(self, folder: Path, width: int, compute: Compute, limit: float) -> None:
        super().__init__(folder, width, limit)
        self._compute, self.computed = compute, 0

    def features(self, views: Sequence[np.ndarray]) -> np.ndarray:
        """Return float32 `[images, width]`, for images that are arrays of one shape."""
        keys = [key_of(view.tobytes()) for view in views]
        found = {key: row for key in keys if (row := self.find(key)) is not None}
        missing = {key: view for key, view in zip(keys, views, strict=True) if key not in found}
        if missing:
            rows = self._compute(list(missing.values())).astype("<f4")
            self.add(fresh := dict(zip(missing, rows, strict=True)))
            found |= fresh
            self.computed += sum(key in fresh for key in keys)
        return np.stack([found[key] for key in keys])
