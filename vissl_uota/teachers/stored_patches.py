"""The teacher's patch features that a dense run has stored, for those who use its model."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.devices import best_device, cpu_has_bfloat16
from vissl_uota.errors import UotaError
from vissl_uota.models.loading import Pretrained
from vissl_uota.runs.manifest import Manifest
from vissl_uota.runs.patch_table import PatchTable, grid_of
from vissl_uota.teachers.patch_features import teachers_view
from vissl_uota.teachers.patch_rows import PatchTeacher, digest_of, stored_rows


@dataclass
class StoredPatches:
    """Gives grids `[components, h, w]` of unit cells, each of which covers a whole image or tile.

    A stored grid is found by its image's pixels, so it serves for a copy, and never after an edit.

    Attributes:
        images: The run's images or tiles, read as in the run.
    """

    images: ImageList
    table: PatchTable
    teacher: PatchTeacher

    @classmethod
    def of(cls, model: Pretrained) -> "StoredPatches | None":
        """Return them if the model lies in the folder of a dense run that still has its table."""
        manifest, folder = Manifest(**model.content.get("manifest", {})), model.path.parent
        teacher, pixels = manifest.teacher, manifest.preprocessing
        if not (teacher and teacher.patches and pixels) or manifest.dataset_file:
            return None
        known, table = manifest.images["TRAIN"], PatchTable(folder, teacher)
        images = ImageList.load_if_whole(Path(known.root), folder / Path(known.file).name)
        if images is None or table.header() is None:
            return None
        device = best_device()
        half = bool(manifest.mixed_precision) and device.type == "cpu" and cpu_has_bfloat16()
        frozen = PatchTeacher(teacher, pixels.channels, device, half)
        return cls(images.read_as(pixels), table, frozen)

    def grids_of(self, images: ImageList) -> Iterator[Tensor | None]:
        """Yield any images' grids. The teacher is opened for those that are not stored.

        None stands for a broken image, and for one that needs a teacher which cannot be opened.
        """
        own, runs = images.preprocessing, self.images.preprocessing
        if not (own.has_range and own.channels == runs.channels):
            images = images.read_as(runs)  # otherwise it sees the levels that the student does
        for row in range(len(images)):
            view = self._view(images, row)
            grid = None if view is None else self._stored(view)
            yield self._computed(view) if grid is None and view is not None else grid

    def _view(self, images: ImageList, row: int) -> np.ndarray | None:
        with suppress(BrokenImage):
            return teachers_view(self.teacher.layout, images, row)
        return None

    def _stored(self, view: np.ndarray) -> Tensor | None:
        index = self._index.get(digest_of(view).tobytes())
        row = None if index is None else self.table.row(index)
        return None if row is None else grid_of(row)

    def _computed(self, view: np.ndarray) -> Tensor | None:
        if not self._teacher_opens or (header := self.table.header()) is None:
            return None
        return grid_of(stored_rows(self.teacher.raw_rows([view]), header, self.table.row_type)[0])

    @cached_property
    def _index(self) -> dict[bytes, int]:
        return {digest: index for index, digest in enumerate(self.table.digests())}

    @cached_property
    def _teacher_opens(self) -> bool:
        try:
            return bool(self.teacher.model)
        except UotaError as problem:
            console.note(f"Only the teacher's stored features are used: {problem}")
            return False
