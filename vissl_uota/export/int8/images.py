"""The images that calibrate an int8 file, those that choose its layers, and those that check it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Shape, shape_of
from vissl_uota.errors import UsageError, how_many
from vissl_uota.evaluation.duplicates import new_rows, pixel_digests
from vissl_uota.export.onnx_file import OnnxFile
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.class_predictions import UNKNOWN_ABOVE
from vissl_uota.tasks.task_model import TaskModel, is_task_model

FEWEST_IMAGES = 16  # in each role
# Calibration holds a layer's maps of all its images at once, so their pixels are limited.
_PIXELS, _MOST_VIEWS = 3_000_000, 256
_CHOSEN_BY, _CHECKED_ON = 1.5, 4  # times the images that calibrate
_LONGEST_SIDE = 1024  # of an image that a file takes whole, since it holds all its outputs
_LOOKED_AT, _MOSTLY = 32, 0.9


class Roles(NamedTuple):
    """Readable images. None is in two roles, not even as a copy."""

    calibration: ImageList
    choice: ImageList
    check: ImageList

    @classmethod
    def of(cls, given: Collection, model: Pretrained) -> "Roles":
        """Check on the val or test split, or else on training images that are set aside."""
        preprocessing = model.preprocessing
        views = int(np.clip(_PIXELS // math.prod(preprocessing.shape), FEWEST_IMAGES, _MOST_VIEWS))
        most_chosen, most_checked = int(_CHOSEN_BY * views), _CHECKED_ON * views

        def distinct(
            images: ImageList, most: int, taken: np.ndarray
        ) -> tuple[ImageList, np.ndarray]:
            sample = images.sample(most).read_as(preprocessing)
            digests = pixel_digests(sample) if len(sample) else taken[:0]
            return sample.only(new_rows(digests, taken)), digests

        train, held_out = training_part(given), [s for s in given.splits if s != "train"]
        check = given.images(held_out[0]) if held_out else train.only([])
        check, taken = distinct(check, most_checked, np.zeros(0, np.int64))
        sets_aside = len(check) < FEWEST_IMAGES
        pool, _ = distinct(train, views + most_chosen + sets_aside * most_checked, taken)
        if len(pool) < (needed := (2 + sets_aside) * FEWEST_IMAGES):
            outside = " outside its val and test splits" if len(train) < len(given.images()) else ""
            raise UsageError(
                f"int8 needs at least {needed} images that look different to the model, to "
                f"calibrate and check a file, and {given} has {len(pool)}{outside}. They need no "
                "labels."
            )
        if sets_aside:
            aside = min(most_checked, max(len(pool) // 3, len(pool) - views - most_chosen))
            check, pool = pool.only(range(aside)), pool.only(range(aside, len(pool)))
        first = min(views, len(pool) - max(FEWEST_IMAGES, len(pool) // 3))
        roles = cls(
            pool.only(range(first)), pool.only(range(first, len(pool))[:most_chosen]), check
        )
        console.note(
            f"Calibrating on {how_many(first, 'image')} of {given}, choosing the layers on "
            f"{len(roles.choice):,} others, and checking on {len(check):,} "
            f"{'more' if sets_aside else f'of its {held_out[0]} split'}"
        )
        return roles


def training_part(given: Collection) -> ImageList:
    """Return the images that are in no val or test split."""
    if given.splits and "train" not in given.splits:
        return given.images().only([])
    images = given.images("train")
    return images.of_entries(each for each in images.entries() if each.split in ("", "train"))


@torch.no_grad()
def refuse_unknown_images(model: Pretrained, images: ImageList) -> None:
    """A file that is calibrated and checked on foreign images may fail on the model's own."""
    if not is_task_model(model) or (task_model := TaskModel.stored_in(model)).head.why_no_novelty():
        return
    batches = task_model.feature_batches(images.sample(_LOOKED_AT))
    novelties = np.concatenate([task_model.head.novelty(each).cpu() for _, each in batches])
    task_model.cpu()
    if (share := np.mean(novelties > UNKNOWN_ABOVE)) >= _MOSTLY:
        raise UsageError(
            f"{share:.0%} of the images of {images} are unknown to {model.name}, so they cannot "
            "calibrate it. Pass images like those that it was fitted to."
        )


def calibration_batches(file: OnnxFile, images: ImageList) -> list[np.ndarray]:
    """Return the file's input for `images`. Of those that it reads in tiles, it is a few tiles."""
    tile, random = file.preprocessing.tile, np.random.default_rng(0)
    if not tile:
        return list(batches(file, images))
    views = min(_MOST_VIEWS, _PIXELS // math.prod(file.preprocessing.shape))
    shape, count = shape_of(tile, file.preprocessing.aspect), max(1, views // len(images))
    if file.takes_whole_images:
        whole = (batch for _, batch in file.inputs(images, quiet=True))
        return [np.vstack([_part(each, shape, random) for _ in range(count)]) for each in whole]
    return [random.permutation(tiles)[:count] for tiles in batches(file, images)]


def batches(file: OnnxFile, images: ImageList) -> Iterator[np.ndarray]:
    """Yield the file's input for `images`. A very large one is cut or shrunk, alike every time."""
    preprocessing, random = file.preprocessing, np.random.default_rng(0)
    for _, batch in file.inputs(images, quiet=True):
        if not file.takes_whole_images:
            yield batch
        elif preprocessing.tile:
            side = max(_LONGEST_SIDE, 2 * preprocessing.tile)
            yield _part(batch, (side, side), random)
        else:
            yield _shrunk(batch, max(_LONGEST_SIDE, 2 * max(preprocessing.shape)))


def _part(batch: np.ndarray, shape: Shape, random: np.random.Generator) -> np.ndarray:
    top, left = random.integers(np.maximum(np.subtract(batch.shape[1:3], shape), 0) + 1)
    return batch[:, top : top + shape[0], left : left + shape[1]].copy()


def _shrunk(batch: np.ndarray, side: int) -> np.ndarray:
    """Average blocks of pixels, as long as the longer side stays at least `side`."""
    count, height, width, _ = batch.shape
    if (step := min(max(height, width) // side, height, width)) < 2:
        return batch
    rows, columns = height // step, width // step
    blocks = batch[:, : rows * step, : columns * step].reshape(count, rows, step, columns, step, -1)
    means = blocks.mean((2, 4), np.float32)
    return means.round().astype(np.uint8) if batch.dtype == np.uint8 else means
