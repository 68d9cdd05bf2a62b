import multiprocessing
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import torch
import torch.distributed as dist

from tests.support import free_port
from vissl_uota.errors import UotaError
from vissl_uota.rendezvous import call_off, join_at, join_ranks, unused_part


def _arrive(url, rank, delay, patient):
    time.sleep(delay)
    join_ranks(url, "gloo", rank, 3, timedelta(seconds=2), patient)
    total = torch.ones(1)
    dist.all_reduce(total)
    assert total == 3
    time.sleep(0.2)  # the first rank holds the store


@pytest.mark.slow
@pytest.mark.parametrize(("late", "patient"), [(0, True), (2, True), (2, False)])
def test_ranks_outwait_a_node_that_is_still_copying(late, patient):
    url = f"tcp://127.0.0.1:{free_port()}"
    context = multiprocessing.get_context("forkserver")
    ranks = [
        context.Process(target=_arrive, args=(url, rank, 4 * (rank == late), patient))
        for rank in range(3)
    ]
    for rank in ranks:
        rank.start()
    for rank in ranks:
        rank.join(60)
        rank.kill()
    assert [rank.exitcode for rank in ranks] == [0 if patient else 1] * 3


def test_ranks_that_are_restarted_meet_on_new_keys():
    store = dist.HashStore()

    def arrive(rank):
        time.sleep(0.1 * rank)
        return unused_part(store, rank, 3).add("arrived", 1)

    for _ in range(2):
        with ThreadPoolExecutor(3) as ranks:
            assert sorted(ranks.map(arrive, range(3))) == [1, 2, 3]
        store.set("question of rank 2", "of an attempt that failed")


def test_a_node_that_gives_up_ends_the_wait_of_the_others():
    store = dist.HashStore()
    call_off(store, "Node 1 has no GPU.")
    with pytest.raises(UotaError, match="Node 1 has no GPU"):
        join_at(store, "gloo", 0, 2, timedelta(seconds=5), patient=True)
