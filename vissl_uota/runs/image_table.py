"""A .npy file in a run's folder that has a row for each of its images."""

import zlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from vissl_uota.files import atomic_write


class ImageTable:
    """Mapped from the file when first read, so that a node's ranks and workers share one copy.

    The rows are followed by their checksum, which `numpy.load` passes over.
    """

    def __init__(self, file: Path, shape: tuple[int, ...], dtype: str) -> None:
        self.file, self.shape, self.dtype = file, shape, dtype

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "rows"}

    @cached_property
    def rows(self) -> np.ndarray:
        return np.asarray(np.load(self.file, mmap_mode="r"))

    def is_whole(self) -> bool:
        """Reads all of the file. A table of the first format ends without a checksum."""
        try:
            rows = np.load(self.file, mmap_mode="r")
            if rows.offset % np.lib.format.ARRAY_ALIGN:  # the header's length is damaged
                return False
            if (rows.shape, rows.dtype.str, np.isfortran(rows)) != (self.shape, self.dtype, False):
                return False
            with self.file.open("rb") as file:
                file.seek(rows.offset + rows.nbytes)
                return file.read() in (b"", _as_bytes(zlib.crc32(rows)))
        except Exception:  # NumPy parses the header as Python, which can fail in many ways
            return False

    def write(self, batches: Iterable[np.ndarray]) -> None:
        with atomic_write(self.file) as file:
            header = {"descr": self.dtype, "fortran_order": False, "shape": self.shape}
            np.lib.format.write_array_header_1_0(file, header)
            checksum = 0
            for rows in batches:
                file.write(content := rows.astype(self.dtype).tobytes())
                checksum = zlib.crc32(content, checksum)
            file.write(_as_bytes(checksum))


def _as_bytes(checksum: int) -> bytes:
    return checksum.to_bytes(4, "little")
