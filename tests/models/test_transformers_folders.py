"""Small models of many families, against transformers' own processor and forward pass."""

import json

import numpy as np
import pytest
import timm
import torch
from PIL import Image
from safetensors.torch import load_file, save_file

from tests.support import relative_error
from vissl_uota import UsageError, export, load_backbone
from vissl_uota.data.views.crops import resize
from vissl_uota.evaluation.features import as_input
from vissl_uota.models.loading import open_model

transformers = pytest.importorskip("transformers")
SIDE = 64
LAYERS = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
VIT = {**LAYERS, "intermediate_size": 32, "image_size": SIDE, "patch_size": 8}
STAGES = {"depths": [1] * 4, "hidden_sizes": [8, 8, 16, 64]}
SWIN = {"embed_dim": 32, "depths": [1, 1], "image_size": SIDE}
HEADS = {"num_attention_heads": [1] * 4}
MOBILE = {"hidden_sizes": [8, 8, 8], "neck_hidden_sizes": [8] * 7}
SQUARE = {"height": SIDE, "width": SIDE}
SQUEEZED = {"size": SQUARE, "do_center_crop": False}
CROPPED = {"size": {"shortest_edge": 80}, "crop_size": SQUARE}
SHORTEST = {"size": {"shortest_edge": SIDE}}


def pooler(outputs):
    return outputs.pooler_output.flatten(1)


def class_token(outputs):
    return outputs.last_hidden_state[:, 0]


def mean_of_tokens(outputs):
    return outputs.last_hidden_state.mean(1)


def mean_of_map(outputs):
    return outputs.last_hidden_state.mean((2, 3))


# The model's settings, its processor and that one's settings, and what its classifier pools.
FAMILIES = {
    "aimv2_vision_model": ({**VIT, "use_head": False}, "CLIP", CROPPED, mean_of_tokens),
    "beit": (VIT, "Beit", SQUEEZED, pooler),
    "bit": ({**STAGES, "embedding_size": 8, "num_groups": 1}, "Bit", CROPPED, pooler),
    "clip_vision_model": (VIT, "CLIP", CROPPED, pooler),
    "convnext": (STAGES, "ConvNext", SHORTEST, pooler),
    "convnextv2": (STAGES, "ConvNext", SHORTEST, pooler),
    "cvt": (
        {"embed_dim": [8, 8, 16], "num_heads": [1] * 3, "depth": [1, 2, 3]},
        *("ConvNext", SHORTEST, lambda outputs: outputs.cls_token_value[:, 0]),
    ),
    "data2vec-vision": (VIT, "Beit", SQUEEZED, class_token),
    "deit": (VIT, "DeiT", {"size": {"height": 80, "width": 80}, "crop_size": SQUARE}, class_token),
    "dinov2": (VIT, "Bit", CROPPED, pooler),
    "dinov2_with_registers": (VIT, "Bit", CROPPED, pooler),
    "dinov3_convnext": (STAGES, "DINOv3ViT", SQUEEZED, pooler),
    "dinov3_vit": ({**VIT, "num_register_tokens": 4}, "DINOv3ViT", SQUEEZED, pooler),
    "efficientnet": (
        {"width_coefficient": 0.1, "depth_coefficient": 0.1, "hidden_dim": 128},
        *("EfficientNet", {**SQUEEZED, "resample": 0, "rescale_offset": True}, pooler),
    ),
    "focalnet": ({**SWIN, "hidden_sizes": [32, 64]}, "Bit", CROPPED, pooler),
    "hiera": (
        {"embed_dim": 8, "depths": [1] * 4, "image_size": [SIDE, SIDE]},
        *("Bit", CROPPED, pooler),
    ),
    "ijepa": (VIT, "ViT", SQUEEZED, mean_of_tokens),
    "levit": (
        {"image_size": SIDE, "hidden_sizes": [16, 32, 48], "depths": [1] * 3},
        *("Levit", {**SHORTEST, "crop_size": SQUARE}, pooler),
    ),
    "mobilenet_v1": ({"depth_multiplier": 0.1}, "MobileNetV1", CROPPED, pooler),
    "mobilenet_v2": ({"depth_multiplier": 0.1}, "MobileNetV2", CROPPED, pooler),
    "mobilevit": (MOBILE, "MobileViT", CROPPED, pooler),
    "mobilevitv2": ({"width_multiplier": 0.25}, "MobileViT", CROPPED, pooler),
    "pixio": (VIT, "Bit", CROPPED, pooler),
    "poolformer": (
        *(STAGES, "PoolFormer"),
        *({**SHORTEST, "crop_size": SQUARE, "crop_pct": 0.8}, mean_of_map),
    ),
    "pvt": ({**STAGES, **HEADS, "image_size": SIDE}, "Pvt", SQUEEZED, class_token),
    "pvt_v2": ({**STAGES, **HEADS}, "Pvt", SQUEEZED, mean_of_map),
    "regnet": ({**STAGES, "groups_width": 8}, "ConvNext", SHORTEST, pooler),
    "resnet": (STAGES, "ConvNext", SHORTEST, pooler),
    "segformer": (
        {**STAGES, **HEADS, "reshape_last_stage": False},
        *("Segformer", SQUEEZED, mean_of_tokens),
    ),
    "siglip_vision_model": ({**VIT, "vision_use_head": False}, "Siglip", SQUEEZED, mean_of_tokens),
    "swiftformer": ({"depths": [1] * 4}, "ViT", SQUEEZED, mean_of_map),
    "swin": ({**SWIN, "num_heads": [1, 1], "window_size": 4}, "ViT", SQUEEZED, pooler),
    "swinv2": ({**SWIN, "num_heads": [1, 1], "window_size": 4}, "ViT", SQUEEZED, pooler),
    "vit": (VIT, "ViT", {**SQUEEZED, "do_rescale": False, "resample": 1}, class_token),
    "vit_mae": ({**VIT, "mask_ratio": 0.0}, "ViT", SQUEEZED, class_token),
    "vit_msn": (VIT, "ViT", SQUEEZED, class_token),
    "vitdet": ({**VIT, "pretrain_image_size": SIDE}, "ViT", SQUEEZED, mean_of_map),
}
QUICK = ("ijepa", "mobilevit", "vit_mae")


def among(*kinds):
    return [k if k in QUICK else pytest.param(k, marks=pytest.mark.slow) for k in kinds]


def photo(height=SIDE, width=SIDE):
    colours = np.random.default_rng(0).integers(256, size=(6, 6, 3), dtype=np.uint8)
    return Image.fromarray(colours).resize((width, height), Image.Resampling.BICUBIC)


def saved(kind, folder, **changes):
    """The model, with weights under which its features depend on the image, and its processor."""
    settings, processor, feeding, _ = FAMILIES[kind]
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **settings | changes)
    model = transformers.AutoModel.from_config(config)
    for layer in model.modules():
        if isinstance(layer, torch.nn.Conv2d | torch.nn.Linear | torch.nn.BatchNorm2d):
            layer.reset_parameters()
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
    with torch.no_grad():
        model.train()(torch.randn(8, changes.get("num_channels", 3), SIDE, SIDE))
    model.eval().save_pretrained(folder)
    processor = getattr(transformers, f"{processor}ImageProcessor")(**feeding)
    processor.save_pretrained(folder)
    return model, processor


def features(model, image):
    """As evaluation feeds an image that has the model's shape."""
    return model.network(
        as_input([np.array(image)], model.preprocessing.normalization, torch.device("cpu"))
    )


def uncut(processor, image):
    return processor(image, do_resize=False, do_center_crop=False, return_tensors="pt")


@pytest.mark.parametrize("kind", among(*FAMILIES))
@torch.no_grad()
def test_a_family_is_fed_and_pooled_as_by_its_library(kind, tmp_path):
    theirs, processor = saved(kind, tmp_path / "m")
    pool = FAMILIES[kind][-1]
    expected = pool(theirs(**uncut(processor, photo())))
    other = pool(theirs(**uncut(processor, photo().rotate(90))))
    export(tmp_path / "m", "safetensors", tmp_path / "x")
    for ours in map(open_model, (tmp_path / "x", tmp_path / "m")):
        assert ours.preprocessing.shape == (SIDE, SIDE) and ours.preprocessing.crop_share is None
        assert ours.preprocessing.interpolation == Image.Resampling(processor.resample).name.lower()
        assert relative_error(features(ours, photo()), expected) < 1e-4
        assert relative_error(other, expected) > 1e-3

    # Through `pretrained_cfg`, timm's transforms cut and resize as the processor does.
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(ours.network))
    wide = photo(160, 240)
    given = processor(wide, return_tensors="pt").pixel_values[0]
    assert relative_error(transform(wide), given.flip(0) if "mobilevit" in kind else given) < 0.1


@pytest.mark.parametrize("kind", among("vit_mae", "swin", "swinv2", "focalnet", "ijepa", "pixio"))
@torch.no_grad()
def test_a_map_has_the_last_tokens_in_the_order_of_the_image(kind, tmp_path):
    theirs, _ = saved(kind, tmp_path)
    images = torch.randn(2, 3, SIDE, SIDE)
    outputs = theirs(images)
    tokens = outputs.last_hidden_state[:, -64:]
    if kind == "vit_mae":
        tokens = tokens.take_along_dim(outputs.ids_restore[..., None], 1)
    found = open_model(tmp_path).backbone.features(images).maps[8].movedim(1, -1)
    assert relative_error(found, tokens.unflatten(1, (8, 8))) < 1e-5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "changes", "side", "cells"),
    [
        ("hiera", {}, 128, 4),
        ("swinv2", {"window_size": 8}, 48, 12),
        ("efficientnet", {}, 48, 12),
    ],
)
@torch.no_grad()
def test_a_map_has_no_padding_and_changes_where_the_image_does(
    kind, changes, side, cells, tmp_path
):
    saved(kind, tmp_path, **changes)
    backbone, images = open_model(tmp_path).backbone, torch.randn(2, 3, side, side)
    before = backbone.features(images).maps[side // cells]
    assert before.shape[2:] == (cells, cells)
    for row, column in [(0, 3), (2, 0), (1, 1)]:
        changed = images.clone()
        changed.view(2, 3, 4, side // 4, 4, side // 4)[:, :, row, :, column] *= -3
        moved = (backbone.features(changed).maps[side // cells] - before).norm(dim=1).sum(0)
        assert torch.nn.functional.adaptive_avg_pool2d(moved[None], 4).argmax() == 4 * row + column


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", ["beit", "data2vec-vision", "ijepa", "poolformer", "pvt", "pvt_v2", "segformer", "vit"]
)
@torch.no_grad()
def test_the_features_of_a_classifier_are_what_its_last_layer_is_given(kind, tmp_path):
    base, processor = saved(kind, tmp_path)
    theirs = transformers.AutoModelForImageClassification.from_config(base.config).eval()
    theirs.save_pretrained(tmp_path)
    given = []
    theirs.classifier.register_forward_pre_hook(lambda _, inputs: given.extend(inputs))
    if kind == "poolformer":  # its classifier has a norm of its own before it pools
        theirs.norm = torch.nn.Identity()
    theirs(**uncut(processor, photo()))
    assert relative_error(features(open_model(tmp_path), photo()), given[0]) < 1e-4


@torch.no_grad()
def test_a_processor_that_is_saved_with_its_tokenizer(tmp_path):
    theirs, processor = saved("clip_vision_model", tmp_path)
    (tmp_path / "preprocessor_config.json").unlink()
    transformers.CLIPProcessor(processor, transformers.CLIPTokenizer()).save_pretrained(tmp_path)
    assert not (tmp_path / "preprocessor_config.json").exists()
    ours = open_model(tmp_path)
    assert ours.preprocessing.normalization.mean == (0.48145466, 0.4578275, 0.40821073)
    assert ours.network.pretrained_cfg["crop_pct"] == 0.8
    expected = pooler(theirs(**uncut(processor, photo())))
    assert relative_error(features(ours, photo()), expected) < 1e-4


@pytest.mark.slow
@torch.no_grad()
def test_an_old_processor_that_names_only_its_size_has_its_familys_defaults(tmp_path):
    saved("vit", tmp_path)
    old = {"feature_extractor_type": "ViTFeatureExtractor", "size": SIDE}
    (tmp_path / "preprocessor_config.json").write_text(json.dumps(old))
    assert open_model(tmp_path).preprocessing.normalization.std == (0.5, 0.5, 0.5)


@pytest.mark.slow
@torch.no_grad()
def test_a_grey_and_oblong_model(tmp_path):
    theirs, _ = saved("convnext", tmp_path, num_channels=1)
    fed = {"size": {"height": 32, "width": 96}, "image_mean": 0.3, "image_std": 0.2}
    (processor := transformers.ViTImageProcessor(**fed)).save_pretrained(tmp_path)
    ours, image = open_model(tmp_path), np.array(photo(32, 96))[..., :1]
    assert ours.network.pretrained_cfg["input_size"] == (1, 32, 96)
    expected = pooler(theirs(**processor(image, return_tensors="pt")))
    assert relative_error(features(ours, image), expected) < 1e-4


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["mobilevit", "vit_mae", "ijepa"])
@torch.no_grad()
def test_onnx_is_fed_and_pooled_alike(kind, tmp_path):
    runtime = pytest.importorskip("onnxruntime")
    theirs, processor = saved(kind, tmp_path / "m")
    session = runtime.InferenceSession(export(tmp_path / "m", "onnx", tmp_path / "x.onnx"))
    (found,) = session.run(None, {"images": np.array(photo())[None]})
    assert relative_error(found, FAMILIES[kind][-1](theirs(**uncut(processor, photo())))) < 1e-3


@torch.no_grad()
def test_an_export_keeps_the_pooling_that_it_states(tmp_path):
    """Earlier exports state the first token for I-JEPA, and their classifiers rely on it."""
    theirs, _ = saved("ijepa", tmp_path / "m")
    new = open_model(export(tmp_path / "m", "safetensors", tmp_path / "x"))
    facts = {key: value for key, value in new.description.items() if isinstance(value, str)}
    assert facts["output"] == "last_hidden_state.mean(1)" and "pooling" not in facts["arguments"]
    first = facts | {"output": "last_hidden_state[:, 0]"}
    save_file(load_file(tmp_path / "x"), tmp_path / "old", first)
    old, images = open_model(tmp_path / "old"), torch.randn(2, 3, SIDE, SIDE)
    assert relative_error(old.network(images), class_token(theirs(images))) < 1e-5
    assert old.digest() != new.digest()  # so a teacher's cached features are not mixed up


@pytest.mark.parametrize(
    ("kind", "mean"),
    [("siglip_vision_model", 0.5), ("clip_vision_model", 0.48145466), ("dinov2", 0.485)],
)
def test_a_folder_without_a_processor_is_fed_as_its_family_is(kind, mean, tmp_path):
    config = transformers.AutoConfig.for_model(kind, **LAYERS, image_size=32, patch_size=16)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    fed = load_backbone(tmp_path).pretrained_cfg
    assert (fed["mean"][0], fed["input_size"]) == (mean, (3, 32, 32))


def test_a_vit_without_a_processor_is_refused_because_its_makers_differ(tmp_path):
    transformers.ViTModel(transformers.ViTConfig(**LAYERS)).save_pretrained(tmp_path)
    with pytest.raises(UsageError, match="vit without its image processor"):
        load_backbone(tmp_path)


def test_what_cannot_be_fed_is_refused_by_name(tmp_path):
    config = transformers.Siglip2VisionConfig(**LAYERS, intermediate_size=32)
    transformers.Siglip2VisionModel(config).save_pretrained(tmp_path)
    with pytest.raises(UsageError, match="siglip2_vision_model without its image processor"):
        load_backbone(tmp_path)
    transformers.Siglip2ImageProcessor().save_pretrained(tmp_path)
    with pytest.raises(UsageError, match=r"siglip2_vision_model in .* into patches"):
        load_backbone(tmp_path)


@pytest.mark.slow
def test_what_gives_no_features_of_an_image_is_refused_by_name(tmp_path):
    transformers.AutoModel.from_config(transformers.HGNetV2Config()).save_pretrained(tmp_path)
    transformers.ViTImageProcessor(size=SQUARE).save_pretrained(tmp_path)
    with pytest.raises(UsageError, match=r"hgnet_v2 in .* no features of a whole image"):
        load_backbone(tmp_path)


@pytest.mark.parametrize("method", ["nearest", "lanczos", "box", "hamming"])
def test_every_interpolation_of_a_processor_is_pillows(method):
    expected = photo(50, 90).resize((24, 16), Image.Resampling[method.upper()])
    assert np.array_equal(resize(np.array(photo(50, 90)), (16, 24), method), expected)
