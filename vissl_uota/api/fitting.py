"""Fitting a task model to labelled images."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

from vissl_uota import console
from vissl_uota.api.arguments import Data, Intensity, Place, as_count, as_path, opened_model
from vissl_uota.errors import UsageError
from vissl_uota.files import write_result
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
        as_count("shots", shots, 0), finetune, as_count("epochs", epochs, 0), given=given
    )
    labelled = LabelledData.find(
        given, split, kind.labelled, kind.labels_are_classes, allow_unlearnt=True
    )
    console.note(f"Reading {labelled.about}")
    opened, tile = opened_model(model, size), as_count("tile", tile, 0)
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
        file = files.enter_context(write_result(as_path(output), opened.path, inputs))
        if suspects is not None:
            if as_path(suspects).resolve() == as_path(output).resolve():
                raise UsageError("The suspects and the model need different files.")
            table = write_result(as_path(suspects), opened.path, inputs, b"likelier,doubt")
            options = options._replace(suspects=files.enter_context(table))
        (kind.fitter or fit)(kind, opened, labelled, options).write(file)
    console.say(f"Wrote {as_path(output)}")
    return as_path(output)
