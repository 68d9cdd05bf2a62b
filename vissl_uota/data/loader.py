"""Batches in an order that depends only on seed and epoch, from workers that last the whole run."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.process import BaseProcess
from typing import Any, Protocol

import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from vissl_uota.arbitration.ranks import rank, world_size
from vissl_uota.data.views.buffers import PREFETCH
from vissl_uota.errors import UotaError
from vissl_uota.memory import keep_freed_memory
from vissl_uota.stopping import stop_signals_blocked

Collated = dict[str, Any]


class BatchMaker(Protocol):
    """What `Loader` needs from a data set."""

    def batch(self, epoch: int, indices: Sequence[int]) -> Collated:
        """Make a batch, in a worker. Its key "broken" maps unreadable images to the cause."""

    def finish(self, collated: Collated) -> Collated:
        """Complete a batch once it is on the training device."""


def map_tensors(change: Callable[[torch.Tensor], torch.Tensor], value: Any) -> Any:
    """Return `value` with `change` applied to every tensor in its lists and dicts."""
    if isinstance(value, dict):
        return {key: map_tensors(change, each) for key, each in value.items()}
    if isinstance(value, list):
        return [map_tensors(change, each) for each in value]
    return change(value) if isinstance(value, torch.Tensor) else value


class BatchOrder:
    """A sampler that yields this rank's part of each global batch, as `(epoch, indices)`.

    The global batches are the same for any number of ranks. In training all ranks get equal parts,
    for which the last batch is dropped or padded. In testing each image comes once, so the last
    parts may be short or empty.

    Args:
        images: How many images there are.
        per_rank: The batch size of one rank in one forward pass.
        seed: With the epoch, it determines the order.
        train: Whether to shuffle.
        drop_last: Whether training drops an incomplete last batch.
        passes: The forward passes whose gradients one step accumulates.

    Attributes:
        epoch: The epoch that the next iteration yields.
        first_step: The step that it begins at, for resuming.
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
        """Return the fraction of a step's images that each of its passes has."""
        sizes = [len(places) for places in self._passes(step)]
        return [size / sum(sizes) for size in sizes]

    def _passes(self, step: int) -> list[range]:
        places = range(self._padded)[step * self.size :][: self.size]
        return [places[n:][: self.pass_size] for n in range(0, len(places), self.pass_size)]


def start_worker(_: int) -> None:
    """Set up a loader process, so that it uses one core and never outlives its parent."""
    cv2.setNumThreads(0)
    keep_freed_memory()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Wait for the parent to end. PyTorch's watchdog only watches the fork server."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _Batches(Dataset):
    def __init__(self, dataset: BatchMaker) -> None:
        self.dataset = dataset

    def __getitem__(self, key: tuple[int, list[int]]) -> Collated:
        try:
            return self.dataset.batch(*key)
        except UotaError as problem:  # PyTorch would wrap it in the worker's traceback
            return {"failure": problem}


class Loader:
    """Yields finished batches on `device`, from `workers` processes that last the whole run.

    Attributes:
        broken: The cause for each unreadable file that it has met.
    """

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
                moved = map_tensors(lambda each: each.to(self.device, non_blocking=True), batch)
                yield self.dataset.finish(moved)

    def close(self) -> None:
        """End the workers, which ignore the signal that Python would send them at exit."""
        for name in ("_epoch", "_batches"):  # PyTorch asks them to end when it loses these
            vars(self).pop(name, None)
        for worker in self.workers:
            worker.kill()
