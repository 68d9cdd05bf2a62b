import numpy as np
import pytest
import torch
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import top_k_accuracy_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.support import DEVICES
from vissl_uota.evaluation import knn, linear
from vissl_uota.evaluation.splits import folds_of


@pytest.fixture(scope="module")
def problem():
    x, y = make_classification(900, 40, n_informative=12, n_classes=8, random_state=0)
    x = torch.tensor(x * np.logspace(-1, 1, 40) + 0.3).float()
    return x[:600], torch.tensor(y[:600]), x[600:], torch.tensor(y[600:])


@pytest.mark.parametrize("device", DEVICES)
def test_knn_agrees_with_scikit_learn_across_chunks(problem, device, monkeypatch):
    monkeypatch.setattr(knn, "_BANK_CHUNK", 149)
    monkeypatch.setattr(knn, "_QUERY_CHUNK", 64)
    bank, labels, queries, _ = problem
    monkeypatch.setattr(knn, "MOST_SCORES", 1000)
    votes = torch.cat([*knn.knn_votes(bank, labels, queries, 8, device=device)])
    reference = KNeighborsClassifier(20, metric="cosine", weights=lambda d: np.exp(-d / 0.07))
    expected = reference.fit(bank, labels).predict_proba(queries)
    np.testing.assert_allclose(votes / votes.sum(1, keepdim=True), expected, atol=1e-4)


@pytest.mark.parametrize("device", DEVICES)
def test_probe_agrees_with_scikit_learn_across_chunks(problem, device, monkeypatch):
    monkeypatch.setattr(linear, "_CHUNK", 256)
    features, labels, test, truth = problem
    kept = (labels > 2) | (torch.arange(len(labels)) % 4 == 0)
    features, labels = features[kept], labels[kept]
    probe, decay = linear.fit_probe(features, labels, 8, device)
    regression = LogisticRegression(
        C=1 / (decay * len(labels)), class_weight="balanced", tol=1e-8, max_iter=5000
    )
    expected = make_pipeline(StandardScaler(), regression).fit(features, labels).predict_proba(test)
    np.testing.assert_allclose(torch.cat([*probe.scores(test)]).softmax(1), expected, atol=5e-3)
    for k in (1, 5):
        hits = knn.Answers.of(torch.tensor(expected).split(70), truth).ranks <= k
        assert hits.double().mean().item() == pytest.approx(
            top_k_accuracy_score(truth, expected, k=k)
        )


def test_the_decay_has_the_least_cross_validated_loss(problem):
    features, labels = StandardScaler().fit_transform(problem[0]), problem[1]
    folds = PredefinedSplit(folds_of(labels))
    strengths = [1 / (decay * 0.8 * len(labels)) for decay in linear.DECAYS]
    search = GridSearchCV(LogisticRegression(), {"C": strengths}, cv=folds, scoring="neg_log_loss")
    best = search.fit(features, labels).best_index_
    assert linear.fit_probe(problem[0], labels, 8)[1] == linear.DECAYS[best] and 0 < best < 10


def test_ties_and_nans_score_no_hits():
    scores = torch.tensor([[1.0, 0, 0], [0, 0, 0], [torch.nan] * 3])
    assert knn.Answers.of([scores], torch.tensor([1, 0, 0])).ranks.tolist() == [3, 3, 3]
