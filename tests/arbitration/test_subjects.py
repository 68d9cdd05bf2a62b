from collections import Counter
from random import Random

import numpy as np
import pytest
import timm
import torch
from scipy import ndimage

from vissl_uota.arbitration import subjects
from vissl_uota.data.preprocessing import IMAGENET
from vissl_uota.data.views.crops import RandomCrop
from vissl_uota.data.views.sampler import Steering, ViewSampler
from vissl_uota.evaluation.features import as_input
from vissl_uota.models.timm_models import TimmBackbone
from vissl_uota.teachers.subject_sources import FeatureMaps

CPU = torch.device("cpu")

VIEWS = ViewSampler([RandomCrop(32, (0.25, 1))] * 2 + [RandomCrop(16, (0.08, 0.3))] * 4, [])


def test_subjects_are_picked_by_their_area():
    cells = subjects.map_of_boxes(np.array([[0, 0, 0.25, 0.25], [0.25, 0.5, 1, 0.75]]))
    rng = Random(0)
    picks = Counter(subjects.pick_subject(cells, rng, (640, 320), (1, 1)) for _ in range(2000))
    assert picks.keys() == {(0, 0, 160, 80), (160, 160, 480, 80)}
    assert picks[0, 0, 160, 80] == pytest.approx(500, abs=60)
    largest = subjects.largest_subject("teacher")
    picks = Counter(
        subjects.pick_subject(cells, rng, (64, 32), (1, 1), largest) for _ in range(2000)
    )
    assert picks == pytest.approx({(0, 0, 16, 8): 500, None: 1500}, abs=60)


@pytest.mark.parametrize("seed", range(3))
def test_crops_stay_in_any_image_and_patches_are_scipys(seed):
    rng, numbers = Random(seed), np.random.default_rng(seed)
    for _ in range(100):
        cells = (255 * (numbers.random((16, 16)) < numbers.random() ** 3)).astype(np.uint8)
        width, height = (int(2 ** numbers.uniform(0, 11)) for _ in range(2))
        cells.flags.writeable = False
        for crop in VIEWS.draw_crops(rng, width, height, Steering(cells, 1)):
            assert 0 <= crop.left < crop.left + crop.width <= width
            assert 0 <= crop.top < crop.top + crop.height <= height
        labels, _ = ndimage.label(cells)
        areas = np.bincount(labels.ravel())[1:]
        expected = {
            (x.start, y.start, x.stop, y.stop)
            for (y, x), area in zip(ndimage.find_objects(labels), areas, strict=True)
            if area > areas.max() / 4
        }
        assert set(map(tuple, 16 * subjects.boxes_of_map(cells))) == expected


def test_a_share_of_draws_is_steered_and_sized_by_the_subject():
    steering, rng = (
        Steering(subjects.map_of_boxes(np.array([[0.5, 0.25, 0.75, 0.5]])), 0.7),
        Random(0),
    )
    draws = np.array([VIEWS.draw_crops(rng, 800, 400, steering) for _ in range(2000)])
    corner, extent = draws[..., :2], draws[..., 2:4]
    inside = ((corner >= (400, 100)) & (corner + extent <= (600, 200))).all(-1)
    assert inside.all(1).mean() == pytest.approx(0.7, abs=0.03)
    assert (inside.all(1) == inside.any(1)).all()
    local = extent[inside.all(1), 2:].prod(-1) / (200 * 100)
    assert (local.min(), local.max()) == pytest.approx((0.08, 0.3), abs=0.01)


def test_a_speck_is_seen_with_its_surroundings_and_an_empty_map_steers_nothing():
    cells = subjects.map_of_boxes(np.array([[0.999, 0.5, 1.2, 0.501], [2, 2, 3, 3]]))
    assert subjects.pick_subject(cells, Random(0), (320, 320), (32, 24)) == (288, 153, 32, 24)
    assert subjects.pick_subject(0 * cells, Random(0), (320, 320), (32, 24)) is None


def test_a_map_marks_what_differs_from_the_border_and_nothing_in_a_blank():
    torch.manual_seed(0)
    background, subject = torch.randn(2, 32)
    local = background + 0.3 * torch.randn(2, 16, 16, 32)
    local[0, 2:7, 9:14] += subject - background
    local[1] = background
    planted, blank = subjects.maps_of_features(local).numpy()
    assert (16 * subjects.boxes_of_map(planted)).tolist() == [[9, 2, 14, 7]]
    assert blank.max() < subjects.MARKED


@pytest.mark.parametrize("name", ["resnet18", "test_vit", "test_convnext", "test_mambaout"])
@torch.no_grad()
def test_subjects_are_found_in_timms_last_map(name):
    options = {"img_size": 224} if "vit" in name else {}
    network = timm.create_model(name, num_classes=0, **options).eval()
    views = list(np.random.default_rng(0).integers(256, size=(2, 224, 224, 3), dtype=np.uint8))
    images = as_input(views, IMAGENET, CPU)
    rows = FeatureMaps(TimmBackbone(network), 224, IMAGENET, CPU).with_features(views)
    last = network.forward_features(images)
    if "vit" in name:
        last = last[:, 1:].unflatten(1, (14, 14))
    elif "mamba" not in name:
        last = last.movedim(1, -1)
    expected = torch.cat([network(images), subjects.maps_of_features(last).flatten(1)], 1)
    assert np.array_equal(rows, expected.numpy())
