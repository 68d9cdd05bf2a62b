"""`pick` and the page's assistant, on patches of colour that even a random network tells apart."""

import csv
import shlex
import shutil
import tarfile

import numpy as np
import pytest
from PIL import Image
from torchvision.datasets import ImageFolder

import vissl_uota as uota
from tests.evaluation.drawings import share_right, write_set
from tests.support import refusal, succeed
from vissl_uota.labelling import assistant
from vissl_uota.labelling.assistant import Assistant
from vissl_uota.labelling.label_list import Change, LabelList

COLOURS = {"red": (200, 40, 40), "green": (40, 200, 40), "blue": (40, 40, 200), "grey": (90,) * 3}


def patch(name, rng):
    return rng.normal(rng.normal(COLOURS[name], 8), 10, (24, 24, 3))


@pytest.fixture
def photos(tmp_path):
    counts = {"red": 40, "green": 25, "blue": 10, "grey": 5}
    return write_set(tmp_path / "project" / "photos", patch, counts, 0)


@pytest.fixture
def listed(photos):
    return photos.parent / "labels.csv"


def rows_of(file):
    return list(csv.DictReader(file.read_text().splitlines()))


def class_of(path):
    return path.split("/")[-2]


def label_all(file):
    rows, _ = LabelList(file).read()
    LabelList(file).set_labels([Change(row.path, row.label, class_of(row.path)) for row in rows])


def test_four_picks_hold_four_classes_and_make_a_classifier(teacher, photos, listed, tmp_path):
    said = succeed("pick", teacher, "--data", photos, "--count", 4, "-o", listed).out
    rows = rows_of(listed)
    assert {class_of(row["path"]) for row in rows} == set(COLOURS) and "vissl-uota label" in said
    assert {(row["label"], row["split"]) for row in rows} == {("", "train")}
    label_all(listed)
    result = succeed(*shlex.split(Assistant.of_list(LabelList(listed)).next_command)[1:])
    assert "4 images of 4 classes and 76 unlabelled" in result.out and "one label" in result.err
    new = write_set(tmp_path / "new", patch, dict.fromkeys(COLOURS, 5), 1)
    assert share_right(uota.predict(listed.with_suffix(".safetensors"), new)) >= 95


def test_a_round_keeps_the_rows_and_follows_its_seed(teacher, photos, listed):
    def picked(name, seed):
        return rows_of(uota.pick(teacher, photos, 6, listed.with_name(name), test=5, seed=seed))

    assert picked(listed.name, 3) == picked("again.csv", 3) != picked("other.csv", 4)
    label_all(listed)
    before, after = rows_of(listed), picked(listed.name, 3)
    assert after[:11] == before and len({row["path"] for row in after}) == 22
    assert [row["split"] for row in after[11:]] == ["val"] * 5 + ["train"] * 6


def test_more_picks_than_images_takes_each_picture_once(teacher, photos, listed, capsys):
    shutil.copytree(photos / "blue", photos / "copies")
    rows = rows_of(uota.pick(teacher, photos, 500, listed, test=30))
    assert len({(listed.parent / row["path"]).read_bytes() for row in rows}) == len(rows) == 80
    assert "fewer than 530" in capsys.readouterr().err
    assert rows_of(uota.pick(teacher, photos, 5, listed, test=5)) == rows


def test_test_rows_come_in_random_order_and_leave_images_to_learn_from(teacher, photos, listed):
    rows = rows_of(uota.pick(teacher, photos, 50, listed, test=90))
    assert [row["split"] for row in rows] == ["val"] * 40 + ["train"] * 40
    order = Assistant.of_list(LabelList(listed)).advise().order[40:]
    classes = np.array([class_of(path) for path in order])
    assert order == [row["path"] for row in rows[:40]] and (classes[1:] != classes[:-1]).sum() > 12


def test_blank_test_rows_and_skipped_rows_are_not_learnt_from(teacher, photos, listed, capsys):
    rows, _ = (labels := LabelList(uota.pick(teacher, photos, 12, listed, test=20))).read()
    labels.set_labels([Change(row.path, "", class_of(row.path)) for row in rows[15:-2]])
    uota.fit_classifier(teacher, listed, listed.with_name("c.safetensors"), unlabelled=photos)
    assert "classes and 48 unlabelled" in capsys.readouterr().out


def test_copies_of_training_rows_are_no_test_and_a_long_list_is_sampled(
    teacher, photos, listed, monkeypatch
):
    label_all(uota.pick(teacher, photos, 12, listed))
    shutil.copytree(photos, listed.with_name("copies"))
    _, *lines = listed.read_text().splitlines(keepends=True)
    with listed.open("a") as file:
        file.writelines(x.replace("photos", "copies").replace("train", "val") for x in lines)
    uota.pick(teacher, photos, 30, listed)
    monkeypatch.setattr(assistant, "MOST_IMAGES", 20)
    advice = Assistant.of_list(LabelList(listed)).advise()
    assert not advice.accuracy.fair and len(advice.suggestions) == 8


def test_the_val_split_is_never_picked_to_learn_from(teacher, tmp_path):
    for seed, split in enumerate(("train", "val")):
        write_set(tmp_path / "data" / split, patch, {"red": 4, "blue": 4}, seed)
    rows = rows_of(uota.pick(teacher, tmp_path / "data", 16, tmp_path / "labels.csv"))
    assert [row["path"].split("/")[1] for row in rows] == ["train"] * 8


@pytest.mark.parametrize("source", ["shard", "dataset"])
def test_other_sources_can_be_picked_from_and_learnt_from(teacher, photos, listed, source, capsys):
    data = ImageFolder(photos)
    if source == "shard":
        with tarfile.open(data := photos.with_name("photos.tar"), "w") as shard:
            shard.add(photos, "photos")
    shutil.copytree(photos, truth := photos.with_name("truth"))
    labels = LabelList(uota.pick(teacher, data, 8, listed))
    rows, images = labels.read()
    for number, row in enumerate(rows):
        with images.open(number) as photo:
            colour = photo.pixels().mean((0, 1))
        name = min(COLOURS, key=lambda each: abs(colour - COLOURS[each]).sum())
        labels.set_labels([Change(row.path, "", name)])
    assert len(rows_of(uota.pick(teacher, data, 100, listed))) == 80
    file = uota.fit_classifier(teacher, listed, listed.with_name("c.safetensors"), unlabelled=data)
    assert "72 unlabelled" in capsys.readouterr().out
    assert share_right(uota.predict(file, truth)) == 100


@pytest.mark.slow
def test_only_random_rows_are_called_a_fair_test(teacher, photos, listed):
    classify = "classify", teacher, "--data", listed, "-o", listed.with_name("c.safetensors")
    label_all(uota.pick(teacher, photos, 12, listed))
    assert "not a fair test" in succeed(*classify).err
    assert "not a fair test" in succeed("eval", teacher, "--data", listed).err
    assert not Assistant.of_list(LabelList(listed)).advise().accuracy.fair
    label_all(uota.pick(teacher, photos, 0, listed, test=20))
    result = succeed(*classify, "--unlabelled", photos)
    assert "fair" not in result.err and "20 held-out" in result.out
    assert "12 images of 4 classes and 48 unlabelled" in result.out


def test_advice_suggests_doubts_and_survives_a_move(teacher, photos, listed, tmp_path):
    label_all(uota.pick(teacher, photos, 30, listed, test=10))
    reds = [r["path"] for r in rows_of(listed) if (r["label"], r["split"]) == ("red", "train")]
    test_row = rows_of(listed)[0]
    changes = [Change(reds[0], "red", "green"), Change(reds[1], "red", "")]
    LabelList(listed).set_labels([*changes, Change(test_row["path"], test_row["label"], "")])
    moved = listed.parent.rename(tmp_path / "moved") / listed.name
    advice = Assistant.of_list(LabelList(moved)).advise()
    assert {path: guess.label for path, guess in advice.suspects.items()} == {reds[0]: "red"}
    assert {path: guess.label for path, guess in advice.suggestions.items()} == {reds[1]: "red"}
    assert (advice.accuracy.percent, advice.accuracy.images, advice.accuracy.fair) == (100, 9, True)
    classes = np.array([class_of(path) for path in advice.order[:30]])
    assert len(advice.order) == 40 and (classes[1:] != classes[:-1]).sum() == 3


def test_bad_input_changes_nothing(teacher, photos, listed):
    image = next(photos.glob("red/*"))
    content, pick = image.read_bytes(), ("pick", teacher, "--data", photos)
    assert "Name a .csv" in refusal(*pick, "--count", 3, "-o", image)
    assert "Give a count" in refusal(*pick, "-o", listed)
    assert "whole number" in refusal(*pick, "--count", -1, "-o", listed)
    assert image.read_bytes() == content and list(listed.parent.iterdir()) == [photos]
    before = uota.pick(teacher, photos, 9, listed).read_bytes()
    moved = photos.rename(photos.with_name("elsewhere"))
    assert "moved" in refusal("pick", teacher, "--data", moved, "--count", 3, "-o", listed)
    assert listed.read_bytes() == before


@pytest.mark.parametrize("images", [1, 2, 3])
def test_a_few_identical_or_single_images_work(teacher, tmp_path, images):
    for number in range(images):
        Image.new("RGB", (20, 20), (50 * (number // 2), 0, 0)).save(tmp_path / f"{number}.png")
    labels = uota.pick(teacher, tmp_path, 5, tmp_path / "labels.csv")
    assert len(Assistant.of_list(LabelList(labels)).advise().order) == (images + 1) // 2
