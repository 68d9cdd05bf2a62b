"""A run's folder that was damaged or misused."""

import shutil

import pytest
from PIL import Image

from tests.support import assert_same_run, refusal, succeed, tiny
from vissl_uota.runs import epochs


@pytest.fixture
def alone(unfinished, tmp_path):
    """A new folder that holds nothing but a copy of a checkpoint."""
    (tmp_path / "alone").mkdir()
    shutil.copy(unfinished / "model_phase2.torch", tmp_path / "alone")
    return tmp_path / "alone"


@pytest.mark.parametrize("other", ["names", "pixels"])
def test_a_copied_checkpoint_refuses_other_data(scenes, alone, tmp_path, other):
    data = tmp_path / "data"
    for file in list(shutil.copytree(scenes / "train", data).glob("*/*.png")):
        if other == "names":
            file.rename(file.with_stem(f"other{file.stem}"))
        else:
            Image.open(file).rotate(90).save(file)
    assert "48 other images" in refusal(*tiny("swav", data, alone))
    assert [path.name for path in alone.glob("[!.]*")] == ["model_phase2.torch"]


def test_other_pixels_in_the_same_place_are_refused(scenes, tmp_path):
    data = shutil.copytree(scenes / "train", tmp_path / "data")
    arguments = tiny("swav", data, tmp_path / "run")
    succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1")
    for file in data.glob("*/*.png"):
        Image.open(file).rotate(90).save(file)
    assert "48 other images" in refusal(*arguments)


@pytest.mark.parametrize("name", ["model_phase2.torch", "checkpoint.torch"])
def test_a_copied_checkpoint_resumes_on_its_own_data_and_is_kept(scenes, trained, alone, name):
    content = (alone / "model_phase2.torch").rename(alone / name).read_bytes()
    assert f"resuming from {name}" in succeed(*tiny("swav", scenes, alone)).out
    assert epochs.read(alone)[-1]["loss"] == epochs.read(trained("swav"))[-1]["loss"]
    assert content in [file.read_bytes() for file in alone.glob("model_*")]


def test_a_copy_of_a_finished_runs_link_is_finished(scenes, trained, tmp_path):
    shutil.copy(trained("swav") / "checkpoint.torch", tmp_path)
    assert "already finished" in succeed(*tiny("swav", scenes, tmp_path)).out


def test_a_cut_last_line_loses_nothing_else(scenes, trained, unfinished):
    history = unfinished / "epochs.jsonl"
    history.write_bytes(history.read_bytes()[:-40])
    assert "Line 4" in succeed("report", unfinished, "--images", 8).err
    assert "Line 4" in succeed(*tiny("swav", scenes, unfinished)).err
    assert_same_run(unfinished, trained("swav"))


@pytest.mark.parametrize("kept", [0, 9, -9])
def test_a_cut_list_of_images_is_made_again(scenes, trained, unfinished, kept):
    for file in unfinished.glob("*_images.bin"):
        file.write_bytes(file.read_bytes()[:kept])
    assert "listed again" in succeed(*tiny("swav", scenes, unfinished)).err
    assert_same_run(unfinished, trained("swav"))


def test_a_report_needs_no_list_of_images(unfinished):
    (unfinished / "train_images.bin").write_bytes(b"")
    succeed("report", unfinished, "--images", 8)
    assert (unfinished / "report.html").exists()
