"""A score is that of the model that was named, on images that it has not learnt from."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from tests.data.test_ranges import frame, write
from tests.evaluation import drawings
from tests.evaluation.drawings import write_set
from tests.support import succeed, tiny
from vissl_uota import UsageError, embed, evaluate, export, fit_classifier, predict
from vissl_uota.data.finding import find_images
from vissl_uota.evaluation.duplicates import UNREADABLE, pixel_digests
from vissl_uota.tasks import classifier_selection


@pytest.fixture
def sorter(trained, scenes, tmp_path):
    return fit_classifier(trained("swav"), scenes, tmp_path / "sorter", shots=2)


@pytest.mark.parametrize("part", [".", "val"])
def test_a_classifier_is_scored_as_it_predicts(sorter, scenes, part):
    rows = predict(sorter, scenes / "val")
    answers = [row["path"].split("/")[-2] for row in rows], [row["label"] for row in rows]
    found = json.loads(succeed("eval", sorter, "--data", scenes / part, "--json").out)
    assert found["top1"] == pytest.approx(100 * accuracy_score(*answers), abs=0.01)
    assert found["balanced_top1"] == pytest.approx(
        100 * balanced_accuracy_score(*answers), abs=0.01
    )


def test_a_classifier_beside_a_backbone_keeps_its_own_score(sorter, trained, scenes):
    first, second = evaluate([trained("swav"), sorter], scenes, convert=False)
    assert second["top1"] == evaluate(sorter, scenes)["top1"]
    assert second["gain"] == pytest.approx(second["top1"] - first["linear_top1"], abs=0.02)
    assert (
        f"{second['top1']:.2f} ±"
        in succeed("eval", trained("swav"), sorter, "--data", scenes, "--no-convert").out
    )


def test_a_classifiers_classes_are_matched_by_name(sorter, scenes, tmp_path):
    shutil.copytree(scenes / "val/rings", tmp_path / "test/rings")
    share = drawings.share_right(predict(sorter, tmp_path / "test"))
    assert evaluate(sorter, tmp_path / "test")["top1"] == pytest.approx(share, abs=0.01)


def test_a_classifier_is_not_scored_on_what_it_learnt_from(trained, scenes, tmp_path):
    sorter = fit_classifier(trained("swav"), scenes / "train", tmp_path / "sorter")
    with pytest.raises(UsageError, match="has learnt from the images"):
        evaluate(sorter, scenes / "train")
    mixed = shutil.copytree(scenes / "val", tmp_path / "mixed")
    shutil.copytree(scenes / "train/dots", mixed / "dots/more")
    assert evaluate(sorter, mixed) == evaluate(sorter, scenes / "val")


@pytest.mark.slow
def test_another_range_does_not_disguise_what_a_model_learnt_from(
    teacher, tmp_path, monkeypatch, capsys
):
    data = tmp_path / "deep"
    data.mkdir()
    for name, first in (("a", 0), ("b", 4)):
        write(data / name, [frame(first + n, 24) for n in range(4)])
    monkeypatch.setattr(classifier_selection, "_finetuning_wins", lambda *_: True)
    tuned = fit_classifier(teacher, data, tmp_path / "tuned", finetune=True, epochs=1)
    for knn_only in (False, True):
        with pytest.raises(UsageError, match="has learnt from the images"):
            evaluate(tuned, data, intensity=[2800, 3300], knn_only=knn_only)
    capsys.readouterr()
    fit_classifier(tuned, data, tmp_path / "again", intensity=[2800, 3300])
    assert "was finetuned on 8 of these images" in " ".join(capsys.readouterr().err.split())


def with_copies(source, target):
    """The same pixels, in files of the same and of another format."""
    for path in sorted(source.glob("*/*.png")):
        (folder := target / path.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / f"{path.stem}_copy.png")
        Image.open(path).save(folder / f"{path.stem}_copy.bmp")


@pytest.mark.parametrize("shots", [None, 5])
def test_copies_in_a_folder_do_not_raise_its_score(trained, tmp_path, shots):
    data = write_set(tmp_path, drawings.noise, {"a": 20, "b": 20}, seed=0)
    options = {"shots": shots, "draws": shots and 2}
    once = evaluate(trained("swav"), data, **options)
    with_copies(data, data)
    thrice = evaluate(trained("swav"), data, **options)
    assert thrice["val_images"] == once["val_images"] and thrice["knn_top1"] < 75


def test_copies_of_training_images_are_not_tested(trained, scenes, tmp_path, capsys):
    data = shutil.copytree(scenes, tmp_path / "data")
    with_copies(data / "train", data / "val")
    assert evaluate(trained("swav"), data) == evaluate(trained("swav"), scenes)
    fit_classifier(trained("swav"), data, tmp_path / "sorter")
    assert "of 31 held-out images" in capsys.readouterr().out


def test_a_large_jpeg_is_identical_to_its_copy_as_a_png(tmp_path):
    pixels = drawings.noise("", np.random.default_rng(0), 1024, 1024).astype(np.uint8)
    Image.fromarray(pixels).save(tmp_path / "a.jpg")
    Image.open(tmp_path / "a.jpg").save(tmp_path / "a.png", compress_level=0)
    first, second = pixel_digests(find_images(tmp_path))
    assert first == second != UNREADABLE


@pytest.mark.slow
def test_a_finetuned_backbone_is_not_tested_on_what_it_learnt_from(
    trained, scenes, tmp_path, monkeypatch, capsys
):
    wins = classifier_selection._finetuning_wins
    monkeypatch.setattr(
        classifier_selection,
        "_finetuning_wins",
        lambda head, results, how: wins(head, results, how) or len(results) > 1,
    )
    tuned = fit_classifier(trained("swav"), scenes, tmp_path / "tuned", finetune=True, epochs=1)
    with pytest.raises(UsageError, match="has learnt from the images"):
        evaluate(tuned, scenes / "train", knn_only=True)
    with pytest.raises(UsageError, match="has learnt from the images"):
        evaluate(export(tuned, "safetensors", tmp_path / "bare"), scenes / "train", knn_only=True)
    more = shutil.copytree(scenes / "train", tmp_path / "more")
    for folder in (scenes / "val").iterdir():
        shutil.copytree(folder, more / folder.name / "new")
    capsys.readouterr()
    fit_classifier(tuned, more, tmp_path / "again")
    assert "of 31 cross-validated images" in capsys.readouterr().out
    second = fit_classifier(tuned, scenes / "val", tmp_path / "second")
    with pytest.raises(UsageError, match="has learnt from the images"):
        evaluate(second, scenes / "train")


def test_an_image_with_two_labels_is_left_out_by_name(trained, scenes, tmp_path, capsys):
    data = shutil.copytree(scenes / "train", tmp_path / "data")
    shutil.copy(min((data / "dots").iterdir()), data / "rings/twice.png")
    assert evaluate(trained("swav"), data, knn_only=True)["val_images"] == 47
    assert "rings/twice.png" in capsys.readouterr().err


@pytest.mark.slow
def test_a_run_does_not_measure_itself_on_copies(trained, scenes, tmp_path):
    data = shutil.copytree(scenes, tmp_path / "data")
    with_copies(data / "train", data / "val")
    said = succeed(*tiny("swav", data, tmp_path / "run", f"model={trained('swav')}", "epochs=2"))
    assert "on 31 labelled images" in said.out


@pytest.mark.slow
def test_the_linear_protocol_is_not_tested_on_copies(trained, scenes, tmp_path):
    data = shutil.copytree(scenes, tmp_path / "data")
    with_copies(data / "train", data / "val")
    command = "train", "config=benchmark/linear_in100", f"model={trained('swav')}", f"data={data}"
    for _ in range(2):  # the second time, it knows its images again
        succeed(*command, f"output={tmp_path}/run", "epochs=1", "batch=8")
    assert len(np.load(tmp_path / "run/test_labels.npy")) == 31


@pytest.mark.slow
def test_the_hint_after_training_compares_at_one_size(teacher, scenes, tmp_path):
    flat = shutil.copytree(scenes / "train/dots", tmp_path / "flat")
    settings = f"model={teacher}", "size=24", "epochs=1", "batch=4", f"output={tmp_path}/run"
    said = succeed("train", "config=pretrain/adapt_uota", f"data={flat}", *settings).out
    hint = said.partition("vissl-uota eval")[2].splitlines()[0].replace("LABELLED", str(scenes))
    rows = json.loads(succeed("eval", *hint.split(), "--json", "--no-convert").out)
    assert [row["size"] for row in rows] == [24, 24]


@pytest.mark.parametrize("command", [predict, evaluate, embed])
def test_with_many_broken_files_a_command_stops(command, sorter, scenes, tmp_path):
    data = shutil.copytree(scenes / "val", tmp_path / "data")
    for path in np.random.default_rng(0).permutation(sorted(data.glob("*/*")))[:12]:
        path.write_bytes(b"broken")
    with pytest.raises(UsageError, match="12 of the 31 images"):
        command(sorter, data)
