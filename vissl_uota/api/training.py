"""Pretraining, and looking at its data and its result."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vissl_uota.api.arguments import (
    Data,
    Overrides,
    Place,
    as_count,
    as_path,
    as_recipe_arguments,
    as_settings,
)
from vissl_uota.errors import UsageError
from vissl_uota.process import preserved_process_state

if TYPE_CHECKING:
    from vissl_uota.runs.run import Run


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
    from vissl_uota.launch.start import start
    from vissl_uota.runs.run import Run

    places = {"config": config, "output": output, "model": model, "teacher": teacher}
    shortcuts = {"size": size, "epochs": epochs, "batch": batch}
    with as_recipe_arguments(places, data, overrides, shortcuts) as arguments:
        return Run(start(arguments))


@preserved_process_state()
def inspect(
    data: Data,
    *,
    config: Place = "pretrain/swav_uota_in100",
    size: int | None = None,
    overrides: Overrides = None,
    images: int = 20_000,
    output: Place | None = None,
    classes: Place | None = None,
    ignore: int | None = None,
) -> dict[str, Any]:
    """Return what training `config` would read from `data`, as docs/data.md describes.

    Args:
        images: The most that are opened in each split.
        output: An .html file, which gets a sheet of sample views, and of the masks or boxes.
        classes: The masks' class list, as docs/masks.md describes.
        ignore: The value of their pixels that belong to no class.
    """
    from vissl_uota.config.compose import compose_recipe
    from vissl_uota.data.collection import Collection
    from vissl_uota.report.inspection import inspect_data

    sheet = None if output is None else as_path(output)
    if sheet and sheet.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"The sheet of views is a web page, so {sheet} must end in .html.")
    if isinstance(data, list | tuple) and not data:
        raise UsageError("Name the data to inspect.")
    recipe = compose_recipe([f"config={os.fspath(config)}", *as_settings(overrides, size=size)])
    found = Collection(data, labelled=True)
    listed = None if classes is None else as_path(classes)
    return inspect_data(found, recipe, as_count("images", images, 20_000), sheet, listed, ignore)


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

    Their subjects are taken from the annotations `boxes`, or else mapped by `teacher`.
    """
    from vissl_uota.data.collection import Collection
    from vissl_uota.report.page import write_page

    given = None if data is None else Collection(data)
    sources = None if boxes is None else as_path(boxes), None if teacher is None else str(teacher)
    return write_page(as_path(run), given, as_count("images", images, 512), *sources)
