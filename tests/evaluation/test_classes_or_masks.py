"""Data that has both classes and masks is scored and picked by its classes, unless one asks."""

import shutil

import pytest

import vissl_uota as uota
from tests.evaluation.masked import write_masked
from tests.support import IMAGES, planned, succeed, tiny
from vissl_uota.data.collection import Collection
from vissl_uota.evaluation.mask_trials import is_for_masks
from vissl_uota.labelling.origin import Origin


def arranged(folder, image, mask, count=4):
    source = write_masked(folder / "source", count)
    for number in range(count):
        for part, form in {"images": image, "masks": mask}.items():
            file = folder / "data" / form.format(n=number, c="ab"[number % 2])
            file.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source / part / f"{number:02}.png", file)
    return folder / "data"


@pytest.mark.parametrize(
    ("image", "mask", "for_masks"),
    [
        ("{c}/{n}.png", "{c}/{n}_mask.png", False),
        ("{c}/images/{n}.png", "{c}/masks/{n}.png", False),
        ("train/{c}/{n}.png", "train/{c}/{n}_mask.png", False),
        ("images/{n}.png", "masks/{n}.png", True),
        ("train/images/{n}.png", "train/masks/{n}.png", True),
        ("{n}/image.png", "{n}/mask.png", True),
    ],
)
def test_only_real_classes_win(tmp_path, capsys, image, mask, for_masks):
    assert is_for_masks(Collection(arranged(tmp_path, image, mask)), "") == for_masks
    assert ("both classes and masks" in " ".join(capsys.readouterr().err.split())) != for_masks


@pytest.mark.parametrize(
    ("cell", "for_masks"),
    [("{c}", False), ("", True), ("masks/0{n}.png", True)],
)
def test_a_lists_labels_win(tmp_path, cell, for_masks):
    rows = (f"images/0{n}.png,{cell.format(n=n, c='ab'[n % 2])}" for n in range(4))
    (file := write_masked(tmp_path, 4) / "list.csv").write_text("\n".join(["path,label", *rows]))
    assert is_for_masks(Collection(file), "") == for_masks


@pytest.mark.slow
def test_eval_pick_and_a_run_use_the_classes(teacher, tmp_path):
    data = arranged(tmp_path, "{c}/{n}.png", "{c}/{n}_mask.png", IMAGES)
    assert "knn_top1" in uota.evaluate(teacher, data)
    assert (
        "mIoU"
        in succeed("eval", teacher, "--data", data, "--masks", "--shots", 1, "--draws", 1).out
    )
    with pytest.raises(uota.UsageError, match="kNN needs classes"):
        uota.evaluate(teacher, data, masks=True, knn_only=True)
    for _ in range(2):
        assert not Origin.beside(uota.pick(teacher, data, 2, tmp_path / "list.csv")).masks
    assert "MASKS" not in planned(*tiny("swav", data, tmp_path / "run")[1:]).listings
