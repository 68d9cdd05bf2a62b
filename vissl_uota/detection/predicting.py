"""A finetuned detector of detectron2 on new images, in the form that `predict` writes and draws."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode
from detectron2.data import detection_utils
from detectron2.data import transforms as T
from detectron2.evaluation.coco_evaluation import instances_to_coco_json
from detectron2.modeling import build_model
from detectron2.structures import Instances
from torch import nn

from vissl_uota import console
from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.data.listing import ImageList
from vissl_uota.detection.drawing import draw_masks_and_keypoints
from vissl_uota.detection.labels import Labels
from vissl_uota.detection.recognition import CONFIG, LAST
from vissl_uota.detection.starting_weights import checked_against
from vissl_uota.detection.stored_detector import StoredConfig, detector_tensors
from vissl_uota.detection.trainer import resizable
from vissl_uota.devices import best_device
from vissl_uota.errors import UsageError, how_many
from vissl_uota.evaluation.reading import read_batches
from vissl_uota.models.weight_files import WeightsFile, load_strictly
from vissl_uota.tasks.detection.detections import Detections
from vissl_uota.tasks.detection.writing import BoxFinder, Finding, boxes_as_text, write_boxes
from vissl_uota.tasks.workflow import Destination, Row

THRESHOLD = 0.5  # as in detectron2's demo


def predict(checkpoint: Path, images: ImageList, intensity: Any, to: Destination) -> list[Row]:
    """Write and draw what the detector finds, and return it by image, as `write_boxes` does."""
    own = [*map(checkpoint.with_name, (CONFIG, LAST, "log.txt")), *checkpoint.parent.glob("*.pth")]
    to = to._replace(inputs=[*to.inputs, *own])
    return write_boxes(*_open_detector(checkpoint, images, intensity, to), to)


def as_text(checkpoint: Path, images: ImageList, intensity: Any, to: Destination) -> str:
    """Return the COCO JSON that `predict` would write."""
    return boxes_as_text(*_open_detector(checkpoint, images, intensity, to), to)


def _open_detector(
    checkpoint: Path, images: ImageList, intensity: Any, to: Destination
) -> tuple[BoxFinder, ImageList]:
    """Rebuild the detector from its folder. Return it, and `images` as it reads them."""
    stored, tensors = StoredConfig(checkpoint), detector_tensors(WeightsFile(checkpoint))
    if not tensors:
        raise UsageError(f"{checkpoint} is no finetuned R-CNN: it has no weights for roi_heads.")
    cfg = stored.cfg
    if cfg.INPUT.FORMAT != "RGB":
        raise UsageError(f"{checkpoint} reads {cfg.INPUT.FORMAT}, so `detect` has not trained it.")
    cfg.MODEL.DEVICE = best_device().type
    if to.threshold is not None:  # masks for weaker boxes would be made in vain
        least = THRESHOLD if to.threshold == "auto" else to.threshold
        cfg.MODEL.ROI_HEADS.SCORE_THRESH_TEST = least - 1e-6
    load_strictly(detector := build_model(cfg).eval(), tensors, checkpoint)
    labels = _labels(stored, checkpoint)
    console.note(f"Loaded a detector of {how_many(len(labels.classes), 'class')} from {checkpoint}")
    preprocessing = checked_against(images, stored.preprocessing, checkpoint, intensity)
    extras = {"keypoints": labels.keypoints} if cfg.MODEL.KEYPOINT_ON else {}
    find, draw = partial(_findings, cfg, detector), draw_masks_and_keypoints
    finder = BoxFinder(find, labels.classes, THRESHOLD, checkpoint, draw, extras)
    return finder, images.read_as(preprocessing)


def _labels(stored: StoredConfig, checkpoint: Path) -> Labels:
    """Return the names of the detector's outputs, or numbers where its folder lacks them."""
    model = stored.cfg.MODEL
    classes, keypoints = stored.labels or ([], [])
    if len(classes) != (count := model.ROI_HEADS.NUM_CLASSES):
        console.warn(f"{checkpoint.parent} lacks the classes' names, so they are numbered from 1.")
        classes = [BoxClass(number, str(number)) for number in range(1, count + 1)]
    if model.KEYPOINT_ON and len(keypoints) != (count := model.ROI_KEYPOINT_HEAD.NUM_KEYPOINTS):
        console.note(f"{checkpoint.parent} lacks the keypoints' names, so they are numbered.")
        keypoints = list(map(str, range(count)))
    return Labels(classes, keypoints)


def _findings(cfg: CfgNode, detector: nn.Module, images: ImageList) -> Iterator[Finding]:
    resize = T.AugmentationList(detection_utils.build_augmentation(cfg, is_train=False))
    for (row,), (record,) in read_batches(images, partial(_record, resize), per_batch=1):
        with torch.no_grad(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "torch.meshgrid")  # of a call in detectron2
            (found,) = detector([record])
        yield _finding(row, found["instances"].to("cpu"))


def _record(resize: T.Augmentation, images: ImageList, row: int) -> dict[str, Any]:
    """Return the detector's input for one image, as in an evaluation."""
    with images.open(row) as photo:
        pixels = photo.pixels()
    resize(view := T.AugInput(resizable(pixels)))
    image = torch.tensor(np.ascontiguousarray(view.image.transpose(2, 0, 1)))
    return {"image": image, "height": pixels.shape[0], "width": pixels.shape[1]}


def _finding(row: int, found: Instances) -> Finding:
    boxes, labels = found.pred_boxes.tensor.numpy(), found.pred_classes.numpy()
    detections, results = Detections(boxes, labels, found.scores.numpy()), {}
    records = instances_to_coco_json(found, row)
    if found.has("pred_masks"):
        results["segmentation"] = [each["segmentation"] for each in records]
    if found.has("pred_keypoints"):
        results["keypoints"] = [np.round(each["keypoints"], 4).tolist() for each in records]
    return Finding(row, found.image_size, detections, results)
