import pytest

from tests.soak import PLACES, soak


@pytest.mark.slow
def test_a_distillation_that_is_killed_in_each_of_its_own_places_ends_the_same(tmp_path):
    counts, _ = soak(len(PLACES), tmp_path, ["distil"])
    assert all(counts[f"in {place}"] == 1 for place in PLACES)
