import pytest

from vissl_uota.study import simulation as s

STRENGTHS = (0.0, 0.6, 1.0)


@pytest.fixture(scope="module")
def errors():
    return s.simulate(STRENGTHS, trials=300)


def test_the_unweighted_error_is_that_of_the_closed_form(errors):
    for strength, error in zip(STRENGTHS, errors["unweighted"], strict=True):
        lost = s.MOST_LOST * strength**4
        of_a_view = 1 + s.NUISANCE**2 + lost * (1 - lost) * s.BACKGROUND**2
        between_views = (1 - lost) ** 2 * (1 + (1 - strength**2) * s.NUISANCE**2)
        variance = s.DIM * (of_a_view + (s.VIEWS - 1) * between_views) / (s.VIEWS * s.IMAGES)
        assert error.variance == pytest.approx(variance, rel=0.1)
        bias = s.DIM * (lost * s.BACKGROUND) ** 2
        assert error.squared_bias == pytest.approx(bias, rel=0.05, abs=0.03)


def test_lemma_1_has_a_best_strength(errors):
    none, middle, full = errors["unweighted"]
    assert none.variance > middle.variance > full.variance
    assert none.squared_bias < middle.squared_bias < full.squared_bias
    assert middle.mse < min(none.mse, full.mse)


@pytest.mark.parametrize("name", list(s.WEIGHTINGS)[1:])
def test_theorem_1_holds_where_views_are_lost(errors, name):
    weighted, plain = errors[name][-1], errors["unweighted"][-1]
    assert weighted.squared_bias < 0.85 * plain.squared_bias and weighted.mse < 0.85 * plain.mse
