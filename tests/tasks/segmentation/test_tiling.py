"""Blending tiles' logits into a mask."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from vissl_uota.tasks.segmentation import predicting
from vissl_uota.tasks.segmentation.predicting import joined_mask
from vissl_uota.tasks.tiling import Tiling


@pytest.mark.parametrize("shape", [(1, 1), (5, 4), (97, 131)])
def test_one_tile_is_resized_as_pytorch_resizes_it(shape, monkeypatch):
    monkeypatch.setattr(predicting, "_LOGITS_AT_ONCE", 4000)
    logits = torch.randn(5, 6, 8, generator=torch.Generator().manual_seed(0))
    expected = F.interpolate(logits[None], shape, mode="bilinear")[0].argmax(0)
    found = joined_mask([[logits]], Tiling(shape[0], None), Tiling(shape[1], None))
    assert np.array_equal(found, expected)


@pytest.mark.parametrize("shape", [(20, 33), (32, 56), (57, 200), (150, 81)])
def test_tiles_that_agree_give_the_mask_of_the_whole(shape):
    whole = torch.randn(4, *shape, generator=torch.Generator().manual_seed(0))
    down, across = Tiling(shape[0], 32), Tiling(shape[1], 32)
    tiles = [[whole[:, ys][:, :, xs] for xs in across.spans()] for ys in down.spans()]
    assert np.array_equal(joined_mask(tiles, down, across), whole.argmax(0))


@pytest.mark.parametrize("length", [65, 70, 112, 113, 160, 161, 1000])
def test_tiles_that_disagree_fade_into_each_other_and_have_no_say_at_their_edges(length):
    tiling = Tiling(length, 64)
    cells, weights, _ = tiling.taps(16)
    assert torch.allclose(weights.sum(1), torch.ones(length))
    for tile, start in enumerate(tiling.starts.tolist()):
        say = (weights * (cells // 16 == tile)).sum(1)
        assert say.diff().abs().max() < 1 / 16 + 1e-5
        assert say[:start].sum() == say[start + 64 :].sum() == 0
