"""One pass over all of a run's images, which the ranks share, into a table in its folder."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.arbitration.ranks import gather, global_sum, rank, world_size
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.errors import Stopped
from vissl_uota.evaluation.subject_sources import ImageRows
from vissl_uota.runs.image_table import ImageTable
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask

from vissl.utils.env import get_machine_local_and_dist_rank

_BATCH = 32


class PassHook(Hook):
    """Every rank must call each of its methods."""

    title: str

    def __init__(self, stop: StopRequest) -> None:
        super().__init__()
        self.stop = stop

    def lacks(self, task: UotaTask, table: ImageTable) -> bool:
        """A table counts only in a run that resumes. Any other may be an earlier attempt's."""
        resumed = Path(task.settings.checkpoint.resume_file or "").parent == table.file.parent
        lacking = _on_any_rank(not resumed or (_first_of_node() and not table.is_whole()), task)
        if lacking and resumed and rank() == 0 and table.file.exists():
            console.warn(f"{table.file} is damaged, so it is made again.")
        return lacking

    def fill(self, task: UotaTask, table: ImageTable, source: ImageRows) -> None:
        batches = self._all_rows(task, source)
        if _first_of_node():
            table.write(batches)
        deque(batches, 0)  # the other ranks do their share, and write nothing
        task.wait_for_ranks()

    def _all_rows(self, task: UotaTask, source: ImageRows) -> Iterator[np.ndarray]:
        """In order, and the same on every rank. The ranks meet after each batch."""
        images, each_round = task.datasets["train"].used_images(), _BATCH * world_size()

        def read(index: int) -> np.ndarray | None:
            with suppress(BrokenImage):
                return source.read(images, index)
            return None

        with (
            ThreadPoolExecutor(max(1, task.settings.data.num_dataloader_workers)) as threads,
            console.progress_bar(rank() > 0) as bar,
        ):
            row = bar.add_task(self.title, total=len(images))
            if rank() == 0:
                console.say(f"Starting the pass for the {self.title}, over {len(images):,} images.")

            def read_from(first: int) -> Iterator[np.ndarray | None]:
                return threads.map(read, range(len(images))[first + _BATCH * rank() :][:_BATCH])

            coming = read_from(0)
            for first in range(0, len(images), each_round):
                found, coming = list(coming), read_from(first + each_round)
                own = np.full((_BATCH, source.width), np.nan, np.float32)
                if whole := {n: each for n, each in enumerate(found) if each is not None}:
                    own[[*whole]] = source.rows([*whole.values()])
                if _on_any_rank(self.stop.received, task):
                    raise Stopped(f"Stopped in the pass for the {self.title}.")
                shared = gather(torch.from_numpy(own).to(task.device)).cpu()
                yield shared[: len(images) - first].numpy()
                bar.update(row, completed=min(first + each_round, len(images)))


def _first_of_node() -> bool:
    return get_machine_local_and_dist_rank()[0] == 0


def _on_any_rank(flag: bool, task: UotaTask) -> bool:
    return bool(global_sum(torch.tensor([float(flag)], device=task.device)))
