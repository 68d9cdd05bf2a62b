"""The default workflow: each image has one label, and its prediction is one row of a table."""

from collections.abc import Sequence
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.files import write_result
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.base import Task
from vissl_uota.tasks.comparison import compare
from vissl_uota.tasks.fitting import FitOptions, fit
from vissl_uota.tasks.predicting import as_csv, predictions
from vissl_uota.tasks.task_model import TaskModel, adapt_for_fitting, is_task_model, task_of
from vissl_uota.tasks.workflow import (
    DataOptions,
    Destination,
    EvalOptions,
    Row,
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
        self, models: Sequence[Pretrained], given: Collection, options: EvalOptions
    ) -> list[Row]:
        as_they_are = [is_task_model(each) and not options.backbones_only for each in models]
        if all(as_they_are):
            labelled = LabelledData.to_test_on(given, options.split, task_of(models[0]).labelled)
        else:
            labelled = LabelledData.find(given, options.split)
        console.note(f"Reading {labelled.about}")
        reading = options.intensity, options.tile
        fed = [
            TaskModel.for_images(each, labelled.images[labelled.test_role], *reading)
            if whole
            else adapt_for_fitting(each, labelled.images["train"], *reading)
            for each, whole in zip(models, as_they_are, strict=True)
        ]
        linear = not options.knn_only
        rows = compare(fed, labelled, linear, options.shots, options.draws, options.per_class)
        labelled.say_if_unfair()
        return rows

    def predict(self, model: TaskModel, images: ImageList, to: Destination) -> list[Row]:
        if to.draw:
            raise UsageError(
                f"{model.pretrained.name} is a {model.head.name}, whose predictions are a table, "
                "so there is nothing to draw. Leave out --draw."
            )
        if not to.output:
            return predictions(model, images)
        header = ",".join(["path", *model.head.columns[:2]]).encode()  # how earlier results begin
        with write_result(to.output, model.pretrained.path, to.inputs, header) as file:
            file.write(as_csv(rows := predictions(model, images)))
        return rows

    def as_text(self, model: TaskModel, images: ImageList) -> str:
        return as_csv(predictions(model, images)).decode()


TABLE = TableWorkflow()


def workflow_of(task: type[Task]) -> Workflow:
    """Return the task's own workflow, or else the default."""
    return task.workflow or TABLE
