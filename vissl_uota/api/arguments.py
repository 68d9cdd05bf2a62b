"""The types of the API's arguments, and how they are checked."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

from vissl_uota import console
from vissl_uota.detection.recognition import detector_checkpoint
from vissl_uota.errors import UsageError
from vissl_uota.file_types import is_onnx
from vissl_uota.files import write_result

if TYPE_CHECKING:
    from torch.utils.data import Dataset

    from vissl_uota.config.assignments import Assignment
    from vissl_uota.data.collection import Collection
    from vissl_uota.models.exported import Exported
    from vissl_uota.models.loading import Pretrained

Place = str | os.PathLike[str]
Data: TypeAlias = "Place | Sequence[Place] | Dataset | Mapping[str, Dataset]"
Intensity: TypeAlias = "str | Sequence[float] | Sequence[Sequence[float]] | None"
Overrides = Mapping[str, object] | Sequence[str] | None


def opened_model(model: Place, size: int | None = None) -> Pretrained:
    """Open a model, at another input `size` if one is given, and say what was loaded."""
    from vissl_uota.models.loading import open_model

    size = as_count("size", size, 0)
    if as_path(model).is_dir() and detector_checkpoint(as_path(model)):
        raise UsageError(
            f"{model} holds a detector of detectron2. `predict` runs it, and `detect --config-file "
            "FILE --eval-only` scores it. No other command takes it."
        )
    opened = open_model(model)
    console.note(f"Loaded {opened}")
    return opened.at_size(size) if size else opened


def opened_file(model: Place, size: int | None = None) -> Pretrained | Exported:
    """Open a model as `opened_model` does, or else an ONNX file."""
    if not is_onnx(as_path(model)):
        return opened_model(model, size)
    from vissl_uota.export.onnx_model import OnnxModel

    opened = OnnxModel.open(as_path(model), os.fspath(model))
    if as_count("size", size, 0) not in (0, opened.preprocessing.size):
        raise UsageError(
            f"{model} was exported at {opened.preprocessing.size} pixels, and an ONNX file's size "
            "is fixed. Leave out --size, or export it again."
        )
    console.note(f"Loaded {opened}")
    return opened


def refuse_for_features(model: Exported) -> None:
    """Refuse a task model's ONNX file where its backbone is needed."""
    if task := model.description.get("task"):
        raise UsageError(
            f"{model.name} is a {task} in ONNX, which does not give its backbone's features. Pass "
            "the task model that it was exported from."
        )


def as_settings(overrides: Overrides, **shortcuts: int | None) -> list[str | Assignment]:
    """Return the overrides, followed by the shortcuts that are given."""
    from vissl_uota.config.assignments import from_python

    values: dict[str, object] = {key: each for key, each in shortcuts.items() if each is not None}
    given: list[str | Assignment] = []
    if isinstance(overrides, Mapping):
        values = {**overrides, **values}
    else:
        given += [overrides] if isinstance(overrides, str) else overrides or []
    return given + [each for key, value in values.items() for each in from_python(key, value)]


@contextmanager
def as_recipe_arguments(
    places: Mapping[str, Place | None],
    data: Data | None,
    overrides: Overrides,
    shortcuts: Mapping[str, int | None],
) -> Iterator[list[str | Assignment]]:
    """Give what `compose_recipe` takes. Other processes can read a Dataset during the block."""
    from vissl_uota.config.assignments import CALL, Assignment
    from vissl_uota.data.collection import as_data_argument

    given: list[str | Assignment] = []
    given += [f"{key}={os.fspath(path)}" for key, path in places.items() if path is not None]
    settings = as_settings(overrides, **shortcuts)
    with ExitStack() as held:
        if data is not None:
            if not isinstance(found := as_data_argument(data), tuple):
                found = held.enter_context(found.for_other_processes())
            given.append(Assignment("data", found, CALL))  # type: ignore[arg-type]
        yield given + settings


def optional_result(
    output: Place | None,
    model: Pretrained | Exported,
    data: Collection,
    signature: bytes | None = None,
) -> AbstractContextManager[BinaryIO | None]:
    """Open `output` as `write_result` does. Without one, the block gets None."""
    if output is None:
        return nullcontext()
    return write_result(as_path(output), model.path, data.paths, signature)


def as_path(place: Place) -> Path:
    """Return a path in which `~` is the home folder."""
    return Path(place).expanduser()


def as_count(name: str, value: int | None, default: int, least: int = 1) -> int:
    """Return the whole number `value`, or `default` for None. `name` is for the refusal."""
    if value is not None and (isinstance(value, bool | float | str) or value < least):
        kind = "a positive whole number" if least else "a whole number, 0 or more"
        raise UsageError(f"{name} must be {kind}, but is {value!r}.")
    return int(value or default)
