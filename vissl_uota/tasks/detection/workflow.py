"""How the commands treat a detector: boxes are its labels, and its predictions."""

from collections.abc import Callable, Sequence
from pathlib import Path

from torch import Tensor

from vissl_uota.data.boxes.boxed_images import BoxData
from vissl_uota.data.boxes.finding import find_boxes
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.base import Task
from vissl_uota.tasks.detection.comparison import compare_detectors
from vissl_uota.tasks.detection.fitting import fit_detector
from vissl_uota.tasks.detection.predicting import finder_of
from vissl_uota.tasks.detection.whole_images import boxes_at_own_size
from vissl_uota.tasks.detection.writing import boxes_as_text, write_boxes
from vissl_uota.tasks.fitting import FitOptions
from vissl_uota.tasks.task_model import TaskModel, is_task_model
from vissl_uota.tasks.workflow import (
    DataOptions,
    Destination,
    EvalOptions,
    Opened,
    Row,
    TrainingData,
    Workflow,
)


class BoxWorkflow(Workflow):
    """Learns from boxes, scores by COCO's AP, and predicts COCO JSON."""

    whole_image_outputs = {"boxes": "n, k, 4", "scores": "n, k", "labels": "n, k"}
    takes_threshold = True

    def find(self, task: type[Task], given: Collection, options: DataOptions) -> TrainingData:
        if options.classes or options.ignore is not None:
            raise UsageError(f"classes and ignore describe masks, and a {task.name} reads none.")
        data = find_boxes(given, options.split)
        return TrainingData(data, data.train.images, data.about)

    def fit(
        self,
        task: type[Task],
        model: Pretrained,
        data: BoxData,
        options: FitOptions,
        progress: Path,
    ) -> TaskModel:
        if options.suspects:
            raise UsageError("A detector doubts no label, so it writes no suspects.")
        return fit_detector(task, model, data, options, progress)

    def evaluate(
        self, models: Sequence[Opened], given: Collection, options: EvalOptions
    ) -> list[Row]:
        if backbone := next((each for each in models if not is_task_model(each)), None):
            raise UsageError(
                f"{backbone.name} is a backbone, and the others are detectors. Run `detect` on it "
                "first."
            )
        return compare_detectors(models, given, options)

    def predict(self, model: TaskModel, images: ImageList, to: Destination) -> list[Row]:
        return write_boxes(finder_of(model), images.read_as(model.pretrained.preprocessing), to)

    def as_text(self, model: TaskModel, images: ImageList) -> str:
        return self.as_text_for(model, images, Destination())

    def as_text_for(self, model: TaskModel, images: ImageList, to: Destination) -> str:
        return boxes_as_text(finder_of(model), images, to)

    def on_whole_images(
        self, model: TaskModel, levels: Tensor, as_input: Callable[[Tensor], Tensor]
    ) -> tuple[Tensor, ...]:
        return tuple(boxes_at_own_size(model, levels, as_input))
