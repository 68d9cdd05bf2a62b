"""From the cells of an image's tiles to one box for each object.

All of this can be traced with sizes that are tensors, so `predict` and an ONNX file share it.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torchvision.ops import nms

from vissl_uota.data.preprocessing import Preprocessing, shape_of
from vissl_uota.tasks.tiling import Tiling

LOWEST_SCORE = 0.05
NMS_IOU = 0.6  # a box is dropped if it overlaps a better one of its class by more
BOXES_A_TILE = 500
_CANDIDATES_A_TILE = 5000  # before suppression, whose time grows with their square
_SMALLEST_SIDE = 0.1  # in the image's pixels
# A tile also keeps centres this share of its side beyond its core. Without that, two tiles that
# disagree a little on an object between them could each leave it to the other.
_CORE_TOLERANCE = 1 / 32


class ScoredBoxes(NamedTuple):
    """`k` places for boxes in each of `n` tiles or images. An empty place has the score 0.

    Attributes:
        boxes: `[n, k, 4]`: left, top, right and bottom in the image's pixels.
        scores: `[n, k]`.
        labels: `[n, k]`: places in the list of classes.
    """

    boxes: Tensor
    scores: Tensor
    labels: Tensor

    def best(self, count: int) -> "ScoredBoxes":
        """Return the `count` places with the highest scores, best first."""
        scores, places = self.scores.topk(count, dim=1)
        return ScoredBoxes(_boxes_at(self.boxes, places), scores, self.labels.gather(1, places))

    def suppressed(self, classes: int) -> "ScoredBoxes":
        """Empty the places of the boxes that non-maximum suppression drops, class by class."""
        own = self.labels[:, None] == torch.arange(classes, device=self.labels.device)[:, None]
        kept = surviving_scores(self.boxes, torch.where(own, self.scores[:, None], 0))
        return self._replace(scores=kept.amax(1))


@torch.library.custom_op("vissl_uota::surviving_scores", mutates_args=())
def surviving_scores(boxes: Tensor, scores: Tensor) -> Tensor:
    """Return `scores` `[n, classes, k]`, with 0 where one is too low or its box is suppressed.

    It is one operator, so that the exporter can put ONNX's NonMaxSuppression in its place.
    """
    kept, high = torch.zeros_like(scores), scores > LOWEST_SCORE
    for image, label in high.any(2).nonzero().tolist():
        own, places = scores[image, label], high[image, label].nonzero()[:, 0]
        places = places[nms(boxes[image, places], own[places], NMS_IOU)]
        kept[image, label, places] = own[places]
    return kept


@surviving_scores.register_fake
def _(boxes: Tensor, scores: Tensor) -> Tensor:
    return torch.empty_like(scores)


def tile_frames(down: Tiling, across: Tiling, preprocessing: Preprocessing) -> Tensor:
    """Return `[tiles, 4, 4]`, row by row: where each tile lies in its image.

    Its four rows, each for left, top, right and bottom, are the image's pixels for each of the
    input's, the tile's corner, the image's far corner, and the bounds of the centres that it keeps.
    """
    tile = preprocessing.tile
    sides = shape_of(tile, preprocessing.aspect) if tile else (down.length, across.length)
    axes = []
    for tiling, side, inputs in zip((down, across), sides, preprocessing.shape, strict=True):
        ones, (low, high) = torch.ones(tiling.count), tiling.cores().unbind(1)
        shared = [ones * side / inputs, tiling.starts.float(), ones * tiling.length]
        slack = ones * side * _CORE_TOLERANCE
        axes.append([torch.stack([*shared, bound], 1) for bound in (low - slack, high + slack)])
    (top, bottom), (left, right) = axes
    grid = torch.broadcast_tensors(left[None], top[:, None], right[None], bottom[:, None])
    return torch.stack(grid, 3).flatten(0, 1)


def placed(outputs: Tensor, frames: Tensor) -> tuple[Tensor, Tensor]:
    """Split outputs `[tiles, cells, 4 + classes]` into boxes in the image's pixels, and scores.

    A box whose centre is not in its tile's core scores 0. An object that is no larger than the
    overlap is whole in the tile whose core has its centre, and the part that a neighbour sees has
    its centre outside the neighbour's core.

    Args:
        frames: `[tiles, 4, 4]`, from `tile_frames`.
    """
    scale, corner, limit, core = frames[:, None].unbind(2)
    boxes, scores = outputs[..., :4] * scale + corner, outputs[..., 4:]
    boxes = boxes.clamp_min(0).minimum(limit)
    starts, ends = boxes.split(2, 2)
    centres = (starts + ends) / 2
    fit = (centres >= core[..., :2]) & (centres <= core[..., 2:]) & (ends - starts > _SMALLEST_SIDE)
    return boxes, torch.where(fit[..., :1] & fit[..., 1:], scores, 0)


def best_of_tiles(boxes: Tensor, scores: Tensor) -> ScoredBoxes:
    """Return each tile's boxes after suppression, best first, from what `placed` has returned."""
    cells, classes = map(int, scores.shape[1:])
    count = min(_CANDIDATES_A_TILE, cells * classes)
    scores, places = scores.flatten(1).topk(count, dim=1)
    found = ScoredBoxes(_boxes_at(boxes, places // classes), scores, places % classes)
    return found.suppressed(classes).best(min(BOXES_A_TILE, count))


def merged(tiles: ScoredBoxes, images: int, classes: int) -> ScoredBoxes:
    """Join the tiles of each of so many `images`, and drop what two of them have found twice."""
    whole = ScoredBoxes(*(each.reshape(images, -1, *each.shape[2:]) for each in tiles))
    return whole.suppressed(classes).best(whole.scores.shape[1])


def _boxes_at(boxes: Tensor, places: Tensor) -> Tensor:
    return boxes.gather(1, places[..., None].expand(-1, -1, 4))
