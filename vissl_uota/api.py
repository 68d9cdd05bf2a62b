"""The Python API, which docs/api.md describes. The commands call it too.

Each function raises `UsageError` for input that cannot work, never exits, and leaves the process
as it found it. It imports its work late, so that `--help` is instant.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

from vissl_uota import console
from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
from vissl_uota.process import preserved_process_state

if TYPE_CHECKING:
    import numpy as np
    from torch import nn
    from torch.utils.data import Dataset

    from vissl_uota.config.assignments import Assignment
    from vissl_uota.data.collection import Collection
    from vissl_uota.models.loading import Pretrained
    from vissl_uota.runs.run import Run

Place = str | os.PathLike[str]
Data: TypeAlias = "Place | Sequence[Place] | Dataset | Mapping[str, Dataset]"
Intensity: TypeAlias = "str | Sequence[float] | Sequence[Sequence[float]] | None"
Overrides = Mapping[str, object] | Sequence[str] | None
FORMATS = ("torchvision", "safetensors", "detectron2", "onnx")


@preserved_process_state()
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
    from vissl_uota.data.collection import as_data_argument
    from vissl_uota.launch.start import start
    from vissl_uota.runs.run import Run

    paths = {"config": config, "output": output, "model": model, "teacher": teacher}
    given: list[str | Assignment] = []
    given += [f"{key}={os.fspath(path)}" for key, path in paths.items() if path is not None]
    settings = _settings(overrides, size=size, epochs=epochs, batch=batch)
    with ExitStack() as held:
        if data is not None:
            if not isinstance(found := as_data_argument(data), tuple):
                found = held.enter_context(found.for_other_processes())
            given.append(Assignment("data", found, CALL))  # type: ignore[arg-type]
        return Run(start(given + settings))


@preserved_process_state()
def inspect(
    data: Data,
    *,
    config: Place = "pretrain/swav_uota_in100",
    size: int | None = None,
    overrides: Overrides = None,
    images: int = 20_000,
    output: Place | None = None,
) -> dict[str, Any]:
    """Return what training `config` would read from `data`, as docs/data.md describes.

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


@preserved_process_state()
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
    """Score a model on labelled images, and return a dict. For several, return a list of dicts.

    A task model is scored as it is, and a backbone by kNN and a linear probe. `shots` and
    `knn_only` ask for those, so with them a task model stands for its backbone.

    Args:
        data: Labelled images, with or without splits.
        split: The one to test on, "val" or "test".
        intensity: Black and white in deep images: "auto", "full", `[least, most]`, or such a pair
            for each channel. None is the model's own range, or "auto" where it has none.
        tile: Read each image in tiles of this side. None is as the model was trained.
        shots: Learn from so many images a class, and average over `draws` choices of them.
        per_class: Add each class's accuracy, and the confusion matrix.
    """
    from vissl_uota.evaluation.splits import DRAWS, LabelledData
    from vissl_uota.tasks.comparison import compare
    from vissl_uota.tasks.task_model import TaskModel, adapt_for_fitting, is_task_model, task_of

    models = [model] if isinstance(model, str | os.PathLike) else list(model)
    if not models:
        raise UsageError("Name at least one model.")
    if draws is not None and shots is None:
        raise UsageError("draws are the choices of a few images a class, so they need shots.")
    shots, draws = _count("shots", shots, 0), _count("draws", draws, DRAWS)
    opened = [_opened(each, size) for each in models]
    tile, as_backbones = _count("tile", tile, 0), bool(shots or knn_only)
    if all(map(is_task_model, opened)) and not as_backbones:
        labelled = LabelledData.to_test_on(data, split, task_of(opened[0]).labelled)
    else:
        labelled = LabelledData.find(data, split)
    console.note(f"Reading {labelled.about}")
    fed = [
        TaskModel.for_images(each, labelled.images[labelled.test_role], intensity, tile)
        if is_task_model(each) and not as_backbones
        else adapt_for_fitting(each, labelled.images["train"], intensity, tile)
        for each in opened
    ]
    rows = compare(fed, labelled, not knn_only, shots, draws, per_class)
    labelled.say_if_unfair()
    if isinstance(model, str | os.PathLike):
        return rows[0]
    return [{"model": os.fspath(name), **row} for name, row in zip(models, rows, strict=True)]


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

    opened, given, device = _opened(model, size), Collection(data), best_device()
    images = given.select(split)
    opened = adapt_to_images(opened, images, intensity, _count("tile", tile, 0), fitting=False)
    network, images = opened.network.to(device), images.read_as(opened.preprocessing)
    with _writing(output, opened, given, b"paths.npy") as file:
        found = extract_features(network, images, device)
        paths = [str(images.path(row)) for row in found.rows.tolist()]
        if file:
            np.savez(file, paths=np.array(paths), features=found.values.numpy())
    return paths, found.values.numpy()


@preserved_process_state()
def pick(
    model: Place,
    data: Data,
    count: int,
    output: Place,
    *,
    test: int = 0,
    seed: int = 0,
    split: str = "train",
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
) -> Path:
    """Add the `count` images that are most worth labelling to the list `output`, and return it.

    The list is a CSV file with the columns path, label and split. Its rows stay, and their labels
    inform the choice.

    Args:
        test: Also add so many random images, as the split val, for a fair test.
        split: The part of `data` to pick from. The other arguments are those of `evaluate`.
    """
    from vissl_uota.labelling.origin import Origin
    from vissl_uota.labelling.rounds import add_round

    count, test = _count("count", count, 0, least=0), _count("test", test, 0, least=0)
    seed = _count("seed", seed, 0, least=0)
    if not count + test:
        raise UsageError("Give a count of images to pick, or of random ones to test on.")
    reading = {"tile": _count("tile", tile, 0), "size": _count("size", size, 0)}
    origin = Origin.of(model, data, split=split, intensity=intensity, **reading)
    add_round(_path(output), origin, data, count, test, seed)
    return _path(output)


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
    unlabelled: Data | None = None,
    suspects: Place | None = None,
) -> Path:
    """Fit a linear probe to labelled images, and write it with the backbone as one file.

    The arguments are those of `fit_task`. A finetuned network is kept only if it is better.
    """
    return fit_task("classifier", **locals())


@preserved_process_state()
def fit_task(
    task: str,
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
    unlabelled: Data | None = None,
    suspects: Place | None = None,
) -> Path:
    """Fit a registered task's head to `data`, or its train split, and write the task model.

    Args:
        split: The one to test on. This, `intensity` and `tile` are as in `evaluate`.
        shots: Learn from only so many images a class.
        finetune: Then train the whole network.
        epochs: The passes over the images. A classifier's probe needs none.
        unlabelled: More images for a classifier to learn from, or "none". The default is those
            that the model's run was trained on. Of data with splits, only train is used.
        suspects: A CSV file, which gets a classifier's labels with how much each is in doubt.
    """
    from vissl_uota.data.collection import Collection
    from vissl_uota.evaluation.adaptation import adapt_to_images
    from vissl_uota.evaluation.splits import LabelledData
    from vissl_uota.models.description import describe
    from vissl_uota.tasks.base import task_named
    from vissl_uota.tasks.fitting import FitOptions, fit
    from vissl_uota.tasks.task_model import adapt_for_fitting

    kind, given = task_named(task), Collection(data, labelled=True)
    options = FitOptions(
        _count("shots", shots, 0), finetune, _count("epochs", epochs, 0), given=given
    )
    labelled = LabelledData.find(
        given, split, kind.labelled, kind.labels_are_classes, allow_unlearnt=True
    )
    console.note(f"Reading {labelled.about}")
    opened, tile = _opened(model, size), _count("tile", tile, 0)
    inputs = given.paths
    if isinstance(unlabelled, str) and unlabelled == "none":
        options = options._replace(unlabelled="none")
    elif unlabelled is not None:
        pool = (more := Collection(unlabelled)).select("train")
        options, inputs = options._replace(unlabelled=pool), inputs + more.paths
        # As in `pick`, the many images choose the intensity range, which a few may not show.
        opened, intensity = adapt_to_images(opened, pool, intensity, tile), None
    opened = adapt_for_fitting(opened, labelled.images["train"], intensity, tile)
    describe(opened)  # refuses a backbone that cannot be written, before the work
    with ExitStack() as files:
        file = files.enter_context(write_result(_path(output), opened.path, inputs))
        if suspects is not None:
            if _path(suspects).resolve() == _path(output).resolve():
                raise UsageError("The suspects and the model need different files.")
            table = write_result(_path(suspects), opened.path, inputs, b"likelier,doubt")
            options = options._replace(suspects=files.enter_context(table))
        (kind.fitter or fit)(kind, opened, labelled, options).write(file)
    console.say(f"Wrote {_path(output)}")
    return _path(output)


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

    opened, given = _opened(classifier), Collection(data)
    header = ",".join(["path", *task_of(opened).columns[:2]]).encode()  # how earlier results begin
    images = given.select(split)
    task_model = TaskModel.for_images(opened, images, intensity)
    with _writing(output, opened, given, header) as file:
        rows = predictions(task_model, images)
        if file:
            file.write(as_csv(rows))
    return rows


@preserved_process_state()
def export(
    model: Place, format: str, output: Place, *, size: int | None = None, novelty: bool = False
) -> Path:
    """Write the backbone in one of `FORMATS`. The format "onnx" takes a task model whole.

    `novelty` gives a classifier's ONNX file a second output, as in `predict`.
    """
    from vissl_uota.tasks.task_model import is_task_model

    if format not in FORMATS:
        raise UsageError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if novelty and format != "onnx":
        raise UsageError(f"Only the format onnx can give novelty. {format} holds just a backbone.")
    opened, file = _opened(model, size), _path(output)
    options = {"novelty": True} if novelty else {}
    how = import_module(f"vissl_uota.export.{format}").write(opened, file, **options)
    console.say(f"Wrote {file}: {how}.")
    if format != "onnx":  # which holds its own preprocessing
        console.say(opened.preprocessing.in_words())
        if is_task_model(opened):
            console.warn("Only its backbone is written. The format onnx keeps its head too.")
    return file


@preserved_process_state()
def write_report(
    run: Place,
    data: Data | None = None,
    *,
    images: int = 512,
    boxes: Place | None = None,
    teacher: Place | None = None,
) -> Path:
    """Write the run's report.html, with a sample of so many `images` of `data` or of its own.

    Their subjects are taken from `boxes` (COCO JSON or YOLO), or else mapped by `teacher`.
    """
    from vissl_uota.data.collection import Collection
    from vissl_uota.report.page import write_page

    given = None if data is None else Collection(data)
    sources = None if boxes is None else _path(boxes), None if teacher is None else str(teacher)
    return write_page(_path(run), given, _count("images", images, 512), *sources)


@preserved_process_state()
def load_backbone(model: Place) -> nn.Module:
    """Return a plain module in eval mode, from normalised images `[n, c, h, w]` to `[n, features]`.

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


def _count(name: str, value: int | None, default: int, least: int = 1) -> int:
    if value is not None and (isinstance(value, bool | float | str) or value < least):
        kind = "a positive whole number" if least else "a whole number, 0 or more"
        raise UsageError(f"{name} must be {kind}, but is {value!r}.")
    return int(value or default)
