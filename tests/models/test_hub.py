"""Models by name and by folder, against the libraries that they were made with."""

import hashlib
import json
import sys
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import pytest
import timm
import torch
from safetensors.torch import load_file, save_file

from tests.support import TWO_RANKS, free_port, on_hub, succeed
from vissl_uota import UsageError, export, load_backbone
from vissl_uota.models.hub import download
from vissl_uota.models.loading import open_model

transformers = pytest.importorskip("transformers")
SMALL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "image_size": 32}
VIT = {**SMALL, "patch_size": 8, "intermediate_size": 48}


def images(size):
    return torch.randn(2, 3, size, size, generator=torch.Generator().manual_seed(0))


def assert_same(features, expected):
    assert (features - expected.flatten(1)).abs().max() < 1e-4


@pytest.mark.parametrize(
    ("name", "mean", "crop"),
    [
        ("timm/resnet18.a1_in1k", 0.485, 0.95),
        ("facebook/dinov2-small", 0.485, 0.875),
        pytest.param("facebook/dinov2-base", 0.485, 0.875, marks=pytest.mark.slow),
        pytest.param("microsoft/resnet-50", 0.485, 0.875, marks=pytest.mark.slow),
        pytest.param("google/vit-base-patch16-224", 0.5, 1.0, marks=pytest.mark.slow),
    ],
)
@torch.no_grad()
@pytest.mark.slow
def test_published_models_give_their_makers_features(name, mean, crop, capsys):
    on_hub(name, listed=not name.endswith("dinov2-base"))
    network = load_backbone(name)
    assert f"{name} on huggingface.co" in capsys.readouterr().err
    assert network.pretrained_cfg["input_size"] == (3, 224, 224)
    assert network.pretrained_cfg["mean"][0] == mean and network.pretrained_cfg["crop_pct"] == crop
    for x in (images(224), images(96)):
        if name.startswith("timm"):
            expected = timm.create_model(f"hf-hub:{name}", pretrained=True, num_classes=0).eval()(x)
        elif "vit" in name:
            outputs = transformers.AutoModel.from_pretrained(name)(x, interpolate_pos_encoding=True)
            expected = outputs.last_hidden_state[:, 0]
        else:
            expected = transformers.AutoModel.from_pretrained(name)(x).pooler_output
        assert_same(network(x), expected)


def _made(kind):
    """A small model of transformers, and its features as that library's manual takes them."""
    t = transformers
    if kind == "vit":
        model = t.ViTForImageClassification(t.ViTConfig(**VIT))
        return model, lambda x: model.vit(x).last_hidden_state[:, 0]
    if kind == "clip":
        model = t.CLIPModel(t.CLIPConfig(vision_config=VIT, text_config=SMALL))
        return model, lambda x: model.vision_model(x).pooler_output
    if kind == "resnet":
        sizes = {"depths": [2] * 4, "hidden_sizes": [64, 128, 256, 512], "layer_type": "basic"}
        model = t.ResNetForImageClassification(t.ResNetConfig(**sizes))
        return model, lambda x: model.resnet(x).pooler_output
    if kind == "convnext":
        model = t.ConvNextModel(t.ConvNextConfig(depths=[1] * 4, hidden_sizes=[8, 8, 16, 16]))
    else:
        model = t.Dinov2Model(t.Dinov2Config(**SMALL, patch_size=8))
    return model, lambda x: model(x).pooler_output


@pytest.mark.parametrize("kind", ["dinov2", "vit", "clip", "convnext", "resnet"])
@torch.no_grad()
@pytest.mark.slow
def test_a_folder_of_transformers_opens_and_its_export_rebuilds(kind, tmp_path):
    model, features = _made(kind)
    model.eval().save_pretrained(tmp_path / "m")
    fed = {"size": {"height": 32, "width": 32}, "image_mean": [0.1] * 3, "image_std": [0.2] * 3}
    transformers.ViTImageProcessor(**fed).save_pretrained(tmp_path / "m")
    export(tmp_path / "m", "safetensors", tmp_path / "x")
    for opened in map(open_model, (tmp_path / "m", tmp_path / "x")):
        assert (opened.preprocessing.size, opened.preprocessing.normalization.std) == (
            32,
            (0.2,) * 3,
        )
        assert_same(opened.network(images(32)), features(images(32)))
        assert opened.network(images(48)).shape == features(images(32)).flatten(1).shape
    if kind == "resnet":
        assert opened.architecture == "resnet18"  # so torchvision and detectron2 take it
        return
    facts, weights = opened.description, load_file(tmp_path / "x")
    published = load_file(tmp_path / "m/model.safetensors")  # whose names no version changes
    assert all(any(theirs.endswith(ours) for theirs in published) for ours in weights)
    arguments = json.loads(facts["arguments"])
    arguments["config"] = transformers.AutoConfig.for_model(**json.loads(arguments["config"]))
    built = getattr(transformers, facts["class"]).from_pretrained(
        None, state_dict=weights, **arguments
    )
    outputs = built(images(48), **json.loads(facts["call_arguments"]))
    assert_same(eval(facts["output"], dict(outputs)), opened.network(images(48)))
    with pytest.raises(UsageError, match="not overwritten"):
        export(tmp_path / "m", "safetensors", tmp_path / "m/model.safetensors")
    with pytest.raises(UsageError, match="Pass its folder"):
        open_model(tmp_path / "m/model.safetensors")


@pytest.mark.slow
def test_a_model_of_transformers_trains_on_two_ranks_and_resumes(scenes, tmp_path):
    _made("dinov2")[0].save_pretrained(tmp_path / "m")
    arguments = ["train", "config=pretrain/adapt_uota", f"data={scenes}", f"output={tmp_path}/run"]
    arguments += [f"model={tmp_path}/m", "epochs=2", *TWO_RANKS]
    succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1")
    succeed(*arguments)
    start, end = (load_backbone(tmp_path / each)(images(32)) for each in ("m", "run"))
    assert not torch.equal(start, end) and torch.cosine_similarity(start, end).min() > 0.9


@torch.no_grad()
def test_a_folder_of_timm_keeps_its_arguments_and_its_input(tmp_path):
    arguments = {"depth": 2, "embed_dim": 48}
    fed = {"input_size": (3, 64, 64), "mean": (0.1,) * 3}
    model = timm.create_model("vit_tiny_patch16_224", pretrained_cfg_overlay=fed, **arguments)
    timm.models._hub.save_for_hf(model, tmp_path, model_args=arguments, safe_serialization=True)
    network = load_backbone(tmp_path)
    assert timm.data.resolve_model_data_config(network).items() >= fed.items()
    model.eval().reset_classifier(0)
    assert_same(network(images(64)), model(images(64)))


def test_a_folder_that_cannot_serve_says_why(tmp_path, monkeypatch):
    _made("dinov2")[0].save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    remote = {"auto_map": {"AutoConfig": "mine.Config", "AutoModel": "mine.Model"}}
    for changes, cause in [
        ({**remote, "model_type": "mine"}, "Code that comes with a model is never run"),
        ({"model_type": "bert"}, "no backbone for images"),
        ({"num_hidden_layers": 3, "out_features": None, "out_indices": None}, r"2\..* is missing"),
    ]:
        (tmp_path / "config.json").write_text(json.dumps(config | changes))
        with pytest.raises(UsageError, match=cause):
            load_backbone(tmp_path)
    (tmp_path / "config.json").write_text(json.dumps(config | remote))
    load_backbone(tmp_path)
    assert not (tmp_path / "ran").exists()
    save_file({}, tmp_path / "model.safetensors")
    with pytest.raises(UsageError, match="is missing"):
        load_backbone(tmp_path)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(UsageError, match=r"pip install 'vissl-uota\[transformers\]'"):
        load_backbone(tmp_path)


class _RefusingHub(BaseHTTPRequestHandler):
    def do_GET(self):
        gated = "gated" in self.path
        self.send_response(403 if gated else 404)
        self.send_header("X-Error-Code", "GatedRepo" if gated else "RepoNotFound")
        self.end_headers()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class _Mirror(_RefusingHub):
    """Serves the files of `server.folder` by name, and cannot list them."""

    def do_GET(self):
        file = self.server.folder / self.path.rpartition("/")[2]
        found = "/resolve/" in self.path and file.is_file()
        self.send_response(self.server.failing.get(file.name, 200 if found else 404))
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha1(file.name.encode()).hexdigest())
        self.send_header("Content-Length", str(file.stat().st_size if found else 0))
        self.end_headers()
        if found and self.command == "GET":
            self.wfile.write(file.read_bytes())

    do_HEAD = do_GET


@pytest.mark.parametrize("shard", ["1GB", "40KB"])
@torch.no_grad()
def test_a_mirror_that_lists_nothing_serves_and_the_cache_after_it(shard, tmp_path, monkeypatch):
    model, features = _made("dinov2")
    model.eval().save_pretrained(tmp_path / "m", max_shard_size=shard)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    with HTTPServer(("127.0.0.1", 0), _Mirror) as hub:
        hub.folder, hub.failing = tmp_path / "m", {"preprocessor_config.json": 400}
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        serve_from(f"http://127.0.0.1:{hub.server_port}", monkeypatch)
        with pytest.raises(UsageError, match="cannot be reached"):  # and is not taken for absent
            load_backbone("a/b")
        hub.failing = {}
        assert_same(load_backbone("a/b")(images(32)), features(images(32)))
        hub.shutdown()
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert_same(load_backbone("a/b")(images(32)), features(images(32)))
    next((tmp_path / "cache").rglob("*.safetensors")).unlink()
    with pytest.raises(UsageError, match="cannot be reached"):
        load_backbone("a/b")


class _UnsteadyMirror(_Mirror):
    """Fails as `server.failure` says, the first `server.times` that each request is made."""

    def do_GET(self):
        request = self.command, self.path.rpartition("/")[2]
        self.server.asked[request] += 1
        if self.command != self.server.command or self.server.asked[request] > self.server.times:
            super().do_GET()
        elif self.server.failure != "hang up":
            self.send_error(self.server.failure)

    do_HEAD = do_GET


@pytest.fixture
def unsteady(teacher, tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    with HTTPServer(("127.0.0.1", 0), _UnsteadyMirror) as hub:
        hub.folder, hub.failing, hub.asked, hub.waited = teacher, {}, Counter(), []
        monkeypatch.setattr(time, "sleep", hub.waited.append)
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        serve_from(f"http://127.0.0.1:{hub.server_port}", monkeypatch)
        yield hub
        hub.shutdown()


@pytest.mark.parametrize("failure", [503, 500, 429, "hang up"])
@pytest.mark.parametrize("command", ["HEAD", "GET"])
def test_a_passing_failure_does_not_end_a_download(failure, command, unsteady, teacher):
    unsteady.failure, unsteady.command, unsteady.times = failure, command, 2
    folder = download("a/b")
    for file in ("config.json", "model.safetensors"):
        assert (folder / file).read_bytes() == (teacher / file).read_bytes()


def test_a_lasting_failure_is_named_and_does_not_delay_a_cached_model(unsteady):
    unsteady.failure, unsteady.command, unsteady.times = 503, "HEAD", 1000
    with pytest.raises(UsageError, match="keeps answering with the error 503"):
        download("a/b")
    assert 10 < sum(unsteady.waited) < 30
    unsteady.times = 0
    folder = download("a/b")
    unsteady.times, unsteady.waited[:] = 1000, []
    assert download("a/b") == folder and not unsteady.waited


def test_cached_weights_do_not_hide_a_passing_failure_of_their_processor(unsteady, tmp_path):
    _made("vit")[0].save_pretrained(folder := tmp_path / "m")
    unsteady.folder, unsteady.failure, unsteady.command, unsteady.times = folder, 503, "HEAD", 0
    download("a/b")
    transformers.ViTImageProcessor().save_pretrained(folder)
    unsteady.times = 1
    unsteady.asked.clear()
    assert (download("a/b") / "preprocessor_config.json").exists()


def serve_from(address, monkeypatch):
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", address)
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)


def test_a_name_that_cannot_be_had_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    with HTTPServer(("127.0.0.1", 0), _RefusingHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        for port, name, cause in [
            (hub.server_port, "a/gated", "is gated. Accept its terms"),
            (hub.server_port, "a/unknown", "no file or folder a/unknown, .* no model of that name"),
            (free_port(), "a/b", "cannot be reached"),
        ]:
            serve_from(f"http://127.0.0.1:{port}", monkeypatch)
            with pytest.raises(UsageError, match=cause):
                load_backbone(name)
        hub.shutdown()
    with pytest.raises(UsageError, match=r"has no weights. Name a model, such as timm/resnet18\."):
        load_backbone("resnet18")


def test_a_local_path_wins_over_a_name(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export(trained("swav"), "safetensors", "timm/resnet18.a1_in1k")
    assert open_model("timm/resnet18.a1_in1k").architecture == "uota_convnet"
