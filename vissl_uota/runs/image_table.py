"""A .npy file in a run's folder that has a row for each of its images."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from vissl_uota.files import atomic_write


class ImageTable:
    """Mapped from the file when first read, so that a node's ranks and workers share one copy."""

    def __init__(self, file: Path, shape: tuple[int, ...], dtype: str) -> None:
        self.file, self.shape, self.dtype = file, shape, dtype

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "rows"}

    @cached_property
    def rows(self) -> np.ndarray:
        return np.asarray(np.load(self.file, mmap_mode="r"))

    def is_whole(self) -> bool:
        try:
            return np.load(self.file, mmap_mode="r").shape == self.shape
        except (OSError, ValueError, EOFError):
            return False

    def write(self, batches: Iterable[np.ndarray]) -> None:
        with atomic_write(self.file) as file:
            header = {"descr": self.dtype, "fortran_order": False, "shape": self.shape}
            np.lib.format.write_array_header_1_0(file, header)
            for rows in batches:
                file.write(rows.astype(self.dtype).tobytes())
