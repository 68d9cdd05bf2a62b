"""Images of coloured patches with their masks, and a segmenter that is fitted to them by hand."""

from dataclasses import replace

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image

from vissl_uota.data.masks import Legend
from vissl_uota.evaluation.features import as_input
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.segmentation.task import Segmenter
from vissl_uota.tasks.task_model import TaskModel

CLASSES = ("soil", "leaf", "open water")
SHAPE = 32, 48
_COLOURS = np.array([[200, 70, 60], [60, 180, 70], [50, 80, 200]])


def patches(seed, shape, patch=24):
    """An image of patches about `patch` pixels wide, and its mask."""
    rng = np.random.default_rng(seed)
    coarse = rng.normal(size=(shape[0] // patch + 1, shape[1] // patch + 1, len(CLASSES)))
    mask = cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC).argmax(2)
    pixels = _COLOURS[mask] + rng.integers(-20, 20, (*shape, 3))
    return pixels.astype(np.uint8), mask.astype(np.uint8)


def write_masked(folder, seeds, shape=(50, 70)):
    """Images of slightly different sizes. The first rows of each mask are ignored."""
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True)
    for number, seed in enumerate(seeds):
        pixels, mask = patches(seed, (shape[0] + number, shape[1] + 3 * number))
        mask[:3] = 255
        Image.fromarray(pixels).save(folder / f"images/{seed}.png")
        Image.fromarray(mask).save(folder / f"masks/{seed}.png")
    (folder / "classes.txt").write_text("\n".join(CLASSES))
    return folder


def new_segmenter(backbone, classes=CLASSES, learnt=(), **reading):
    """An unfitted one. `reading` changes its preprocessing."""
    pretrained = open_model(backbone)
    reading |= {"size": SHAPE[0], "aspect": SHAPE[1] / SHAPE[0], "crop_share": None}
    pretrained = replace(pretrained, preprocessing=replace(pretrained.preprocessing, **reading))
    settings = {"legend": Legend.named(classes).as_json(), "shape": list(SHAPE)}
    torch.manual_seed(0)
    return TaskModel(pretrained, Segmenter, settings, torch.tensor(learnt, dtype=torch.int64))


def fitted(model, steps):
    views, masks = zip(*(patches(1000 + n, SHAPE) for n in range(64)), strict=True)
    images = as_input(views, model.pretrained.preprocessing.normalization, "cpu")
    masks = torch.from_numpy(np.stack(masks)).long()
    optimizer = torch.optim.Adam(model.train().parameters(), 0.01)
    for batch in torch.randint(len(images), (steps, 8)):
        optimizer.zero_grad()
        logits = F.interpolate(model(images[batch]), SHAPE, mode="bilinear")
        F.cross_entropy(logits, masks[batch]).backward()
        optimizer.step()
    return model.eval()


def saved(model, file):
    with file.open("wb") as out:
        model.write(out)
    return file


def read_as(segmenter, file, **reading):
    """A copy of a segmenter's file with another preprocessing, such as tiles."""
    model = TaskModel.stored_in(open_model(segmenter))
    preprocessing = replace(model.pretrained.preprocessing, **reading)
    model.pretrained = replace(model.pretrained, preprocessing=preprocessing)
    return saved(model, file)
