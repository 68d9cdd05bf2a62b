"""Which images a segmenter learns from without masks, and what the teacher says of them."""

import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from PIL import Image

import vissl_uota as uota
from tests.support import succeed, tiny_dense
from tests.tasks.segmentation.patches import patches, write_masked
from vissl_uota.data.finding import find_images
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.segmentation import fitting
from vissl_uota.teachers.stored_patches import StoredPatches

SHAPE, POOL = (64, 64), range(16)


def write_images(folder, seeds):
    folder.mkdir(parents=True)
    for seed in seeds:
        Image.fromarray(patches(seed, SHAPE)[0]).save(folder / f"{seed}.png")
    return folder


def with_masks(folder, seeds):
    write_images(folder / "images", seeds)
    (folder / "masks").mkdir()
    for seed in seeds:
        Image.fromarray(patches(seed, SHAPE)[1]).save(folder / f"masks/{seed}.png")
    return folder


@pytest.fixture(scope="module")
def run(teacher, made_once):
    def train(folder):
        data = write_images(folder / "pool", POOL)
        succeed(*tiny_dense(data, teacher, folder / "run", "epochs=1"))

    return made_once("dense_run_to_segment", train) / "run"


@pytest.fixture
def taught(monkeypatch, tmp_path):
    """Fits a segmenter. Returns each pseudo-label's share of right cells, by image seed."""

    def segment(model, data, **options):
        found = []
        monkeypatch.setattr(
            fitting, "finetune_segmenter", lambda _, __, samples, *___: found.append(samples)
        )
        uota.fit_segmenter(model, data, tmp_path / "m.safetensors", size=64, **options)
        seeds, right = {patches(n, SHAPE)[0].tobytes(): n for n in range(40)}, {}
        for pixels, mask in zip(found[0].pixels, found[0].masks(), strict=True) if found[0] else ():
            true = patches(seed := seeds[pixels.tobytes()], SHAPE)[1]
            cells = cv2.resize(true, mask.shape, interpolation=cv2.INTER_NEAREST_EXACT)
            assert seed not in right
            right[seed] = (mask == cells).mean()
        return right

    return segment


def test_the_teacher_labels_the_runs_images_but_no_test_image(run, tmp_path, taught):
    with_masks(tmp_path / "data/train", [0, 1, 30])
    with_masks(tmp_path / "data/val", [2, 31])
    Image.fromarray(patches(32, SHAPE)[0]).save(tmp_path / "data/train/images/no_mask.png")
    shutil.copy(run.parent / "pool/3.png", tmp_path / "data/val/images/no_mask.png")
    with_masks(tmp_path / "data/test", [4])
    right = taught(run, tmp_path / "data")
    assert sorted(right) == [*range(5, 16), 32]
    assert np.mean(list(right.values())) > 0.75


def test_other_images_or_none_can_be_named(run, tmp_path, taught):
    data, more = with_masks(tmp_path / "data", [0, 1]), write_images(tmp_path / "more", [1, 5, 33])
    shutil.copy(more / "33.png", more / "copy.png")
    assert sorted(taught(run, data, unlabelled=more)) == [5, 33]
    assert not taught(run, data, unlabelled="none")


def test_masks_that_shots_leave_over_are_tested_on_or_else_unlabelled(run, tmp_path, taught):
    data = with_masks(tmp_path / "data/train", range(6))
    assert sorted(taught(run, data, shots=2)) == list(range(6, 16))
    write_images(tmp_path / "data/test/images", [31])  # held out, and still without masks
    assert sorted(taught(run, data.parent, shots=2)) == list(range(6, 16))
    with_masks(tmp_path / "data/val", [30])
    assert len(taught(run, data.parent, shots=2)) == 14


def test_the_teacher_reads_deep_images_in_the_students_range(run, tmp_path):
    Image.fromarray(patches(0, SHAPE)[0][..., 0].astype(np.uint16) + 1000).save(tmp_path / "a.png")
    Image.new("RGB", SHAPE).save(tmp_path / "black.png")
    model, images = open_model(run), find_images(tmp_path)
    reading = replace(model.preprocessing, ranges=((2000.0, 4000.0),), full=False)
    torch.testing.assert_close(*StoredPatches.of(model).grids_of(images.read_as(reading)))


def test_a_model_without_a_teacher_says_that_it_cannot_use_them(backbone, tmp_path, taught, capsys):
    data = write_masked(tmp_path / "data", [0, 1])
    assert not taught(backbone, data, unlabelled=write_images(tmp_path / "more", [5]))
    assert "has no teacher" in " ".join(capsys.readouterr().err.split())


@pytest.mark.slow
def test_a_fit_with_pseudo_labels_segments_new_images(run, tmp_path):
    data = with_masks(tmp_path / "data", [0, 1])
    model = uota.fit_segmenter(run, data, tmp_path / "m.safetensors", size=64, epochs=150)
    assert uota.evaluate(model, with_masks(tmp_path / "new", [30, 31, 32]))["miou"] > 80
