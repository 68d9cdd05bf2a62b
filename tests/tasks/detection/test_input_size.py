"""The input, the tiles and the levels that boxes of different sizes get."""

import numpy as np
import pytest

from tests.tasks.detection.shapes import with_squares
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.tasks.detection.input_size import chosen_input, chosen_strides, extremes_in_input

RUN = Preprocessing(size=96, tile=128)  # neither is kept, unless the user gives it


@pytest.mark.parametrize(
    ("size", "sides", "shape", "tile", "strides"),
    [
        ((640, 512), [[13] * 20], (512, 640), None, [4, 8]),
        ((640, 512), [[100] * 20], (224, 288), None, [8]),
        ((512, 640), [[500] * 20], (288, 224), None, [8, 16]),
        ((640, 512), [[100] * 500, [26] * 10], (256, 320), None, [4, 8]),  # a rare small class
        ((640, 512), [[100] * 500, [4]], (224, 288), None, [8]),  # a slip of the mouse
        ((4000, 3000), [[26] * 20], (640, 640), 1280, [4, 8]),
        ((4000, 3000), [[26] * 20, [400] * 20], (768, 768), 1600, [4, 8, 16]),
        ((33000, 64), [[13] * 20], (640, 640), 640, [4, 8]),
        ((64, 64), [[3] * 20], (128, 128), None, [4, 8]),
    ],
)
def test_the_choice(size, sides, shape, tile, strides):
    boxed = with_squares(size, *sides)
    chosen = chosen_input(RUN, boxed)
    assert (chosen.shape, chosen.tile) == (shape, tile)
    assert chosen_strides(extremes_in_input(chosen, boxed)) == strides


def test_what_the_user_gives_is_kept():
    boxed = with_squares((4000, 2000), [26] * 20)
    sized = chosen_input(RUN, boxed, size_given=True)
    assert (sized.shape, sized.tile) == ((96, 192), None)
    tiled = chosen_input(Preprocessing(tile=1000), boxed, tile_given=True)
    assert (tiled.shape, tiled.tile) == ((512, 512), 1000)
    assert chosen_input(RUN, boxed, size_given=True, tile_given=True) == RUN


@pytest.mark.parametrize("tile_given", [False, True])
def test_a_given_size_is_rounded_to_whole_cells(tile_given):
    asked = Preprocessing(size=130, tile=200)
    assert chosen_input(asked, with_squares((200, 200), [20]), 16, True, tile_given).size == 128


def test_any_boxes_get_an_input_of_bounded_cost():
    rng = np.random.default_rng(0)
    for _ in range(200):
        size = np.exp(rng.uniform(3, 9, 2)).astype(int)
        sides = np.exp(rng.uniform(0, np.log(size.min()), (2, 12)))
        height, width = chosen_input(RUN, with_squares(size, *sides)).shape
        assert height % 32 == width % 32 == 0 and 32 * 32 <= height * width <= 1.1 * 1024**2
