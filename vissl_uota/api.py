"""The Python API, which docs/api.md describes. The commands call it too.

Each function raises `UsageError` for input that cannot work, never exits, and leaves the process
as it found it. It imports its work late, so that `--help` is instant.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from vissl_uota import console
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute, write_result
from vissl_uota.process import borrowed_process

if TYPE_CHECKING:
    import numpy as np
    from torch import nn

    from vissl_uota.runs.run import Run

Place = str | os.PathLike[str]


@borrowed_process()
def train(
    config: Place,
    *,
    data: Place | None = None,
    output: Place | None = None,
    size: int | None = None,
    epochs: int | None = None,
    batch: int | None = None,
    overrides: Mapping[str, object] | Sequence[str] | None = None,
) -> Run:
    """Train a recipe, or go on with the run in `output`. Ctrl-C saves, and raises `Stopped`.

    Args:
        config: A recipe's name, such as "pretrain/swav_uota_small", or its file.
        size: The large views' side. The small ones keep their proportion.
        batch: The images of each process.
        overrides: Such as `{"UOTA.TAU": 200}`, or as in a command, `["config.UOTA.TAU=200"]`.
    """
    from vissl_uota.config.assignments import Assignment, from_python
    from vissl_uota.launch.start import start
    from vissl_uota.runs.run import Run

    paths = {"config": config, "data": data, "output": output}
    given: list[str | Assignment] = [
        f"{k}={os.fspath(v)}" for k, v in paths.items() if v is not None
    ]
    values: dict[str, object] = {"size": size, "epochs": epochs, "batch": batch}
    values = {key: value for key, value in values.items() if value is not None}
    if isinstance(overrides, Mapping):
        values = {**overrides, **values}
    else:
        given += [overrides] if isinstance(overrides, str) else overrides or []
    given += [each for key, value in values.items() for each in from_python(key, value)]
    return Run(start(given))


@borrowed_process()
def evaluate(
    model: Place, data: Place, *, size: int | None = None, knn_only: bool = False
) -> dict[str, float]:
    """kNN and linear accuracy, in percent, on a folder with labelled train/ and val/."""
    from vissl_uota.evaluation.accuracy import LabelledData, accuracies
    from vissl_uota.models.loading import open_model

    opened, labelled = open_model(model), LabelledData.find(Path(data).expanduser())
    size = _count("size", size, opened.image_size)
    console.note(f"{opened.path} at {size} pixels, on {len(labelled.classes)} classes")
    return accuracies(opened.network, labelled, size, opened.normalization, not knn_only)


@borrowed_process()
def embed(
    model: Place, data: Place, *, size: int | None = None, output: Place | None = None
) -> tuple[list[str], np.ndarray]:
    """The images' paths, and their features `[images, width]`. `output` gets both as an .npz."""
    import numpy as np

    from vissl_uota.data.listing import find_images
    from vissl_uota.devices import best_device
    from vissl_uota.evaluation.features import extract_features
    from vissl_uota.models.loading import open_model

    opened, images, device = open_model(model), find_images(Path(data).expanduser()), best_device()
    size, network = _count("size", size, opened.image_size), opened.network.to(device)
    with nullcontext() if output is None else write_result(absolute(output), opened.path) as file:
        found = extract_features(network, images, size, opened.normalization, device)
        paths = [str(images.path(row)) for row in found.rows.tolist()]
        if file:
            np.savez(file, paths=np.array(paths), features=found.values.numpy())
    return paths, found.values.numpy()


@borrowed_process()
def export(model: Place, format: str, output: Place) -> Path:
    """Write the backbone for "torchvision", for "detectron2", or as "safetensors" for timm."""
    from vissl_uota.models.export import write_export
    from vissl_uota.models.loading import open_model

    opened, file = open_model(model), Path(output).expanduser()
    console.say(f"Wrote {file}: {write_export(opened, format, file)}.")
    mean, std = opened.normalization.mean, opened.normalization.std
    console.say(f"It was trained at {opened.image_size} pixels, with mean {mean} and std {std}.")
    return file


@borrowed_process()
def write_report(run: Place, data: Place | None = None, *, images: int = 512) -> Path:
    """Write the run's report.html, with a sample of so many `images` of `data` or of its own."""
    from vissl_uota.report.page import write_page

    shown = None if data is None else Path(data).expanduser()
    return write_page(Path(run).expanduser(), shown, _count("images", images, 512))


@borrowed_process()
def load_backbone(model: Place) -> nn.Module:
    """A plain module in eval mode, from normalised images `[n, 3, h, w]` to `[n, features]`.

    `model` is a run, a checkpoint or an export. Checkpoints of stock VISSL, SwAV, UOTA, MoCo and
    torchvision work too. A tensor that is missing or misshapen is an error.
    """
    from vissl_uota.models.loading import open_model

    return open_model(model).network


def _count(name: str, value: int | None, default: int) -> int:
    if value is not None and (isinstance(value, bool | float | str) or value < 1):
        raise UsageError(f"{name} must be a positive whole number, but is {value!r}.")
    return int(value or default)
