"""The one fitting loop: a task's head on the frozen backbone, or both together."""

from functools import partial
from typing import BinaryIO, Literal, NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.batch import image_rng
from vissl_uota.data.views.crops import Crop, cut
from vissl_uota.devices import best_device
from vissl_uota.errors import UotaError, UsageError
from vissl_uota.evaluation.features import as_input, pool_tiles
from vissl_uota.evaluation.reading import read_batches
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.base import Example, Task
from vissl_uota.tasks.scoring import score_task_model, unseen_by
from vissl_uota.tasks.task_model import TaskModel

EPOCHS = 20
_BATCH, _LEAST_TILED_IMAGES = 32, 4
_LEAST_SIDE = 0.7  # of a view's box, as a share of the image's
# AdamW's for finetuning. Networks without batch norm, such as ViTs, need the lower one.
_RATE, _RATE_WITHOUT_BATCH_NORM = 1e-4, 1e-5
# Images to learn from without labels: these, those that the model's run was trained on, or none.
Unlabelled: TypeAlias = ImageList | Literal["run", "none"]


class FitOptions(NamedTuple):
    """What the user has asked for. Zero is not given.

    Attributes:
        given: All that was passed as the labelled data.
        suspects: Gets a table of how likely each label is to be wrong.
        size_given: The user chose the model's input size, so the fit must keep it.
        tile_given: The same for its tiles.
    """

    shots: int = 0
    finetune: bool = False
    epochs: int = 0
    unlabelled: Unlabelled = "run"
    given: Collection | None = None
    suspects: BinaryIO | None = None
    size_given: bool = False
    tile_given: bool = False


def fit(
    task: type[Task], pretrained: Pretrained, data: LabelledData, options: FitOptions
) -> TaskModel:
    """Fit a task's head to "train", finetune if asked, and print the score on "val"."""
    if options.shots:
        raise UsageError(f"shots counts the images of a class, and {task.name} has no classes.")
    if isinstance(options.unlabelled, ImageList) or options.suspects:
        raise UsageError(f"{task.name} learns only from labelled images, and doubts no label.")
    data = data.read_as(pretrained.preprocessing).distinct()
    images, epochs = data.images["train"], options.epochs or EPOCHS
    settings = task.settings_for([Example.of(images, row) for row in range(len(images))])
    torch.manual_seed(0)
    model = TaskModel(pretrained, task, settings, torch.from_numpy(data.digests))
    if model.finetuned and "val" in data.images:
        data = unseen_by(pretrained, model.learnt, data)
    model.backbone.requires_grad_(False)
    train(model, images, epochs, finetune=False)
    if options.finetune:
        model.backbone.requires_grad_(True)
        train(model, images, epochs, finetune=True)
    if "val" in data.images:
        figures, _ = score_task_model(model, data.images["val"])
        console.say(f"Held out: {', '.join(f'{k} {value}' for k, value in figures.items())}")
    else:
        console.say("It is not tested, because the data has no val split.")
    return model


def train(
    model: TaskModel, images: ImageList, epochs: int, finetune: bool, weights: Tensor | None = None
) -> None:
    """Descend on the task's loss with AdamW, over random boxes of the images.

    The backbone stays in eval mode, because a few images would spoil batch norm's statistics. No
    image is mirrored, because that could change its label.

    Args:
        finetune: The backbone is trained too, so all weights get its low rate (Kumar et al.,
            2022). Otherwise the caller has frozen it.
        weights: `[images]`, each one's weight in the loss.
    """
    device, (tiles, owners) = best_device(), images.tiled()
    firsts = np.searchsorted(owners, np.arange(len(images) + 1)).tolist()
    batch = max(_LEAST_TILED_IMAGES, _BATCH * len(images) // len(tiles))
    steps = epochs * -(-len(images) // batch)
    weights = torch.ones(len(images)) if weights is None else weights
    model.to(device).head.train()
    model.finetuned |= finetune
    optimizer = torch.optim.AdamW(model.parameters(), _rate(model, finetune), weight_decay=0.0)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min(10 * (step + 1) / steps, 1 - step / steps)
    )
    with console.progress_bar() as bar:
        progress = bar.add_task("finetuning" if finetune else "fitting the head", total=steps)
        for epoch in range(epochs):
            order = torch.randperm(len(images), generator=torch.Generator().manual_seed(epoch))
            spans = [range(firsts[row], firsts[row + 1]) for row in order.tolist()]
            draw = partial(_draw_views, tiles, spans, epoch)
            for rows, drawn in read_batches(images.only(order.tolist()), draw, batch, quiet=True):
                outputs = _outputs(model, [views for views, _ in drawn], device)
                targets = torch.stack([model.head.target(example) for _, example in drawn])
                losses = model.head.loss(outputs, targets.to(device))
                optimizer.zero_grad()
                (losses * weights[order[rows]].to(device)).mean().backward()
                torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                bar.advance(progress)
    model.eval()
    if not all(each.isfinite().all() for each in model.parameters()):
        cure = "Leave out finetuning" if finetune else "Lower the task's learning_rate"
        raise UotaError(f"{'Finetuning' if finetune else 'Fitting the head'} diverged. {cure}.")


def _rate(model: TaskModel, finetune: bool) -> float:
    if not finetune:
        return model.head.learning_rate
    normed = any(isinstance(layer, torch.nn.BatchNorm2d) for layer in model.backbone.modules())
    return _RATE if normed else _RATE_WITHOUT_BATCH_NORM


def _outputs(model: TaskModel, images: list[list[np.ndarray]], device: torch.device) -> Tensor:
    """Each image is a list of its tiles. Many tiles are computed twice, to bound the memory."""
    preprocessing = model.pretrained.preprocessing
    views = [view for tiles in images for view in tiles]
    batch = as_input(views, preprocessing.normalization, device)
    if not preprocessing.tile:
        return model(batch)
    parts = [checkpoint(model.backbone, part, use_reentrant=False) for part in batch.split(_BATCH)]
    by_image = torch.cat(parts).split([len(tiles) for tiles in images])
    pooled = [pool_tiles(features, [model.head.tile_pooling]) for features in by_image]
    return model.from_pooled(torch.cat(pooled))


def _draw_views(
    tiles: ImageList, spans: list[range], epoch: int, images: ImageList, row: int
) -> tuple[list[np.ndarray], Example]:
    """Cut a random box from the image, or from each tile, and squeeze it as `predict` does."""
    views, example, preprocessing = [], Example.of(images, row), tiles.preprocessing
    for number in spans[row]:
        rng = image_rng(0, epoch, number)
        with tiles.open(number) as photo:
            sides = photo.width, photo.height
            width, height = (max(1, round(side * rng.uniform(_LEAST_SIDE, 1))) for side in sides)
            left, top = rng.randint(0, photo.width - width), rng.randint(0, photo.height - height)
            box = Crop(left, top, width, height, preprocessing.size, preprocessing.aspect)
            views += cut(photo, [box], preprocessing.interpolation)
    if not preprocessing.tile:
        example = example._replace(box=box.as_shares(*sides))
    return views, example
