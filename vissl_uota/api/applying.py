"""Applying a model to images."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vissl_uota.api.arguments import Data, Intensity, Place, as_count, opened_model, optional_result
from vissl_uota.process import preserved_process_state

if TYPE_CHECKING:
    import numpy as np
    from torch import nn


@preserved_process_state()
def predict(
    classifier: Place,
    data: Data,
    output: Place | None = None,
    *,
    split: str = "all",
    intensity: Intensity = None,
) -> list[dict[str, Any]]:
    """Apply a task model, and return a dict for each image. `output` gets them as a CSV file.

    Each has the image's `path` and the task's columns. A classifier's are `label`, `confidence`,
    `novelty` from 0 to 1, and `unknown`, which is True for an image unlike those it was fitted to.
    """
    from vissl_uota.data.collection import Collection
    from vissl_uota.tasks.predicting import as_csv, predictions
    from vissl_uota.tasks.task_model import TaskModel, task_of

    opened, given = opened_model(classifier), Collection(data)
    header = ",".join(["path", *task_of(opened).columns[:2]]).encode()  # how earlier results begin
    images = given.select(split)
    task_model = TaskModel.for_images(opened, images, intensity)
    with optional_result(output, opened, given, header) as file:
        rows = predictions(task_model, images)
        if file:
            file.write(as_csv(rows))
    return rows


@preserved_process_state()
def embed(
    model: Place,
    data: Data,
    *,
    split: str = "all",
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
    output: Place | None = None,
) -> tuple[list[str], np.ndarray]:
    """Return the images' paths, and their features `[images, width]`.

    `output` gets both as an .npz file. The other arguments are those of `evaluate`. A model without
    an intensity range scales each deep image by its own, unless it is given `intensity`.
    """
    import numpy as np

    from vissl_uota.data.collection import Collection
    from vissl_uota.devices import best_device
    from vissl_uota.evaluation.adaptation import adapt_to_images
    from vissl_uota.evaluation.features import extract_features

    opened, given, device = opened_model(model, size), Collection(data), best_device()
    images = given.select(split)
    opened = adapt_to_images(opened, images, intensity, as_count("tile", tile, 0), fitting=False)
    network, images = opened.network.to(device), images.read_as(opened.preprocessing)
    with optional_result(output, opened, given, b"paths.npy") as file:
        found = extract_features(network, images, device)
        paths = [str(images.path(row)) for row in found.rows.tolist()]
        if file:
            np.savez(file, paths=np.array(paths), features=found.values.numpy())
    return paths, found.values.numpy()


@preserved_process_state()
def load_backbone(model: Place) -> nn.Module:
    """Return a plain module in eval mode, from normalised images `[n, c, h, w]` to `[n, features]`.

    Its `pretrained_cfg` has the model's size and normalisation, in timm's form. A tensor that is
    missing or misshapen is an error.
    """
    return opened_model(model).network
