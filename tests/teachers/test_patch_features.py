from types import SimpleNamespace

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from sklearn.decomposition import PCA
from torch import nn

from vissl_uota.data.preprocessing import Normalization, Preprocessing
from vissl_uota.models.backbone import Features
from vissl_uota.runs.manifest import PatchLayout, Teacher
from vissl_uota.runs.patch_table import PatchTable
from vissl_uota.teachers import patch_features as patches

DINO = PatchLayout(stride=14, box=[24, 24], cells=768, window=37, channels=384, components=96)


@pytest.mark.parametrize(
    ("size", "shape"),
    [
        ((480, 360), (24, 32)),
        ((360, 480), (32, 24)),
        ((50, 50), (24, 24)),
        ((1920, 1080), (21, 36)),
        ((90_000, 1), (1, 768)),
        ((1, 90_000), (768, 1)),
    ],
)
def test_a_grid_follows_its_image_within_the_budget(size, shape):
    assert patches.grid_shape(DINO, *size) == shape


def test_an_image_takes_under_100_kb(tmp_path):
    table = PatchTable(tmp_path, Teacher(path="", size=336, width=384, patches=DINO))
    assert table.size(1000) < 1000 * 76_000


@pytest.mark.parametrize("window", [2, 3, 5, 40])
def test_windows_give_what_a_local_teacher_gives_at_once(window):
    torch.manual_seed(0)
    layer, sides = nn.Conv2d(3, 6, 4, 4), []

    def features(images):
        sides.extend(images.shape[2:])
        return Features(images.mean((2, 3)), {2: images, 4: layer(images)})

    pixels = Preprocessing(normalization=Normalization())
    backbone = SimpleNamespace(features=features)
    teacher = SimpleNamespace(network=layer, backbone=backbone, preprocessing=pixels)
    layout = PatchLayout(stride=4, box=[7, 7], cells=99, window=window, channels=6, components=2)
    view = torch.randint(256, (28, 52, 3), dtype=torch.uint8)
    _, (grid,) = patches.patch_features(teacher, layout, [view.numpy()])
    expected = F.normalize(layer(view.permute(2, 0, 1) / 255), dim=0).permute(1, 2, 0)
    torch.testing.assert_close(grid, expected)
    assert max(sides) <= 4 * window


def test_compressed_cells_point_where_scikit_learns_components_do():
    cells = np.random.RandomState(0).randn(300, 20) * np.geomspace(5, 0.1, 20) + 3
    fitted = patches.principal_components(np.split(cells, [100, 130]), 20, 6)
    found = torch.tensor(patches.compressed(cells, *fitted)).double()
    expected = torch.tensor(PCA(6, svd_solver="full").fit_transform(cells))
    assert F.cosine_similarity(found, expected * (found * expected).sum(0).sign()).min() > 0.9999
