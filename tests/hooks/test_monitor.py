import math

import pytest
import torch

from tests.support import succeed, tiny
from tests.training.faults import before_step
from vissl_uota.hooks.monitor import effective_rank, sign_of_collapse
from vissl_uota.hooks.tally import Tally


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
    lines = [{"loss": x, "embedding_rank": r} for x, r in zip(losses, ranks, strict=True)]
    found = sign_of_collapse(lines, math.log(100))
    assert found is None if sign is None else sign in found


def _collapse(task):
    task.base_model.heads[0].projection_head[-1].bias.data.fill_(1e4)


def test_a_collapsed_run_is_warned_of_once_with_a_cure(scenes, tmp_path):
    result = succeed(*tiny("swav", scenes, tmp_path), prepare=before_step(4, _collapse))
    assert result.err.count("collapsing") == 1 and "epsilon" in result.err


def test_tally_over_two_log_points():
    tally = Tally(torch.device("cpu"))
    tally.add(torch.tensor(1.0), torch.tensor([[2.0, 1.0], [1.0, 0.0]]))
    assert tally.collect(True, False) == [True, False]
    tally.add(torch.tensor(4.0), torch.ones(2, 2))
    tally.collect()
    summary = tally.summary()
    assert (summary["loss"], tally.recent_loss, summary["weight_ess"]) == (2.5, 4, 64 / (8 * 10))
    assert summary["weight_by_view"] == [1.25, 0.75] and summary["weight_histogram"][10] == 0.75
