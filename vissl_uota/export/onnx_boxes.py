"""Non-maximum suppression in ONNX's own operators, and the check of a detector's file."""

from typing import Any

import torch
from torch import Tensor
from torchvision.ops import box_iou

from vissl_uota.tasks.detection.suppression import LOWEST_SCORE, NMS_IOU, ScoredBoxes

_CHECKED_BOXES = 100  # in each image
_SURE_SCORE = 1.1 * LOWEST_SCORE  # which no rounding takes below that
# With tiles, the box that has suppressed a candidate may itself give way to another tile's.
_COVERING_IOU = 2 * NMS_IOU - 1


def surviving_scores(graph: Any, boxes: Any, scores: Any) -> Any:
    """Add the operator of this name to the exporter's `graph`."""
    last, *limits = (
        graph.op("Constant", value_t=torch.tensor([each])) for each in (2, NMS_IOU, LOWEST_SCORE)
    )
    most = graph.op("Gather", graph.op("Shape", scores), last)
    kept = graph.op("NonMaxSuppression", boxes, scores, most, *limits)
    zeros = graph.op("Sub", scores, scores)
    return graph.op("ScatterND", zeros, kept, graph.op("GatherND", scores, kept))


def with_all_scores(content: bytes) -> bytes:
    """Return a detector's file without its lowest score, so that it finds boxes even in noise."""
    import onnx

    model = onnx.load_from_string(content)
    for place, node in reversed(list(enumerate(model.graph.node))):
        if node.op_type == "NonMaxSuppression":
            lowest, node.input[4] = node.input[4], (zero := f"no_lowest_score_{place}")
            model.graph.node.insert(place, onnx.helper.make_node("Sub", [lowest, lowest], [zero]))
    return model.SerializeToString()


def box_error(found: ScoredBoxes, boxes: Tensor, scores: Tensor) -> float:
    """Return how far the best boxes that a file has `found` are from being right.

    Rounding decides which of two nearly equal candidates survives, so no two runtimes need give
    the same list. But each box must be one of PyTorch's candidates, the best score must be the
    same, and no two boxes of a class may overlap by more than `NMS_IOU`.

    Args:
        boxes: PyTorch's candidates in the tiles of all images, `[tiles, cells, 4]`.
        scores: Theirs, `[tiles, cells, classes]`.
    """
    images = len(found.scores)
    candidates = (each.reshape(images, -1, each.shape[2]) for each in (boxes, scores))
    errors = [_error_in_image(*each) for each in zip(*found, *candidates, strict=True)]
    return float(torch.stack(errors).max())


def lost_share(found: ScoredBoxes, boxes: Tensor, scores: Tensor) -> float:
    """Return the share of one image's best candidates that a file has dropped without a reason.

    Each must be among the boxes that it has `found`, or overlap one of its class. The arguments are
    those of `box_error`.
    """
    classes = scores.shape[2]
    best, places = scores.flatten().topk(min(_CHECKED_BOXES, scores.numel()))
    if not len(places := places[best > _SURE_SCORE]):
        return 0.0
    overlaps = box_iou(boxes.flatten(0, 1)[places // classes], found.boxes[0])
    alike = ((places % classes)[:, None] == found.labels[0]) & (found.scores[0] > 0)
    return float((~((overlaps > _COVERING_IOU) & alike).any(1)).float().mean())


def _error_in_image(
    boxes: Tensor, scores: Tensor, labels: Tensor, all_boxes: Tensor, all_scores: Tensor
) -> Tensor:
    lowest = 0 if scores[0] > 0 else LOWEST_SCORE  # an image may have no box
    unit = all_scores.max().clamp_min(LOWEST_SCORE)
    errors = [(scores[0].clamp_min(lowest) - all_scores.max().clamp_min(lowest)).abs() / unit]
    if count := min(int((scores > 0).sum()), _CHECKED_BOXES):
        boxes, scores, labels = boxes[:count], scores[:count], labels[:count]
        sizes = (boxes[:, 2:] - boxes[:, :2]).amax(1, keepdim=True).clamp_min(1)
        misplaced = torch.cdist(boxes, all_boxes, p=torch.inf) / sizes
        misscored = (scores[:, None] - all_scores.T[labels]).abs() / unit
        overlaps = box_iou(boxes, boxes).triu(1) * (labels[:, None] == labels)
        errors += [misplaced.maximum(misscored).amin(1).mean(), overlaps.max() - NMS_IOU]
    return torch.stack(errors).max()
