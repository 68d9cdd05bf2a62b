from random import Random

import pytest
import torch
from sklearn.metrics import roc_auc_score

from vissl_uota.data.foreign import swap_local_crops
from vissl_uota.runs.epoch_figures import EpochFigures


@pytest.mark.parametrize(("images", "rate"), [(2, 0.3), (7, 0.1), (16, 0.4), (5, 1.0)])
def test_marks_exactly_the_crops_that_show_another_image(images, rate):
    shares = []
    for seed in range(300):
        own = torch.arange(images)
        views = [own.view(-1, 1, 1, 1).repeat(1, 3, size, size) for size in (4, 4, 2, 2)]
        foreign = swap_local_crops(views, rate, Random(seed))
        assert foreign.equal(torch.stack([view[:, 0, 0, 0] != own for view in views]))
        assert not foreign[:2].any()
        shares.append(foreign[2:].float().mean().item())
    assert sum(shares) / len(shares) == pytest.approx(rate, abs=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_the_logged_auroc_is_scikit_learns(seed):
    torch.manual_seed(seed)
    foreign = torch.rand(4, 30) < 0.3
    weights = (torch.rand(4, 30) * 4 - foreign.float()).round().exp()  # with ties
    figures = EpochFigures(torch.device("cpu"))
    figures.add(torch.tensor(1.0), weights)
    figures.add_ranking(weights, foreign)
    figures.collect()
    expected = roc_auc_score(foreign.flatten(), -weights.flatten())
    assert figures.summary()["foreign_auroc"] == pytest.approx(expected, abs=1e-4)
