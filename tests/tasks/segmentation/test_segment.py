"""`segment`, from a folder of masks to a file."""

import os
import re
import shutil
import signal

import numpy as np
import pytest
import timm
import torch
from PIL import Image
from safetensors.torch import load_file

import vissl_uota as uota
from tests.support import ROOT, said
from tests.tasks.segmentation.patches import patches, write_masked
from vissl_uota.cli import main
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.progress_file import ProgressFile
from vissl_uota.tasks.segmentation import finetuning


@pytest.fixture
def split(tmp_path):
    write_masked(tmp_path / "split/train", range(4))
    write_masked(tmp_path / "split/val", range(10, 14))
    return tmp_path / "split"


def test_finetuning_beats_the_probe_and_the_printed_score_is_evals(backbone, split, capsys):
    model = uota.fit_segmenter(backbone, split, split.parent / "m.safetensors", size=48, epochs=200)
    probe, tuned = map(float, re.findall(r"is ([\d.]+) ±", said(capsys)))
    assert tuned > max(80, probe + 3)
    assert uota.evaluate(model, split)["miou"] == pytest.approx(tuned, abs=0.06)
    assert open_model(model).preprocessing.shape[0] == 64  # whole cells of the backbone


@pytest.mark.parametrize(("shape", "seen"), [((50, 100), (32, 64)), ((150, 40), (128, 32))])
def test_the_size_is_the_short_side(backbone, tmp_path, shape, seen):
    data = write_masked(tmp_path / "data", [0], shape)
    model = uota.fit_segmenter(backbone, data, tmp_path / "m.safetensors", size=32, epochs=1)
    assert open_model(model).preprocessing.shape == seen


def test_a_stopped_fit_goes_on_to_the_same_weights(backbone, masked, tmp_path, monkeypatch, capsys):
    def segment(output):
        command = ["segment", backbone, "--data", masked, "-o", output, "--size", 32]
        main(list(map(str, [*command, "--epochs", 8])))

    def stopping(self, step, reached=ProgressFile.reached):
        if step == 2:
            os.kill(os.getpid(), signal.SIGTERM)
        reached(self, step)

    whole, output = tmp_path / "whole.safetensors", tmp_path / "new/model.safetensors"
    segment(whole)
    monkeypatch.setattr(ProgressFile, "reached", stopping)
    with pytest.raises(SystemExit, match="75"):
        segment(output)
    assert [each.name for each in output.parent.iterdir()] == ["model.safetensors.progress"]
    shutil.copy(f"{output}.progress", tmp_path / "other.safetensors.progress")
    segment(output)
    assert "Going on from step 2" in said(capsys) and list(output.parent.iterdir()) == [output]
    torch.testing.assert_close(load_file(output), load_file(whole), rtol=0, atol=0)

    for change in (
        lambda: (masked / "classes.txt").write_text("soil\nleaf\nopen water\nsnow"),
        lambda: Image.new("L", (70, 50), 1).save(masked / "masks/0.png"),
    ):
        change()
        with pytest.raises(SystemExit, match="75"):
            segment(tmp_path / "other.safetensors")
        assert "starts anew" in said(capsys)


def test_shots_prefer_masks_that_show_something(backbone, tmp_path, capsys):
    data = write_masked(tmp_path / "data", range(8))
    for mask in sorted(data.glob("masks/*"))[1:]:
        Image.new("L", Image.open(mask).size).save(mask)
    uota.fit_segmenter(backbone, data, tmp_path / "m.safetensors", size=32, epochs=1, shots=1)
    assert "will find none" not in said(capsys)


def test_masks_that_can_test_nothing_are_refused_before_the_work(backbone, split, capsys):
    for mask in split.glob("val/masks/*"):
        Image.new("L", Image.open(mask).size, 255).save(mask)
    with pytest.raises(uota.UsageError, match="is ignored"):
        uota.fit_segmenter(backbone, split, split.parent / "m.safetensors", size=32, epochs=1)
    assert "Finetuning" not in said(capsys)


@pytest.mark.slow
def test_a_backbone_with_one_input_size_learns_from_whole_images(masked, tmp_path):
    arguments = {"img_size": 64}
    fed = {"input_size": (3, 64, 64)}
    mixer = timm.create_model("mixer_s16_224", pretrained_cfg_overlay=fed, **arguments)
    timm.models._hub.save_for_hf(
        mixer, tmp_path / "m", model_args=arguments, safe_serialization=True
    )
    model = uota.fit_segmenter(tmp_path / "m", masked, tmp_path / "m.safetensors", epochs=4)
    assert open_model(model).preprocessing.shape == (64, 64)
    assert uota.evaluate(model, write_masked(tmp_path / "new", [10, 11]))["miou"] > 40


def test_a_fit_that_diverges_gives_the_probe(backbone, split, monkeypatch, capsys):
    monkeypatch.setattr(finetuning, "_RATE", float("inf"))
    model = uota.fit_segmenter(backbone, split, split.parent / "m.safetensors", size=32, epochs=2)
    assert "diverged" in said(capsys)
    kept, own = open_model(model).network.state_dict(), open_model(backbone).network.state_dict()
    torch.testing.assert_close(kept, own, rtol=0, atol=0)


def test_a_probe_that_is_clearly_better_is_kept(backbone, split, monkeypatch, capsys):
    monkeypatch.setattr(finetuning, "mask_loss", lambda logits, *_: -logits[:, 0].mean())
    monkeypatch.setattr(finetuning, "_RATE", 1.0)
    model = uota.fit_segmenter(backbone, split, split.parent / "m.safetensors", size=32, epochs=8)
    text = said(capsys)
    assert "The probe is kept" in text
    assert f"probe's mIoU is {uota.evaluate(model, split)['miou']:.1f} " in text


def test_it_says_what_it_cannot_learn(backbone, tmp_path, capsys):
    data = write_masked(tmp_path / "data", [0, 1], (200, 200))
    (data / "classes.txt").write_text("soil\nleaf\nopen water\nhair\nsnow")
    mask = np.array(Image.open(data / "masks/0.png"))
    mask[20:, [50, 91, 132]] = 3
    Image.fromarray(mask).save(data / "masks/0.png")
    model = uota.fit_segmenter(backbone, data, tmp_path / "m.safetensors", size=32, epochs=4)
    text = said(capsys)
    assert "most of hair is too fine" in text and "snow, so it will find none" in text
    assert "not tested" in text and "cross-validation on 2 of the masks" in text
    assert all(row["mask"].max() < 4 for row in uota.predict(model, data / "images"))


@pytest.mark.parametrize(("thickness", "size"), [(1, 128), (1.7, 96), (6, 32)])
def test_the_input_grows_until_a_thin_class_is_a_pixel_wide(backbone, tmp_path, thickness, size):
    data = write_masked(tmp_path / "data", [0], (128, 128))
    (data / "classes.txt").write_text("soil\nleaf\nopen water\nhair")
    mask = np.array(Image.open(data / "masks/0.png"))
    y, x = np.mgrid[:128, :128]
    mask[abs(y - 0.137 * x - 20) < thickness / 2] = 3
    Image.fromarray(mask).save(data / "masks/0.png")
    small = uota.export(backbone, "safetensors", tmp_path / "small.safetensors", size=32)
    model = uota.fit_segmenter(small, data, tmp_path / "m.safetensors", epochs=1)
    assert open_model(model).preprocessing.shape == (size, size)


def test_tiles_are_learnt_at_their_own_scale(backbone, tmp_path, capsys):
    data = write_masked(tmp_path / "data", [0], (96, 128))
    model = tmp_path / "m.safetensors"
    uota.fit_segmenter(backbone, data, model, size=32, tile=32, epochs=25)
    pixels, true = patches(5, (70, 150))
    Image.fromarray(pixels).save(tmp_path / "new.png")
    assert (uota.predict(model, tmp_path / "new.png")[0]["mask"] == true).mean() > 0.9


@pytest.mark.parametrize(
    "output", ["masks/0.png", "masks", "classes.txt", "classes.txt/model", "x"]
)
def test_an_unfit_output_is_refused_before_the_work(backbone, masked, output, capsys):
    (masked / "x.progress").write_text("my notes")
    with pytest.raises(uota.UsageError, match=r"is data|is a folder|Cannot write|in the way"):
        uota.fit_segmenter(backbone, masked, masked / output)
    assert "Finetuning" not in said(capsys) and (masked / "x.progress").read_text() == "my notes"


def test_a_stored_segmenter_gives_the_masks_that_it_gave(tmp_path):
    file = ROOT / "tests/fixtures/format_2/shipped/patch_segmenter.safetensors"
    Image.fromarray(patches(7, (50, 70))[0]).save(tmp_path / "new.png")
    (row,) = uota.predict(file, tmp_path / "new.png")
    assert (row["mask"] == np.asarray(Image.open(file.with_suffix(".png")))).mean() > 0.999
