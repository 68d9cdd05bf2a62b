"""A detector's AP through pycocotools, of just the boxes that `predict` writes."""

import contextlib
import io
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from vissl_uota.data.boxes.boxed_images import BoxedImages
from vissl_uota.intervals import bootstrap_draws, bootstrap_margin, percent, unseen_share
from vissl_uota.tasks.detection.detections import Detections
from vissl_uota.tasks.detection.suppression import LOWEST_SCORE

COCO_MOST_BOXES = 100  # COCO's AP counts so many boxes of a class in an image
_RESAMPLES = 200
_THRESHOLDS = np.arange(round(100 * LOWEST_SCORE), 96) / 100
_SMOOTHING = 0.05  # the standard deviation of the window over which F1 is averaged, in score
_AS_GOOD = 0.99  # a threshold with this share of the highest F1 cannot be told from the best

Found = Mapping[int, Detections]


class BoxScores(NamedTuple):
    """The `figures` of `eval`, and the AP50 in each resample of the images, as a fraction."""

    figures: dict[str, Any]
    resampled: np.ndarray


class _Matches(NamedTuple):
    """Detections of one class, best first, and whether each has found an object at IoU 0.5.

    Attributes:
        rows: Each one's image.
        objects: How many true boxes of the class each image has.
    """

    scores: np.ndarray
    right: np.ndarray
    rows: np.ndarray
    objects: np.ndarray


def box_figures(boxed: BoxedImages, found: Found, threshold: float) -> dict[str, Any]:
    """Return the figures of `eval`, in percent. docs/shipping.md explains the keys.

    An AP is None if there is no true box to find, and the precision if nothing is found.

    Args:
        found: The detections in each row of `boxed`. A row that it lacks has none.
        threshold: The score at which precision and recall are measured.
    """
    return score_boxes(boxed, found, threshold).figures


def score_boxes(boxed: BoxedImages, found: Found, threshold: float) -> BoxScores:
    """Return the `box_figures`, and what a paired comparison needs."""
    evaluation = _evaluated(boxed, found, standard=True)
    precisions = evaluation.eval["precision"][..., 0, 0]  # `[IoUs, recalls, classes]`
    by_class = _matches(evaluation)
    resampled = _resampled_ap50(by_class, evaluation.params.recThrs)
    objects = np.stack([each.objects for each in by_class])
    sure = {row: each.only(each.reach(threshold)) for row, each in found.items()}
    _, right = _pooled_matches(boxed, sure)
    names = list(enumerate(each.name for each in boxed.classes))
    figures = {
        "ap": _ap(precisions),
        "ap50": _ap(precisions[0]),
        "ap50_interval": ap50_margin(resampled, boxed),
        "ap75": _ap(precisions[5]),
        "class_ap": {name: _ap(precisions[..., label]) for label, name in names},
        "class_ap50": {name: _ap(precisions[0, :, label]) for label, name in names},
        "class_boxes": {name: int(objects[label].sum()) for label, name in names},
        "precision": percent(right.mean()) if len(right) else None,
        "recall": percent(right.sum() / objects.sum()) if objects.any() else None,
        "threshold": threshold,
        "val_images": len(boxed),
        "val_boxes": int(objects.sum()),
        "crowded_images": int((objects > COCO_MOST_BOXES).any(0).sum()),
    }
    return BoxScores(figures, resampled)


def ap50_margin(resampled: np.ndarray, boxed: BoxedImages) -> float:
    """Return half the 95% interval of an AP50, or of a difference of two, in percent.

    It also allows for mistakes that are too rare to be seen among so few boxes.
    """
    counts = [int((~each.crowd).sum()) for each in boxed.objects]
    over_images = bootstrap_margin(resampled, int(np.count_nonzero(counts)))
    return percent(min(1.0, math.hypot(over_images, unseen_share(sum(counts)))))


def best_threshold(boxed: BoxedImages, found: Found) -> float | None:
    """Return the score with the highest F1 at IoU 0.5, or None if no box is right.

    F1 is smoothed over nearby scores, and of those that do about as well, the middle one is taken.
    So a few images give a steady value.
    """
    scores, right = _pooled_matches(boxed, found)
    if not right.any():
        return None
    objects = sum(int((~each.crowd).sum()) for each in boxed.objects)
    kept = (right[scores >= each] for each in _THRESHOLDS)
    f1 = np.array([2 * each.sum() / (len(each) + objects) for each in kept])
    window = np.exp(-0.5 * ((_THRESHOLDS[:, None] - _THRESHOLDS) / _SMOOTHING) ** 2)
    smooth = window @ f1 / window.sum(1)
    good = _THRESHOLDS[smooth >= _AS_GOOD * smooth.max()]
    return float(good[len(good) // 2])


def _ap(precisions: np.ndarray) -> float | None:
    """pycocotools gives -1 for a class without true boxes."""
    known = precisions[precisions >= 0]
    return percent(known.mean()) if known.size else None


def _evaluated(boxed: BoxedImages, found: Found, standard: bool) -> COCOeval:
    """Match as COCO's AP does if `standard`, or else any number of boxes, at IoU 0.5 alone."""
    true, said = [], []
    for row, objects in enumerate(boxed.objects):
        starts, ends = np.split(objects.boxes.astype(np.float64), 2, 1)
        true += _annotations(row, np.hstack([starts, ends - starts]), objects.labels, objects.crowd)
    for row, each in found.items():
        said += _annotations(row, each.written_boxes(), each.labels, each.written_scores(), "score")
    with contextlib.redirect_stdout(io.StringIO()):
        evaluation = COCOeval(_coco(boxed, true), _coco(boxed, said), "bbox")
        params = evaluation.params
        params.areaRng = params.areaRng[:1]  # all sizes
        params.maxDets = [COCO_MOST_BOXES if standard else len(said)]
        params.iouThrs = params.iouThrs if standard else params.iouThrs[:1]
        evaluation.evaluate()
        if standard:
            evaluation.accumulate()
    return evaluation


def _annotations(
    row: int, boxes: np.ndarray, labels: np.ndarray, values: np.ndarray, key: str = "iscrowd"
) -> list[dict[str, Any]]:
    return [
        {"image_id": row, "category_id": label, "bbox": box, "area": box[2] * box[3], key: value}
        for box, label, value in zip(boxes.tolist(), labels.tolist(), values.tolist(), strict=True)
    ]


def _coco(boxed: BoxedImages, annotations: list[dict[str, Any]]) -> COCO:
    coco = COCO()
    coco.dataset = {
        "images": [{"id": row} for row in range(len(boxed))],
        "categories": [{"id": label} for label in range(len(boxed.classes))],
        # COCOeval takes a match with the id 0 for no match.
        "annotations": [each | {"id": number} for number, each in enumerate(annotations, 1)],
    }
    coco.createIndex()
    return coco


def _matches(evaluation: COCOeval) -> list[_Matches]:
    """Return those of each class. Detections within a crowd are left out."""
    images, by_class = len(evaluation.params.imgIds), []
    for first in range(0, len(evaluation.evalImgs), images):
        objects, parts = np.zeros(images, np.int64), [np.zeros((3, 0))]
        for row, each in enumerate(evaluation.evalImgs[first : first + images]):
            if each:
                objects[row] = (each["gtIgnore"] == 0).sum()
                part = np.broadcast_arrays(each["dtScores"], each["dtMatches"][0], row)
                parts.append(np.stack(part)[:, ~each["dtIgnore"][0]])
        table = np.hstack(parts)
        scores, matched, rows = table[:, np.argsort(-table[0], kind="stable")]
        by_class.append(_Matches(scores, matched > 0, rows.astype(np.int64), objects))
    return by_class


def _pooled_matches(boxed: BoxedImages, found: Found) -> tuple[np.ndarray, np.ndarray]:
    """Return the score of every detection of any class, and whether it is right."""
    scores, right, *_ = zip(*_matches(_evaluated(boxed, found, standard=False)), strict=True)
    return np.concatenate(scores), np.concatenate(right)


def _resampled_ap50(by_class: list[_Matches], recalls: np.ndarray) -> np.ndarray:
    """Return the AP50 of each bootstrap resample. It is NaN for one without true boxes."""
    resampled = []
    for times in bootstrap_draws(len(by_class[0].objects), _RESAMPLES):
        aps = [_weighted_ap(each, times, recalls) for each in by_class if each.objects @ times]
        resampled.append(np.mean(aps) if aps else np.nan)
    return np.array(resampled)


def _weighted_ap(matches: _Matches, times: np.ndarray, recalls: np.ndarray) -> float:
    """COCO's interpolated AP, with each image counted so many `times`."""
    weights = times[matches.rows]
    right = weights[matches.right].cumsum()
    precision = right / weights.cumsum()[matches.right].clip(1)
    best_from = np.maximum.accumulate(np.append(precision, 0)[::-1])[::-1]
    return float(best_from[np.searchsorted(right / (matches.objects @ times), recalls)].mean())
