import pytest

from vissl_uota.report import plots


@pytest.mark.parametrize("before", [{}, {"knn_top1": 61.0}])
def test_accuracy_is_drawn_against_that_before_training(before, monkeypatch):
    monkeypatch.setattr(plots, "_svg", lambda axes: [[*line.get_ydata()] for line in axes.lines])
    charts = plots.training_charts([{"epoch": 0, "loss": 2.0, "knn_top1": 80.0}], [32], before)
    loss, accuracy = (heights for _, heights in charts)
    assert loss == [[2.0]]
    assert accuracy == ([[80.0], [61.0, 61.0]] if before else [[80.0]])
