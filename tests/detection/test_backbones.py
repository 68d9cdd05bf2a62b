"""Backbones other than an RGB ResNet, under detectron2's FPN."""

import json
import re
import shutil

import cv2
import numpy as np
import pytest
import tifffile
import torch

import vissl_uota as uota
from tests.detection.finetuning import backbone_file, finetune
from tests.detection.test_detect import SMALL, needs_detectron2
from tests.support import relative_error

pytestmark = needs_detectron2
VIT = {"embed_dim": 24, "depth": 1, "num_heads": 2, "patch_size": 14}


def built(model, folder, *options):
    from detectron2.modeling import build_model

    from vissl_uota.detection.config import load_config
    from vissl_uota.detection.starting_weights import choose_weights

    given = ["MODEL.WEIGHTS", str(model), "OUTPUT_DIR", str(folder), *SMALL, *options]
    cfg = load_config("faster_rcnn_R_50_FPN_1x", given)
    weights = choose_weights(cfg, resume=False, eval_only=False, options=(), images=None)
    weights.load_into(detector := build_model(cfg))
    return detector


@pytest.mark.parametrize("name", ["test_convnext", "test_efficientnet"])
def test_the_fpn_gets_the_maps_that_timm_gives(tmp_path, name):
    detector = built(file := backbone_file(tmp_path / "a.safetensors", name), tmp_path).eval()
    image = torch.randint(256, (3, 64, 96), dtype=torch.uint8, generator=torch.manual_seed(0))
    found = detector.backbone.bottom_up(detector.preprocess_image([{"image": image}]).tensor)
    mean, std = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    _, stages = uota.load_backbone(file).forward_intermediates(((image / 255 - mean) / std)[None])
    assert max(relative_error(found[f"res{n}"], stages[n - 6]) for n in range(2, 6)) < 1e-5


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("mobilenetv4_conv_small_035", {}), ("test_vit", VIT), ("uota_convnet", {})],
)
def test_every_weight_that_is_trained_gets_a_gradient(tmp_path, name, arguments):
    """Training on several GPUs depends on it. One image is too few for a batch norm in a head."""
    fpn = built(backbone_file(tmp_path / "a.safetensors", name, **arguments), tmp_path).backbone
    maps = fpn.train()(torch.rand(1, 3, 64, 96))
    assert [each.shape[2:] for each in maps.values()][:4] == [(16, 24), (8, 12), (4, 6), (2, 3)]
    sum(each.square().sum() for each in maps.values()).backward()
    trained = [each for each in fpn.bottom_up.parameters() if each.requires_grad]
    assert all(each.grad is not None for each in trained)
    assert len(trained) > 0.9 * len(list(fpn.bottom_up.parameters()))
    assert not any(isinstance(layer, torch.nn.BatchNorm2d) for layer in fpn.modules())  # SyncBN


@pytest.mark.parametrize("wanted", [4, 8, 16])
def test_a_map_of_patches_stays_in_place(wanted):
    from vissl_uota.detection.timm_backbone import _at_stride

    centres = (14 * torch.arange(19.0) + 7).expand(1, 1, 19, 19)  # 256 pixels are padded to 266
    found = _at_stride(centres, 14, wanted, (256, 256))[0, 0, 0]
    expected = wanted * (torch.arange(256 // wanted) + 0.5)
    assert (found - expected)[2:].abs().max() < wanted / 2 + 1


@pytest.mark.parametrize(
    ("options", "frozen"),
    [
        (["MODEL.BACKBONE.FREEZE_AT", "2"], r"conv1.*|bn1|layer1\..*"),
        (["MODEL.RESNETS.NORM", "FrozenBN"], r".*bn\d|.*downsample\.2|conv1\.[14]"),
    ],
)
def test_what_is_frozen_does_not_change(tmp_path, options, frozen):
    file = backbone_file(tmp_path / "a.safetensors", "resnet10t")
    bottom_up = built(file, tmp_path, *options).train().backbone.bottom_up
    network = bottom_up.backbone.model
    before = {key: value.clone() for key, value in network.state_dict().items()}
    bottom_up(torch.rand(2, 3, 64, 64))["res5"].square().sum().backward()
    torch.optim.SGD(network.parameters(), 1).step()
    kept = {key for key, value in network.state_dict().items() if value.equal(before[key])}
    assert kept == {key for key in before if re.fullmatch(frozen, key.rpartition(".")[0])}


def test_a_config_without_an_fpn_is_refused(tmp_path):
    file = backbone_file(tmp_path / "a.safetensors", "test_convnext")
    with pytest.raises(uota.UsageError, match=r"builds a plain ResNet, and .* test_convnext"):
        built(file, tmp_path, "MODEL.BACKBONE.NAME", "build_resnet_backbone")


@pytest.mark.parametrize(
    ("name", "channels", "arguments"),
    [("resnet18", 1, {}), ("test_vit", 4, VIT), ("test_efficientnet", 5, {})],
)
def test_it_follows_a_runs_channels_and_range(
    data, tmp_path, monkeypatch, name, channels, arguments
):
    from detectron2.modeling import GeneralizedRCNN

    levels = np.array([200, 40, 120, 0, 255][:channels])
    for file in data.glob("*.png"):
        bands = np.tile(1000 + 10 * levels.astype(np.uint16), (96, 96, 1))
        bands[: 10 + int(file.stem)], bands[-20:] = 1500, 3000  # no range that they would choose
        tifffile.imwrite(file, bands.squeeze(), photometric="minisblack", planarconfig="contig")
    seen, usual = [], GeneralizedRCNN.preprocess_image

    def preprocess(detector, batch):
        seen.extend(each["image"][:, 32, 32].float().round().tolist() for each in batch)
        return usual(detector, batch)

    monkeypatch.setattr(GeneralizedRCNN, "preprocess_image", preprocess)
    run = backbone_file(
        tmp_path / "a.safetensors", name, channels, ((1000, 3550),) * channels, **arguments
    )
    finetune(run, data, tmp_path / "out")
    run.unlink()
    (moved := tmp_path / "moved").mkdir()
    for file in ("config.yaml", "model_final.pth"):
        shutil.copy(tmp_path / "out" / file, moved)
    finetune(moved, data, tmp_path / "again", eval_only=True)
    first, again = (
        tmp_path / e / "inference/coco_instances_results.json" for e in ("out", "again")
    )
    assert json.loads(again.read_text()) == json.loads(first.read_text()) != []
    assert len(uota.predict(moved, data / "5.png", draw=tmp_path / "pictures")) == 1
    assert seen == [levels.tolist()] * len(seen)

    cv2.imwrite(str(tmp_path / "rgb.png"), np.zeros((9, 9, 3), np.uint8))
    if channels > 1:
        with pytest.raises(uota.UsageError, match=f"has 3 channel.* takes {channels}"):
            uota.predict(moved, tmp_path / "rgb.png")
