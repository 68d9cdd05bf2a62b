"""The assignment of cells and the loss, on cases that are worked out by hand."""

import math

import pytest
import torch

from tests.tasks.detection.shapes import objects
from vissl_uota.tasks.detection.losses import assign, detection_loss
from vissl_uota.tasks.detection.network import Candidates, cell_centres

CENTRES = cell_centres((8, 32), [8])[:, :2]  # at x = 4, 12, 20 and 28
SQUARES = torch.cat([CENTRES - 4, CENTRES + 4], 1)
EVEN = torch.full((4, 2), 0.5)


def test_the_best_cell_learns_its_iou_and_the_others_less():
    targets = assign(SQUARES, EVEN, objects([0, 0, 14, 8], [1]), CENTRES)
    first, second = 8 / 14, 6 / 16
    assert targets.scores[:, 1] == pytest.approx([first, first * (second / first) ** 4, 0, 0])
    assert not targets.scores[:, 0].any() and targets.counted.all()


def test_an_object_between_the_cells_gets_the_nearest():
    targets = assign(SQUARES, EVEN, objects([17, 1, 19, 3]), CENTRES)
    assert targets.scores[:, 0] == pytest.approx([0, 0, 4 / 64, 0])


def test_a_cell_that_two_objects_want_goes_to_the_one_that_it_fits():
    targets = assign(SQUARES, EVEN, objects([[0, 0, 32, 8], [8, 0, 16, 8]], [0, 1]), CENTRES)
    assert targets.scores.argmax(1).tolist() == [0, 1, 0, 0]
    assert targets.boxes[1].tolist() == [8, 0, 16, 8]


def test_the_loss_leaves_out_crowds_and_counts_a_negative():
    said = Candidates(SQUARES.expand(2, 4, 4), torch.zeros(2, 4, 1))
    first = objects([[0, 0, 6, 8], [16, 0, 32, 8]], crowd=[False, True])
    iou, background_cells = 0.75, 1 + 4
    scores = math.log(2) * ((iou - 0.5) ** 2 + background_cells * 0.5**2)
    loss = detection_loss(said, [first, objects([])], CENTRES)
    assert loss.item() == pytest.approx(scores + 2 * iou * (1 - iou))
