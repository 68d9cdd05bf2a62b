"""The default workflow: each image has one label, and its prediction is one row of a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.models.exported import Exported
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.base import Task
from vissl_uota.tasks.comparison import compare
from vissl_uota.tasks.fitting import FitOptions, fit
from vissl_uota.tasks.predicting import predictions
from vissl_uota.tasks.table_writing import as_csv, write_table
from vissl_uota.tasks.task_model import (
    TaskModel,
    adapt_for_fitting,
    is_task_model,
    ready_for,
    task_of,
)
from vissl_uota.tasks.workflow import (
    DataOptions,
    Destination,
    EvalOptions,
    Opened,
    Row,
    Scored,
    TrainingData,
    Workflow,
)


class TableWorkflow(Workflow):
    """Takes labels from class folders or a list's column, and writes predictions as CSV."""

    def find(self, task: type[Task], given: Collection, options: DataOptions) -> TrainingData:
        if options.classes or options.ignore is not None:
            raise UsageError(f"classes and ignore describe masks, and a {task.name} reads none.")
        labelled = LabelledData.find(
            given, options.split, task.labelled, task.labels_are_classes, allow_unlearnt=True
        )
        return TrainingData(labelled, labelled.images["train"], labelled.about)

    def fit(
        self,
        task: type[Task],
        model: Pretrained,
        data: LabelledData,
        options: FitOptions,
        progress: Path,
    ) -> TaskModel:
        return (task.fitter or fit)(task, model, data, options)

    def evaluate(
        self, models: Sequence[Opened], given: Collection, options: EvalOptions
    ) -> list[Row]:
        as_they_are = [is_task_model(each) and not options.backbones_only for each in models]
        if all(as_they_are):
            labelled = LabelledData.to_test_on(given, options.split, task_of(models[0]).labelled)
        else:
            labelled = LabelledData.find(given, options.split)
        console.note(f"Reading {labelled.about}")
        reading = options.intensity, options.tile
        fed = [
            ready_for(each, labelled.images[labelled.test_role], *reading)
            if whole
            else _as_backbone(each, labelled.images["train"], options)
            for each, whole in zip(models, as_they_are, strict=True)
        ]
        rows = compare(fed, labelled, options)
        labelled.say_if_unfair()
        return rows

    def predict(self, model: TaskModel, images: ImageList, to: Destination) -> list[Row]:
        predict = partial(predictions, model, images)
        return write_table(model.pretrained, model.head.columns, predict, to)

    def as_text(self, model: TaskModel, images: ImageList) -> str:
        return as_csv(predictions(model, images)).decode()


def _as_backbone(model: Opened, images: ImageList, options: EvalOptions) -> Scored:
    if isinstance(model, Exported):
        whole = replace(model, preprocessing=replace(model.preprocessing, crop_share=None))
        return whole.for_images(images, options.intensity, options.tile)
    return adapt_for_fitting(model, images, options.intensity, options.tile)


TABLE = TableWorkflow()


def workflow_of(task: type[Task]) -> Workflow:
    """Return the task's own workflow, or else the default."""
    return task.workflow or TABLE
