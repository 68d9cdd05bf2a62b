"""Checkpoints laid out as self-supervised repositories publish them."""

import argparse
import collections
import pathlib

import numpy as np
import pytest
import timm
import torch
import torchvision
from omegaconf import OmegaConf
from torch import nn

import vissl_uota.vissl_ext  # noqa: F401
from tests.references import as_dinov2_publishes
from tests.support import relative_error
from vissl_uota import export
from vissl_uota.config.recipe import Recipe
from vissl_uota.models.loading import open_model
from vissl_uota.models.recognition import as_widened_resnet
from vissl_uota.models.timm_models import create_timm_model

from vissl.config import AttrDict
from vissl.models.trunks.resnext import ResNeXt

transformers = pytest.importorskip("transformers")
IMAGES = torch.randn(2, 3, 64, 64, generator=torch.Generator().manual_seed(0))
HEAD = nn.Linear(2, 2)
BOOKKEEPING = {
    "args": argparse.Namespace(output=pathlib.Path("runs"), lr=np.float32(0.1)),
    "hyper_parameters": OmegaConf.create({"sizes": [1, 2.0], "name": "a"}),
    "history": collections.defaultdict(list, loss=[np.ones(3)]),
}


def under(**parts):
    """One state dict. Two underscores in a name stand for a dot."""
    return {
        f"{name.replace('__', '.')}.{key}": value
        for name, part in parts.items()
        for key, value in part.state_dict().items()
    }


def layers(resnet):
    return nn.Sequential(*list(resnet.children())[:-1])


# Each is given the network that its authors evaluate, and another.
RESNETS = {
    "simsiam": lambda a, b: {"state_dict": under(module__encoder=a, module__predictor=HEAD)},
    "vicreg": lambda a, b: {"model": under(module__backbone=a, module__projector=HEAD)},
    "solo-learn": lambda a, b: {"state_dict": under(momentum_backbone=b, backbone=a)},
    "lightly": lambda a, b: {"state_dict": under(backbone_momentum=layers(b), backbone=layers(a))},
    "byol": lambda a, b: under(target_encoder__net=b, online_encoder__net=a),
    "dino": lambda a, b: {"student": under(module__backbone=b), "teacher": under(backbone=a)},
    "timm": lambda a, b: {"state_dict_ema": b.state_dict(), "state_dict": a.state_dict()},
}
VITS = {
    "dino": ({}, RESNETS["dino"]),
    "ibot": ({}, lambda a, b: {"state_dict": {**a.state_dict(), **under(head=HEAD)}}),
    "mae": ({}, lambda a, b: {"model": {**a.state_dict(), **under(decoder_blocks=b.blocks)}}),
    "finetuned mae": ({"global_pool": "avg"}, lambda a, b: {"model": a.state_dict()}),
    "moco v3": (
        {"num_heads": 12},
        lambda a, b: {"state_dict": under(module__momentum_encoder=b, module__base_encoder=a)},
    ),
    "i-jepa": (
        {"class_token": False, "global_pool": "avg", "fc_norm": False},
        lambda a, b: {"encoder": under(module=b), "target_encoder": under(module=a)},
    ),
}


@pytest.mark.parametrize("author", RESNETS)
def test_resnets(author, tmp_path):
    meant, other = (torchvision.models.resnet18().eval() for _ in range(2))
    torch.save({**RESNETS[author](meant, other), **BOOKKEEPING}, tmp_path / "x.ckpt")
    found = open_model(tmp_path / "x.ckpt").network(IMAGES)
    assert relative_error(found, layers(meant)(IMAGES).flatten(1)) < 1e-5


@pytest.mark.slow
@torch.no_grad()
def test_swavs_widened_resnet(tmp_path):
    """VISSL's trunk widens a ResNet as SwAV does, and so is the reference."""
    settings = AttrDict(Recipe.stored({})["MODEL"])
    settings.TRUNK.RESNETS.WIDTH_MULTIPLIER = 2
    theirs = ResNeXt(settings, "resnet").eval()
    published = under(module=theirs._feature_blocks, module__prototypes=HEAD)
    torch.save(published, tmp_path / "swav_RN50w2.pth.tar")
    export(tmp_path / "swav_RN50w2.pth.tar", "safetensors", tmp_path / "x")
    expected = theirs(IMAGES, [])[0].flatten(1)
    for ours in map(open_model, (tmp_path / "swav_RN50w2.pth.tar", tmp_path / "x")):
        assert expected.shape == (2, 4096) and ours.preprocessing.normalization.std[0] == 0.228
        assert relative_error(ours.network(IMAGES), expected) < 1e-5


@pytest.mark.parametrize(("widen", "parameters"), [(2, 94), (4, 375), (5, 586)])
def test_a_widened_resnet_has_the_size_that_swav_publishes(widen, parameters):
    built = create_timm_model("uota_widened_resnet", {"widen": widen}, on_meta=True)
    assert round(sum(each.numel() for each in built.parameters()) / 1e6) == parameters
    shape = {"widen": widen, "layers": [3, 4, 6, 3], "base_width": 64}
    assert as_widened_resnet(built.state_dict()) == ("uota_widened_resnet", shape)


@pytest.mark.parametrize("author", VITS)
def test_vits(author, tmp_path):
    own, publish = VITS[author]
    arguments = {"depth": 2, "img_size": 64, "patch_size": 8, "num_classes": 0, **own}
    meant, other = (timm.create_model("vit_small_patch16_224", **arguments) for _ in range(2))
    torch.save(publish(meant, other), tmp_path / "x.pth")
    model = open_model(tmp_path / "x.pth")
    assert relative_error(model.network(IMAGES), meant.eval()(IMAGES)) < 1e-6
    if author == "dino":
        assert "its network teacher.backbone (not student.module.backbone)" in str(model)


@pytest.mark.parametrize("registers", [False, True])
def test_dinov2_with_its_blocks_in_chunks(registers, tmp_path):
    kind = "dinov2_with_registers" if registers else "dinov2"
    sizes = {"hidden_size": 384, "num_attention_heads": 6, "num_hidden_layers": 2, "image_size": 56}
    config = transformers.AutoConfig.for_model(kind, **sizes, patch_size=14, layerscale_value=0.7)
    theirs = transformers.AutoModel.from_config(config).eval()
    theirs.save_pretrained(tmp_path)
    weights = as_dinov2_publishes(tmp_path)
    chunked = {f"backbone.{k.replace('blocks.', 'blocks.0.')}": v for k, v in weights.items()}
    torch.save({"teacher": chunked}, tmp_path / "x.pth")
    x = IMAGES[..., :56, :56]
    assert relative_error(open_model(tmp_path / "x.pth").network(x), theirs(x).pooler_output) < 1e-5
