"""Small models of many families, against timm's own transforms and forward pass."""

import json

import numpy as np
import pytest
import timm
import torch
from PIL import Image
from safetensors.torch import load_file, save_file

from tests.support import relative_error
from vissl_uota import UsageError, embed, export, load_backbone
from vissl_uota.models.loading import open_model

ONE = {"depth": 1}
SMALL = {"input_size": (3, 64, 64)}
SWIN = {"depths": [1, 1], "num_heads": [1, 1], "embed_dim": 8}
# The architecture, its arguments, and where its `pretrained_cfg` is not the usual one.
FOLDERS = {
    "own crop": ("test_resnet", {}, {**SMALL, "crop_pct": 0.7, "interpolation": "bicubic"}),
    "grey": ("test_resnet", {}, {"input_size": (1, 64, 64), "mean": (0.4,), "std": (0.2,)}),
    "patches leave an edge": ("vit_tiny_patch16_224", ONE, {"input_size": (3, 72, 72)}),
    "squashed": ("test_convnext", {}, {**SMALL, "crop_mode": "squash", "interpolation": "lanczos"}),
    "grey by argument": ("test_resnet", {"in_chans": 1}, {"input_size": (1, 64, 64)}),
    "own classes and pool": ("test_resnet", {"num_classes": 5, "global_pool": "max"}, SMALL),
    "oblong vit": ("vit_tiny_patch16_224", ONE, {"input_size": (3, 64, 32)}),
    "oblong swin": ("swin_tiny_patch4_window7_224", SWIN, {"input_size": (3, 112, 56)}),
    "one size": ("beit_base_patch16_224", {**ONE, "embed_dim": 24}, {"input_size": (3, 64, 32)}),
    "averaged vit": ("vit_tiny_patch16_224", {**ONE, "global_pool": "avg"}, SMALL),
    "deit": ("deit_tiny_distilled_patch16_224", ONE, SMALL),
    "dinov3": ("vit_small_patch16_dinov3", ONE, SMALL),
    "efficientnet": ("tf_efficientnet_lite0", {}, SMALL),
    "eva": ("eva02_tiny_patch14_224", ONE, {}),
    "levit": ("levit_128s", {}, {}),
    "mambaout": ("test_mambaout", {}, SMALL),
    "mobilevit": ("mobilevit_xxs", {}, SMALL),
    "naflex": ("naflexvit_base_patch16_siglip", {**ONE, "embed_dim": 24}, SMALL),
    "nfnet": ("test_nfnet", {}, SMALL),
    "siglip": ("vit_so400m_patch14_siglip_384", {**ONE, "embed_dim": 32}, {}),
}
QUICK = ("own crop", "grey", "patches leave an edge")


def saved(folder, name, arguments, fed):
    """The model as timm opens it again."""
    torch.manual_seed(0)
    model = timm.create_model(name, pretrained_cfg_overlay=fed, **arguments)
    folder.mkdir(exist_ok=True)
    timm.models._hub.save_for_hf(model, folder, model_args=arguments, safe_serialization=True)
    return timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0).eval()


def transform_of(model, **changes):
    return timm.data.create_transform(**timm.data.resolve_model_data_config(model) | changes)


def photo(channels):
    levels = np.random.default_rng(0).integers(256, size=(90, 130, 3), dtype=np.uint8)
    return Image.fromarray(levels).convert("RGB" if channels == 3 else "L")


@pytest.mark.parametrize(
    "kind", [k if k in QUICK else pytest.param(k, marks=pytest.mark.slow) for k in FOLDERS]
)
@torch.no_grad()
def test_a_folder_is_fed_and_pooled_as_by_timm(kind, tmp_path):
    theirs = saved(tmp_path / "m", *FOLDERS[kind])
    ours = load_backbone(tmp_path / "m")
    image = photo(theirs.pretrained_cfg["input_size"][0])
    given = transform_of(theirs)(image)[None]
    assert torch.equal(transform_of(ours)(image)[None], given)
    rebuilt = load_backbone(export(tmp_path / "m", "safetensors", tmp_path / "x"))
    for network in (ours, rebuilt):
        assert relative_error(network(given), theirs(given)) < 1e-5
        assert network.pretrained_cfg["interpolation"] == theirs.pretrained_cfg["interpolation"]


@pytest.mark.parametrize("kind", ["own crop", pytest.param("squashed", marks=pytest.mark.slow)])
@torch.no_grad()
def test_embed_shows_the_whole_image_through_the_models_interpolation(kind, tmp_path):
    theirs = saved(tmp_path / "m", *FOLDERS[kind])
    (tmp_path / "data").mkdir()
    photo(3).save(tmp_path / "data/a.png")
    _, found = embed(tmp_path / "m", tmp_path / "data")
    own, bilinear = (
        theirs(transform_of(theirs, crop_pct=1.0, crop_mode="squash", **other)(photo(3))[None])
        for other in ({}, {"interpolation": "bilinear"})
    )
    assert relative_error(found, own) < 0.1 * relative_error(bilinear, own)


@pytest.mark.slow
@torch.no_grad()
def test_a_model_of_timm_that_transformers_has_saved(tmp_path):
    transformers = pytest.importorskip("transformers")
    saved(tmp_path / "timm", *FOLDERS["own crop"])
    processor = transformers.AutoImageProcessor.from_pretrained(tmp_path / "timm")
    config = transformers.AutoConfig.from_pretrained(tmp_path / "timm", num_labels=3, model_args={})
    theirs = transformers.AutoModelForImageClassification.from_config(config)
    theirs.save_pretrained(tmp_path / "m")
    processor.save_pretrained(tmp_path / "m")
    ours, given = load_backbone(tmp_path / "m"), processor(photo(3)).pixel_values
    expected = transformers.AutoModel.from_pretrained(tmp_path / "m")(given).pooler_output
    assert relative_error(ours(transform_of(ours)(photo(3))[None]), expected) < 1e-5


@torch.no_grad()
def test_an_earlier_export_whose_patches_leave_an_edge_still_pads_it(tmp_path):
    arguments = {**ONE, "img_size": 72, "dynamic_img_size": True, "dynamic_img_pad": True}
    theirs = timm.create_model("vit_tiny_patch16_224", num_classes=0, **arguments).eval()
    facts = {"architecture": "vit_tiny_patch16_224", "arguments": json.dumps(arguments)}
    fed = {"library": "timm", "image_size": "72", "mean": "[0, 0, 0]", "std": "[1, 1, 1]"}
    save_file(theirs.state_dict(), tmp_path / "x", facts | fed)
    images = torch.randn(1, 3, 72, 72)
    assert torch.equal(load_backbone(tmp_path / "x")(images), theirs(images))


@pytest.mark.slow
def test_an_export_states_both_sides_of_the_one_size_that_it_takes(tmp_path):
    saved(tmp_path / "m", *FOLDERS["one size"])
    own = open_model(export(tmp_path / "m", "safetensors", tmp_path / "x"))
    other = open_model(export(tmp_path / "m", "safetensors", tmp_path / "y", size=96))
    assert "resize_to" not in own.description and other.description["resize_to"] == "[64, 32]"


def test_what_cannot_serve_is_refused_by_name(tmp_path):
    saved(tmp_path, "test_resnet", {"global_pool": ""}, SMALL)
    with pytest.raises(UsageError, match=r"test_resnet in .* does not pool its output"):
        load_backbone(tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    save_file(dict(list(weights.items())[:5]), tmp_path / "model.safetensors")
    with pytest.raises(UsageError, match=r"test_resnet in .* is missing from its weights"):
        load_backbone(tmp_path)
