"""The .npy files in a run's folder that have a row for each of its images.

With its own copy of the teacher's features and of the subject maps, a run resumes without the
teacher, the boxes and the shared cache.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np
import torch

from vissl_uota.arbitration.subjects import pick_subject
from vissl_uota.files import atomic_write
from vissl_uota.runs.migrations import NO_CHECKSUM

SUBJECT_MAPS = "subject_maps.npy"
_SAMPLED_MAPS = 2000


class ImageTable:
    """A table with a row for each image, which a node's ranks and workers map from one file.

    The rows are followed by their checksum, which `numpy.load` passes over.
    """

    def __init__(self, file: Path, shape: tuple[int, ...], dtype: str) -> None:
        self.file, self.shape, self.dtype = file, shape, dtype

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "rows"}

    @cached_property
    def rows(self) -> np.ndarray:
        """The whole table, mapped read-only."""
        return np.asarray(np.load(self.file, mmap_mode="r"))

    def is_whole(self) -> bool:
        """Read all of the file, and say whether its header and its checksum hold."""
        try:
            rows = np.load(self.file, mmap_mode="r")
            if rows.offset % np.lib.format.ARRAY_ALIGN:  # the header's length is damaged
                return False
            if (rows.shape, rows.dtype.str, np.isfortran(rows)) != (self.shape, self.dtype, False):
                return False
            with self.file.open("rb") as file:
                file.seek(rows.offset + rows.nbytes)
                return file.read() in (NO_CHECKSUM, zlib.crc32(rows).to_bytes(4, "little"))
        except Exception:  # NumPy parses the header as Python, which can fail in many ways
            return False

    def write(self, batches: Iterable[np.ndarray]) -> None:
        """Write the table from `batches` of consecutive rows."""
        with atomic_write(self.file) as file:
            header = {"descr": self.dtype, "fortran_order": False, "shape": self.shape}
            np.lib.format.write_array_header_1_0(file, header)
            checksum = 0
            for rows in batches:
                file.write(content := rows.astype(self.dtype).tobytes())
                checksum = zlib.crc32(content, checksum)
            file.write(checksum.to_bytes(4, "little"))


class TeacherFeatures(ImageTable):
    """The teacher's features of a run's images, `[images + 1, width]`, with their mean last."""

    def __init__(self, folder: Path, images: int, width: int) -> None:
        super().__init__(folder / "teacher_features.npy", (images + 1, width), "<f4")

    def centred(self, indices: Sequence[int]) -> torch.Tensor:
        """Return those images' features less the mean, `[images, width]`. Broken ones get zeros."""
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


class SubjectMaps(ImageTable):
    """A run's subject maps, `[images, side, side]`, from 0 for background to 255."""

    def __init__(self, folder: Path, images: int, side: int) -> None:
        super().__init__(folder / SUBJECT_MAPS, (images, side, side), "|u1")

    def write(self, batches: Iterable[np.ndarray]) -> None:
        """Write the maps. A broken image's row is NaN, and marks nothing."""
        super().write(map(np.nan_to_num, batches))

    def steerable_share(self, largest: float) -> float:
        """How often a steered draw finds a subject, in a sample of the images."""
        rng, sample = Random(0), self.rows[:: len(self.rows) // _SAMPLED_MAPS + 1]
        found = (pick_subject(each, rng, (1, 1), (1, 1), largest) for each in sample)
        return sum(each is not None for each in found) / len(sample)
