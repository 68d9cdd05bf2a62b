"""The probe on few masks, against scikit-learn, and what it is given to learn from and test on."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from sklearn.linear_model import LogisticRegression

import vissl_uota as uota
from tests.evaluation.masked import write_masked, write_masked_splits
from tests.support import succeed
from vissl_uota import UsageError
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import IGNORE, find_masks
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.evaluation.cell_probe import CellProbe, Cells
from vissl_uota.evaluation.frozen_maps import FrozenMaps
from vissl_uota.evaluation.mask_probe import MaskProbe
from vissl_uota.evaluation.mask_scores import area_figures
from vissl_uota.evaluation.mask_trials import MaskSplit
from vissl_uota.models.loading import open_model


def split_of(folder):
    return MaskSplit.sampled(find_masks(Collection(folder)), Preprocessing(), 50, 50, quiet=True)


def test_the_probe_is_logistic_regression_with_classes_weighted_by_their_roots():
    rng = np.random.default_rng(0)
    labels = rng.choice([0, 2, 3], 300, p=[0.8, 0.15, 0.05])
    features = 7 * rng.normal(rng.normal(size=(4, 6))[labels], 1.5) + 3
    probe = CellProbe.fit(Cells(torch.tensor(features).float(), torch.eye(4)[labels]))
    weights, scaled = np.bincount(labels)[labels] ** -0.5, features / features.var(0).mean() ** 0.5
    reference = LogisticRegression(C=10 / weights.sum(), tol=1e-8).fit(scaled, labels, weights)
    logits = torch.tensor(features).float() @ probe.weight.T + probe.bias
    assert logits.softmax(1).numpy() == pytest.approx(reference.predict_proba(scaled), abs=2e-3)
    assert probe.classes.tolist() == [0, 2, 3]


def test_a_sample_of_cells_keeps_a_small_defect_and_the_classes_proportion():
    mask = np.zeros((400, 400), np.uint8)
    mask[:4, :12], mask[200:] = 1, IGNORE
    features, shares = Cells.sampled(torch.zeros(1, 50, 50), mask, 2, 400, seed=0)
    assert len(features) < 250 and shares[:, 1].sum() == 4 * 12 / 64
    assert shares[:, 0].sum() == pytest.approx(50 * 25, rel=0.15)


@pytest.mark.parametrize(("shape", "tile"), [((48, 64), None), ((120, 100), None), ((70, 90), 40)])
def test_each_pixel_of_a_mask_counts_once(teacher, tmp_path, shape, tile):
    split, model = split_of(write_masked_splits(tmp_path, 3, 2, shape=shape)), open_model(teacher)
    maps = FrozenMaps.of(replace(model, preprocessing=replace(model.preprocessing, tile=tile)))
    counts = MaskProbe(maps, 4, quiet=True).run(split.trials(None, 1), split.train, split.test)
    true = [np.bincount(split.test.mask(row).ravel(), minlength=4) for row in range(2)]
    assert counts[0, :, 1].numpy() == pytest.approx(np.array(true), rel=0.07 * (shape[0] > 99))
    assert area_figures(counts, "abcd")["miou"] > (25 if shape[0] > 99 else 60)


def test_no_trial_tests_an_image_or_a_copy_that_it_learns_from(tmp_path):
    data = write_masked_splits(tmp_path, 6, 3)
    for part in ("images", "masks"):
        shutil.copy(data / "train" / part / "00.png", data / "val" / part / "copy.png")
        shutil.copy(data / "train" / part / "01.png", data / "train" / part / "copy.png")
    divided, whole = split_of(data), split_of(data / "train")
    assert (len(divided.train), len(divided.test), len(whole.test)) == (6, 3, 6)
    draws = [(each.train.tolist(), each.test.tolist()) for each in whole.trials(2, 3)]
    assert all(sorted(train + test) == list(range(6)) for train, test in draws)
    assert len({tuple(train) for train, _ in draws}) == 3 and len(draws[0][0]) == 2
    assert sorted(row for each in whole.trials(None, 1) for row in each.test) == list(range(6))
    with pytest.raises(UsageError, match="6 distinct mask"):
        divided.trials(7, 1)
    with pytest.raises(UsageError, match="leaves none to test on"):
        split_of(write_masked(tmp_path / "one", 1)).trials(None, 1)


def test_backbones_get_the_same_draws_and_a_paired_gain(teacher, tmp_path):
    data, blind = write_masked_splits(tmp_path / "data", 6, 5), tmp_path / "blind"
    tensors = load_file(shutil.copytree(teacher, blind) / "model.safetensors")
    tensors["patch_embed.proj.weight"].zero_()
    save_file(tensors, blind / "model.safetensors")
    first, same, worse = uota.evaluate(
        [teacher, teacher, blind], data, shots=2, draws=2, convert=False
    )
    assert (first["train_images"], first["val_images"], first["draws"]) == (2, 5, 2)
    assert first["miou"] > 55 and first["iou"]["green"] is None
    assert (same["gain"], same["gain_interval"]) == (0, 0)
    assert worse["gain"] == pytest.approx(worse["miou"] - first["miou"], abs=0.02)
    assert worse["gain"] < -15


def test_without_a_val_split_each_image_is_tested_once(teacher, tmp_path):
    said = succeed("eval", teacher, "--data", write_masked(tmp_path, 9, masks=5)).out
    assert "4 training and 5 validation images" in said and "mIoU" in said
