"""Scenes of red and green rectangles, and a stand-in for a network that finds them exactly."""

import json
from dataclasses import replace

import numpy as np
import torch
from PIL import Image

from vissl_uota.models.loading import open_model
from vissl_uota.tasks.detection.task import Detector
from vissl_uota.tasks.task_model import TaskModel

CLASSES = [[3, "red"], [7, "green"]]
SHAPE = 32, 48


def rectangles(seed, shape, largest=8):
    """Pixels, corners and labels. No two rectangles touch, and each has its own brightness."""
    rng, pixels, boxes, labels = (
        np.random.default_rng(seed),
        np.zeros((*shape, 3), np.uint8),
        [],
        [],
    )
    for level in rng.permutation(np.arange(170, 250))[: shape[0] * shape[1] // 300]:
        height, width = rng.integers(largest // 2, largest + 1, 2)
        top, left = rng.integers(shape[0] - height + 1), rng.integers(shape[1] - width + 1)
        if not pixels[
            max(0, top - 4) : top + height + 4, max(0, left - 4) : left + width + 4
        ].any():
            labels.append(int(rng.integers(2)))
            pixels[top : top + height, left : left + width, labels[-1]] = level
            boxes.append([left, top, left + width, top + height])
    return pixels, np.array(boxes, np.float32).reshape(-1, 4), np.array(labels, np.int64)


def find_rectangles(model, images):
    """Stands for `TaskModel.forward`. A bright pixel's box is the bright run through it.

    So of a rectangle that a tile cuts, it gives the part. The score is the brightness.
    """
    normalization = model.pretrained.preprocessing.normalization
    mean, std = (torch.tensor(each) for each in (normalization.mean, normalization.std))
    colours = (images.permute(0, 2, 3, 1) * std + mean)[..., :2]
    bright = colours.amax(3) > 0.55
    left, right = _runs(bright)
    top, bottom = (each.transpose(1, 2) for each in _runs(bright.transpose(1, 2)))
    scores = torch.where(colours > 0.55, colours, 0)
    return torch.cat([torch.stack([left, top, right, bottom], 3), scores], 3).flatten(1, 2)


def _runs(bright):
    places, dark = torch.arange(bright.shape[2]).float(), ~bright[:, :, None]
    starts = torch.where(dark & (places < places[:, None]), places + 1, 0).amax(3)
    return starts, torch.where(dark & (places > places[:, None]), places, len(places)).amin(3)


def write_detector(backbone, file, learnt=(), classes=CLASSES, threshold=0.8, **reading):
    """One with random weights and scores of all sizes. `reading` changes its preprocessing."""
    pretrained = open_model(backbone).with_channels(reading.get("channels", 3))
    reading |= {"size": SHAPE[0], "aspect": SHAPE[1] / SHAPE[0], "crop_share": None}
    pretrained = replace(pretrained, preprocessing=replace(pretrained.preprocessing, **reading))
    settings = {"classes": classes, "shape": list(SHAPE), "strides": [4, 8]}
    torch.manual_seed(0)
    model = TaskModel(pretrained, Detector, settings, torch.tensor(learnt, dtype=torch.int64))
    with torch.no_grad():
        for name, weight in model.head.named_parameters():
            if weight.ndim == 4:
                torch.nn.init.kaiming_normal_(weight)
                weight *= 0.1 if "bbox_reg" in name else 1
        noise = torch.randn(8, pretrained.preprocessing.channels, *SHAPE)
        torch.optim.swa_utils.update_bn([noise], model)
    model.eval().head.threshold.fill_(threshold)
    with file.open("wb") as out:
        model.write(out)
    return file


def write_annotated(folder, seeds, shape=(70, 100)):
    """Images with their COCO JSON, which is returned. Its ids are not the detector's.

    The annotator was sloppy, so that the stand-in's AP is neither 0 nor 100.
    """
    (folder / "images").mkdir(parents=True)
    images, annotations, rng = [], [], np.random.default_rng(0)
    for number, seed in enumerate(seeds):
        pixels, boxes, labels = rectangles(seed, shape)
        Image.fromarray(pixels).save(folder / f"images/{seed}.png")
        size = {"height": shape[0], "width": shape[1]}
        images.append({"id": 50 + 2 * number, "file_name": f"images/{seed}.png", **size})
        for box, label in zip(boxes[2:], labels[2:], strict=True):
            x, y, w, h = map(
                float, (*box[:2], *(box[2:] - box[:2]) * rng.choice([0.5, 0.75, 1], 2))
            )
            where = {"image_id": images[-1]["id"], "bbox": [x, y, w, h], "area": w * h}
            kind = {"category_id": (12, 5)[label], "iscrowd": int(rng.random() < 0.1)}
            annotations.append({"id": len(annotations) + 1, **where, **kind})
    categories = [{"id": 5, "name": "green"}, {"id": 12, "name": "red"}]
    content = {"images": images, "categories": categories, "annotations": annotations}
    (folder / "boxes.json").write_text(json.dumps(content))
    return folder / "boxes.json"
