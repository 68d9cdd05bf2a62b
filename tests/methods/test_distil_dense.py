import pytest
import torch
import torch.nn.functional as F

from tests.support import assert_same_value_and_gradient
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.data.views.geometry import CropGeometry
from vissl_uota.data.views.patch_grids import PatchGrids
from vissl_uota.methods import METHODS, Batch, Network, Progress, Setup
from vissl_uota.methods.objective import Objective
from vissl_uota.models.architectures import as_backbone, create_model

Dense, Distil = METHODS["distil_dense_uota_loss"], METHODS["distil_uota_loss"]


@pytest.mark.parametrize("weighted", [False, True])
def test_the_loss_is_its_definition_for_views_of_two_sizes(weighted):
    """The large view is the whole image, and the small one its mirrored upper left quarter."""
    torch.manual_seed(0)
    model = create_model("uota_convnet", {"widths": [4, 4, 6, 6, 8]})
    backbone = as_backbone(model, "uota_convnet", {})
    head = Dense.own_heads["distil_dense_head"](None, [8, 5], [*backbone.channels.items()], 3)
    network = Network(backbone, [head]).double().eval()
    views = [torch.randn(7, 3, side, side).double().requires_grad_() for side in (32, 16)]
    grids, features = torch.randn(7, 4, 4, 3), torch.randn(7, 5).double()
    places = [[0, 0, 1, 1, 0, 0], [0, 0, 0.5, 0.5, 1, 0]]
    geometry = CropGeometry(torch.tensor([[[*place, n] for n in range(7)] for place in places]))
    patches = PatchGrids(grids.flatten(1, 2), torch.full((7, 2), 4))
    batch = Batch(views, teacher_features=features, geometry=geometry, teacher_patches=patches)

    def outcome(method, **settings):
        setup = Setup(sizes=[32, 16], heads=[{"name": "any", "dims": [8, 5]}])
        arbiter = Arbiter(5, estimator="robust", center="clean")
        objective = Objective(method(method.Settings(**settings), setup, network), arbiter)
        return objective(network, batch, Progress(0, 0), weighted)

    whole, errors = outcome(Distil), []
    for view, target in zip(views, (grids, grids[:, :2, :2].flip(2)), strict=True):
        own = head.to_components(head.pyramid(backbone.features(view).maps, view.shape[2:]))
        apart = F.normalize(own.permute(0, 2, 3, 1), dim=-1) - F.normalize(target, dim=-1)
        errors.append(apart.square().sum(-1).mean((1, 2)))
    weights = whole.weights if weighted else 1
    expected = 3 * (weights * torch.stack(errors)).mean() + 0.5 * whole.loss
    found = outcome(Dense, dense_weight=3, image_weight=0.5).loss
    assert_same_value_and_gradient(found, expected, views[1], tolerance=1e-5)
