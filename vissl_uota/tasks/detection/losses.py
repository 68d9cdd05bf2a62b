"""Which cells should find which object, and the loss of what they say.

Cells are assigned by task alignment (Feng et al., ICCV 2021), and scores learn how well their box
fits, by the quality focal loss (Li et al., NeurIPS 2020).
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.ops import box_iou, generalized_box_iou_loss

from vissl_uota.data.boxes.boxed_images import Objects
from vissl_uota.tasks.detection.network import Candidates

_CELLS_AN_OBJECT = 9
_SCORE_POWER, _IOU_POWER = 0.5, 4.0
_BOX_WEIGHT = 2.0


class Targets(NamedTuple):
    """What each of the `c` cells of an image should say.

    Attributes:
        boxes: `[c, 4]`. They matter only where a score is above zero.
        scores: `[c, classes]`, from 0 to 1.
        counted: `[c]`: False for the cells of a crowd, which may say anything.
    """

    boxes: Tensor
    scores: Tensor
    counted: Tensor


def detection_loss(said: Candidates, objects: Sequence[Objects], centres: Tensor) -> Tensor:
    """Return a batch's loss. `centres` is `[c, 2]`, the x and the y of each cell."""
    each = zip(said.boxes, said.logits.sigmoid(), objects, strict=True)
    per_image = [assign(boxes, scores, true, centres) for boxes, scores, true in each]
    targets = Targets(*map(torch.stack, zip(*per_image, strict=True)))
    errors = F.binary_cross_entropy_with_logits(said.logits, targets.scores, reduction="none")
    focus = (said.logits.sigmoid() - targets.scores).square() * targets.counted[..., None]
    weights = targets.scores.sum(2)
    chosen = weights > 0
    misfits = generalized_box_iou_loss(said.boxes[chosen], targets.boxes[chosen])
    total = (errors * focus).sum() + _BOX_WEIGHT * (misfits * weights[chosen]).sum()
    return total / weights.sum().clamp_min(1)


@torch.no_grad()
def assign(boxes: Tensor, scores: Tensor, objects: Objects, centres: Tensor) -> Targets:
    """Give each object the cells within it whose `boxes` and `scores` suit it best.

    An object that holds no cell's centre gets the nearest cell. A cell that several objects want
    goes to the one that its box fits best.
    """
    true, labels, crowd = (torch.from_numpy(each).to(boxes.device) for each in objects)
    inside = ((centres > true[:, None, :2]) & (centres < true[:, None, 2:])).all(2)
    in_crowd, wanted = inside[crowd].any(0), torch.zeros_like(scores)
    true, labels, inside = true[~crowd], labels[~crowd], inside[~crowd]
    if not len(true):
        return Targets(boxes, wanted, ~in_crowd)
    nearest = torch.cdist((true[:, :2] + true[:, 2:]) / 2, centres).argmin(1, keepdim=True)
    ious = box_iou(true, boxes).clamp_min(1e-3) * inside.scatter(1, nearest, True)
    alignment = scores.T[labels].clamp_min(1e-6) ** _SCORE_POWER * ious**_IOU_POWER
    best = alignment.topk(min(_CELLS_AN_OBJECT, len(boxes))).indices
    ious = ious * torch.zeros_like(ious).scatter(1, best, 1.0)
    fit, owners = ious.max(0)
    alignment = alignment * torch.zeros_like(ious).scatter(0, owners[None], (fit > 0)[None].float())
    quality = alignment / alignment.amax(1, keepdim=True).clamp_min(1e-30)
    quality = (quality * ious.amax(1, keepdim=True)).amax(0)
    wanted.scatter_(1, labels[owners, None], quality[:, None])
    return Targets(true[owners], wanted, ~in_crowd | (fit > 0))
