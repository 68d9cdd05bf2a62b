import shlex
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.support import composed, planned, refusal, succeed, tiny, write_boxes
from vissl_uota.arbitration.subjects import map_of_boxes
from vissl_uota.data.scenes import write_scenes
from vissl_uota.data.views.crops import RandomCrop
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.report.advice import advice
from vissl_uota.report.coverage import Coverage, coverage
from vissl_uota.report.subject_sample import Mapped, SubjectSample
from vissl_uota.report.verdict import Verdict
from vissl_uota.runs.manifest import SubjectSource


@pytest.fixture
def run(trained, tmp_path):
    return shutil.copytree(trained("swav"), tmp_path / "run", symlinks=True)


def test_lost_share_and_width_are_those_of_plane_geometry():
    """A 500-pixel square holds a point at (200, 500) if its left edge is in 200 of 500 places."""
    box = np.array([[0.195, 0.495, 0.205, 0.505]])
    images = [Mapped(0, (1000, 1000), map_of_boxes(box), box)] * 100
    images += [Mapped(0, (9, 9), map_of_boxes(box[:0]), box[:0])] * 50
    views = ViewSampler([RandomCrop(100, (0.25, 0.25), (1, 1))] * 2, [])
    (drawn,) = coverage(views, images)
    assert (drawn.lost, drawn.width) == pytest.approx((0.6, 2), abs=0.04)
    (steered,) = coverage(views, images, steer=1)
    assert steered.lost < 0.35 and steered.width == pytest.approx(20)


def test_the_printed_override_steers_by_those_boxes(run, scenes, tmp_path):
    file = write_boxes(tmp_path / 'it\'s, "é" ${a} <b>.json', scenes / "train", [8, 8, 3, 3])
    verdict, _, typed, _ = succeed("report", run, "--boxes", file).out.splitlines()
    assert "too small" in verdict and "about 2 pixels wide in a 32-pixel view" in verdict
    page = (run / "report.html").read_text()
    assert "<b>.json" not in page and page.count('class="shade"') == 12
    arguments = tiny("swav", scenes, tmp_path / "next", *shlex.split(typed))[1:]
    settings = planned(*arguments).recipe.settings
    assert (settings.uota.steer, settings.uota.boxes) == (0.8, str(file))

    write_boxes(file, scenes / "train", [2, 2, 60, 60])
    out = succeed("report", run, "--boxes", file).out
    assert "0% of the 32-pixel views hold no subject" in out and "STEER" not in out


def test_no_steering_is_prescribed_for_images_as_small_as_a_view(run, tmp_path):
    write_scenes(tmp_path / "data", 40, seed=0, size=32)
    file = write_boxes(tmp_path / "b.json", tmp_path / "data", [8, 8, 3, 3])
    out = succeed("report", run, "--data", tmp_path / "data", "--boxes", file).out
    assert "too small to steer" in out and "STEER" not in out


def test_frames_that_differ_by_a_small_object_are_different_pictures(run, tmp_path):
    (tmp_path / "data").mkdir()
    for n in range(40):
        frame = np.full((320, 320), 90, np.uint8)
        frame[n // 8 * 50 + 20 :][:6, n % 8 * 30 + 20 :][:, :6] = 190
        Image.fromarray(frame).convert("RGB").save(tmp_path / f"data/{n}.png")
    assert "different pictures" not in succeed("report", run, "--data", tmp_path / "data").out


def test_a_distilled_run_is_not_told_to_change_its_teacher():
    box = np.array([[0.4, 0.4, 0.42, 0.42]])
    subjects = SubjectSample("teacher", "a/b", [Mapped(0, (999, 999), box, box)] * 40, 40)
    crop = RandomCrop(32, (0.2, 1))
    crops = [(Coverage(crop, 0.5, 2), Coverage(crop, 0.1, 9))]
    typed = {
        name: advice(composed(f"config=pretrain/{name}"), subjects, crops, None).overrides
        for name in ("swav_uota_small", "distil_uota_small")
    }
    assert typed["swav_uota_small"] == "config.UOTA.STEER=0.8 teacher=a/b"
    assert typed["distil_uota_small"].endswith("config.UOTA.STEER=0.8")


def test_a_run_steered_by_its_own_maps_is_told_a_source_that_works(scenes, tmp_path):
    box, crop = np.array([[0.4, 0.4, 0.42, 0.42]]), RandomCrop(32, (0.2, 1))
    images = [Mapped(0, (999, 999), box, box)] * 40
    crops = [(Coverage(crop, 0.5, 2), Coverage(crop, 0.1, 9))]
    began = tiny("swav", scenes, tmp_path / "next", "config.UOTA.STEER=0.8")[1:]
    run = composed(*began).with_facts(subjects=SubjectSource(kind="model"))
    own = SubjectSample("model", "", images, 40)
    for each in (run, composed(began[0])):
        assert not advice(each, own, crops, Verdict("good", "", "")).overrides
    file = write_boxes(tmp_path / "b.json", scenes / "train", [8, 8, 3, 3])
    typed = advice(run, SubjectSample("boxes", str(file), images, 40), crops, None).overrides
    again = planned(*began, "config.UOTA.SUBJECTS=model", *shlex.split(typed))
    assert again.recipe.subject_source == "boxes"


@pytest.mark.parametrize("kind", ["copies", "blanks"])
def test_it_cannot_tell_from_one_picture(kind, run, scenes, tmp_path):
    (tmp_path / "data").mkdir()
    picture = Image.open(scenes / "train/dots/00001.png")
    for n in range(40):
        image = picture if kind == "copies" else Image.new("RGB", (64, 64), (6 * n, 99, 0))
        image.save(tmp_path / f"data/{n}.jpg", quality=95 + n % 6)
    out = succeed("report", run, "--data", tmp_path / "data").out
    assert out.startswith("Cannot tell") and "that were compared show 1." in out


@pytest.mark.slow
def test_it_cannot_tell_without_a_source_where_views_shrink_the_images(run, tmp_path):
    write_scenes(tmp_path / "data", 40, seed=0, size=480, zoom=0.1)
    out = succeed("report", run, "--data", tmp_path / "data").out
    assert out.startswith("Cannot tell") and "15 times" in out and "--teacher" in out


@pytest.mark.slow
def test_sources_are_the_given_one_then_the_runs_then_its_model(scenes, teacher, tmp_path):
    file, run = write_boxes(tmp_path / "b.json", scenes / "train", [8, 8, 3, 3]), tmp_path / "run"
    succeed(*tiny("swav", scenes, run, "config.UOTA.STEER=0.8", f"config.UOTA.BOXES={file}"))
    assert "need steering, and have it" in succeed("report", run).out
    assert f"By the maps of {teacher}" in succeed("report", run, "--teacher", teacher).out
    file.unlink()
    result = succeed("report", run)
    assert "own model instead" in result.err and "--teacher" in result.out
    assert "No such file" in refusal("report", run, "--boxes", file)
