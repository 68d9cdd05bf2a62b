import json

import numpy as np
import pytest

from vissl_uota.runs.start_comparison import Comparison


def right_on(count, images=200):
    return (np.arange(images) < count).astype(float)


@pytest.mark.parametrize(
    ("last", "words"), [(120, "helped"), (103, "no clear"), (97, "no clear"), (80, "did harm")]
)
def test_a_change_within_its_interval_is_not_called_one(last, words):
    found = Comparison.at_the_start(600, "", right_on(100)).after(2, right_on(last))
    assert words in found.verdict()[1] and found.prefers_best == (words == "did harm")


def test_a_fall_from_the_best_epoch_counts_as_well():
    risen = Comparison.at_the_start(600, "", right_on(100)).after(1, right_on(160))
    assert risen.after(2, right_on(110)).prefers_best
    assert not risen.after(2, right_on(110)).after(3, right_on(158)).prefers_best


def test_no_change_on_eleven_images_is_too_few_labels(tmp_path):
    stored = {"images": 33, "fingerprint": "", "start_hits": "1" * 11, "epochs": 2, "interval": 0.0}
    stored |= dict.fromkeys(("start", "last", "best"), 100.0)
    (tmp_path / "comparison.json").write_text(json.dumps(stored))
    _, headline, detail = Comparison.read(tmp_path).verdict()
    assert "Too few labels" in headline and "+0.0 ± 28.5 points on 11" in detail
