"""The model and the images that a list was picked with, kept in a small file beside the list."""

import json
import os
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from vissl_uota import console
from vissl_uota.data.collection import as_data_argument
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.few_labels.source_run import is_trained_on
from vissl_uota.files import absolute, atomic_write
from vissl_uota.labelling.row_paths import portable, without_dots
from vissl_uota.models import hub
from vissl_uota.models.loading import Pretrained, full_name, open_model
from vissl_uota.runs.manifest import FORMAT_VERSION
from vissl_uota.runs.migrations import check_version
from vissl_uota.tasks.task_model import adapt_for_fitting


class Origin(BaseModel):
    """The arguments of the last `pick`, so that the page can suggest labels and pick again.

    Attributes:
        model: A name on huggingface.co, or a path.
        model_is_path: Which of the two it is.
        data: The paths of the images. A Dataset has none.
        masks: The images were picked to get masks, and not classes.
        boxes: They were picked to get boxes.
        annotations: The paths of the boxes that were drawn so far, if `data` does not hold them.
    """

    format_version: int = FORMAT_VERSION
    model: str
    model_is_path: bool
    data: list[str]
    split: str
    intensity: Any = None
    tile: int = 0
    size: int = 0
    masks: bool = False
    boxes: bool = False
    annotations: list[str] = []

    @classmethod
    def of(cls, model: str | os.PathLike[str], data: Any, **reading: Any) -> "Origin":
        """Build it from the arguments of `pick`."""
        given, is_path = as_data_argument(data), not hub.is_hub_name(full_name(model))
        paths = list(map(str, given)) if isinstance(given, tuple) else []
        return cls(model=os.fspath(model), model_is_path=is_path, data=paths, **reading)

    @classmethod
    def beside(cls, labels: Path) -> "Origin | None":
        """Read the origin of the list `labels`, if it has one."""
        if not (file := origin_file(labels)).exists():
            return None
        with as_usage_error(f"Cannot read {file}. Run `pick` again", OSError, ValueError):
            origin = cls.model_validate(json.loads(file.read_bytes()))
        check_version(origin.format_version, file)
        return origin._with_paths(lambda path: os.path.normpath(file.parent.resolve() / path))

    @classmethod
    def if_sound(cls, labels: Path) -> "Origin | None":
        """Like `beside`, but pass over a damaged file, which the next round replaces."""
        with suppress(UsageError):
            return cls.beside(labels)
        return None

    def write_beside(self, labels: Path) -> None:
        """Save it. Paths within the list's project are relative, so that it can be moved."""
        file = origin_file(labels)
        moved = self._with_paths(
            lambda path: str(portable(without_dots(absolute(path)), file.parent))
        )
        with as_usage_error(f"Cannot write {file}", OSError), atomic_write(file) as out:
            out.write(json.dumps(moved.model_dump(), indent=2).encode())

    def open_model(self, images: ImageList) -> Pretrained:
        """Open the model, and prepare it to read `images` as `pick` was asked to."""
        model = open_model(self.model)
        console.note(f"Loaded {model}")
        model = model.at_size(self.size) if self.size else model
        return adapt_for_fitting(model, images, self.intensity, self.tile)

    def command(
        self,
        name: str,
        labels: Path,
        model: Pretrained,
        images: ImageList,
        data: Sequence[str] = (),
    ) -> str:
        """Return the command `name` that fits `model` to the list `labels`, ready for a shell.

        Args:
            images: Those that were picked from.
            data: What to fit it to in place of the list.
        """
        named = short_path(self.model) if self.model_is_path else self.model
        words = ["vissl-uota", name, named]
        words += [word for path in data or [short_path(labels)] for word in ("--data", path)]
        if not is_trained_on(model, images):
            words += [word for path in self.data for word in ("--unlabelled", short_path(path))]
        for flag, value in (("size", self.size), ("tile", self.tile)):
            words += [f"--{flag}", str(value)] if value else []
        if self.intensity is not None:
            words += ["--range", *map(str, np.ravel(self.intensity))]
        output = labels.with_suffix(".safetensors")
        if output.resolve() == model.path.resolve():  # which would be refused
            output = output.with_stem(f"{output.stem}_new")
        return shlex.join([*words, "-o", short_path(output)])

    def _with_paths(self, change: Callable[[str], str]) -> "Origin":
        model = change(self.model) if self.model_is_path else self.model
        paths = {key: list(map(change, getattr(self, key))) for key in ("data", "annotations")}
        return self.model_copy(update={"model": model, **paths})


def short_path(path: str | Path) -> str:
    """Name a path from the working directory if it lies below, and so that it is no option."""
    path = Path(path).absolute()
    text = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    return f"./{text}" if text.startswith(("-", "~")) else text


def origin_file(labels: Path) -> Path:
    """Return the file beside a list, which for labels.csv is labels.csv.pick.json."""
    return labels.with_name(f"{labels.name}.pick.json")
