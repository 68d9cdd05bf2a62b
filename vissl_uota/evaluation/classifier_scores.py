"""The accuracy of a classifier as it is, on images that it has not learnt from."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.labels import class_numbers
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError, first_few
from vissl_uota.evaluation.accuracy import Scores
from vissl_uota.evaluation.confusion import Confusion, balanced_accuracy
from vissl_uota.evaluation.duplicates import distinct_rows, pixel_digests
from vissl_uota.evaluation.knn import Answers
from vissl_uota.evaluation.predicting import logits_of
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.intervals import mean_and_margin, percent
from vissl_uota.models.classifier import Classifier
from vissl_uota.models.loading import Pretrained


def unseen_by(model: Pretrained, learnt: Tensor, data: LabelledData) -> LabelledData:
    """With each test image once, and none whose digest is among those that `model` has `learnt`."""
    role = data.test_role
    images, labels = data.images[role].read_as(model.reading), data.labels[role].numpy()
    if not len(rows := distinct_rows(images, labels, pixel_digests(images), learnt.numpy())):
        raise UsageError(
            f"{model.name} has learnt from the images of {images}, so they cannot test it. Pass "
            "other labelled images. Without any, `classify` prints a cross-validated accuracy, if "
            "it starts from a model that was not finetuned on them."
        )
    return data.only(role, torch.from_numpy(rows))


def score_classifier(classifier: Classifier, data: LabelledData) -> Scores:
    """On the test images of `data`, whose classes are matched with its own by name."""
    role = data.test_role
    known = class_numbers(classifier.classes)
    present = data.labels[role].unique().tolist()
    if extra := [data.classes[n] for n in present if data.classes[n] not in known]:
        raise UsageError(
            f"{data.images[role]} has classes that {classifier.model.name} does not know: "
            f"{first_few(extra)}. It knows {first_few(classifier.classes)}."
        )
    labels = torch.tensor([known.get(name, -1) for name in data.classes])[data.labels[role]]
    return _scores(classifier, data.images[role], labels)


def _scores(classifier: Classifier, images: ImageList, labels: Tensor) -> Scores:
    found = logits_of(classifier, images)
    said, places = Answers.of([found.values], truth := labels[found.rows])
    confusion = Confusion(zip(truth.tolist(), said.tolist(), strict=True))
    hits = (said == truth).double().numpy()[None]
    figures: dict[str, Any] = {
        "top1": percent(hits.mean()),
        "top1_interval": mean_and_margin(hits)[1],
        "balanced_top1": balanced_accuracy(confusion),
        "top5": percent(np.mean(places.numpy() <= 5)),
        "val_images": len(truth),
    }
    return Scores(figures, {"top1": hits}, "top1", confusion)
