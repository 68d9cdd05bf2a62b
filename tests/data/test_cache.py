"""With the cache, batches are what they are without it, and later epochs read no file."""

import os
import shutil
import tempfile

import numpy as np
import pytest
import torch
from PIL import Image

from tests.support import on_two_ranks, planned
from vissl_uota.data.cache import DecodedCache, cache_for_node
from vissl_uota.data.listing import ImageList
from vissl_uota.data.loader import BatchOrder, Loader
from vissl_uota.data.scenes import numbered_scene
from vissl_uota.vissl_ext.datasets import build_dataset

COUNT = 8


@pytest.fixture
def photos(tmp_path):
    """Large enough that their crops ask for JPEGs at several scales. One lies on its side."""
    (tmp_path / "photos").mkdir()
    for number in range(COUNT):
        image, exif = Image.fromarray(numbered_scene(number, 0, 300)[0][:230]), Image.Exif()
        exif[274] = 6 if number == 0 else 1
        image.save(tmp_path / f"photos/{number}.{'png' if number % 4 == 3 else 'jpg'}", exif=exif)
    return tmp_path / "photos"


def dataset(photos, pipeline="opencv"):
    settings = [
        f"data={photos}",
        f"output={photos.parent}",
        f"config.DATA.VIEW_PIPELINE={pipeline}",
    ]
    settings += ["config=pretrain/swav_uota_small", "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=2"]
    plan = planned(*settings)
    plan.listings["TRAIN"].keep_with_run()
    return build_dataset(plan.recipe, "TRAIN", clean_from=0)


def some_epochs(data, workers=0):
    loader = Loader(data, BatchOrder(COUNT, 2, 0, True, True), torch.device("cpu"), workers, "fork")
    batches = [(each["data"], each["clean"]) for loader.order.epoch in range(6) for each in loader]
    loader.close()
    assert not loader.broken
    return batches


@pytest.mark.parametrize("pipeline", ["opencv", "device"])
def test_what_workers_decoded_serves_everyone_without_the_files(photos, pipeline):
    data = dataset(photos, pipeline)
    expected = some_epochs(data)
    data.start_cache(limit=10**8)
    torch.testing.assert_close(some_epochs(data, workers=2), expected, rtol=0, atol=0)
    shutil.rmtree(photos)
    torch.testing.assert_close(some_epochs(data), expected, rtol=0, atol=0)


def test_a_set_that_does_not_fit_is_not_cached_and_no_file_is_left(photos, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    data = dataset(photos)
    data.start_cache(limit=100_000)
    assert not isinstance(data.images, DecodedCache)
    data.start_cache(limit=10**8)
    assert isinstance(data.images, DecodedCache) and not list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize("full", ["cache", "disk"])
def test_once_it_is_full_the_rest_is_decoded(photos, monkeypatch, full):
    data = dataset(photos)
    expected = some_epochs(data)
    data.images = cache_for_node(
        data.images, 0, 300_000 if full == "cache" else 10**8, local_rank=0
    )
    if full == "disk":
        write = os.pwrite
        monkeypatch.setattr(os, "pwrite", lambda file, data, at: write(file, data[:60_000], at))
    torch.testing.assert_close(some_epochs(data), expected, rtol=0, atol=0)


def _read_after_the_first_rank(rank, path):
    images = ImageList.of(path.parent, [path.name if rank == 0 else "missing"])
    cache = cache_for_node(images, 0, 10**6, local_rank=rank)
    if rank == 1:
        torch.distributed.barrier()
    with cache.open(0) as photo:
        pixels = torch.from_numpy(photo.pixels().copy())
    if rank == 0:
        torch.distributed.barrier()
    return pixels


@pytest.mark.slow
def test_a_nodes_ranks_share_one_cache(photos):
    for pixels in on_two_ranks(_read_after_the_first_rank, photos / "3.png"):
        assert np.array_equal(pixels, Image.open(photos / "3.png"))
