"""The boxes of crops and mosaics lie on their objects."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import ndimage

from tests.tasks.detection.shapes import objects, write_scenes
from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.data.boxes.finding import find_boxes
from vissl_uota.data.collection import Collection
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.detection.crops import Cropper, crop_shape, may_mirror
from vissl_uota.tasks.detection.mosaics import Mosaics
from vissl_uota.tasks.detection.samples import Samples

SQUEEZED = Preprocessing(size=64, aspect=1.0)


@pytest.mark.parametrize("reading", [SQUEEZED, replace(SQUEEZED, tile=48)])
@pytest.mark.parametrize("grid", [(1, 2, 3), (4, 1, 1)])
def test_each_box_is_that_of_its_pixels(tmp_path, reading, grid):
    data = write_scenes(tmp_path / "data", range(3), shape=(96, 128), sides=(20, 30))
    samples = Samples.of(find_boxes(Collection(data, labelled=True)).train.read_as(reading))
    mosaics, errors = Mosaics(Cropper((64, 96), True, [80] * 3), *grid), []
    for seed in range(10):
        images, found = mosaics.draw(samples, np.random.default_rng(seed), torch.device("cpu"))
        assert images.shape == (grid[0], 3, *mosaics.shape)
        for image, own in zip(images.numpy(), found, strict=True):
            for (left, top, right, bottom), label, _ in zip(*own.only(~own.crowd), strict=True):
                parts, _ = ndimage.label(image[label] - image[2] > 0.3)
                part = parts[int((top + bottom) / 2), int((left + right) / 2)]
                ys, xs = ndimage.find_objects(1 * (parts == part))[0]
                errors += [
                    np.subtract([xs.start, ys.start, xs.stop, ys.stop], [left, top, right, bottom])
                ]
    assert len(errors) > 30 and np.quantile(np.abs(errors).max(1), 0.9) < 1.2
    assert np.abs(np.median(errors, 0)).max() < 0.3


@pytest.mark.parametrize(("large", "shape"), [(20, (96, 96)), (500, (576, 576)), (600, (640, 704))])
def test_a_crop_holds_a_large_object(backbone, large, shape):
    assert crop_shape(open_model(backbone).backbone, (640, 800), large) == shape


def test_a_cut_object_is_neither_object_nor_background():
    sample = Samples(
        [np.zeros((300, 300, 7), np.uint8)], [objects([100, 100, 140, 140])], np.ones((1, 2))
    )
    cropper, rng = Cropper((64, 64), False, [9] * 7), np.random.default_rng(0)
    drawn = [cropper.draw(sample, rng) for _ in range(200)]
    assert {pixels.shape for pixels, _ in drawn} == {(64, 64, 7)}
    boxes, _, crowd = map(np.concatenate, zip(*(each for _, each in drawn), strict=True))
    at_an_edge = ((boxes == 0) | (boxes == 64)).any(1)
    assert crowd.any() and at_an_edge[crowd].all()
    assert (boxes[:, 2:] - boxes[:, :2])[~crowd].prod(1).min() > 0.8 * (40 / 1.4) ** 2


@pytest.mark.parametrize(
    ("name", "mirrored"), [("car", True), ("Turn_Left", False), ("b", False), ("60", False)]
)
def test_classes_with_sides_are_not_mirrored(name, mirrored):
    assert may_mirror([BoxClass(1, "person"), BoxClass(2, name)]) == mirrored
