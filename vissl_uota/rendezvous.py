"""Where the ranks meet and form their process group."""

import time
import uuid
from datetime import timedelta

import torch.distributed as dist

from vissl_uota.errors import UotaError

PATIENCE = timedelta(days=1)
_START_SECONDS = 1800  # for ranks that have been started already, to import PyTorch
_VERDICT = "verdict"  # empty when all ranks have arrived, and otherwise why they never will


def join_ranks(
    url: str, backend: str, rank: int, ranks: int, timeout: timedelta, patient: bool
) -> None:
    """Meet the other ranks, and form torch.distributed's default process group.

    Args:
        url: Where they meet, such as tcp://HOST:PORT.
        backend: "gloo" or "nccl".
        rank: This process's rank.
        ranks: The world size.
        timeout: How long a collective waits.
        patient: Wait up to `PATIENCE` for the others to arrive. Nodes that copy the images first
            can finish their copies hours apart.
    """
    store, _, _ = next(dist.rendezvous(url, rank, ranks, timeout=_wait(timeout, patient)))
    join_at(store, backend, rank, ranks, timeout, patient)


def join_at(
    store: dist.Store, backend: str, rank: int, ranks: int, timeout: timedelta, patient: bool
) -> None:
    """Like `join_ranks`, at a store that exists already."""
    if store.add("arrived", 1) == ranks:
        store.set(_VERDICT, "")
    store.wait([_VERDICT], _wait(timeout, patient))
    if reason := store.get(_VERDICT):
        raise UotaError(reason.decode())
    store.set_timeout(timeout)
    dist.init_process_group(backend, store=store, rank=rank, world_size=ranks, timeout=timeout)


def call_off(store: dist.Store, reason: str) -> None:
    """Make all ranks that wait at `store`, or arrive later, fail with `reason`."""
    store.set(_VERDICT, reason)


def unused_part(store: dist.Store, rank: int, ranks: int) -> dist.Store:
    """Return `store` under a prefix that no earlier meeting used. Every rank must call this.

    torchrun keeps its store when it restarts the ranks, and its nodes count restarts differently.
    So each rank asks rank 0 for a new prefix, under a name that cannot have an old answer.
    """
    name = uuid.uuid4().hex
    if rank > 0:
        store.set(f"question of rank {rank}", name)
        part = dist.PrefixStore(store.get(name).decode(), store)
        part.add("answered", 1)
        return part
    part, deadline = dist.PrefixStore(name, store), time.monotonic() + _START_SECONDS
    while part.add("answered", 0) < ranks - 1:
        if time.monotonic() > deadline:
            raise UotaError(f"Not all of the {ranks} ranks have started.")
        for other in range(1, ranks):
            store.set(store.get(f"question of rank {other}").decode(), name)
        time.sleep(0.05)
    return part


def _wait(timeout: timedelta, patient: bool) -> timedelta:
    return max(timeout, PATIENCE) if patient else timeout
