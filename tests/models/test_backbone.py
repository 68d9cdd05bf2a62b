"""Pooled features and feature maps, for the families that the folder tests build."""

import pytest
import timm
import torch
from torch import nn

from tests.models import test_timm_folders as of_timm
from tests.models import test_transformers_folders as of_transformers
from tests.support import composed, relative_error
from vissl_uota import UsageError
from vissl_uota.models.architectures import as_backbone, create_model
from vissl_uota.models.loading import open_model
from vissl_uota.models.vissl_trunks import PooledTrunk

slow = pytest.mark.slow
OBLONG = (100, 170)  # which no stride but 2 divides
# transformers runs these only on squares, or only at the size that they were built for.
SQUARE_ONLY = {"aimv2_vision_model": 64, "hiera": 128, "levit": 64, "pvt": 64}


def built(name, **arguments):
    torch.manual_seed(0)
    return as_backbone(create_model(name, arguments).eval(), name, arguments)


def vissl_trunk(name):
    import vissl_uota.compat  # noqa: F401

    from vissl.config import AttrDict
    from vissl.models.trunks import get_model_trunk

    config = AttrDict(composed("config=pretrain/swav/swav_8node_resnet").tree).MODEL
    config.TRUNK.REGNET.name = "regnet_x_400mf"
    config.TRUNK.VISION_TRANSFORMERS.update(NUM_LAYERS=1, HIDDEN_DIM=24, MLP_DIM=24, NUM_HEADS=2)
    config.TRUNK.XCIT.update(NUM_LAYERS=1, HIDDEN_DIM=24, NUM_HEADS=2)
    config.TRUNK.CONVIT.update(N_GPSA_LAYERS=0)
    torch.manual_seed(0)
    return as_backbone(PooledTrunk(get_model_trunk(name)(config, name)).eval(), None, {})


def check_interface(backbone, shape, slack=None):
    """The shapes are as stated, gradients flow, and a bright spot shows in its own cell."""
    height, width = shape
    images = 0.1 * torch.randn(2, backbone.in_channels, height, width)
    pooled, maps = backbone.features(images.requires_grad_())
    assert relative_error(pooled.detach(), backbone(images).detach()) < 1e-6
    assert pooled.shape == (2, backbone.width)
    assert [(s, each.shape[1]) for s, each in maps.items()] == sorted(backbone.channels.items())
    early = [each.mean((2, 3)) for each in maps.values()][:-1]
    while sum(each.shape[1] for each in early) > 512:
        early.pop()
    torch.testing.assert_close(backbone.with_early_means(images), torch.cat([pooled, *early], 1))
    assert backbone.early_width == sum(each.shape[1] for each in early)
    for stride, each in maps.items():
        assert abs(each.shape[2] - height / stride) < 1
        assert abs(each.shape[3] - width / stride) < 1
        (gradient,) = torch.autograd.grad(each.square().sum(), images, retain_graph=True)
        assert gradient.any()
    if slack is None:  # a convolution spreads the spot, and a plain ViT does not
        slack = int(len(maps) > 1)
    for stride in (s for s in maps if 4 <= s <= min(16, height // 4)):
        row, column = 1, width // stride - 2
        lit = images.detach().clone()
        lit[..., row * stride :, column * stride :][..., :stride, :stride] += 3
        with torch.no_grad():
            moved = (backbone.features(lit).maps[stride] - maps[stride]).norm(dim=1).sum(0)
        found = divmod(int(moved.argmax()), moved.shape[1])
        assert abs(found[0] - row) <= slack and abs(found[1] - column) <= slack, stride


@pytest.mark.parametrize(
    "kind", [k if k == "grey" else pytest.param(k, marks=slow) for k in of_timm.FOLDERS]
)
def test_each_family_of_timm(kind, tmp_path):
    of_timm.saved(tmp_path, *of_timm.FOLDERS[kind])
    # These see the image at their one size, where a cell is wider than its stride.
    slack = {"patches leave an edge": 2, "one size": 3, "siglip": 1}.get(kind)
    check_interface(open_model(tmp_path).backbone, OBLONG, slack)


@pytest.mark.parametrize(
    "kind", [k if k == "ijepa" else pytest.param(k, marks=slow) for k in of_transformers.FAMILIES]
)
def test_each_family_of_transformers(kind, tmp_path):
    of_transformers.saved(kind, tmp_path)
    side = SQUARE_ONLY.get(kind)
    slack = {"mobilenet_v1": 2}.get(kind)  # it pads as TensorFlow does, which shifts its maps
    check_interface(open_model(tmp_path).backbone, (side, side) if side else OBLONG, slack)


@slow
@pytest.mark.parametrize("name", ["resnet", "regnet", "vision_transformer"])
def test_vissls_own_trunks(name):
    check_interface(vissl_trunk(name), (224, 224) if "transformer" in name else OBLONG)


@slow
@pytest.mark.parametrize(("name", "shape"), [("xcit", OBLONG), ("convit", (224, 224))])
def test_vissls_other_transformers(name, shape):
    check_interface(vissl_trunk(name), shape, slack=1)


@slow
def test_a_model_that_cuts_an_edge_off_is_not_padded():
    backbone = built("vit_tiny_r_s16_p8_224", depth=1, dynamic_img_size=True)
    images = torch.randn(2, 3, *OBLONG)
    assert torch.equal(backbone(images), backbone.model(images))


@pytest.mark.parametrize(
    ("name", "arguments", "channels"),
    [
        ("uota_convnet", {}, {2: 16, 4: 32, 8: 128, 16: 256}),
        pytest.param(
            "uota_widened_resnet",
            {"layers": (1, 1, 1, 1)},
            {2: 128, 4: 512, 8: 1024, 16: 2048, 32: 4096},
            marks=slow,
        ),
    ],
)
def test_our_own_architectures(name, arguments, channels):
    backbone = built(name, **arguments)
    assert backbone.channels == channels
    check_interface(backbone, OBLONG)


@pytest.mark.parametrize("name", ["test_resnet", "test_convnext", "test_efficientnet"])
@torch.no_grad()
def test_the_maps_are_those_of_timms_features_only(name):
    backbone, images = built(name), torch.randn(2, 3, *OBLONG)
    theirs = timm.create_model(name, features_only=True).eval()
    weights = backbone.model.state_dict().values()
    theirs.load_state_dict(dict(zip(theirs.state_dict(), weights, strict=False)))
    expected = dict(zip(theirs.feature_info.reduction(), theirs(images), strict=True))
    torch.testing.assert_close(backbone.features(images).maps, expected)


def test_measuring_a_backbone_in_training_changes_nothing():
    backbone = built("test_resnet", drop_rate=0.5).train()
    backbone.model.bn1.eval()
    modes = [layer.training for layer in backbone.modules()]
    state = {key: value.clone() for key, value in backbone.state_dict().items()}
    generator = torch.get_rng_state()
    assert backbone.width == backbone.channels[32]
    assert [layer.training for layer in backbone.modules()] == modes
    torch.testing.assert_close(backbone.state_dict(), state, rtol=0, atol=0)
    assert torch.equal(torch.get_rng_state(), generator)


def test_a_model_without_maps_still_pools_and_says_what_it_lacks():
    model = nn.Sequential(nn.Conv2d(3, 5, 1), nn.AdaptiveAvgPool2d(1), nn.Flatten())
    backbone, images = as_backbone(model, "some_model", {}), torch.randn(2, 3, 8, 8)
    assert backbone(images).shape == (2, backbone.width) == (2, 5)
    assert backbone.with_early_means(images).equal(backbone(images)) and not backbone.early_width
    with pytest.raises(UsageError, match="Sequential gives pooled features, but no feature maps"):
        backbone.features(images)


class AllFeatures(nn.Module):
    def __init__(self, backbone):
        super().__init__()
        self.backbone = backbone

    def forward(self, images):
        pooled, maps = self.backbone.features(images)
        return pooled, *maps.values()


@slow
@pytest.mark.parametrize("kind", ["uota_convnet", "test_resnet", "test_vit", "dinov2", "convnext"])
@torch.no_grad()
def test_the_maps_go_into_onnx(kind, tmp_path):
    runtime = pytest.importorskip("onnxruntime")
    if kind in of_transformers.FAMILIES:
        of_transformers.saved(kind, tmp_path)
    backbone = open_model(tmp_path).backbone if kind in of_transformers.FAMILIES else built(kind)
    network, images = AllFeatures(backbone).eval(), torch.randn(3, 3, *OBLONG)
    program = torch.onnx.export(
        network, (images[:2],), input_names=["images"], dynamic_shapes=[{0: "n"}], verbose=False
    )
    session = runtime.InferenceSession(program.model_proto.SerializeToString())
    found = session.run(None, {"images": images.numpy()})
    for ours, expected in zip(found, network(images), strict=True):
        assert relative_error(ours, expected) < 1e-3
