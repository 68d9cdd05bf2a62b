"""The file in a run's folder that holds the teacher's patch features, with a row for each image.

A header holds the principal components. Each row has its own checksum and a digest of the pixels
that it was computed from, so that a pass can go on after any stop. Rows are read one by one and
never mapped, so memory does not grow with the number of images.
"""

import os
import shutil
import uuid
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F

from vissl_uota.errors import UotaError
from vissl_uota.files import atomic_write
from vissl_uota.runs.manifest import Teacher

NAME = "teacher_patches.bin"
DIGEST = ("u1", (16,))
_CHECKSUM = ("checksum", "<u4")


class PatchTable:
    """The table in `folder`, which need not exist yet.

    Several runs may share one file through hard links, so call `make_own` before `write`.

    Attributes:
        header_type: `key` tells the teacher and the sample that `mean` and `components` are of.
        row_type: `features` are the whole image's, and `cells` its grid of `shape`, row by row.
            A broken image's row is all zeros.
    """

    def __init__(self, folder: Path, teacher: Teacher) -> None:
        layout = teacher.patches
        assert layout is not None
        self.file, self.teacher = folder / NAME, teacher
        mean = ("mean", "<f4", (layout.channels,))
        components = ("components", "<f4", (layout.channels, layout.components))
        self.header_type = np.dtype([("key", *DIGEST), mean, components, _CHECKSUM])
        whole = [("digest", *DIGEST), ("shape", "<u4", (2,)), ("features", "<f4", (teacher.width,))]
        cells = ("cells", "i1", (layout.cells, layout.components))
        self.row_type = np.dtype([*whole, cells, _CHECKSUM])

    def size(self, images: int) -> int:
        """Return the bytes that the file takes for so many images."""
        return self.header_type.itemsize + images * self.row_type.itemsize

    def header(self) -> np.ndarray | None:
        """Return the header, or None if it is missing or damaged."""
        return self._read(0, self.header_type)

    def row(self, index: int) -> np.ndarray | None:
        """Return an image's row, or None if it is missing or damaged."""
        return self._read(self.size(index), self.row_type)

    def rows(self, indices: Iterable[int]) -> Iterator[np.ndarray]:
        """Yield rows that must be there."""
        for index in indices:
            if (row := self.row(index)) is None:
                raise UotaError(f"{self.file} is damaged or gone. The same command repairs it.")
            yield row

    def grids(self, indices: Sequence[int]) -> list[torch.Tensor]:
        """Return the fields of those images' `PatchGrids`."""
        rows = np.stack(list(self.rows(indices)))
        return [torch.from_numpy(rows["cells"].copy()), torch.from_numpy(rows["shape"].astype(int))]

    def digests(self) -> Iterator[bytes]:
        """Yield each row's digest, unchecked."""
        with self.file.open("rb", buffering=0) as file:
            for start in range(self.size(0), self.file.stat().st_size, self.row_type.itemsize):
                yield os.pread(file.fileno(), self.row_type["digest"].itemsize, start)

    def begin(self, header: np.ndarray) -> None:
        """Replace the file by one that has this header, and no rows."""
        with atomic_write(self.file) as file:
            file.write(_with_checksum(header))

    def write(self, indices: Iterable[int], rows: Iterable[np.ndarray]) -> None:
        """Write those images' rows in place."""
        with self.file.open("r+b") as file:
            for index, row in zip(indices, rows, strict=True):
                file.seek(self.size(index))
                file.write(_with_checksum(row))

    def take_over(self, other: "PatchTable") -> None:
        """Become a hard link to another run's table, or a copy where the disk allows no link."""
        aside = self.file.with_name(f".{uuid.uuid4().hex}.link")
        try:
            aside.hardlink_to(other.file)
            aside.replace(self.file)
        except OSError:
            self._copy(other.file)
        finally:
            aside.unlink(missing_ok=True)

    def make_own(self) -> None:
        """Copy the file if other runs share it, so that writing to it leaves theirs as it is."""
        if self.file.stat().st_nlink > 1 or self.file.is_symlink():
            self._copy(self.file)

    def _copy(self, source: Path) -> None:
        with source.open("rb") as original, atomic_write(self.file) as copy:
            shutil.copyfileobj(original, copy)

    def _read(self, start: int, kind: np.dtype) -> np.ndarray | None:
        with suppress(OSError), self.file.open("rb", buffering=0) as file:
            content = os.pread(file.fileno(), kind.itemsize, start)
            if len(content) == kind.itemsize:
                record = np.frombuffer(content, kind).reshape(())
                return record if _with_checksum(record) == content else None
        return None


def used_cells(row: np.ndarray) -> np.ndarray:
    """Return a row's grid `[rows, columns, width]`, without its padding."""
    rows, columns = map(int, row["shape"])
    return row["cells"][: rows * columns].reshape(rows, columns, row["cells"].shape[1])


def grid_of(row: np.ndarray) -> torch.Tensor:
    """Return a table's row as a grid `[components, h, w]` of unit cells."""
    return F.normalize(torch.tensor(used_cells(row)).float(), dim=-1).movedim(-1, 0)


def _with_checksum(record: np.ndarray) -> bytes:
    content = record.tobytes()[:-4]
    return content + zlib.crc32(content).to_bytes(4, "little")
