"""The Python API, which docs/api.md describes. The commands call it too.

Each function raises `UsageError` for input that cannot work, never exits, and leaves the process
as it found it. It imports its work late, so that `--help` is instant.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

from vissl_uota import console
from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.process import borrowed_process

if TYPE_CHECKING:
    import numpy as np
    from torch import nn
    from torch.utils.data import Dataset

    from vissl_uota.config.assignments import Assignment
    from vissl_uota.data.collection import Collection
    from vissl_uota.data.listing import ImageList
    from vissl_uota.evaluation.predicting import Prediction
    from vissl_uota.models.classifier import Classifier
    from vissl_uota.models.loading import Pretrained
    from vissl_uota.runs.run import Run

Place = str | os.PathLike[str]
Data: TypeAlias = "Place | Sequence[Place] | Dataset | Mapping[str, Dataset]"
Intensity: TypeAlias = "str | Sequence[float] | Sequence[Sequence[float]] | None"
Overrides = Mapping[str, object] | Sequence[str] | None
FORMATS = ("torchvision", "safetensors", "detectron2", "onnx")


@borrowed_process()
def train(
    config: Place,
    *,
    data: Data | None = None,
    output: Place | None = None,
    model: Place | None = None,
    teacher: Place | None = None,
    size: int | None = None,
    epochs: int | None = None,
    batch: int | None = None,
    overrides: Overrides = None,
) -> Run:
    """Train a recipe, or go on with the run in `output`. Ctrl-C saves, and raises `Stopped`.

    Args:
        config: A recipe's name, such as "pretrain/swav_uota_small", or its file.
        model: A model to start from, or an architecture of timm to start at random.
        teacher: The model to learn from, for a recipe that distils.
        size: The large views' side. The small ones keep their proportion.
        batch: The images of each process.
        overrides: Such as `{"UOTA.TAU": 200}`, or as in a command, `["config.UOTA.TAU=200"]`.
    """
    from vissl_uota.config.assignments import CALL, Assignment
    from vissl_uota.data.collection import as_given
    from vissl_uota.launch.start import start
    from vissl_uota.runs.run import Run

    paths = {"config": config, "output": output, "model": model, "teacher": teacher}
    given: list[str | Assignment] = [
        f"{k}={os.fspath(v)}" for k, v in paths.items() if v is not None
    ]
    settings = _settings(overrides, size=size, epochs=epochs, batch=batch)
    with ExitStack() as held:
        if data is not None:
            if not isinstance(found := as_given(data), tuple):
                found = held.enter_context(found.for_other_processes())
            given.append(Assignment("data", found, CALL))  # type: ignore[arg-type]
        return Run(start(given + settings))


@borrowed_process()
def inspect(
    data: Data,
    *,
    config: Place = "pretrain/swav_uota_in100",
    size: int | None = None,
    overrides: Overrides = None,
    images: int = 20_000,
    output: Place | None = None,
) -> dict[str, Any]:
    """What training `config` would read, as docs/data.md describes.

    Args:
        images: The most that are opened in each split.
        output: An .html file, which gets a sheet of sample views.
    """
    from vissl_uota.config.compose import compose_recipe
    from vissl_uota.data.collection import Collection
    from vissl_uota.report.inspection import inspect_data

    sheet = None if output is None else _path(output)
    if sheet and sheet.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"The sheet of views is a web page, so {sheet} must end in .html.")
    if isinstance(data, list | tuple) and not data:
        raise UsageError("Name the data to inspect.")
    recipe = compose_recipe([f"config={os.fspath(config)}", *_settings(overrides, size=size)])
    found = Collection(data, labelled=True)
    return inspect_data(found, recipe, _count("images", images, 20_000), sheet)


@borrowed_process()
def evaluate(
    model: Place | Sequence[Place],
    data: Data,
    *,
    split: str | None = None,
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
    knn_only: bool = False,
    shots: int | None = None,
    draws: int | None = None,
    per_class: bool = False,
) -> Any:
    """Accuracies in percent, as a dict. For a list of models, a list of dicts.

    A classifier is scored as it is, and a backbone by kNN and a linear probe. `shots` and
    `knn_only` ask for those, so with them a classifier stands for its backbone.

    Args:
        data: Labelled images, with or without splits.
        split: The one to test on, "val" or "test".
        intensity: Black and white in deep images: "auto", "full", `[least, most]`, or such a pair
            for each channel. None is the model's own range, or "auto" where it has none.
        tile: Read each image in tiles of this side. None is as the model was trained.
        shots: Learn from so many images a class, and average over `draws` choices of them.
        per_class: Add each class's accuracy, and the confusion matrix.
    """
    from vissl_uota.evaluation.comparison import compare
    from vissl_uota.evaluation.splits import DRAWS, LabelledData

    models = [model] if isinstance(model, str | os.PathLike) else list(model)
    if not models:
        raise UsageError("Name at least one model.")
    if draws is not None and shots is None:
        raise UsageError("draws are the choices of a few images a class, so they need shots.")
    shots, draws = _count("shots", shots, 0), _count("draws", draws, DRAWS)
    opened = [_opened(each, size) for each in models]
    as_it_is = ["classes" in each.description and not (shots or knn_only) for each in opened]
    labelled = (LabelledData.to_test_on if all(as_it_is) else LabelledData.find)(data, split)
    console.note(f"Reading {labelled.about}")
    fed = [
        _classifier(each, labelled.images[labelled.test_role], intensity, tile)
        if whole
        else _for_a_new_probe(each, labelled.images["train"], intensity, tile)
        for each, whole in zip(opened, as_it_is, strict=True)
    ]
    rows = compare(fed, labelled, not knn_only, shots, draws, per_class)
    if isinstance(model, str | os.PathLike):
        return rows[0]
    return [{"model": os.fspath(name), **row} for name, row in zip(models, rows, strict=True)]


@borrowed_process()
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
    """The images' paths, and their features `[images, width]`. `output` gets both as an .npz.

    A model without an intensity range scales each deep image by its own, unless given `intensity`.
    """
    import numpy as np

    from vissl_uota.data.collection import Collection
    from vissl_uota.devices import best_device
    from vissl_uota.evaluation.features import extract_features

    opened, given, device = _opened(model, size), Collection(data), best_device()
    opened = _fed(opened, images := given.announced(split), intensity, tile, fitting=False)
    network, images = opened.network.to(device), images.read_as(opened.reading)
    with _writing(output, opened, given, b"paths.npy") as file:
        found = extract_features(network, images, opened.image_size, opened.normalization, device)
        paths = [str(images.path(row)) for row in found.rows.tolist()]
        if file:
            np.savez(file, paths=np.array(paths), features=found.values.numpy())
    return paths, found.values.numpy()


@borrowed_process()
def fit_classifier(
    model: Place,
    data: Data,
    output: Place,
    *,
    split: str | None = None,
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
    shots: int | None = None,
    finetune: bool = False,
    epochs: int | None = None,
) -> Path:
    """Fit a linear probe to `data`, or its train split, and write it with the backbone as one file.

    Args:
        shots: Learn from only so many images a class.
        finetune: Then train the whole network, for so many `epochs`, and keep it if it is better.
    """
    from vissl_uota.data.collection import Collection
    from vissl_uota.evaluation.classifying import fit
    from vissl_uota.evaluation.splits import LabelledData
    from vissl_uota.models.export import describe

    if epochs is not None and not finetune:
        raise UsageError("A probe is solved exactly, so epochs need finetune.")
    shots, epochs = _count("shots", shots, 0), _count("epochs", epochs, 20 * bool(finetune))
    given = Collection(data, labelled=True)
    labelled = LabelledData.find(given, split)
    console.note(f"Reading {labelled.about}")
    opened = _for_a_new_probe(_opened(model, size), labelled.images["train"], intensity, tile)
    describe(opened)  # refuses a backbone that cannot be written, before the work
    with write_result(_path(output), opened.path, given.paths) as file:
        fit(opened, labelled, shots, epochs).write(file)
    console.say(f"Wrote {_path(output)}")
    return _path(output)


@borrowed_process()
def predict(
    classifier: Place,
    data: Data,
    output: Place | None = None,
    *,
    split: str = "all",
    intensity: Intensity = None,
) -> list[Prediction]:
    """A dict of `path`, `label` and `confidence` for each image. `output` gets them as a CSV."""
    from vissl_uota.data.collection import Collection
    from vissl_uota.evaluation.predicting import CSV_HEADER, as_csv, predictions

    opened, given = _opened(classifier), Collection(data)
    if "classes" not in opened.description:
        raise UsageError(
            f"{opened.name} is a backbone, and knows no classes. Run `classify` first."
        )
    whole = _classifier(opened, images := given.announced(split), intensity)
    with _writing(output, opened, given, CSV_HEADER) as file:
        rows = predictions(whole, images)
        if file:
            file.write(as_csv(rows))
    return rows


@borrowed_process()
def export(model: Place, format: str, output: Place, *, size: int | None = None) -> Path:
    """Write the backbone in one of `FORMATS`. "onnx" takes a classifier whole."""
    from vissl_uota.models.export import write_export
    from vissl_uota.models.onnx_export import write_onnx

    if format not in FORMATS:
        raise UsageError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    opened, file = _opened(model, size), _path(output)
    if "classes" in opened.description:
        if format != "onnx":
            console.warn("Only its backbone is written. The format onnx keeps a classifier whole.")
        else:
            _refuse_other_size(opened)
    if format == "onnx":
        console.say(f"Wrote {file}: {write_onnx(opened, file)}.")
        return file
    console.say(f"Wrote {file}: {write_export(opened, format, file)}.")
    mean, std = opened.normalization.mean, opened.normalization.std
    console.say(f"It takes {opened.image_size} pixels, with mean {mean} and std {std}.")
    if opened.reading.ranges:
        console.say(opened.reading.scaling_in_words())
    return file


@borrowed_process()
def write_report(
    run: Place,
    data: Data | None = None,
    *,
    images: int = 512,
    boxes: Place | None = None,
    teacher: Place | None = None,
) -> Path:
    """Write the run's report.html, with a sample of so many `images` of `data` or of its own.

    Their subjects are taken from `boxes` in COCO JSON, or else mapped by the model `teacher`.
    """
    from vissl_uota.data.collection import Collection
    from vissl_uota.report.page import write_page

    given = None if data is None else Collection(data)
    sources = None if boxes is None else _path(boxes), None if teacher is None else str(teacher)
    return write_page(_path(run), given, _count("images", images, 512), *sources)


@borrowed_process()
def load_backbone(model: Place) -> nn.Module:
    """A plain module in eval mode, from normalised images `[n, c, h, w]` to `[n, features]`.

    Its `pretrained_cfg` has the model's size and normalisation, in timm's form. A tensor that is
    missing or misshapen is an error.
    """
    return _opened(model).network


def _opened(model: Place, size: int | None = None) -> Pretrained:
    from vissl_uota.models.loading import open_model

    size = _count("size", size, 0)
    opened = open_model(model)
    console.note(f"Loaded {opened}")
    return opened.at_size(size) if size else opened


def _fed(
    model: Pretrained, images: ImageList, intensity: Intensity, tile: int | None, fitting: bool
) -> Pretrained:
    from vissl_uota.evaluation.feeding import fitted_to

    return fitted_to(model, images, intensity, _count("tile", tile, 0), fitting=fitting)


def _for_a_new_probe(
    model: Pretrained, images: ImageList, intensity: Intensity, tile: int | None
) -> Pretrained:
    """It sees whole images, even from a file that was written for a central crop."""
    if "classes" in model.description:
        console.note(f"Only the backbone of {model.name} is used, and not its classes.")
    whole = replace(model, reading=replace(model.reading, crop_share=None))
    return _fed(whole, images, intensity, tile, fitting=True)


def _classifier(
    model: Pretrained, images: ImageList, intensity: Intensity, tile: int | None = None
) -> Classifier:
    from vissl_uota.evaluation.feeding import fitted_to
    from vissl_uota.models.classifier import Classifier

    _refuse_other_size(model)
    if tile not in (None, model.reading.tile):
        raise UsageError(f"{model.name} was not fitted to tiles of {tile}. Give `classify` those.")
    if (whole := Classifier.of(fitted_to(model, images, intensity, adapt=False))) is None:
        raise UsageError(f"{model.name} names classes, but lacks their layer.")
    return whole


def _refuse_other_size(classifier: Pretrained) -> None:
    if (fitted := int(classifier.description["image_size"])) != classifier.image_size:
        raise UsageError(
            f"{classifier.name} was fitted at {fitted} pixels. Give `classify` the size instead."
        )


def _settings(overrides: Overrides, **shortcuts: int | None) -> list[str | Assignment]:
    from vissl_uota.config.assignments import from_python

    values: dict[str, object] = {key: each for key, each in shortcuts.items() if each is not None}
    given: list[str | Assignment] = []
    if isinstance(overrides, Mapping):
        values = {**overrides, **values}
    else:
        given += [overrides] if isinstance(overrides, str) else overrides or []
    return given + [each for key, value in values.items() for each in from_python(key, value)]


def _writing(
    output: Place | None, model: Pretrained, data: Collection, signature: bytes | None = None
) -> AbstractContextManager[BinaryIO | None]:
    if output is None:
        return nullcontext()
    return write_result(_path(output), model.path, data.paths, signature)


def _path(place: Place) -> Path:
    return Path(place).expanduser()


def _count(name: str, value: int | None, default: int) -> int:
    if value is not None and (isinstance(value, bool | float | str) or value < 1):
        raise UsageError(f"{name} must be a positive whole number, but is {value!r}.")
    return int(value or default)
