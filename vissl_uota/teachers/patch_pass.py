"""Filling a run's `PatchTable`, with as little of the teacher's time as what is stored allows."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.arbitration.ranks import gather, global_max, rank
from vissl_uota.data.listing import ImageList
from vissl_uota.row_cache import key_of
from vissl_uota.runs.patch_table import PatchTable, used_cells
from vissl_uota.stopping import StopRequest
from vissl_uota.teachers.image_pass import records_of_all_images, sum_over_ranks
from vissl_uota.teachers.patch_features import principal_components
from vissl_uota.teachers.patch_rows import (
    Digests,
    PatchTeacher,
    RawRows,
    StoredRows,
    stored_rows,
)

_VERSION = 1  # raise it when the same teacher and images give other rows
_MOST_SAMPLED, _LEAST_SAMPLED, _SAMPLE_BYTES = 128, 16, 2**27


@dataclass
class PatchPass:
    """One launch's work on a table. Every rank must call each of its methods.

    Attributes:
        threads: How many read images while the teacher computes.
        writes: Whether this rank writes the table for its node.
    """

    table: PatchTable
    teacher: PatchTeacher
    images: ImageList
    threads: int
    stop: StopRequest
    writes: bool

    def begin(self, others: Sequence[PatchTable]) -> None:
        """Get a new run's table: its own from an earlier attempt, one of `others`, or a new one.

        A table fits if its components were fitted to the same sample, so the result is the same
        whichever it is.
        """
        key = self._key()
        headers = ((each, each.header()) for each in (self.table, *others))
        tables = (each for each, own in headers if own is not None and own["key"].tobytes() == key)
        if not self.go_on_from(next(tables, None), compare_pixels=True):
            self._start_anew(key)

    def go_on_from(self, source: PatchTable | None, compare_pixels: bool) -> bool:
        """Complete the table from `source`, which may be itself. Returns whether that was sound.

        Args:
            compare_pixels: Also compute the rows of images that have changed. Without it,
                `source` is expected to be whole.
        """
        header = source.header() if source else None
        if sum_over_ranks(header is None, self.teacher.device):
            return False
        assert source is not None and header is not None
        self._in_turn(lambda: None if source is self.table else self.table.take_over(source))
        lacking = self._lacking(compare_pixels)
        if len(lacking) and not compare_pixels and rank() == 0:
            console.warn(f"{self.table.file} is damaged, so {len(lacking):,} row(s) are redone.")
        self._compute(lacking, header)
        return True

    def _start_anew(self, key: bytes) -> None:
        """Fit the components to a sample of the images, and compute every row."""
        started, layout, sample = time.monotonic(), self.teacher.layout, self._sample()
        header = np.zeros((), self.table.header_type)
        header["key"] = np.frombuffer(key, np.uint8)
        raw = list(self._records(RawRows(self.teacher), sample, "teacher's sample"))
        grids = map(used_cells, chain.from_iterable(raw))
        fitted = principal_components(grids, layout.channels, layout.components)
        for field, values in zip(("mean", "components"), fitted, strict=True):
            first_ranks = gather(torch.from_numpy(values)[None].to(self.teacher.device))[0]
            header[field] = first_ranks.cpu().numpy()
        self._in_turn(lambda: self.table.begin(header))
        if self.writes:
            rows = (stored_rows(each, header, self.table.row_type) for each in raw)
            self.table.write(sample, chain.from_iterable(rows))
        del raw
        self._compute(np.setdiff1d(range(len(self.images)), sample), header, len(sample), started)

    def _sample(self) -> np.ndarray:
        """The same images for any number of ranks. Their raw rows are held in memory."""
        count = np.clip(
            _SAMPLE_BYTES // self.teacher.raw_type.itemsize, _LEAST_SAMPLED, _MOST_SAMPLED
        )
        return np.sort(np.random.RandomState(0).permutation(len(self.images))[:count])

    def _key(self) -> bytes:
        teacher, sample = self.teacher, self._records(Digests(self.teacher), self._sample(), "")
        made_by = _VERSION, teacher.spec.digest, teacher.layout, teacher.half, len(self.images)
        return key_of(b"".join([repr(made_by).encode(), *(each.tobytes() for each in sample)]))

    def _lacking(self, compare_pixels: bool) -> np.ndarray:
        """The images whose row is missing or damaged on any node, or is of other pixels."""
        every = np.arange(len(self.images))
        lacks = self._on_any_rank(
            [self.writes and self.table.row(n) is None for n in every.tolist()]
        )
        if compare_pixels and not lacks.all():
            stored = every[~lacks]
            now = self._records(Digests(self.teacher), stored, "check of the stored features")
            for index, own in zip(stored, chain.from_iterable(now), strict=True):
                if self.writes and (row := self.table.row(index)) is not None:
                    lacks[index] = (row["digest"] != own["digest"]).any()
        return every[self._on_any_rank(lacks)]

    def _compute(
        self, indices: np.ndarray, header: np.ndarray, seen: int = 0, started: float | None = None
    ) -> None:
        started, places = started or time.monotonic(), iter(indices)
        if len(indices):
            self._in_turn(self.table.make_own)
            source = StoredRows(self.teacher, header, self.table.row_type)
            for rows in self._records(source, indices, "teacher"):
                if self.writes:
                    self.table.write(islice(places, len(rows)), rows)
        sum_over_ranks(0, self.teacher.device)  # the rows are written
        if rank() == 0 and (seen := seen + len(indices)):
            console.say(
                f"The teacher saw {seen:,} new image(s) in {time.monotonic() - started:.0f} s. "
                f"Its patch features are kept in {self.table.file}"
            )

    def _records(self, source: RawRows, indices: np.ndarray, title: str) -> Iterator[np.ndarray]:
        images, device = self.images.only(indices), self.teacher.device
        return records_of_all_images(images, source, title, device, self.threads, self.stop)

    def _in_turn(self, action: Callable[[], None]) -> None:
        """Replace the file on the first node and then on the others, which may share its disk."""
        for is_turn in (rank() == 0, self.writes and rank() > 0):
            if is_turn:
                action()
            sum_over_ranks(0, self.teacher.device)

    def _on_any_rank(self, flags: Sequence[bool] | np.ndarray) -> np.ndarray:
        own = torch.tensor(flags, dtype=torch.int32, device=self.teacher.device)
        return global_max(own).cpu().numpy() > 0
