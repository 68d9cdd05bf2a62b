import shutil

import numpy as np
import pytest
import torch

from tests.support import IMAGES, on_two_ranks, planned
from vissl_uota.data.loader import BatchOrder, Loader
from vissl_uota.vissl_ext.datasets import build_dataset


def dataset(scenes, folder, pipeline, recipe="pretrain/swav_uota_small", clean_from=None):
    settings = [
        f"config.DATA.VIEW_PIPELINE={pipeline}",
        "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=24",
    ]
    plan = planned(f"config={recipe}", f"data={scenes}", f"output={folder}", *settings)
    plan.listings["TRAIN"].keep_with_run()
    return build_dataset(plan.recipe, "TRAIN", clean_from)


def views_by_image(data, epochs, batch, workers):
    loader = Loader(
        data, BatchOrder(IMAGES, batch, 0, True, True), torch.device("cpu"), workers, "fork"
    )
    found, processes = [], set()
    for loader.order.epoch in epochs:
        views = {}
        for each in loader:
            views.update(zip(each["data_idx"][0].tolist(), each["data"][0][-1], strict=False))
        found.append(torch.stack([views[index] for index in range(IMAGES)]))
        processes |= {worker.pid for worker in getattr(loader._batches._iterator, "_workers", ())}
    loader.close()
    assert len(processes) == workers  # the same ones in every epoch
    return found


@pytest.mark.parametrize("pipeline", ["vissl", "opencv", "device"])
def test_views_depend_only_on_seed_epoch_and_image(scenes, tmp_path, pipeline):
    data = dataset(scenes, tmp_path, pipeline)
    first, second = views_by_image(data, [0, 1], batch=12, workers=2)
    (again,) = views_by_image(data, [1], batch=8, workers=0)
    assert torch.equal(second, again)
    assert (first != second).flatten(1).any(1).all()
    data.seed = 1
    assert not torch.equal(views_by_image(data, [1], batch=8, workers=0)[0], second)


def test_both_fast_pipelines_make_the_same_views(scenes, tmp_path):
    (a,), (b,) = (
        views_by_image(dataset(scenes, tmp_path, p), [0], 12, 0) for p in ("opencv", "device")
    )
    assert (a - b).abs().mean() < 1 / 255 / 0.225


@pytest.mark.parametrize(
    "recipe",
    [
        "pretrain/byol_uota_small",
        "pretrain/simclr/simclr_8node_resnet",
        "pretrain/moco/moco_1node_resnet",
    ],
)
def test_fast_batches_are_laid_out_as_vissls(scenes, tmp_path, recipe):
    def layout(value):
        return (
            [layout(each) for each in value]
            if isinstance(value, list)
            else (value.shape, value.dtype)
        )

    stock, fast = (
        data.finish(data.batch(0, [5, 3, 8]))
        for data in (
            dataset(scenes, tmp_path, p, recipe, clean_from=0) for p in ("vissl", "opencv")
        )
    )
    assert stock.keys() | {"geometry"} == fast.keys()
    for key in stock.keys() - {"broken"}:
        assert layout(fast[key]) == layout(stock[key])
    for key in ("label", "data_idx", "data_valid", "clean"):
        torch.testing.assert_close(fast[key], stock[key])


def _shares(rank, train, drop_last):
    return [indices for _, indices in BatchOrder(13, 2, 0, train, drop_last)]


def test_ranks_share_the_global_batches_of_one_process():
    joined = [a + b for a, b in zip(*on_two_ranks(_shares, True, True), strict=True)]
    assert joined == [indices for _, indices in BatchOrder(13, 4, 0, True, True)]
    assert len(set(np.concatenate(joined))) == 12


def test_each_test_image_comes_once_and_training_shares_are_equal():
    assert sorted(n for rank in on_two_ranks(_shares, False, True) for b in rank for n in b) == [
        *range(13)
    ]
    first, second = on_two_ranks(_shares, True, False)
    assert [len(batch) for batch in first] == [len(batch) for batch in second] == [2, 2, 2, 1]


@pytest.mark.parametrize("pipeline", ["vissl", "opencv"])
def test_a_broken_image_is_replaced_by_a_real_one(scenes, tmp_path, pipeline):
    data = dataset(shutil.copytree(scenes, tmp_path / "data"), tmp_path, pipeline, clean_from=0)
    data.data_objs[0].images.path(0).write_bytes(b"")
    batch = data.finish(data.batch(0, range(IMAGES)))
    replacement = batch["data_idx"][0][0]
    assert batch["broken"] == {"checks/00000.png": "an empty file"} and replacement != 0
    assert torch.equal(batch["clean"][0], batch["clean"][replacement])
