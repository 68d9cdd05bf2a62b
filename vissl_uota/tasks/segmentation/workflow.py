"""How the commands treat a segmenter: masks are its labels, and its predictions."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import MaskData, find_masks
from vissl_uota.errors import UsageError
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.base import Task
from vissl_uota.tasks.fitting import FitOptions
from vissl_uota.tasks.segmentation.comparison import compare_segmenters
from vissl_uota.tasks.segmentation.fitting import fit_segmenter
from vissl_uota.tasks.segmentation.predicting import predicted_masks
from vissl_uota.tasks.segmentation.whole_images import logits_at_own_size
from vissl_uota.tasks.segmentation.writing import refuse_to_print, write_masks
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


class MaskWorkflow(Workflow):
    """Learns from masks, scores by IoU, and predicts a folder of masks."""

    whole_image_outputs = {"masks": "n, height, width", "logits": "n, classes, height, width"}

    def find(self, task: type[Task], given: Collection, options: DataOptions) -> TrainingData:
        data = find_masks(given, options.split, options.classes, options.ignore)
        return TrainingData(data, data.train.images, data.about)

    def fit(
        self,
        task: type[Task],
        model: Pretrained,
        data: MaskData,
        options: FitOptions,
        progress: Path,
    ) -> TaskModel:
        if options.suspects:
            raise UsageError("A segmenter doubts no label, so it writes no suspects.")
        return fit_segmenter(task, model, data, options, progress)

    def evaluate(
        self, models: Sequence[Opened], given: Collection, options: EvalOptions
    ) -> list[Row]:
        if backbone := next((each for each in models if not is_task_model(each)), None):
            raise UsageError(
                f"{backbone.name} is a backbone, and the others are segmenters. Run `segment` on "
                "it first, or pass --shots to compare the backbones of all."
            )
        return compare_segmenters(models, given, options)

    def predict(self, model: TaskModel, images: ImageList, to: Destination) -> list[Row]:
        return write_masks(model.pretrained, partial(predicted_masks, model), images, to)

    def as_text(self, model: TaskModel, images: ImageList) -> str:
        refuse_to_print(model.pretrained)

    def on_whole_images(
        self, model: TaskModel, levels: Tensor, as_input: Callable[[Tensor], Tensor]
    ) -> tuple[Tensor, ...]:
        logits = logits_at_own_size(model, levels, as_input)
        return logits.argmax(1).to(torch.uint8), logits
