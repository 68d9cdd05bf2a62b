"""kNN and linear accuracy of a backbone on a labelled folder."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from vissl_uota.data.listing import ImageList, class_labels, find_images
from vissl_uota.data.views.transforms import Normalization
from vissl_uota.devices import best_device
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.features import extract_features
from vissl_uota.evaluation.knn import knn_votes, top_k_accuracy
from vissl_uota.evaluation.linear import fit_probe


@dataclass
class LabelledData:
    classes: list[str]
    images: dict[str, ImageList]
    labels: dict[str, Tensor]

    @classmethod
    def find(cls, data: Path) -> "LabelledData":
        if not (data / "train").is_dir() or not (data / "val").is_dir():
            raise UsageError(
                f"{data} {'has no train/ and val/' if data.exists() else 'does not exist'}. "
                "Evaluation needs labels: both folders, each with one folder a class."
            )
        images = {split: find_images(data / split) for split in ("train", "val")}
        train, classes = class_labels(images["train"])
        val, _ = class_labels(images["val"], classes)
        if len(classes) < 2:
            raise UsageError(f"{data} has only the class {classes[0]}; evaluation needs two.")
        return cls(classes, images, {"train": torch.tensor(train), "val": torch.tensor(val)})


def accuracies(
    network: nn.Module,
    data: LabelledData,
    size: int,
    normalization: Normalization,
    linear: bool = True,
) -> dict[str, float]:
    """Accuracies in percent. Each image passes through the network once."""
    device = best_device()
    network = network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    features, labels = {}, {}
    for split, images in data.images.items():
        found = extract_features(network, images, size, normalization, device)
        features[split], labels[split] = found.values, data.labels[split][found.rows]
    train, classes = (features["train"], labels["train"]), len(data.classes)
    scores = {"knn": knn_votes(*train, features["val"], classes, device=device)}
    results: dict[str, float] = {}
    if linear:
        probe, results["linear_decay"] = fit_probe(*train, classes, device)
        scores["linear"] = probe.scores(features["val"])
    shares = {
        f"{name}_top{k}": round(top_k_accuracy(values, labels["val"], k), 2)
        for name, values in scores.items()
        for k in (1, 5)
    }
    return shares | results | {f"{split}_images": len(each) for split, each in labels.items()}
