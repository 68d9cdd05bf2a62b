"""Fitting a detector: its input is chosen, it is finetuned, and then its threshold is set."""

from pathlib import Path

import torch

from vissl_uota import console
from vissl_uota.data.boxes.boxed_images import BoxData, BoxedImages
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import how_many
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.base import Task
from vissl_uota.tasks.detection.box_roles import BoxRoles
from vissl_uota.tasks.detection.finetuning import finetune_detector
from vissl_uota.tasks.detection.input_size import chosen_strides, extremes_in_input, sized_for
from vissl_uota.tasks.detection.predicting import predicted_boxes, threshold_of
from vissl_uota.tasks.detection.scoring import best_threshold, box_figures
from vissl_uota.tasks.fitting import FitOptions
from vissl_uota.tasks.task_model import TaskModel

# An unfinished detector below this AP50 tells nothing of the scores that the finished one gives.
_LEAST_AP50 = 5.0


def fit_detector(
    task: type[Task], start: Pretrained, data: BoxData, options: FitOptions, progress: Path
) -> TaskModel:
    """Return the detector, and print how well it does. `progress` keeps its state meanwhile."""
    if isinstance(options.unlabelled, ImageList):
        console.note(
            "A detector takes only its intensity range from the unlabelled images. It learns from "
            "them through a run of pretrain/distil_dense_uota."
        )
    roles = BoxRoles.of(start, data, options.shots)
    start = sized_for(start, roles.train, options.size_given, options.tile_given)
    train = roles.train.read_as(start.preprocessing)
    model = _new_detector(task, start, train, torch.from_numpy(roles.digests))
    waiting = roles.waiting_rows()

    def test_on_waiting() -> None:
        figures = _set_threshold(model, train.only(waiting))
        console.say(
            f"As a guide, part of the way through the fit: {figures} "
            "The rest of the fit learns from these images too."
        )

    finetune_detector(model, train, options.epochs, progress, waiting, test_on_waiting)
    if roles.val:
        console.say(_set_threshold(model, roles.val, finished=True))
        return model
    console.say(
        "The finished detector is not tested, because the data has no val split with boxes."
    )
    if not waiting:
        console.say(f"No images could be held out, so its threshold is {threshold_of(model)}.")
    return model


def _new_detector(
    task: type[Task], start: Pretrained, train: BoxedImages, digests: torch.Tensor
) -> TaskModel:
    (height, width), tile = start.preprocessing.shape, start.preprocessing.tile
    extremes = extremes_in_input(start.preprocessing, train)
    strides = chosen_strides(extremes)
    console.say(
        f"It sees {f'tiles of {tile} pixels' if tile else 'whole images'} at {width} x {height}, "
        f"where most boxes measure {extremes.small:.0f} to {extremes.large:.0f} pixels, and "
        f"predicts at the stride(s) {', '.join(map(str, strides))}."
    )
    torch.manual_seed(0)
    classes = [list(each) for each in train.classes]
    settings = {"classes": classes, "shape": [height, width], "strides": strides}
    return TaskModel(start, task, settings, digests)


def _set_threshold(model: TaskModel, held_out: BoxedImages, finished: bool = False) -> str:
    """Choose the threshold on these images, and say in words how well the model does there."""
    found = dict(predicted_boxes(model, held_out.images, quiet=not finished))
    threshold = best_threshold(held_out, found) or threshold_of(model)
    figures = box_figures(held_out, found, threshold)
    ap50 = f"On {how_many(len(held_out), 'held-out image')}, AP50 is {figures['ap50']:.1f}"
    if not finished and figures["ap50"] < _LEAST_AP50:
        return f"{ap50}. That is too low to go by, so the threshold stays {threshold_of(model)}."
    model.head.get_buffer("threshold").fill_(threshold)
    if finished:
        scored = ((name, ap) for name, ap in figures["class_ap50"].items() if ap is not None)
        console.table(["class", "AP50 %"], [[name, f"{ap:.1f}"] for name, ap in scored])
    return (
        f"{ap50} ± {figures['ap50_interval']:.1f} and AP is {figures['ap']:.1f}. The threshold is "
        f"{threshold}, at which it finds {figures['recall']:.0f}% of the objects, and "
        f"{figures['precision'] or 0:.0f}% of its boxes are right."
    )
