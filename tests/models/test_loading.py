import json
import os
import pickle

import numpy as np
import pytest
import timm
import torch
import torchvision
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn

import vissl_uota.vissl_ext  # noqa: F401
from tests.support import (
    composed,
    final_state,
    planned,
    refusal,
    relative_error,
    succeed,
    tiny,
    with_trunk,
)
from vissl_uota import export, load_backbone
from vissl_uota.errors import UsageError
from vissl_uota.models.loading import open_model
from vissl_uota.models.timm_models import create_timm_model

from vissl.config import AttrDict
from vissl.models import build_model
from vissl.utils.hydra_config import save_attrdict_to_disk

IMAGES = torch.randn(2, 3, 48, 48, generator=torch.Generator().manual_seed(0))
INIT = "config.MODEL.WEIGHTS_INIT.PARAMS_FILE"


@pytest.fixture(scope="module")
def resnet_run(scenes, made_once):
    def train(run):
        noise = "+config.MODEL.TRUNK.TIMM.ARGS.drop_path_rate=0.1"  # no part of the export
        succeed(*with_trunk("resnet18", tiny("swav", scenes, run, noise, "epochs=1")))

    return made_once("resnet18", train)


def features_of_the_run(run):
    """Through VISSL's model, as it was trained."""
    checkpoint = torch.load(run / "checkpoint.torch")
    cfg = AttrDict(checkpoint["config"])
    model = build_model(cfg.MODEL, cfg.OPTIMIZER)
    model.set_classy_state(checkpoint["classy_state_dict"]["base_model"])
    return model.eval().trunk(IMAGES)[0]


def headless(network):
    network.fc = nn.Identity()
    return network.eval()


@pytest.fixture(scope="module")
def resnet():
    torch.manual_seed(0)
    return torchvision.models.resnet18().eval()


def test_exports_load_strictly_elsewhere_and_give_the_runs_features(resnet_run, tmp_path):
    succeed("export", resnet_run, "--format", "torchvision", "-o", tmp_path / "a.pth")
    succeed("export", resnet_run, "--format", "safetensors", "-o", tmp_path / "a.safetensors")
    in_torchvision = headless(torchvision.models.resnet18())
    in_torchvision.load_state_dict(torch.load(tmp_path / "a.pth"))
    in_timm = timm.create_model("resnet18", num_classes=0).eval()
    in_timm.load_state_dict(load_file(tmp_path / "a.safetensors"))
    for network in (in_torchvision, in_timm, load_backbone(resnet_run)):
        assert relative_error(network(IMAGES), features_of_the_run(resnet_run)) < 1e-5


@pytest.mark.parametrize(
    ("form", "name", "size"),
    [
        ("torchvision", "a.pth", 32),
        ("safetensors", "a", 32),
        ("detectron2", "a.pkl", 32),
        ("detectron2", "a.pth", 32),
    ],
)
def test_every_export_opens_again(resnet_run, tmp_path, form, name, size):
    export(resnet_run, form, tmp_path / name)
    model = open_model(tmp_path / name)
    assert torch.equal(model.network(IMAGES), load_backbone(resnet_run)(IMAGES))
    assert model.preprocessing.size == size
    fed = timm.data.resolve_model_data_config(load_backbone(tmp_path / name))
    assert (
        fed["input_size"] == (3, size, size)
        and fed["mean"] == model.preprocessing.normalization.mean
    )
    assert (fed["crop_pct"], fed["crop_mode"]) == (1.0, "squash")  # whole, as `embed` shows it


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("vit_tiny_patch16_224", {"depth": 1}),
        ("eva02_tiny_patch14_224", {"depth": 1}),
        ("swin_tiny_patch4_window7_224", {"depths": [1, 1], "num_heads": [1, 1], "embed_dim": 8}),
        ("mobilenetv3_small_050", {}),
        ("uota_convnet", {"widths": [8, 8], "strides": [2, 2]}),
    ],
)
def test_any_architecture_rebuilds_in_timm_from_its_description(name, arguments, tmp_path):
    network = create_timm_model(name, arguments).eval()
    fed = {"image_size": "48", "mean": "[0, 0, 0]", "std": "[1, 1, 1]"}
    described = {"architecture": name, "arguments": json.dumps(arguments), **fed}
    save_file(network.state_dict(), tmp_path / "format 1", described)
    with safe_open(export(tmp_path / "format 1", "safetensors", tmp_path / "x"), "pt") as file:
        facts = file.metadata()
    built = timm.create_model(
        facts["architecture"], num_classes=0, **json.loads(facts["arguments"])
    )
    built.load_state_dict(load_file(tmp_path / "x"))
    size = int(facts.get("resize_to", facts["image_size"]))
    found = built.eval()(nn.functional.interpolate(IMAGES, size, mode="bilinear"))
    assert relative_error(found, network(IMAGES)) < 1e-5


def test_a_file_may_name_only_its_architecture(tmp_path):
    network = timm.create_model("mobilenetv3_small_050", num_classes=0).eval()
    facts = {"architecture": "mobilenetv3_small_050", "format_version": "1.0"}
    torch.save({**facts, "state_dict": network.state_dict()}, tmp_path / "x")
    assert torch.equal(load_backbone(tmp_path / "x")(IMAGES), network(IMAGES))


def test_detectron2_names(resnet_run, tmp_path):
    export(resnet_run, "detectron2", tmp_path / "a.pth")
    names = set(torch.load(tmp_path / "a.pth")["model"])
    some = {"stem.conv1.weight", "stem.conv1.norm.running_var", "res3.0.shortcut.norm.bias"}
    assert (
        len(names) == 100 and {*some, "res5.1.conv2.norm.weight", "res3.0.shortcut.weight"} < names
    )


@pytest.mark.parametrize("author", ["torchvision", "swav", "uota", "moco"])
def test_reads_other_projects_checkpoints(resnet, tmp_path, author):
    def prefixed(prefix, weights):
        return {prefix + key: value for key, value in weights.items()}

    weights = resnet.state_dict()
    swav = prefixed("module.", {**weights, "prototypes.weight": torch.ones(3, 2)})
    key_encoder = prefixed("module.encoder_k.", torchvision.models.resnet18().state_dict())
    content = {
        "torchvision": weights,
        "swav": swav,
        "uota": {"epoch": 200, "state_dict": swav, "optimizer": {"lr": np.float64(0.1)}},
        "moco": {"state_dict": {**key_encoder, **prefixed("module.encoder_q.", weights)}},
    }[author]
    torch.save(content, tmp_path / "x.pth.tar", _use_new_zipfile_serialization=author != "moco")
    model = open_model(tmp_path / "x.pth.tar")
    expected = nn.Sequential(*list(resnet.children())[:-1])(IMAGES).flatten(1)
    assert relative_error(model.network(IMAGES), expected) < 1e-5
    assert model.preprocessing.normalization.std[0] == (
        0.228 if author in ("swav", "uota") else 0.229
    )


@pytest.mark.parametrize("stride", [2, 1])
def test_reads_stock_vissl_checkpoints(tmp_path, stride):
    """With a stride of 1 the tensors are a ResNet-50's, and only the config tells."""
    settings = [f"output={tmp_path}", f"config.MODEL.TRUNK.RESNETS.LAYER4_STRIDE={stride}"]
    cfg = AttrDict(composed("config=pretrain/swav/swav_8node_resnet", *settings).tree)
    cfg.MODEL._MODEL_INIT_SEED = 0
    save_attrdict_to_disk(cfg)
    model = build_model(cfg.MODEL, cfg.OPTIMIZER).eval()
    content = {"classy_state_dict": {"base_model": model.get_classy_state()}}
    torch.save({**content, "iteration": 1, "phase_idx": 0}, tmp_path / "model_phase0.torch")
    assert relative_error(load_backbone(tmp_path)(IMAGES), model.trunk(IMAGES, [])[0]) < 1e-5


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("layer3.1.bn2.running_var", None, r"layer3\.1\.bn2\.running_var is missing"),
        ("conv1.weight", torch.ones(64, 3, 3, 3), r"conv1\.weight has the shape \[64, 3, 3, 3\]"),
        ("layer1.2.conv1.weight", torch.ones(1), r"layer1\.2\.conv1\.weight has no place"),
    ],
)
def test_a_faulty_tensor_is_named(resnet, scenes, tmp_path, key, value, cause):
    weights = {k: v for k, v in {**resnet.state_dict(), key: value}.items() if v is not None}
    torch.save(weights, tmp_path / "x.pth")
    with pytest.raises(UsageError, match=cause):
        load_backbone(tmp_path / "x.pth")
    settings = [f"data={scenes}", f"output={tmp_path}/run", f"{INIT}={tmp_path}/x.pth"]
    settings += ["config=pretrain/swav_uota_in100", "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=4"]
    with pytest.raises(UsageError, match=cause):
        planned(*settings)


def test_pretraining_goes_on_from_existing_weights(trained, scenes, tmp_path):
    settings = ["config.OPTIMIZER.param_schedulers.lr.start_value=1e-12", "config.SEED_VALUE=1"]
    succeed(*tiny("byol", scenes, tmp_path, f"{INIT}={trained('byol')}", *settings))
    before, after = final_state(trained("byol")), final_state(tmp_path)
    for key in ("trunk._feature_blocks.layers.0.weight", "heads.0.predictor.clf.0.weight"):
        torch.testing.assert_close(after[key], before[key])
    target = after["loss.encoder.trunk._feature_blocks.layers.0.weight"]
    torch.testing.assert_close(target, before["trunk._feature_blocks.layers.0.weight"])


class _MakesAFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("name", ["x.pth", "x.pkl"])
def test_files_that_are_no_checkpoint(tmp_path, name):
    for content in (b"", b"hello", pickle.dumps({"model": _MakesAFolder(tmp_path / "ran")}, 2)):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(UsageError, match="is not a checkpoint"):
            load_backbone(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_a_refused_export_overwrites_nothing(trained, tmp_path):
    (tmp_path / "kept").write_text("kept")
    message = refusal("export", trained("swav"), "--format", "torchvision", "-o", tmp_path / "kept")
    assert "safetensors" in message and (tmp_path / "kept").read_text() == "kept"
    with pytest.raises(UsageError, match="not overwritten"):
        export(trained("swav"), "safetensors", trained("swav") / "model_phase2.torch")
