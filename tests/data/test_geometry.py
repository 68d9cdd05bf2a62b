"""Each view can be cut again from its source image, given only the batch's geometry."""

from random import Random

import numpy as np
import pytest
import torch
import torchvision.transforms.functional as TF
from PIL import Image

from tests.data.test_views import sampler_of
from vissl_uota.data.finding import find_images
from vissl_uota.data.foreign import swap_local_crops
from vissl_uota.data.preprocessing import Normalization
from vissl_uota.data.views import batch
from vissl_uota.data.views.geometry import CropGeometry

CROPS = {"num_crops": [2, 2], "size_crops": [32, 16], "crop_scales": [[0.3, 1], [0.05, 0.3]]}
# Flips before and after turns, which do not commute.
MOVES = ["RandomQuarterTurn", "RandomHorizontalFlip", "RandomQuarterTurn", "RandomVerticalFlip"]


def cut_again(photo, geometry, view, image, size):
    left, top, right, bottom = geometry.boxes[view, image].tolist()
    box = left * photo.width, top * photo.height, right * photo.width, bottom * photo.height
    pixels = TF.to_tensor(photo.crop(box).resize((size, size), Image.Resampling.BILINEAR))
    if geometry.flipped[view, image]:
        pixels = pixels.flip(2)
    return pixels.rot90(int(geometry.quarter_turns[view, image]), (1, 2))


@pytest.mark.parametrize("on_device", [False, True])
def test_the_geometry_says_how_each_view_was_cut(on_device, tmp_path):
    photos = []
    for number in range(12):
        colours = np.random.default_rng(number).integers(256, size=(9, 9, 3), dtype=np.uint8)
        photos.append(Image.fromarray(colours).resize((60 + 9 * number, 150 - 7 * number)))
        photos[-1].save(tmp_path / f"{number:02}.png")
    steps = [{"name": name} for name in (*MOVES, "ToTensor")]
    sampler = sampler_of([{"name": "ImgPilToMultiCrop", **CROPS}, *steps])
    images = find_images(tmp_path)
    made = [batch.make_views(images, n, sampler, Random(n), defer=on_device) for n in range(12)]
    views = batch.unpack(batch.pack(made), Normalization((0, 0, 0), (1, 1, 1)))
    geometry = CropGeometry(torch.from_numpy(batch.geometry_table(made)))
    foreign = swap_local_crops(views, 0.5, Random(0), geometry)

    assert foreign.any() and torch.equal(foreign, geometry.sources != torch.arange(12))
    assert (geometry.quarter_turns + 4 * geometry.flipped).unique().tolist() == [*range(8)]
    for view, image in np.ndindex(4, 12):
        photo, found = photos[geometry.sources[view, image]], views[view][image]
        expected = cut_again(photo, geometry, view, image, found.shape[-1])
        assert (found - expected).abs().max() < 4 / 255
