"""Fitting a classifier to labelled images, and saying how well it does."""

import copy
from dataclasses import replace
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota import console
from vissl_uota.devices import best_device
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.classifier_scores import unseen_by
from vissl_uota.evaluation.confusion import (
    Confusion,
    balanced_accuracy,
    class_figures,
    show_classes,
)
from vissl_uota.evaluation.finetuning import finetune
from vissl_uota.evaluation.labelled_features import LabelledFeatures
from vissl_uota.evaluation.linear import fit_probe
from vissl_uota.evaluation.predicting import logits_of
from vissl_uota.evaluation.splits import LabelledData, Trial, cross_validation, few_shots
from vissl_uota.intervals import FEWEST_TEST_IMAGES, mean_and_margin
from vissl_uota.models.classifier import Classifier, learnt_by_backbone
from vissl_uota.models.loading import Pretrained

# Cross-validation ends with the fold that has tested so many images. Finetuning costs far more.
_TESTED_BY_PROBES, _TESTED_BY_FINETUNING = 2000, 100


class _Tested(NamedTuple):
    """A classifier's logits for images that it has not learnt from, and their labels."""

    logits: Tensor
    labels: Tensor

    @property
    def confusion(self) -> Confusion:
        return Confusion(zip(self.labels.tolist(), self.logits.argmax(1).tolist(), strict=True))

    def beats(self, other: "_Tested") -> bool:
        """By balanced accuracy, and at a tie by log loss."""
        ours, theirs = (
            (balanced_accuracy(each.confusion), -F.cross_entropy(*each).item())
            for each in (self, other)
        )
        return bool(self.logits.isfinite().all()) and ours > theirs


def fit(
    model: Pretrained, data: LabelledData, shots: int | None, finetune_epochs: int | None
) -> Classifier:
    """A probe on "train", or the network finetuned from it if that is better on held-out images.

    Those are "val", or else the folds of cross-validation.
    """
    data = _training_data(data.read_as(model.reading), shots)
    if len(known := learnt_by_backbone(model)) and "val" in data.images:
        data = unseen_by(model, known, data)
    features = LabelledFeatures.of(model, data, "train")
    if len(features.labels) != len(data.labels["train"]):
        raise UsageError(f"The images of {data.images['train']} changed while they were read.")
    probe = _probe(model, data, features)
    pooled = f", on the {probe.tile_pooling} of their tiles' features" * bool(model.reading.tile)
    console.say(
        f"Fitted a linear probe to {len(features.labels):,} images of {len(data.classes)} "
        f"classes{pooled}."
    )
    if "val" in data.images:
        return _tested_on_val(probe, data, finetune_epochs)
    enough = _TESTED_BY_FINETUNING if finetune_epochs else _TESTED_BY_PROBES
    unseen = ~torch.isin(torch.from_numpy(data.digests), known)
    if not unseen.all():
        console.note(
            f"{model.name} was finetuned on {int((~unseen).sum()):,} of these images, so only the "
            "others can test it."
        )
    if trials := cross_validation(features.labels, enough, unseen):
        return _cross_validated(probe, data, features, trials, finetune_epochs)
    kept = ", so it is not finetuned" * bool(finetune_epochs)
    few = "One image a class is" if unseen.all() else "That leaves"
    console.say(f"{few} too few labels to test it{kept}. Label more.")
    return probe


def _training_data(data: LabelledData, shots: int | None) -> LabelledData:
    """Without a val split, the images that `shots` leave over are that, if they are enough."""
    few_shots(data.labels["train"], data.classes, shots or 1, 0)  # refuses before the work
    data = (data.pool_for(shots) if shots else data).distinct()
    drawn = few_shots(data.labels["train"], data.classes, shots or 1, 0)
    if shots and "val" not in data.images and (~drawn).sum() >= drawn.sum():
        data = data.holding_out((~drawn).nonzero()[:, 0])
    return data.only("train", drawn.nonzero()[:, 0]) if shots else data


def _probe(model: Pretrained, data: LabelledData, features: LabelledFeatures) -> Classifier:
    device, classes = best_device(), len(data.classes)
    pooling = features.best_pooling(classes, device)
    probe, _ = fit_probe(features.pooled_by(pooling), features.labels, classes, device)
    before = learnt_by_backbone(model)
    learnt = torch.cat([before, torch.from_numpy(data.digests)]).unique()
    return Classifier(model, data.classes, *probe.as_layer(), learnt, pooling, len(before) > 0)


def _finetuned(probe: Classifier, data: LabelledData, epochs: int) -> Classifier:
    model = replace(probe.model, network=copy.deepcopy(probe.backbone))
    layer = probe.layer.weight, probe.layer.bias
    tuned = Classifier(
        model, probe.classes, *layer, probe.learnt, probe.tile_pooling, finetuned=True
    )
    finetune(tuned, data.images["train"], data.labels["train"], epochs, best_device())
    return tuned


def _test(classifier: Classifier, data: LabelledData, role: str) -> _Tested:
    found = logits_of(classifier, data.images[role])
    return _Tested(found.values, data.labels[role][found.rows])


def _tested_on_val(probe: Classifier, data: LabelledData, epochs: int | None) -> Classifier:
    by_probe, by_tuned = _test(probe, data, "val"), None
    if epochs:
        by_tuned = _test(tuned := _finetuned(probe, data, epochs), data, "val")
    return tuned if _finetuning_wins(by_probe, by_tuned, data.classes, "held-out") else probe


def _cross_validated(
    probe: Classifier,
    data: LabelledData,
    features: LabelledFeatures,
    trials: list[Trial],
    epochs: int | None,
) -> Classifier:
    of_probes, of_tuned = [], []
    for learnt, tested in trials:
        assert tested is not None
        own = _probe(probe.model, data, features.only(learnt))
        held_back = features.only(tested)
        logits = own.layer(held_back.pooled_by(own.tile_pooling)).detach()
        of_probes.append(_Tested(logits, held_back.labels))
        if epochs:
            tuned = _finetuned(own, data.only("train", learnt), epochs)
            of_tuned.append(_test(tuned, data.only("train", tested), "train"))
    by_tuned = _joined(of_tuned) if epochs else None
    if _finetuning_wins(_joined(of_probes), by_tuned, data.classes, "cross-validated") and epochs:
        return _finetuned(probe, data, epochs)
    return probe


def _joined(parts: list[_Tested]) -> _Tested:
    return _Tested(*(torch.cat(each) for each in zip(*parts, strict=True)))


def _finetuning_wins(probe: _Tested, tuned: _Tested | None, classes: list[str], how: str) -> bool:
    """Also prints both results, and the winner's by class."""
    _say_accuracy("The probe", probe, how)
    wins = tuned is not None and tuned.beats(probe)
    if tuned is not None:
        _say_accuracy("Finetuned, it", tuned, how)
        console.say("The finetuned network is kept." if wins else "The probe is kept.")
    show_classes(class_figures((tuned if tuned and wins else probe).confusion, classes))
    if len(probe.labels) < FEWEST_TEST_IMAGES:
        console.say("These are too few labels to tell how well it does. Label more.")
    return wins


def _say_accuracy(subject: str, tested: _Tested, how: str) -> None:
    hits = (tested.logits.argmax(1) == tested.labels).double().numpy()
    accuracy, margin = mean_and_margin(hits[None])
    balanced = balanced_accuracy(tested.confusion)
    console.say(
        f"{subject} is right on {accuracy:.1f}% ± {margin:.1f} of {len(hits):,} {how} images. Its "
        f"balanced accuracy, the mean over the classes, is {balanced:.1f}%."
    )
