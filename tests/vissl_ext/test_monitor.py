import math

import pytest
import torch

from tests.faults import before_step
from tests.support import succeed, tiny
from vissl_uota.evaluation.collapse import effective_rank, sign_of_collapse
from vissl_uota.runs.epoch_figures import EpochFigures


def test_effective_rank_counts_the_directions_in_use():
    assert effective_rank(torch.eye(16)[:5].repeat(4, 1)) == pytest.approx(5)
    assert effective_rank(torch.ones(20, 16)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("losses", "ranks", "sign"),
    [
        ([4.6, 4.2, 3.5, 3.1], [50, 14, 11, 12], None),
        ([5.0, 4.61, 4.60, 4.605], [30] * 4, None),
        ([5.0, 4.7, 4.61, 4.60, 4.605], [30] * 5, "stayed at 4.61"),
        ([4.0, 3.0, 2.0, 1.0], [30, 40, 20, 6], "rank is 6.0, from 40.0"),
    ],
)
def test_signs_of_collapse(losses, ranks, sign):
    found = sign_of_collapse(losses, ranks, math.log(100))
    assert found is None if sign is None else sign in found


def _collapse(task):
    task.base_model.heads[0].projection_head[-1].bias.data.fill_(1e4)


def test_a_collapsed_run_is_warned_of_once_with_a_cure(scenes, tmp_path):
    result = succeed(*tiny("swav", scenes, tmp_path), prepare=before_step(4, _collapse))
    assert result.err.count("collapsing") == 1 and "epsilon" in result.err


def test_figures_over_two_log_points():
    figures = EpochFigures(torch.device("cpu"))
    figures.add(torch.tensor(1.0), torch.tensor([[2.0, 1.0], [1.0, 0.0]]))
    assert figures.collect(True, False) == [True, False]
    figures.add(torch.tensor(4.0), torch.ones(2, 2))
    figures.collect()
    summary = figures.summary()
    assert (summary["loss"], figures.recent_loss, summary["weight_ess"]) == (2.5, 4, 64 / (8 * 10))
    assert summary["weight_by_view"] == [1.25, 0.75] and summary["weight_histogram"][10] == 0.75
