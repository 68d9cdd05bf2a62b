"""Which images `classify` learns from, and that it computes each one's features only once."""

import csv
import os
import shutil

import numpy as np
import pytest
import torch
from PIL import Image

import vissl_uota as uota
from tests.evaluation.drawings import share_right, write_set, write_splits
from tests.labelling.test_pick import COLOURS, label_all, patch
from tests.support import DEVICES, refusal, succeed, tiny
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation import cached_features
from vissl_uota.evaluation.features import extract_features
from vissl_uota.few_labels.pool import steady_sample
from vissl_uota.few_labels.source_run import StoredTeacher
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.task_model import adapt_for_fitting


@pytest.fixture
def computed(monkeypatch):
    """A list that gets the number of images in each batch that is not from the cache."""
    counts, compute = [], cached_features._table_rows
    monkeypatch.setattr(
        cached_features, "_table_rows", lambda *a: counts.append(len(a[1])) or compute(*a)
    )
    return counts


@pytest.fixture
def photos(tmp_path):
    return write_set(tmp_path / "photos", patch, dict.fromkeys(COLOURS, 12), 0)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("tile", [None, 12])
def test_cached_features_equal_fresh_ones(teacher, photos, computed, tile, device, monkeypatch):
    monkeypatch.setattr(cached_features, "best_device", lambda: torch.device(device))
    (photos / "red" / "broken.png").write_bytes(b"no image")
    images = Collection(photos).images()
    model = adapt_for_fitting(open_model(teacher), images, None, tile)
    read, poolings = images.read_as(model.preprocessing), cached_features.poolings_of(model)
    rows, expected = extract_features(model.network, read, torch.device("cpu"), poolings=poolings)
    for _ in range(2):
        found = cached_features.cached_features(model, images)
        assert found.rows.equal(rows) and found.values.allclose(expected, atol=1e-2)
    assert sum(computed) == 48 == len(found.digests.unique())


def test_only_new_and_edited_images_cost_anything(teacher, photos, computed, tmp_path):
    uota.pick(teacher, photos, 4, tmp_path / "labels.csv")
    uota.fit_classifier(teacher, photos, tmp_path / "old.safetensors", unlabelled=photos)
    assert sum(computed) == 48
    write_set(photos / "later", patch, {"red": 3}, 1)
    before = (edited := photos / "red" / "0.png").stat()
    Image.new("RGB", (24, 24)).save(edited)
    os.truncate(edited, before.st_size)
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    uota.pick(teacher, photos, 4, tmp_path / "labels.csv")
    assert sum(computed) == 48 + 3 + 1
    uota.pick(teacher, photos, 4, tmp_path / "labels.csv", size=32)
    assert sum(computed) == 52 + 51


def test_deep_images_get_one_range_from_pick_and_classify(teacher, computed, tmp_path):
    rng, photos = np.random.default_rng(0), tmp_path / "photos"
    for number in range(24):
        (folder := photos / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        values = rng.normal(3000 + 900 * (number % 2) + 10 * number, 200, (24, 24))
        Image.fromarray(values.astype(np.uint16)).save(folder / f"{number}.png")
    label_all(labels := uota.pick(teacher, photos, 4, tmp_path / "labels.csv"))
    uota.fit_classifier(teacher, labels, tmp_path / "c.safetensors", unlabelled=photos)
    assert sum(computed) == 24


def test_the_sample_hardly_changes_when_images_are_added(tmp_path):
    names = [f"{number // 1000}/{number}.jpg" for number in range(5000)]
    old, new = (
        set(steady_sample(ImageList.of(tmp_path, each), 500).names())
        for each in (names[250:], names)
    )
    assert len(new) == 500 and new - old <= set(names[:250]) and 10 < len(new - old) < 45


@pytest.mark.slow
def test_a_runs_images_and_teacher_are_used_while_they_are_there(teacher, photos, tmp_path, capsys):
    succeed(*tiny("distil", photos, run := tmp_path / "run", f"teacher={teacher}", "epochs=1"))
    labelled = write_set(tmp_path / "labelled", patch, dict.fromkeys(COLOURS, 2), 1)
    for name in COLOURS:
        shutil.copytree(labelled / name, tmp_path / "split" / "train" / name)
        (tmp_path / "split" / "val" / name).mkdir(parents=True)
        shutil.copy(photos / name / "0.png", tmp_path / "split" / "val" / name)

    def said(data, **options):
        uota.fit_classifier(run, data, tmp_path / "c.safetensors", **options)
        return "".join(capsys.readouterr())

    assert "and 48 unlabelled" in said(labelled) and "and 44 unl" in said(tmp_path / "split")
    assert "unlabelled" not in said(labelled, unlabelled="none").replace(str(tmp_path), "")

    (photos / "red" / "1.png").replace(photos / "red" / "0.png")
    images = Collection([photos / "red", labelled]).images()
    stored = StoredTeacher.of(open_model(run)).features(images).numpy()
    known = [str(images.path(row)) for row in np.flatnonzero(np.isfinite(stored[:, 0]))]
    paths, expected = uota.embed(teacher, known)
    assert len(known) == 10 and not any(each.endswith("/0.png") for each in known)
    assert paths == known and np.allclose(stored[np.isfinite(stored[:, 0])], expected, atol=0.2)

    shutil.rmtree(photos / "red")
    assert "are not used as unlabelled" in said(labelled)
    shutil.rmtree(photos)
    assert "are not at hand" in said(labelled)
    classify = "classify", run, "--data", labelled, "-o", tmp_path / "c.safetensors"
    assert "photos" in refusal(*classify, "--unlabelled", photos)


def test_wrong_labels_are_named_and_not_learnt(teacher, tmp_path):
    data = write_splits(tmp_path / "data", patch, *(dict.fromkeys(COLOURS, n) for n in (12, 5)))
    for number, name in enumerate(["green", "blue", "grey"]):
        (data / f"train/red/{number}.png").rename(data / f"train/{name}/=red.png")
    file, table = tmp_path / "c.safetensors", tmp_path / "suspects.csv"
    for _ in range(2):  # an earlier table is replaced
        out = succeed("classify", teacher, "--data", data, "-o", file, "--suspects", table).out
    assert "3 label(s) look wrong" in out and "=red.png is labelled blue, and looks like red" in out
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert len(rows) == 48 and [row["likelier"] for row in rows[:3]] == ["red"] * 3
    assert share_right(uota.predict(file, [row["path"] for row in rows[:3]])) == 0
    assert "different" in refusal(
        "classify", teacher, "--data", data, "-o", file, "--suspects", file
    )


def test_wrong_labels_do_not_lower_a_probes_confidence(teacher, tmp_path):
    data = write_set(tmp_path / "data", patch, dict.fromkeys(COLOURS, 20), 0)
    for name, other in zip(COLOURS, [*COLOURS][1:] + [*COLOURS][:1], strict=True):
        for number in range(3):
            (data / f"{name}/{number}.png").rename(data / f"{other}/{name}{number}.png")
    rows = uota.predict(uota.fit_classifier(teacher, data, tmp_path / "c.safetensors"), data)
    assert np.mean([row["confidence"] for row in rows]) > 0.95
