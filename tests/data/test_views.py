"""The fast pipelines against the Pillow and torchvision calls that VISSL's transforms make."""

import random
from random import Random

import numpy as np
import pytest
import torch
import torchvision.transforms.functional as TF
from PIL import Image, ImageFilter, ImageOps
from pydantic import TypeAdapter
from scipy.stats import ks_2samp
from torchvision.transforms import RandomResizedCrop

import vissl_uota.vissl_ext  # noqa: F401
from tests.support import DEVICES, composed
from vissl_uota.data.decoding import open_image
from vissl_uota.data.preprocessing import Normalization
from vissl_uota.data.scenes import numbered_scene
from vissl_uota.data.views import batch, buffers, device, opencv
from vissl_uota.data.views.crops import Crop, RandomCrop, cut, harmless_reduction, resize
from vissl_uota.data.views.device import resize_boxes
from vissl_uota.data.views.operations import SKIP, Operation
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.data.views.transforms import AnyTransform, UnsupportedTransform
from vissl_uota.vissl_ext.quarter_turn import RandomQuarterTurn

from vissl.data.ssl_transforms import get_transform

PILLOW = {
    "flip": lambda image, _: TF.hflip(image),
    "upend": lambda image, _: TF.vflip(image),
    "turn": lambda image, _: RandomQuarterTurn(p=1)(image),
    "brightness": TF.adjust_brightness,
    "contrast": TF.adjust_contrast,
    "saturation": TF.adjust_saturation,
    "hue": TF.adjust_hue,
    "grey": lambda image, _: TF.rgb_to_grayscale(image, 3),
    "blur": lambda image, radius: image.filter(ImageFilter.GaussianBlur(radius)),
    "solarize": ImageOps.solarize,
}
# Values to try, and the tolerances of docs/performance.md in levels of 255: mean, worst pixel.
CASES = {
    **dict.fromkeys(("flip", "upend", "turn"), ([0], 0, 0)),
    "brightness": ([0.2, 0.73, 1.0, 1.8], 0.1, 1),
    "contrast": ([0.2, 0.73, 1.0, 1.8], 0.1, 1),
    "saturation": ([0.2, 0.73, 1.0, 1.8], 0.4, 1),
    "hue": ([-0.2, -0.03, 0.0, 0.11, 0.2], 1.0, 8),
    "grey": ([0], 0.1, 1),
    "blur": ([0.1, 0.6, 1.3, 2.0], 0.3, 10),
    "solarize": ([0, 77, 128, 256], 0, 0),
}
PIPELINES = ["opencv", *DEVICES]


def run(pipeline, views, operations):
    if pipeline == "opencv":
        return np.stack([opencv.apply(*each) for each in zip(views, operations, strict=True)])
    stacked = torch.from_numpy(np.stack(views)).to(pipeline)
    return device.apply(stacked, device.schedule(operations)).cpu().numpy()


def sampler_of(transforms):
    return ViewSampler.of(TypeAdapter(list[AnyTransform]).validate_python(transforms))


def with_pillow(view, operations):
    image = Image.fromarray(view)
    for name, value in (each for each in operations if each is not SKIP):
        image = PILLOW[name](image, value)
    return np.asarray(image)


def difference(a, b):
    return np.abs(np.asarray(a, int) - np.asarray(b, int))


@pytest.fixture(params=["scenes", "photographs"])
def views(request, shared_data):
    if request.param == "scenes":
        return [numbered_scene(number, seed=0, size=96)[0] for number in range(8)]
    files = sorted((shared_data("imagenet_full200") / "images").glob("*/*"))[::25]
    return [np.asarray(Image.open(file).convert("RGB").resize((96, 96))) for file in files]


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("name", CASES)
def test_each_operation_matches_pillow(views, name, pipeline):
    values, mean, worst = CASES[name]
    pairs = [(view, [Operation(name, value)]) for view in views for value in values]
    expected = np.stack([with_pillow(*pair) for pair in pairs])
    errors = difference(run(pipeline, *zip(*pairs, strict=True)), expected)
    assert errors.mean() <= mean and errors.max() <= worst, (errors.mean(), errors.max())


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("channels", [1, 6])
def test_other_channels_that_are_all_alike_change_as_grey_does_in_pillow(name, pipeline, channels):
    grey = numbered_scene(0, seed=0)[0][..., :1]
    chains = [[Operation(name, value)] for value in CASES[name][0]]
    expected = np.stack([with_pillow(grey[..., 0], chain) for chain in chains])
    found = run(pipeline, [grey.repeat(channels, 2)] * len(chains), chains)
    assert found.shape[-1] == channels
    assert (
        difference(found, np.atleast_3d(expected.reshape(*found.shape[:3], -1)[..., :1])).mean()
        < 0.4
    )


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_bands_have_no_hue_and_fade_to_their_mean(pipeline):
    view = np.tile(np.array([0, 40, 80, 120, 160], np.uint8), (4, 4, 1))
    chains = [[Operation("hue", 0.3)], [Operation("saturation", 0.5)], [Operation("grey")]]
    expected = [[0, 40, 80, 120, 160], [40, 60, 80, 100, 120], [80] * 5]
    assert run(pipeline, [view] * 3, chains)[:, 0, 0].tolist() == expected


def test_any_way_up_gives_all_eight_orientations_alike():
    recipe = composed("config=pretrain/distil_uota", "config.DATA.ANY_WAY_UP=true")
    sampler, view = sampler_of(recipe["DATA.TRAIN.TRANSFORMS"]), np.arange(12, dtype=np.uint8)
    chains = [sampler.draw_operations(Random(seed))[0] for seed in range(800)]
    counts = np.unique(run("opencv", [view.reshape(2, 2, 3)] * 800, chains), False, False, True, 0)[
        1
    ]
    assert len(counts) == 8 and 70 < counts.min() <= counts.max() < 130


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_chains_keep_each_views_own_order(views, pipeline):
    sampler = sampler_of(composed("config=pretrain/swav_uota_8crop")["DATA.TRAIN.TRANSFORMS"])
    chains = [chain for seed in range(8) for chain in sampler.draw_operations(Random(seed))]
    expected = np.stack([with_pillow(*pair) for pair in zip(views * 8, chains, strict=True)])
    assert difference(run(pipeline, views * 8, chains), expected).mean() < 1
    backwards = [chain[::-1] for chain in chains]
    assert difference(run(pipeline, views * 8, backwards), expected).mean() > 1.5


@pytest.mark.parametrize(
    ("box", "size"),
    [((5, 9, 60, 50), 96), ((0, 0, 300, 200), 96), ((7, 3, 120, 80), 96), ((20, 10, 1, 1), 8)],
)
def test_crops_are_antialiased_as_in_pillow(tmp_path, box, size):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8))
    noise.save(tmp_path / "noise.png")
    with open_image(tmp_path / "noise.png") as photo:
        (view,) = cut(photo, [Crop(*box, size)])
    left, top, width, height = box
    assert (
        difference(view, TF.resized_crop(noise, top, left, height, width, size=[size] * 2)).max()
        <= 2
    )


@pytest.mark.parametrize("place", DEVICES)
def test_boxes_are_resized_on_the_device_as_in_pillow(place):
    rng = np.random.default_rng(0)
    shapes = np.array(
        [(48, 48), (96, 70), (31, 90), (1, 1), (60, 5), *rng.integers(1, 97, (20, 2))]
    )
    boxes = [rng.integers(0, 256, (*shape, 3), np.uint8) for shape in shapes]
    flat = buffers.join(boxes, part=0, slack=3 * shapes[:, 1].max()).to(place)
    expected = [Image.fromarray(box).resize((48, 48), Image.Resampling.BILINEAR) for box in boxes]
    assert difference(resize_boxes(flat, shapes, (48, 48), 3).cpu(), expected).max() <= 1


def test_oblong_views_of_five_channels_are_resized_as_in_pillow():
    rng, shapes = np.random.default_rng(0), np.array([(10, 20), (50, 31), (24, 90)])
    boxes = [rng.integers(0, 256, (*shape, 5), np.uint8) for shape in shapes]
    expected = [
        np.dstack([Image.fromarray(b).resize((40, 24), 2) for b in box.transpose(2, 0, 1)])
        for box in boxes
    ]
    flat = buffers.join(boxes, part=0, slack=5 * 90)
    assert difference(resize_boxes(flat, shapes, (24, 40), 5), expected).max() <= 1
    assert difference([resize(box, (24, 40)) for box in boxes], expected).max() <= 2


@pytest.mark.parametrize("orientation", [1, 6])
def test_large_jpegs_are_decoded_small_without_loss(tmp_path, orientation):
    tiles = [[numbered_scene(8 * y + x, 0, 256)[0] for x in range(8)] for y in range(6)]
    exif = Image.Exif()
    exif[274] = orientation
    image = Image.fromarray(np.vstack([np.hstack(row) for row in tiles]))
    image.save(tmp_path / "large.jpg", quality=95, exif=exif)
    crops = [Crop(101, 57, 1300, 1100, 96), Crop(603, 411, 790, 801, 96)]
    assert harmless_reduction(crops) == 4
    assert harmless_reduction([*crops, Crop(0, 0, 380, 500, 96)]) == 1
    with open_image(tmp_path / "large.jpg") as photo:
        assert max(photo.rgb(4).size) == 512
    with open_image(tmp_path / "large.jpg") as photo:
        views = cut(photo, crops)
    whole = ImageOps.exif_transpose(Image.open(tmp_path / "large.jpg"))
    for view, (left, top, width, height, size, _) in zip(views, crops, strict=True):
        expected = TF.resized_crop(whole, top, left, height, width, [size, size])
        assert difference(view, expected).mean() < 3


@pytest.mark.parametrize(("width", "height"), [(500, 375), (40, 400), (3, 2)])
@pytest.mark.parametrize("scale", [(0.14, 1.0), (0.05, 0.14)])
def test_crops_are_distributed_as_torchvisions(width, height, scale):
    torch.manual_seed(0)
    rng, image = Random(0), Image.new("RGB", (width, height))
    ours = np.array([RandomCrop(8, scale).draw(rng, width, height)[:4] for _ in range(2000)])
    theirs = [RandomResizedCrop.get_params(image, scale, (3 / 4, 4 / 3)) for _ in range(2000)]
    assert ks_2samp(ours, np.array(theirs)[:, [1, 0, 3, 2]], method="asymp").statistic.max() < 0.065


def _operations_of_vissl(transforms, monkeypatch, images):
    """Runs VISSL's own transforms, and notes on each view the calls that they make."""

    def noting(name, value=lambda *arguments, **_: 0.0):
        def call(image, *arguments, **options):
            image.info.setdefault("calls", []).append((name, value(*arguments, **options)))
            return image

        return call

    for name in ("brightness", "contrast", "saturation", "hue"):
        monkeypatch.setattr(TF, f"adjust_{name}", noting(name, float))
    monkeypatch.setattr(TF, "hflip", noting("flip"))
    monkeypatch.setattr(TF, "rgb_to_grayscale", noting("grey"))
    monkeypatch.setattr(ImageOps, "solarize", noting("solarize", float))
    monkeypatch.setattr(Image.Image, "filter", noting("blur", lambda blur: blur.radius))
    torch.manual_seed(0)
    np.random.seed(0)
    random.seed(0)
    augment = get_transform(transforms[:-2])
    for _ in range(images):
        item = {
            "data": [Image.new("RGB", (8, 8))],
            "label": [0],
            "data_valid": [1],
            "data_idx": [0],
        }
        yield [view.info.get("calls", []) for view in augment(item)["data"]]


@pytest.mark.parametrize("recipe", ["swav_uota_8crop", "byol_uota_in100"])
def test_operations_are_distributed_as_vissls(recipe, monkeypatch):
    transforms = composed(f"config=pretrain/{recipe}")["DATA.TRAIN.TRANSFORMS"]
    transforms[0] = {**transforms[0], "total_num_crops": 2, "num_crops": [2]}
    transforms[0].update(size_crops=[4], crop_scales=[[0.5, 1]])
    if recipe.startswith("swav"):
        transforms.insert(-2, {"name": "ImgPilRandomSolarize", "p": 0.3})
    sampler, count = sampler_of(transforms), 2500
    ours = [sampler.draw_operations(Random(seed)) for seed in range(count)]
    theirs = list(_operations_of_vissl(transforms, monkeypatch, count))

    def values_and_places(images, view):
        chains = [[call for call in image[view] if call is not SKIP] for image in images]
        places = [{name: place for place, (name, _) in enumerate(chain)} for chain in chains]
        tables = [dict(chain) for chain in chains], places
        return np.array(
            [[row.get(name, -9) for row in table] for table in tables for name in CASES]
        )

    for view in range(2):
        samples = (values_and_places(images, view) for images in (ours, theirs))
        assert ks_2samp(*samples, axis=1).statistic.max() < 0.06


def test_normalisation_matches_torchvision():
    view, _ = numbered_scene(0, seed=0)
    normalization = Normalization((0.4, 0.5, 0.6), (0.2, 0.3, 0.25))
    result = batch.normalize(torch.from_numpy(view)[None], normalization)
    expected = TF.normalize(TF.to_tensor(view), normalization.mean, normalization.std)
    torch.testing.assert_close(result[0], expected)
    assert result.is_contiguous(memory_format=torch.channels_last)


@pytest.mark.parametrize(
    ("middle", "cause"),
    [
        ({"name": "RandomRotation", "degrees": 10}, "RandomRotation"),
        ({"name": "RandomHorizontalFlip", "indices": [0]}, "indices"),
        ({"name": "ImgPilMultiCropRandomApply", "prob": [1.0, 1.0]}, "Apply"),
    ],
)
def test_unknown_transforms_are_not_approximated(middle, cause):
    with pytest.raises(UnsupportedTransform, match=cause):
        sampler_of([{"name": "RandomResizedCrop", "size": 8}, middle, {"name": "ToTensor"}])
