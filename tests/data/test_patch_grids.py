import itertools

import pytest
import torch
import torch.nn.functional as F

from vissl_uota.data.views.geometry import CropGeometry
from vissl_uota.data.views.patch_grids import PatchGrids


def padded(grids):
    cells = [F.pad(each.flatten(1).T, (0, 0, 0, 60 - each[0].numel())) for each in grids]
    return PatchGrids(torch.stack(cells), torch.tensor([each.shape[1:] for each in grids]))


@pytest.mark.parametrize(("flipped", "turns"), list(itertools.product((0, 1), range(4))))
def test_a_grid_is_cut_as_its_source_image_was(flipped, turns):
    torch.manual_seed(0)
    grids = [F.normalize(torch.randn(5, *shape), dim=0) for shape in ((4, 8), (8, 4))]
    table = torch.tensor([[[0.25, 0.5, 1, 1, flipped, turns, source] for source in (1, 0)]])
    for image, grid in enumerate(reversed(grids)):
        large = F.interpolate(grid[None], (16, 16), mode="bilinear")[0, :, 8:, 4:]
        expected = F.normalize((large.flip(2) if flipped else large).rot90(turns, (1, 2)), dim=0)
        found = padded(grids).under(CropGeometry(table), 0, expected.shape[1:])[image]
        torch.testing.assert_close(found.movedim(-1, 0), expected)


def test_an_image_without_a_grid_teaches_nothing():
    grids = PatchGrids(torch.zeros(1, 6, 3, dtype=torch.int8), torch.zeros(1, 2, dtype=torch.long))
    geometry = CropGeometry(torch.tensor([[[0.0, 0, 1, 1, 0, 0, 0]]]))
    assert not grids.under(geometry, 0, (2, 2)).any()
