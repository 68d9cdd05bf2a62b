"""Fitting a classifier: a linear probe, and the finetuned network if that tests better."""

import copy
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError, first_few
from vissl_uota.evaluation.confidence import calibrating_scale
from vissl_uota.evaluation.confusion import show_classes
from vissl_uota.evaluation.splits import LabelledData, cross_validation, few_shots
from vissl_uota.intervals import FEWEST_TEST_IMAGES
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.base import Example, Task
from vissl_uota.tasks.classifier_head import HeadFitter
from vissl_uota.tasks.familiar_images import familiar_features
from vissl_uota.tasks.fitting import EPOCHS, FitOptions, train
from vissl_uota.tasks.scoring import digests_as_fitted, unseen_by
from vissl_uota.tasks.suspect_report import report_suspects
from vissl_uota.tasks.task_model import TaskModel, learnt_by_backbone

# Cross-validation ends with the fold that has tested so many images. Finetuning costs far more.
_TESTED_BY_PROBES, _TESTED_BY_FINETUNING = 2000, 100


class _Tested(NamedTuple):
    """A classifier's logits `[n, classes]` for images that it has not learnt, and their classes."""

    logits: Tensor
    truth: Tensor


def fit_best_classifier(
    task: type[Task], model: Pretrained, data: LabelledData, options: FitOptions
) -> TaskModel:
    """Return a probe on "train", or the network finetuned from it if that tests better.

    The test images are those of "val", or else the folds of cross-validation.
    """
    if options.epochs and not options.finetune:
        raise UsageError("A probe is solved exactly, so epochs need finetune.")
    epochs = (options.epochs or EPOCHS) if options.finetune else 0
    data = _training_data(data.read_as(model.preprocessing), options.shots)
    if len(known := learnt_by_backbone(model)) and "val" in data.images:
        data = unseen_by(model, known, data)
    fitter = HeadFitter(model, data, options)
    probe = _probe(task, model, data, fitter, torch.arange(len(fitter.labels)))
    _say_fitted(model, data, fitter)
    if "val" in data.images:
        best = _held_out(probe, data, fitter, epochs)
    else:
        best = _cross_validated(probe, data, fitter, epochs)
    report_suspects(data, fitter.doubts, options.suspects)
    familiar = familiar_features(probe, best, data.images["train"], fitter)
    best.head.fit_novelty(*familiar)  # type: ignore[operator]
    return best


def _training_data(data: LabelledData, shots: int) -> LabelledData:
    """Without a val split, the images that `shots` leave over become one, if they are enough."""
    few_shots(data.labels["train"], data.classes, shots or 1, 0)  # refuses before the work
    data = (data.pool_for(shots) if shots else data).distinct()
    drawn = few_shots(data.labels["train"], data.classes, shots or 1, 0)
    if shots and "val" not in data.images and (~drawn).sum() >= drawn.sum():
        data = data.holding_out((~drawn).nonzero()[:, 0])
    return data.only("train", drawn.nonzero()[:, 0]) if shots else data


def _probe(
    task: type[Task], model: Pretrained, data: LabelledData, fitter: HeadFitter, rows: Tensor
) -> TaskModel:
    settings = {"classes": data.classes, "tile_pooling": fitter.pooling}
    classifier = TaskModel(model, task, settings, torch.from_numpy(data.digests))
    classifier.head.load_state_dict(fitter.fit(rows), strict=False)  # novelty is fitted last
    return classifier


def _say_fitted(model: Pretrained, data: LabelledData, fitter: HeadFitter) -> None:
    labelled, counts = len(fitter.labels), fitter.labels.bincount().tolist()
    fitted = f"{labelled:,} images of {len(data.classes)} classes"
    if fitter.space:
        fitted += f" and {len(fitter.pool.rows) - labelled:,} unlabelled ones"
    if model.preprocessing.tile:
        fitted += f", on the {fitter.pooling} of their tiles' features"
    console.say(f"Fitted a linear {'layer' if fitter.space else 'probe'} to {fitted}.")
    if single := [name for name, count in zip(data.classes, counts, strict=True) if count == 1]:
        console.note(f"There is only one label of {first_few(single)}. More would help the most.")


def _finetuned(probe: TaskModel, data: LabelledData, epochs: int) -> TaskModel:
    """Train a copy of the probe whole, with its classes weighted alike as in the probe."""
    model = replace(probe.pretrained, network=copy.deepcopy(probe.pretrained.network))
    tuned = TaskModel(model, type(probe.head), probe.settings, probe.learnt)
    tuned.head.load_state_dict(probe.head.state_dict())
    labels = data.labels["train"]
    weights = len(labels) / len(data.classes) / labels.bincount()[labels]
    train(tuned, data.images["train"], epochs, finetune=True, weights=weights)
    return tuned


def _features(model: TaskModel, images: ImageList) -> Tensor:
    """A finetuned network's are not worth caching."""
    return torch.cat([each.pooled.cpu() for _, each in model.feature_batches(images)])


@torch.no_grad()
def _logits(model: TaskModel, features: Tensor) -> Tensor:
    return model.cpu().from_pooled(features)


def _calibrated(model: TaskModel, tested: _Tested) -> TaskModel:
    """Scale the head, which changes the confidences and none of the labels."""
    scale = calibrating_scale(*tested)
    for parameter in model.head.parameters():
        parameter.data *= scale
    return model


def _held_out(probe: TaskModel, data: LabelledData, fitter: HeadFitter, epochs: int) -> TaskModel:
    """Test on "val". Return the probe, or its finetuned copy if that tests better."""
    images = data.images["val"].only(fitter.tested.rows.tolist())
    truth = torch.stack([probe.head.target(Example.of(images, row)) for row in range(len(images))])
    results = [_Tested(_logits(probe, fitter.tested.student), truth)]
    tuned = _finetuned(probe, data, epochs) if epochs else probe
    results += [_Tested(_logits(tuned, _features(tuned, images)), truth)] if epochs else []
    if _finetuning_wins(probe.head, results, "held-out"):
        return _calibrated(tuned, results[1])
    return _calibrated(probe, results[0])


def _cross_validated(
    probe: TaskModel, data: LabelledData, fitter: HeadFitter, epochs: int
) -> TaskModel:
    """Test on folds of "train". Return the probe, or its finetuned copy if that tests better."""
    model, known = probe.pretrained, learnt_by_backbone(probe.pretrained)
    digests = digests_as_fitted(model, data.images["train"]) if len(known) else data.digests
    unseen = ~torch.isin(torch.from_numpy(digests), known)
    if not unseen.all():
        console.note(
            f"{model.name} was finetuned on {int((~unseen).sum()):,} of these images, "
            "so only the others can test it."
        )
    enough = _TESTED_BY_FINETUNING if epochs else _TESTED_BY_PROBES
    if not (trials := cross_validation(fitter.labels, enough, unseen)):
        cause = "One image a class is" if unseen.all() else "That leaves"
        result = ", so it is not finetuned" if epochs else ""
        console.say(f"{cause} too few labels to test it{result}. Label more.")
        return probe
    of_probes, of_tuned = [], []
    for learnt, tested in trials:
        assert tested is not None
        own = _probe(type(probe.head), model, data, fitter, learnt)
        truth = fitter.labels[tested]
        of_probes.append((_logits(own, fitter.pool.student[tested]), truth))
        if epochs:
            tuned = _finetuned(own, data.only("train", learnt), epochs)
            features = _features(tuned, data.only("train", tested).images["train"])
            of_tuned.append((_logits(tuned, features), truth))
    results = [
        _Tested(*map(torch.cat, zip(*folds, strict=True)))
        for folds in (of_probes, of_tuned)
        if folds
    ]
    wins = _finetuning_wins(probe.head, results, "cross-validated")
    data.say_if_unfair()
    if fitter.space and not wins:
        return probe  # spreading calibrates itself
    # Wrong labels would make a good classifier look too sure.
    rows = torch.cat([each.test for each in trials if each.test is not None])
    trusted = ~torch.isin(rows, torch.tensor(fitter.doubts.suspects()))
    best = _finetuned(probe, data, epochs) if wins else probe
    return _calibrated(best, _Tested(*(each[trusted] for each in results[wins])))


def _finetuning_wins(head: Task, tests: list[_Tested], how: str) -> bool:
    """Print the probe's result and any finetuned network's, and the winner's by class.

    The better one has the higher balanced accuracy, and at a tie the lower log loss.
    """
    results = [head.measure(*each) for each in tests]
    scores, merits = [head.score(each, per_class=True) for each in results], []
    names = ["The probe", "Finetuned, it"] if len(tests) > 1 else ["It"]
    for name, score, each in zip(names, scores, results, strict=True):
        console.say(
            f"{name} is right on {score['top1']:.1f}% ± {score['top1_interval']:.1f} of "
            f"{len(each['hit']):,} {how} images. Its balanced accuracy, the mean over the classes, "
            f"is {score['balanced_top1']:.1f}%."
        )
        merits.append((score["balanced_top1"], -each["loss"].mean().item()))
    wins = merits[-1] > merits[0] and bool(results[-1]["loss"].isfinite().all())
    if len(results) > 1:
        console.say("The finetuned network is kept." if wins else "The probe is kept.")
    show_classes(scores[-1] if wins else scores[0])
    if len(results[0]["hit"]) < FEWEST_TEST_IMAGES:
        console.say("These are too few labels to tell how well it does. Label more.")
    return wins
