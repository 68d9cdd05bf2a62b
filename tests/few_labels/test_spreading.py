"""The maths of picking and spreading, against plain and slow ways to the same results."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.neighbors import NearestNeighbors
from torch.overrides import TorchFunctionMode

from vissl_uota.evaluation.confidence import calibrating_scale
from vissl_uota.few_labels import space, spreading, suspects
from vissl_uota.few_labels.pool import Pool
from vissl_uota.few_labels.space import FeatureSpace
from vissl_uota.few_labels.spreading import spread_labels
from vissl_uota.labelling import ordering, picking


def clusters(sizes, noise, seed=0, width=24):
    """Features and classes, in a random order."""
    torch.manual_seed(seed)
    classes = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
    classes = classes[torch.randperm(len(classes))]
    centres = torch.randn(len(sizes), width)
    return centres[classes] + noise * torch.randn(len(classes), width), classes


def first_of_each(classes, count):
    return torch.cat([(classes == each).nonzero()[:count, 0] for each in classes.unique()])


def accuracy(logits, classes):
    return (logits.argmax(1) == classes).float().mean()


def test_neighbours_agree_with_scikit_learn_across_chunks(monkeypatch):
    monkeypatch.setattr(space, "_CHUNK", 37)
    units = F.normalize(clusters([100], 1.0)[0])
    distances, rows = NearestNeighbors(n_neighbors=5, metric="cosine").fit(units).kneighbors()
    cosines, found = space.nearest_neighbours(units, 5)
    assert np.array_equal(found, rows) and np.allclose(1 - cosines, distances, atol=1e-5)


def test_the_closed_form_equals_refitting_without_each_label():
    features, classes = clusters([8, 5, 3], 1.0)
    units, targets = F.normalize(features).double(), F.one_hot(classes).double()
    kernel, weights = units @ units.T + 1, torch.rand(16).double() + 0.5
    answers = spreading._regressions(kernel, targets, weights)
    for decay, (dual, held_out) in zip(spreading._DECAYS, answers, strict=True):
        reference = KernelRidge(alpha=decay, kernel="precomputed")
        assert np.allclose(reference.fit(kernel, targets, weights.numpy()).dual_coef_, dual)
        for row in range(16):
            rest = torch.arange(16) != row
            reference.fit(kernel[rest][:, rest], targets[rest], weights[rest].numpy())
            assert np.allclose(reference.predict(kernel[[row]][:, rest]), held_out[row])


@pytest.mark.parametrize("sizes", [[150] * 4, [500, 60, 25, 15]])
def test_spreading_beats_a_probe_on_even_and_on_skewed_classes(sizes):
    gains = []
    for seed in range(3):
        features, classes = clusters(sizes, 1.7, seed)
        rows = torch.cat([first_of_each(classes, 2), torch.arange(20)]).unique()
        found = spread_labels(FeatureSpace.of(features), rows, classes[rows]).logits.argmax(1)
        probe = LogisticRegression(class_weight="balanced").fit(features[rows], classes[rows])
        scores = [balanced_accuracy_score(classes, x) for x in (found, probe.predict(features))]
        gains.append(scores[0] - scores[1])
    assert np.mean(gains) > 0.02


def test_classes_that_cut_across_the_clusters_are_still_learnt():
    features, _ = clusters([100] * 6, 0.5)
    classes = torch.arange(600) % 2
    features = torch.cat([features, 0.05 * classes[:, None].expand(-1, 2)], 1)
    found = spread_labels(FeatureSpace.of(features), torch.arange(60), classes[:60])
    assert accuracy(found.logits, classes) > 0.95


def test_labels_that_mean_nothing_give_no_confidence_and_no_suspects():
    features, _ = clusters([100] * 6, 1.0)
    found = spread_labels(FeatureSpace.of(features), torch.arange(60), torch.arange(60) % 3)
    assert found.logits.softmax(1).amax(1).mean() < 0.45 and found.wrong.max() < 0.5


def test_labels_that_mean_nothing_do_not_make_everything_the_rarest_class():
    features, _ = clusters([100] * 6, 1.0)
    labels = torch.tensor([0] * 120 + [1] * 50 + [2] * 30)
    found = spread_labels(FeatureSpace.of(features), torch.arange(200), labels)
    assert (found.logits.argmax(1) == 2).float().mean() < 0.5


def test_the_confidence_is_fair_with_many_classes():
    features, classes = clusters([12] * 100, 1.35, width=32)
    rows = first_of_each(classes, 6)
    logits = spread_labels(FeatureSpace.of(features), rows, classes[rows]).logits
    assert abs(logits.softmax(1).amax(1).mean() - accuracy(logits, classes)) < 0.1


def test_a_teacher_helps_also_the_images_that_it_has_not_seen():
    student, classes = clusters([150] * 4, 2.2)
    teacher = F.one_hot(classes).float() + 0.3 * torch.randn(600, 4)
    teacher[400:], rows = torch.nan, first_of_each(classes, 2)
    alone, taught = (
        spread_labels(FeatureSpace.of(student, each), rows, classes[rows]).logits
        for each in (None, teacher)
    )
    assert accuracy(taught[:400], classes[:400]) > 0.9
    assert accuracy(taught[400:], classes[400:]) > accuracy(alone[400:], classes[400:])


def test_wrong_labels_are_found_in_groups_and_do_no_harm(monkeypatch):
    monkeypatch.setattr(suspects, "_GROUP", 150)
    features, classes = clusters([100] * 4, 1.2)
    wrong = torch.arange(400) % 5 == 0
    given = (classes + wrong * torch.randint(1, 4, [400])) % 4
    doubts = suspects.Doubts.among(Pool(classes, features, classes, features[:, :0]), given)
    assert roc_auc_score(wrong, doubts.wrong) > 0.98 and 70 <= len(doubts.suspects()) <= 90
    assert (doubts.likelier == classes)[wrong].float().mean() > 0.9
    found = spread_labels(FeatureSpace.of(features), torch.arange(40), given[:40])
    assert accuracy(found.logits, classes) > 0.95


def test_a_pool_of_other_things_is_told_from_a_mixed_one():
    features, classes = clusters([100] * 6, 0.4)
    own, others = features[classes < 3], features[classes >= 3]
    assert space.lie_apart(torch.cat([own[:30], others]), 30)
    assert not space.lie_apart(torch.cat([own[:120], others]), 30)
    assert not space.lie_apart(own, 299)


def test_lazy_picking_equals_the_plain_greedy_choice(monkeypatch):
    monkeypatch.setattr(picking, "_CANDIDATE_SHARE", 1)
    monkeypatch.setattr(picking, "_BATCH", 7)
    units, weights = F.normalize(clusters([40] * 3, 1.0)[0]), torch.rand(120)
    kernel = (-picking._SHARPNESS / 2 * torch.cdist(units, units) ** 2).exp()
    chosen = [0, 1, 2]
    for _ in range(10):
        chosen.append(max(range(120), key=lambda n: kernel[[*chosen, n]].amax(0) @ weights))
    assert picking.choose(units, [0, 1, 2], 10, weights, seed=0) == chosen[3:]


def test_doubt_finds_a_rare_class_that_coverage_passes_over():
    found = {"coverage": 0, "doubt": 0}
    for seed in range(6):
        features, classes = clusters([400, 400, 400, 12], 1.3, seed)
        own, rows = FeatureSpace.of(features), first_of_each(classes, 3)[:9]
        order = torch.cat([rows, torch.tensor(sorted(set(range(1212)) - set(rows.tolist())))])
        logits = spread_labels(own, rows, classes[rows]).logits[order]
        for name, known in (("coverage", None), ("doubt", logits)):
            found[name] += (
                3 in classes[order[picking.choose_round(own.smooth[order], 9, 4, known, 0)]]
            )
    assert found["doubt"] >= found["coverage"] + 2


class LargestTensor(TorchFunctionMode):
    size = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        if isinstance(result, torch.Tensor) and not result.is_sparse:
            self.size = max(self.size, result.numel())
        return result


def test_no_matrix_of_images_by_images_is_made():
    features, classes = clusters([1000] * 3, 1.0, width=8)
    with LargestTensor() as largest:
        own = FeatureSpace.of(features)
        rows = torch.tensor(picking.choose_round(own.smooth, 0, 12, None, 0))
        spread_labels(own, rows, classes[rows])
    assert 3000 < largest.size <= 3000 * space._CHUNK


def test_a_long_list_is_ordered_in_parts(monkeypatch):
    monkeypatch.setattr(ordering, "_MOST_AT_ONCE", 60)
    features, classes = clusters([50] * 4, 0.1)
    order = ordering.similar_together(features)
    assert sorted(order.tolist()) == list(range(200)) and classes[order].diff().count_nonzero() < 8


@pytest.mark.parametrize("scale", [0.3, 2.0])
def test_calibration_finds_the_scale_that_the_labels_were_drawn_with(scale):
    torch.manual_seed(0)
    logits = 2 * torch.randn(5000, 4)
    labels = (scale * logits).softmax(1).multinomial(1)[:, 0]
    assert calibrating_scale(logits, labels) == pytest.approx(scale, rel=0.08)
    assert calibrating_scale(logits[:5], logits[:5].argmax(1)) < 2
