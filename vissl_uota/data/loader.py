"""Batches in an order that depends only on seed and epoch, from workers that last the whole run."""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.process import BaseProcess
from typing import Any, Protocol, TypeVar

import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from vissl_uota.arbitration.ranks import rank, world_size
from vissl_uota.data.views.buffers import PREFETCH
from vissl_uota.data.workers import start_worker
from vissl_uota.errors import UotaError
from vissl_uota.stopping import stop_signals_blocked

Collated = dict[str, Any]
_Nested = TypeVar("_Nested")


class BatchMaker(Protocol):
    def batch(self, epoch: int, indices: Sequence[int]) -> Collated:
        """All that a worker does. "broken" names the images that it could not read, and why."""

    def finish(self, collated: Collated) -> Collated:
        """All that is left to do once the batch is on the training device."""


def map_tensors(change: Callable[[torch.Tensor], torch.Tensor], value: _Nested) -> _Nested:
    """`value`, with `change` applied to the tensors in its lists and dicts."""
    changed: Any = value
    if isinstance(value, torch.Tensor):
        changed = change(value)
    elif isinstance(value, dict):
        changed = {key: map_tensors(change, each) for key, each in value.items()}
    elif isinstance(value, list):
        changed = [map_tensors(change, each) for each in value]
    return changed


class BatchOrder:
    """This rank's share of each global batch, as `(epoch, indices)`.

    The global batches are the same for any number of ranks. In training all ranks get equal
    shares, for which the last batch is dropped or padded. In testing each image comes once, so
    the last shares may be short or empty. A step's batch comes in up to `passes` parts, each of
    `per_rank` images a rank.
    """

    def __init__(
        self, images: int, per_rank: int, seed: int, train: bool, drop_last: bool, passes: int = 1
    ) -> None:
        self.images, self.seed, self.train = images, seed, train
        self.pass_size = per_rank * world_size()
        self.size = self.pass_size * passes
        self._padded = images + (-images % world_size() if train else 0)
        self.steps = images // self.size if drop_last and train else -(-images // self.size)
        self.epoch = self.first_step = 0

    def __len__(self) -> int:
        return self.steps

    def __iter__(self) -> Iterator[tuple[int, list[int]]]:
        order = np.arange(self.images)
        if self.train:
            # RandomState's stream is frozen across NumPy releases, unlike a Generator's.
            np.random.RandomState([self.seed % 2**32, self.epoch]).shuffle(order)
            order = np.resize(order, self._padded)
        for step in range(self.first_step, self.steps):
            for places in self._passes(step):
                members = order[places.start : places.stop]
                yield self.epoch, np.array_split(members, world_size())[rank()].tolist()

    def shares(self, step: int) -> list[float]:
        """Each pass's share of the images of an epoch's `step`."""
        sizes = [len(places) for places in self._passes(step)]
        return [size / sum(sizes) for size in sizes]

    def _passes(self, step: int) -> list[range]:
        places = range(self._padded)[step * self.size :][: self.size]
        return [places[n:][: self.pass_size] for n in range(0, len(places), self.pass_size)]


class _Batches(Dataset):
    def __init__(self, dataset: BatchMaker) -> None:
        self.dataset = dataset

    def __getitem__(self, key: tuple[int, list[int]]) -> Collated:
        try:
            return self.dataset.batch(*key)
        except UotaError as problem:  # PyTorch would wrap it in the worker's traceback
            return {"failure": problem}


class Loader:
    """Yields finished batches on `device`, and collects the broken files that it meets."""

    def __init__(
        self,
        dataset: BatchMaker,
        order: BatchOrder,
        device: torch.device,
        workers: int,
        process_start: str = "forkserver",
        pin_memory: bool = True,
    ) -> None:
        self.dataset, self.order, self.device = dataset, order, device
        self.broken: dict[str, str] = {}
        cv2.setNumThreads(0)  # views are too small to share between threads
        if workers and process_start == "forkserver":  # import once, not in each worker
            multiprocessing.set_forkserver_preload([type(dataset).__module__])
        self.workers: set[BaseProcess] = set()
        self._batches = DataLoader(
            _Batches(dataset),
            batch_size=None,
            sampler=order,
            collate_fn=dict,  # type: ignore[arg-type]
            num_workers=workers,
            prefetch_factor=PREFETCH if workers else None,
            persistent_workers=workers > 0,
            multiprocessing_context=process_start if workers else None,
            worker_init_fn=start_worker,
            pin_memory=pin_memory and device.type == "cuda",
        )

    def __len__(self) -> int:
        return len(self.order)

    def __iter__(self) -> Iterator[Collated]:
        others = set(multiprocessing.active_children())
        with stop_signals_blocked():
            self._epoch = iter(self._batches)
        self.workers |= set(multiprocessing.active_children()) - others
        while (batch := next(self._epoch, None)) is not None:
            if "failure" in batch:
                raise batch["failure"]
            self.broken.update(batch.pop("broken"))
            if batch:
                yield self.dataset.finish(map_tensors(self._to_device, batch))

    def close(self) -> None:
        """End the workers, which ignore the signal that Python would send them at exit."""
        for name in ("_epoch", "_batches"):  # PyTorch asks them to end when it loses these
            vars(self).pop(name, None)
        for worker in self.workers:
            worker.kill()

    def _to_device(self, tensor: torch.Tensor) -> torch.Tensor:
        return tensor.to(self.device, non_blocking=True)
