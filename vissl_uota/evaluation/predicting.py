"""Applying a classifier to images."""

import csv
import io
from collections.abc import Sequence
from typing import TypedDict

from vissl_uota.data.listing import ImageList
from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import Features, extract_features
from vissl_uota.models.classifier import Classifier


class Prediction(TypedDict):
    path: str
    label: str
    confidence: float


CSV_HEADER = ",".join(Prediction.__annotations__).encode()


def logits_of(classifier: Classifier, images: ImageList) -> Features:
    model, device = classifier.model, best_device()
    classifier.to(device)
    return extract_features(
        classifier.backbone,
        images.read_as(model.reading),
        model.image_size,
        model.normalization,
        device,
        poolings=[classifier.tile_pooling],
        head=classifier.layer,
    )


def predictions(classifier: Classifier, images: ImageList) -> list[Prediction]:
    found = logits_of(classifier, images)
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
