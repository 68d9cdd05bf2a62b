"""The rows of a `PatchTable`, as sources for a pass over the images."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
import torch

from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UotaError
from vissl_uota.models.loading import Pretrained
from vissl_uota.row_cache import key_of
from vissl_uota.runs.manifest import PatchLayout, Teacher
from vissl_uota.runs.patch_table import DIGEST, used_cells
from vissl_uota.teachers.frozen_teacher import open_teacher
from vissl_uota.teachers.patch_features import compressed, patch_features, teachers_view


def digest_of(view: np.ndarray) -> np.ndarray:
    """Return 16 bytes that tell what the teacher is shown from all else."""
    return np.frombuffer(key_of(repr(view.shape).encode() + view.tobytes()), np.uint8)


@dataclass
class PatchTeacher:
    """A teacher of patch features, whose weights are opened when the first image needs them.

    Attributes:
        channels: The images' channels, to which its first layer is adapted.
        half: It runs in bfloat16.
    """

    spec: Teacher
    channels: int
    device: torch.device
    half: bool

    @property
    def layout(self) -> PatchLayout:
        """How it sees an image."""
        assert self.spec.patches is not None
        return self.spec.patches

    @cached_property
    def model(self) -> Pretrained:
        """The opened teacher."""
        return open_teacher(self.spec, self.channels, self.device)

    @property
    def raw_type(self) -> np.dtype:
        """A table's row whose cells still have all of the teacher's channels."""
        features = ("features", "<f4", (self.spec.width,))
        cells = ("cells", "<f2", (self.layout.cells, self.layout.channels))
        return np.dtype([("digest", *DIGEST), ("shape", "<u4", (2,)), features, cells])

    def raw_rows(self, views: list[np.ndarray]) -> np.ndarray:
        """Return a row of `raw_type` for each `teachers_view`.

        A CPU takes them singly, which costs it nothing, so no row depends on those beside it.
        """
        rows, model = np.zeros(len(views), self.raw_type), self.model
        together = (lambda n: n) if self.device.type == "cpu" else (lambda n: views[n].shape)
        for _, group in groupby(sorted(range(len(views)), key=together), together):
            own = list(group)
            with torch.autocast(self.device.type, torch.bfloat16, self.half):
                pooled, grids = patch_features(model, self.layout, [views[n] for n in own])
            if not (pooled.isfinite().all() and grids.isfinite().all()):
                raise UotaError(f"The features of the teacher {self.spec.name} are not finite.")
            cells = grids.flatten(1, 2).cpu().numpy()
            rows["digest"][own] = [digest_of(views[n]) for n in own]
            rows["shape"][own], rows["features"][own] = grids.shape[1:3], pooled.cpu().numpy()
            rows["cells"][own, : cells.shape[1]] = cells
        return rows


def stored_rows(raw: np.ndarray, header: np.ndarray, row_type: np.dtype) -> np.ndarray:
    """Turn `raw_rows` into those of the table that has this `header`."""
    rows = np.zeros(len(raw), row_type)
    for field in ("digest", "shape", "features"):
        rows[field] = raw[field]
    for row, own in zip(rows, raw, strict=True):
        used_cells(row)[:] = compressed(used_cells(own), header["mean"], header["components"])
    return rows


@dataclass
class RawRows:
    """Gives the teacher's rows, before they are compressed."""

    teacher: PatchTeacher

    @property
    def kind(self) -> np.dtype:
        """The type of a row."""
        return self.teacher.raw_type

    def read(self, images: ImageList, index: int) -> np.ndarray:
        return teachers_view(self.teacher.layout, images, index)

    def records(self, read: list[np.ndarray]) -> np.ndarray:
        return self.teacher.raw_rows(read)


class Digests(RawRows):
    """Gives each image's digest, without opening the teacher."""

    @property
    def kind(self) -> np.dtype:
        return np.dtype([("digest", *DIGEST)])

    def records(self, read: list[np.ndarray]) -> np.ndarray:
        return np.array([(digest_of(view),) for view in read], self.kind)


@dataclass
class StoredRows(RawRows):
    """Gives the rows of the table that has this `header`."""

    header: np.ndarray
    row_type: np.dtype

    @property
    def kind(self) -> np.dtype:
        return self.row_type

    def records(self, read: list[np.ndarray]) -> np.ndarray:
        # One at a time on a CPU, since raw rows are large.
        each = 1 if self.teacher.device.type == "cpu" else len(read)
        raw = (self.teacher.raw_rows(read[n : n + each]) for n in range(0, len(read), each))
        return np.concatenate([stored_rows(rows, self.header, self.row_type) for rows in raw])
