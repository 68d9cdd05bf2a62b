"""Training on shards, Datasets and measurements, and using what comes of it."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
import tifffile
import timm
import torch
from PIL import Image

import vissl_uota as uota
from tests import faults
from tests.data import forms
from tests.faults import before_step
from tests.support import (
    ROOT,
    TWO_RANKS,
    Command,
    assert_same_run,
    planned,
    refusal,
    relative_error,
    succeed,
    tiny,
)
from vissl_uota.data.loader import BatchOrder
from vissl_uota.models.loading import open_model
from vissl_uota.runs import epochs

OLD = ROOT / "tests/fixtures/format_1/swav"


def in_onnx(model, file, images):
    runtime = pytest.importorskip("onnxruntime")
    session = runtime.InferenceSession(uota.export(model, "onnx", file))
    return session.run(None, {"images": images})[0]


@pytest.mark.slow
def test_a_killed_run_on_shards_on_two_ranks_ends_as_one_on_the_folder(trained, scenes, tmp_path):
    data, run = forms.as_shards(scenes, tmp_path / "data"), tmp_path / "run"
    settings = *TWO_RANKS, "config.CHECKPOINT.CHECKPOINT_ITER_FREQUENCY=3"
    kill = before_step(10, faults.signal_the_group, signal.SIGKILL)
    assert Command(*tiny("swav", data, run, *settings), prepare=kill).wait().code == -signal.SIGKILL
    moved = data.rename(tmp_path / "moved")
    out = succeed(
        *tiny("swav", moved, run, *settings, "config.DATA.TRAIN.COPY_TO_LOCAL_DISK=true")
    ).out
    assert "resuming from model_iteration9.torch" in out and "48 images in the train split" in out
    assert_same_run(run, trained("swav", *TWO_RANKS))
    assert "knn_top1" in epochs.read(run)[-1]


def test_every_batch_draws_from_many_shards():
    shards = [len({n // 100 for n in batch}) for _, batch in BatchOrder(10_000, 64, 0, True, True)]
    assert min(shards) > 35


@pytest.mark.slow
def test_parquet_trains_as_the_folder_does_in_workers(trained, scenes, tmp_path):
    workers = "config.DATA.NUM_DATALOADER_WORKERS=2", "config.MULTI_PROCESSING_METHOD=fork"
    succeed(*tiny("swav", forms.as_parquet(scenes, tmp_path / "data"), tmp_path / "run", *workers))
    assert_same_run(tmp_path / "run", trained("swav"))


@pytest.mark.slow
def test_a_dataset_of_a_local_class_reaches_ranks_and_workers(trained, scenes, tmp_path):
    class Scenes(torch.utils.data.Dataset):
        def __init__(self, split):
            self.files = forms.files_of(scenes / split)

        def __len__(self):
            return len(self.files)

        def __getitem__(self, index):
            return Image.open(self.files[index]), self.files[index].parent.name

    settings = [*tiny("swav", "", "")[4:], *TWO_RANKS, "config.DATA.NUM_DATALOADER_WORKERS=1"]
    data = {"train": Scenes("train"), "val": Scenes("val")}
    run = uota.train("pretrain/swav_uota_small", data=data, output=tmp_path, overrides=settings)
    assert_same_run(run, trained("swav", *TWO_RANKS))
    assert run.epochs[-1]["knn_top1"] == epochs.read(trained("swav", *TWO_RANKS))[-1]["knn_top1"]
    assert "least trusted" in uota.write_report(run, data).read_text().lower()


@pytest.mark.parametrize(
    "change", [forms.thermal, lambda rgb: 16 * forms.grey(rgb).astype("uint16")]
)
def test_a_narrow_range_gives_the_features_of_eight_bits(trained, scenes, tmp_path, change):
    run = trained("swav")
    plain = uota.embed(run, forms.as_measurements(scenes, tmp_path / "8", forms.grey))[1]
    deep = forms.as_measurements(scenes, tmp_path / "16", change)
    assert relative_error(uota.embed(run, deep, intensity="auto")[1], plain) < 0.03
    assert uota.embed(run, deep, intensity="full")[1].std(0).mean() < 0.3 * plain.std(0).mean()


def test_an_old_run_keeps_its_scaling_and_warns(scenes, tmp_path, capsys):
    deep = forms.as_measurements(scenes, tmp_path / "16", forms.thermal)
    flat = forms.as_measurements(
        scenes, tmp_path / "8", lambda x: (forms.thermal(x) / 257).round().astype("uint8")
    )
    assert np.array_equal(uota.embed(OLD / "run", deep)[1], uota.embed(OLD / "run", flat)[1])
    assert capsys.readouterr().err.count("nearly flat") == 1


def test_images_beyond_the_stored_range_draw_a_warning(scenes, tmp_path, capsys):
    """The recipe has no Normalize, which a grey network must do without as well."""
    crops = "{name:ImgReplicatePil},{name:RandomResizedCrop,size:16},{name:ToTensor}"
    data, run = forms.as_measurements(scenes, tmp_path / "data", forms.thermal), tmp_path / "run"
    settings = f"config.DATA.TRAIN.TRANSFORMS=[{crops}]", "config.DATA.CHANNELS=1"
    succeed(*tiny("moco", data, run, *settings))
    uota.embed(run, data)
    assert "clipped" not in capsys.readouterr().err
    uota.embed(run, [np.arange(7850, 8874, dtype=np.uint16).reshape(32, 32)])
    assert "much of them is clipped" in capsys.readouterr().err


def test_an_old_run_goes_on_with_the_splits_that_it_took(scenes, tmp_path):
    data = shutil.copytree(scenes, tmp_path / "data")
    (data / "val").rename(data / "valid")
    arguments = tiny("swav", data, tmp_path / "run", "config.CHECKPOINT.STOP_AFTER_EPOCHS=1")
    succeed(*arguments, "config.DATA.TRAIN.SPLIT=all")
    content = torch.load(file := tmp_path / "run/model_phase0.torch")
    listed, train = content.pop("manifest")["images"]["TRAIN"], content["config"]["DATA"]["TRAIN"]
    train |= {"IMAGE_LIST": listed["file"], "FINGERPRINT": listed["fingerprint"]}
    del train["SPLIT"]
    torch.save(content, file)
    for place in ("data", "moved"):
        data = data.rename(tmp_path / place)
        plan = planned(*arguments[1:], f"data={data}")
        assert len(plan.listings["TRAIN"].images) == 79 and plan.recipe.preprocessing.full


@pytest.mark.parametrize(
    ("change", "channels", "settings"),
    [
        (forms.five_bands, 5, ["config.DATA.VIEW_PIPELINE=device", "config.DATA.ANY_WAY_UP=true"]),
        *(
            pytest.param(forms.thermal, channels, settings, marks=pytest.mark.slow)
            for channels, settings in [
                (3, ["config.DATA.RANGE=[7810,7900]"]),
                (1, ["config.DATA.CHANNELS=1", "config.DATA.VIEW_PIPELINE=vissl"]),
            ]
        ),
    ],
)
@pytest.mark.slow
def test_measurements_go_from_files_to_onnx(trained, scenes, tmp_path, change, channels, settings):
    """ONNX is given the raw values of an image that needs no resizing."""
    data, run = forms.as_measurements(scenes, tmp_path / "data", change), tmp_path / "run"
    out = succeed(*tiny("swav", data, run, f"model={trained('swav')}", *settings)).out
    assert f"{channels} channel(s), black to white is" in out and "Before training" in out
    assert uota.load_backbone(run).layers[0].in_channels == channels
    assert "data:image/jpeg" in uota.write_report(run, images=8).read_text()
    rows = uota.evaluate([run, trained("swav")], data, knn_only=True, convert=False)
    assert rows[0]["val_images"] == 31

    sorter = uota.fit_classifier(run, data, tmp_path / "sorter.safetensors")
    assert open_model(sorter).preprocessing == open_model(run).preprocessing
    raw = np.atleast_3d(tifffile.imread(next(data.glob("val/*/*"))))[10:42, 10:42]
    tifffile.imwrite(tmp_path / "one.tif", raw)
    (said,) = uota.predict(sorter, tmp_path / "one.tif")
    scores = in_onnx(sorter, tmp_path / "sorter.onnx", raw[None].astype("float32"))
    assert scores.max() == pytest.approx(said["confidence"], abs=2e-4)
    if channels == 5:
        with pytest.raises(uota.UsageError, match=r"png has 3 channel\(s\), and .* takes 5"):
            uota.predict(sorter, scenes)


@pytest.mark.parametrize("channels", [1, 5])
def test_a_first_layer_is_adapted_as_timm_adapts_it(teacher, channels):
    ours = open_model(teacher).with_channels(channels)
    theirs = timm.create_model(f"local-dir:{teacher}", pretrained=True, in_chans=channels)
    assert torch.equal(ours.network.patch_embed.proj.weight, theirs.patch_embed.proj.weight)
    assert len(ours.preprocessing.normalization.mean) == channels


@pytest.mark.slow
def test_a_teacher_for_rgb_teaches_on_tiles_of_five_bands(teacher, scenes, tmp_path):
    data = forms.as_measurements(scenes, tmp_path / "data", forms.five_bands)
    succeed(*tiny("distil", data, tmp_path / "run", f"teacher={teacher}", "config.DATA.TILE=32"))
    features = np.load(tmp_path / "run/teacher_features.npy")
    assert len(np.unique(features[:-1], axis=0)) == 4 * 48


def test_tiles_are_the_images_in_training_and_are_averaged_afterwards(scenes, tmp_path):
    for file in scenes.glob("train/*/*"):
        for number, corner in enumerate([(0, 0), (32, 0), (0, 32), (32, 32)]):
            target = tmp_path / "cut" / file.parent.name / f"{file.stem}_{number}.png"
            target.parent.mkdir(parents=True, exist_ok=True)
            Image.open(file).crop((*corner, corner[0] + 32, corner[1] + 32)).save(target)
    run = tmp_path / "tiled"
    out = succeed(*tiny("swav", scenes, run, "epochs=2", "config.DATA.TILE=32")).out
    assert "as 192 tiles of 32 pixels" in out
    succeed(*tiny("swav", tmp_path / "cut", tmp_path / "plain", "epochs=2"))
    assert_same_run(run, tmp_path / "plain")
    by_tile = uota.embed(run, tmp_path / "cut")[1].reshape(48, 4, -1)
    assert relative_error(uota.embed(run, scenes / "train")[1], by_tile.mean(1)) < 1e-6
    assert "data:image/jpeg" in uota.write_report(run, images=8).read_text()


@pytest.mark.slow
def test_oblong_views_evaluate_report_and_export(scenes, tmp_path, capsys):
    crops = "{name:ImgReplicatePil},{name:RandomResizedCrop,size:[16,32]},{name:ToTensor}"
    succeed(
        *tiny("moco", scenes, run := tmp_path / "run", f"config.DATA.TRAIN.TRANSFORMS=[{crops}]")
    )
    pixels = np.asarray(Image.open(forms.files_of(scenes / "val")[0]))[:16, :32]
    view = pixels[None]
    expected = uota.load_backbone(run)(torch.tensor(view).permute(0, 3, 1, 2) / 255)
    assert relative_error(uota.embed(run, [pixels])[1], expected) < 1e-5
    assert relative_error(in_onnx(run, tmp_path / "net.onnx", view), expected) < 1e-4
    assert open_model(
        uota.export(run, "safetensors", tmp_path / "net.safetensors")
    ).preprocessing.shape == (
        16,
        32,
    )
    uota.write_report(run, images=8)
    assert "SwAV's views" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("config.DATA.RANGE=[9,1]", "config.DATA.RANGE (on the command line) must be auto, full"),
        ("config.DATA.CHANNELS=5", "has 3 channel(s), and config.DATA.CHANNELS"),
        ("config.DATA.TRAIN.SPLIT=test", "There is no test split"),
    ],
)
def test_settings_that_do_not_fit_the_images_are_refused(scenes, tmp_path, setting, cause):
    assert cause in refusal(*tiny("swav", scenes, Path(tmp_path, "run"), setting))
