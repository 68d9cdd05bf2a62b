"""Non-maximum suppression in ONNX's own operators, and the check of a detector's file."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torchvision.ops import box_iou

from vissl_uota.tasks.detection.suppression import LOWEST_SCORE, NMS_IOU, ScoredBoxes

_CHECKED_BOXES = 100  # in each image


def translations() -> dict[Any, Callable[..., Any]]:
    """Return the exporter's `custom_translation_table`."""
    import onnxscript

    op: Any = onnxscript.opset18

    def surviving_scores(boxes: Any, scores: Any) -> Any:
        limits = (op.Constant(value_floats=[each]) for each in (NMS_IOU, LOWEST_SCORE))
        kept = op.NonMaxSuppression(boxes, scores, op.Shape(scores, start=2), *limits)
        return op.ScatterND(op.ConstantOfShape(op.Shape(scores)), kept, op.GatherND(scores, kept))

    return {torch.ops.vissl_uota.surviving_scores.default: surviving_scores}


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


def _error_in_image(
    boxes: Tensor, scores: Tensor, labels: Tensor, all_boxes: Tensor, all_scores: Tensor
) -> Tensor:
    unit = all_scores.max().clamp_min(LOWEST_SCORE)
    errors = [(scores[0] - all_scores.max()).abs() / unit]
    if count := min(int((scores > 0).sum()), _CHECKED_BOXES):
        boxes, scores, labels = boxes[:count], scores[:count], labels[:count]
        sizes = (boxes[:, 2:] - boxes[:, :2]).amax(1, keepdim=True).clamp_min(1)
        misplaced = torch.cdist(boxes, all_boxes, p=torch.inf) / sizes
        misscored = (scores[:, None] - all_scores.T[labels]).abs() / unit
        overlaps = box_iou(boxes, boxes).triu(1) * (labels[:, None] == labels)
        errors += [misplaced.maximum(misscored).amin(1).mean(), overlaps.max() - NMS_IOU]
    return torch.stack(errors).max()
