"""Fitting a classifier to labelled images, and applying it to others."""

import csv
import io
from collections.abc import Sequence
from typing import TypedDict

import torch

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import Features, extract_features
from vissl_uota.evaluation.finetuning import finetune
from vissl_uota.evaluation.knn import Answers
from vissl_uota.evaluation.linear import fit_probe
from vissl_uota.evaluation.splits import LabelledData, few_shots
from vissl_uota.models.classifier import Classifier
from vissl_uota.models.loading import Pretrained


class Prediction(TypedDict):
    path: str
    label: str
    confidence: float


def fit(
    model: Pretrained, data: LabelledData, shots: int | None, finetune_epochs: int | None
) -> Classifier:
    """A probe on "train", which finetuning then starts from. Says how each does on "val"."""
    data = data.read_as(model.reading)
    device, images, labels = best_device(), data.images["train"], data.labels["train"]
    if shots:
        images, labels = _only(
            images, labels, few_shots(labels, data.classes, shots, 0).nonzero()[:, 0]
        )
    network = model.network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    found = extract_features(network, images, model.image_size, model.normalization, device)
    images, labels = _only(images, labels, found.rows)
    few_shots(labels, data.classes, 1, 0)  # all of a class may be broken
    probe, _ = fit_probe(found.values, labels, len(data.classes), device)
    classifier = Classifier(model, data.classes, *probe.as_layer()).to(device)
    console.say(f"Fitted a linear probe to {len(labels):,} images of {len(data.classes)} classes.")
    accuracy = _validate(classifier, data, "The probe")
    if finetune_epochs:
        finetune(classifier, images, labels, finetune_epochs, device)
        if _validate(classifier, data, "Finetuned, it") < accuracy:
            console.warn("Finetuning made it worse. Leave it out, or label more images.")
    if "val" not in data.images:
        console.say(
            "There is no val split to test it on. `eval` cross-validates a probe on these images."
        )
    return classifier


def _only(
    images: ImageList, labels: torch.Tensor, rows: torch.Tensor
) -> tuple[ImageList, torch.Tensor]:
    return images.only(rows.tolist()), labels[rows]


def _validate(classifier: Classifier, data: LabelledData, subject: str) -> float:
    if "val" not in data.images:
        return 0.0
    found = _logits(classifier, data.images["val"])
    accuracy = Answers.of([found.values], data.labels["val"][found.rows]).accuracy()
    console.say(
        f"{subject} is right on {accuracy:.1f}% of the {len(found.rows):,} held-out images."
    )
    return accuracy


def _logits(classifier: Classifier, images: ImageList) -> Features:
    model, device = classifier.model, best_device()
    return extract_features(
        classifier.to(device),
        images.read_as(model.reading),
        model.image_size,
        model.normalization,
        device,
    )


def predictions(classifier: Classifier, images: ImageList) -> list[Prediction]:
    found = _logits(classifier, images)
    confidences, numbers = found.values.softmax(1).max(1)
    return [
        {
            "path": str(images.path(row)),
            "label": classifier.classes[number],
            "confidence": round(confidence, 4),
        }
        for row, number, confidence in zip(
            found.rows.tolist(), numbers.tolist(), confidences.tolist(), strict=True
        )
    ]


def as_csv(rows: Sequence[Prediction]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(Prediction.__annotations__)
    table.writerows([_inert(row["path"]), _inert(row["label"]), row["confidence"]] for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    return (
        f"'{cell}"
        if cell.startswith(("\t", "\r")) or cell.lstrip().startswith(tuple("=+-@"))
        else cell
    )
