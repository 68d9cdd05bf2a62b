"""`eval` with several models, a few labels, and no split."""

import json

import numpy as np
import pytest
import torch
from scipy import stats
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier

from tests.support import succeed
from vissl_uota import UsageError, embed, evaluate
from vissl_uota.evaluation.splits import LabelledData, trials_of


def knn(features, labels):
    weights = {"metric": "cosine", "weights": lambda d: np.exp(-d / 0.07)}
    return KNeighborsClassifier(min(20, len(labels)), **weights).fit(features, labels)


@pytest.mark.parametrize("shots", [None, 3])
def test_a_folder_with_no_split_scores_what_scikit_learn_does(trained, scenes, shots):
    data, options = LabelledData.find(scenes / "train"), {"shots": shots, "draws": shots and 6}
    found = evaluate(trained("swav"), scenes / "train", knn_only=True, per_class=True, **options)
    features, labels = embed(trained("swav"), scenes / "train")[1], data.labels["train"].numpy()
    truth, said = [], []
    for train, test in trials_of(data.labels["train"], data.classes, False, shots, 6):
        assert sorted([*train.tolist(), *test.tolist()]) == list(range(len(labels)))
        assert not shots or set(np.bincount(labels[train])) == {shots}
        truth.append(labels[test])
        said.append(knn(features[train], labels[train]).predict(features[test]))
    matrix = confusion_matrix(np.concatenate(truth), np.concatenate(said))
    assert found["confusion"] == matrix.tolist()
    assert found["knn_top1"] == pytest.approx(100 * matrix.trace() / matrix.sum(), abs=0.01)
    recall = 100 * matrix.diagonal() / matrix.sum(1)
    assert found["per_class"] == pytest.approx(
        dict(zip(data.classes, recall, strict=True)), abs=0.01
    )
    assert found["knn_balanced_top1"] == pytest.approx(recall.mean(), abs=0.01)
    if shots:
        by_draw = [100 * np.mean(a == b) for a, b in zip(truth, said, strict=True)]
        over_draws = np.ptp(stats.ttest_1samp(by_draw, 0).confidence_interval()) / 2
        assert over_draws + 2 < found["knn_top1_interval"] < over_draws + 20
    else:
        assert matrix.sum() == len(labels)


def test_several_models_get_the_draws_that_each_gets_alone(trained, scenes):
    models, flags = (
        [trained("swav"), trained("moco")],
        ["--data", scenes, "--shots", 2, "--draws", 3, "--no-convert"],
    )
    rows = json.loads(succeed("eval", *models, *flags, "--json").out)
    alone = evaluate(models[1], scenes, shots=2, draws=3)
    assert rows[1].items() >= alone.items() and all(type(x) in (int, float) for x in alone.values())
    assert rows[1]["gain"] == pytest.approx(
        rows[1]["linear_top1"] - rows[0]["linear_top1"], abs=0.02
    )
    assert rows[0]["latency_ms"] > 0 and rows[0]["parameters"] == 9_016
    table = succeed("eval", *models, *flags, "--per-class").out
    assert f"{alone['linear_top1']:.2f} ±" in table and str(models[1]) in table and "dots" in table


def test_labels_that_cannot_serve_say_why(trained, scenes):
    with pytest.raises(UsageError, match=r"has \d+ image\(s\), too few for 50 shot"):
        evaluate(trained("swav"), scenes, shots=50)
    with pytest.raises(UsageError, match="leaves none to test on"):
        trials_of(torch.tensor([0, 1]), ["a", "b"], False, None, 1)
