"""Fitting a task model to labelled images."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from vissl_uota import console
from vissl_uota.api.arguments import Data, Intensity, Place, as_count, as_path, opened_model
from vissl_uota.errors import UsageError
from vissl_uota.files import is_stream, messages_kept_out_of, write_result
from vissl_uota.output_guard import TASK_MODEL_SIGNATURE
from vissl_uota.process import preserved_process_state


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


def fit_segmenter(
    model: Place,
    data: Data,
    output: Place,
    *,
    split: str | None = None,
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
    shots: int | None = None,
    epochs: int | None = None,
    unlabelled: Data | None = None,
    classes: Place | None = None,
    ignore: int | None = None,
) -> Path:
    """Fit a segmenter to images with masks, and write it with the backbone as one file.

    The arguments are those of `fit_task`, and `shots` counts masks. If the fit is stopped, the
    same call goes on from `OUTPUT.progress`.
    """
    return fit_task("segmenter", **locals())


def fit_detector(
    model: Place,
    data: Data,
    output: Place,
    *,
    split: str | None = None,
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
    shots: int | None = None,
    epochs: int | None = None,
    unlabelled: Data | None = None,
) -> Path:
    """Fit a detector to images with boxes, and write it with the backbone as one file.

    The arguments are those of `fit_task`, and `shots` counts annotated images. The size and the
    tiles are chosen from the boxes unless they are given. A stopped fit goes on as a segmenter's.
    """
    return fit_task("detector", **locals())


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
    classes: Place | None = None,
    ignore: int | None = None,
) -> Path:
    """Fit a registered task's head to `data`, or its train split, and write the task model.

    Args:
        split: The one to test on. This, `intensity` and `tile` are as in `evaluate`.
        shots: Learn from only so many images a class.
        finetune: Then train the whole network.
        epochs: The passes over the images. A classifier's probe needs none.
        unlabelled: More images to learn from, or "none". The default is those
            that the model's run was trained on. Of data with splits, only train is used.
        suspects: A CSV file, which gets a classifier's labels with how much each is in doubt.
        classes: A file that lists the classes of masks.
        ignore: The value in masks of pixels that have no class.
    """
    from vissl_uota.data.collection import Collection
    from vissl_uota.evaluation.adaptation import adapt_to_images
    from vissl_uota.models.description import describe
    from vissl_uota.tasks.base import task_named
    from vissl_uota.tasks.fitting import FitOptions
    from vissl_uota.tasks.table_workflow import workflow_of
    from vissl_uota.tasks.task_model import adapt_for_fitting
    from vissl_uota.tasks.workflow import DataOptions

    kind, given = task_named(task), Collection(data, labelled=True)
    shots, epochs = as_count("shots", shots, 0), as_count("epochs", epochs, 0)
    options = FitOptions(shots, finetune, epochs, given=given)
    options = options._replace(size_given=size is not None, tile_given=tile is not None)
    class_list = None if classes is None else as_path(classes)
    ignore = None if ignore is None else as_count("ignore", ignore, 0, least=0)
    workflow = workflow_of(kind)
    found = workflow.find(kind, given, DataOptions(split, class_list, ignore))
    console.note(f"Reading {found.about}")
    opened, tile = opened_model(model, size), as_count("tile", tile, 0)
    inputs = [*given.paths, *filter(None, [class_list])]
    if isinstance(unlabelled, str) and unlabelled == "none":
        options = options._replace(unlabelled="none")
    elif unlabelled is not None:
        pool = (more := Collection(unlabelled)).select("train")
        options, inputs = options._replace(unlabelled=pool), inputs + more.paths
        # As in `pick`, the many images choose the intensity range, which a few may not show.
        opened, intensity = adapt_to_images(opened, pool, intensity, tile), None
    opened = adapt_for_fitting(opened, found.images, intensity, tile)
    describe(opened)  # refuses a backbone that cannot be written, before the work
    output = as_path(output)
    with messages_kept_out_of(output), ExitStack() as files:
        progress = files.enter_context(_progress_file(output))
        file = files.enter_context(write_result(output, opened.path, inputs, TASK_MODEL_SIGNATURE))
        if suspects is not None:
            if as_path(suspects).resolve() == output.resolve():
                raise UsageError("The suspects and the model need different files.")
            table = write_result(as_path(suspects), opened.path, inputs, b"likelier,doubt")
            options = options._replace(suspects=files.enter_context(table))
        workflow.fit(kind, opened, found.labelled, options, progress).write(file)
    (console.note if is_stream(output) else console.say)(f"Wrote {output}")
    return output


@contextmanager
def _progress_file(output: Path) -> Iterator[Path]:
    """Name the file in which a fit may keep its state. It is removed if the block succeeds."""
    from vissl_uota.tasks.progress_file import read_progress

    if is_stream(output):  # nothing can lie beside a pipe
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "progress")
        return
    read_progress(file := output.with_name(f"{output.name}.progress"))  # refuses any other file
    yield file
    with suppress(OSError):
        file.unlink()
