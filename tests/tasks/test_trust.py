"""What `predict`, `eval` and ONNX say of how far a classifier can be trusted."""

import csv
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from safetensors.torch import load_file
from sklearn.metrics import accuracy_score, confusion_matrix, recall_score

from tests.evaluation.drawings import noise, share_right, write_set, write_splits
from tests.support import refusal, succeed
from vissl_uota import UsageError, evaluate, export, fit_classifier, predict

TINTS = {"red": (70, 0, 0), "green": (0, 70, 0), "deep_blue": (0, 0, 70), "grey": (0, 0, 0)}


def coloured(name, rng):
    return noise(name, rng, 40, 80) + TINTS[name]


def striped(_, rng):
    return np.broadcast_to(255 * rng.integers(2, size=(5, 1, 3)).repeat(8, 0), (40, 80, 3))


def true_and_said(rows):
    return [row["path"].split("/")[-2] for row in rows], [row["label"] for row in rows]


def words(text):
    return " ".join(text.split())


@pytest.fixture(scope="module")
def home(teacher, made_once):
    """The classifier `old` knows two colours, and `new` three."""

    def write(folder):
        for name, classes in (("old", ["red", "green"]), ("new", ["red", "green", "deep_blue"])):
            counts = dict.fromkeys(classes, 20), dict.fromkeys(classes, 10)
            data = write_splits(folder / f"{name}_data", coloured, *counts)
            fit_classifier(teacher, data, folder / name)
        write_set(folder, striped, {"foreign": 10}, seed=0)

    return made_once("colours", write)


def test_foreign_images_are_unknown_and_familiar_ones_are_not(home, tmp_path):
    said, places = tmp_path / "said.csv", [home / "foreign", home / "new_data/val"]
    said.write_text("path,label,confidence\r\na.png,red,0.9\r\n")  # as earlier releases wrote it
    rows = predict(home / "new", places, said)
    foreign = [row["unknown"] for row in rows if "/foreign/" in row["path"]]
    assert foreign == [True] * 10 and sum(row["unknown"] for row in rows) <= 12
    for row, line in zip(rows, csv.DictReader(said.read_text().splitlines()), strict=True):
        assert row["unknown"] is (row["novelty"] > 0.5) and 0 < row["novelty"] < 1
        assert json.loads(line["unknown"]) is row["unknown"]
        assert float(line["novelty"]) == row["novelty"]


def test_eval_reports_what_cutting_the_predictions_gives(home, tmp_path):
    data = shutil.copytree(home / "new_data/val", tmp_path / "data")
    shutil.copytree(home / "foreign", data / "red/foreign")
    rows, found = predict(home / "new", data), evaluate(home / "new", data)
    hits = np.array([f"/data/{row['label']}/" in row["path"] for row in rows])
    for cut in found["by_confidence"]:
        kept = np.array([row["confidence"] >= cut["confidence"] for row in rows])
        expected = 100 * kept.mean(), 100 * hits[kept].mean()
        assert (cut["kept"], cut["top1"]) == pytest.approx(expected, abs=0.01)
    assert found["by_confidence"][-1]["top1"] > found["top1"]
    assert found["unknown"] == 100 * np.mean([row["unknown"] for row in rows]) >= 25
    said = words(succeed("eval", home / "new", "--data", data).out)
    assert f"by {found['ece']:.3f} on average" in said and f"flags {found['unknown']:.1f}%" in said
    assert f"{cut['kept']:.0f} {cut['confidence']:.4f} {cut['top1']:.1f}" in said


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_classes_that_it_has_not_learnt_count_as_wrong(home, tmp_path, capsys):
    counts = {"deep_blue": 3, "green": 4, "grey": 5, "red": 6}
    data = write_set(tmp_path, coloured, counts, seed=2)
    true, said = true_and_said(predict(home / "old", data))
    found = evaluate(home / "old", data, per_class=True)
    assert found["top1"] == pytest.approx(100 * accuracy_score(true, said), abs=0.01)
    balanced = recall_score(true, said, average="macro")
    assert found["balanced_top1"] == pytest.approx(100 * balanced, abs=0.01)
    assert found["top5"] == pytest.approx(100 * 10 / 18, abs=0.01)
    expected = confusion_matrix(true, said, labels=list(found["per_class"]))
    assert found["confusion"] == expected.tolist() and len(expected) == 4
    assert words(capsys.readouterr().err).count("no training image of deep_blue, grey") == 1


def test_classify_tests_on_a_class_that_no_training_image_has(home, teacher, tmp_path, capsys):
    data = shutil.copytree(home / "old_data", tmp_path / "data")
    shutil.copytree(home / "new_data/val/deep_blue", data / "val/deep_blue")
    sorter = fit_classifier(teacher, data, tmp_path / "sorter")
    out, err = map(words, capsys.readouterr())
    assert f"right on {share_right(predict(sorter, data / 'val')):.1f}%" in out
    assert "of 30 held-out" in out and err.count("no training image of deep_blue") == 1
    with pytest.raises(UsageError, match="training images lack: deep_blue"):
        evaluate(teacher, data)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["green", "Red"], "knows the class 'red', and the test images have 'Red'"),
        (["green", "deep blue"], "knows the class 'deep_blue'"),
        (["cat", "dog"], "knows none of the test images' classes: cat, dog"),
    ],
)
def test_other_names_for_its_classes_are_refused(home, teacher, tmp_path, names, cause):
    data = shutil.copytree(home / "new_data/train", tmp_path / "data/train").parent
    write_set(data / "val", noise, dict.fromkeys(names, 1), seed=0)
    with pytest.raises(UsageError, match=cause):
        evaluate(home / "new", data)
    with pytest.raises(UsageError, match=cause):
        fit_classifier(teacher, data, tmp_path / "sorter")


def test_eval_says_whether_the_new_classifier_is_better(home):
    said = succeed("eval", "old", "new", "--data", "new_data", cwd=home)
    assert "new is better than old on these 30 images: it gets 10 right" in words(said.out)
    first, old, same = evaluate(
        [home / "new", home / "old", home / "new"], home / "new_data", convert=False
    )
    assert "verdict" not in first and (same["verdict"], same["p_value"]) == ("unclear", 1)
    assert (old["verdict"], old["newly_right"], old["newly_wrong"]) == ("worse", 0, 10)


@pytest.mark.slow
def test_eval_says_when_the_images_are_too_few_to_tell(home, tmp_path):
    data = write_set(tmp_path, coloured, {"red": 3, "deep_blue": 5}, seed=2)
    said = succeed("eval", "old", "new", "--data", data, cwd=home)
    assert "new cannot be told apart from old on 8 images" in words(said.out)


@pytest.mark.parametrize("tile", [None, pytest.param(40, marks=pytest.mark.slow)])
def test_novelty_is_fitted_to_the_early_means_that_predict_reads(home, trained, tmp_path, tile):
    data = home / "new_data"
    sorter = fit_classifier(trained("swav"), data, tmp_path / "sorter", tile=tile)
    tensors = load_file(sorter)
    assert len(tensors["uota_task.distances.mean"]) > tensors["uota_task.weight"].shape[1]
    assert all(row["unknown"] for row in predict(sorter, home / "foreign"))
    assert evaluate(sorter, data)["unknown"] <= 10


def test_novelty_is_refused_where_there_is_none(home, teacher, tmp_path):
    pytest.importorskip("onnxruntime")
    options = "--novelty", "-o", tmp_path / "x"
    assert "Only the format onnx" in refusal(
        "export", home / "new", "--format", "safetensors", *options
    )
    with pytest.raises(UsageError, match=r"is a backbone.*Run `classify` first"):
        export(teacher, "onnx", tmp_path / "x", novelty=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("tile", [None, 40])
def test_onnx_gives_novelty_only_on_request(home, trained, tmp_path, tile):
    onnx, runtime = map(pytest.importorskip, ["onnx", "onnxruntime"])
    sorter = fit_classifier(trained("swav"), home / "new_data", tmp_path / "x", size=40, tile=tile)
    plain = runtime.InferenceSession(export(sorter, "onnx", tmp_path / "plain.onnx"))
    assert [each.name for each in plain.get_outputs()] == ["scores"]
    succeed("export", sorter, "--format", "onnx", "--novelty", "-o", tmp_path / "both.onnx")
    session = runtime.InferenceSession(tmp_path / "both.onnx")
    for name, has_it in (("plain.onnx", False), ("both.onnx", True)):
        tensors = onnx.load(tmp_path / name).graph.initializer
        assert any("whitening" in each.name for each in tensors) == has_it
    facts = session.get_modelmeta().custom_metadata_map
    assert facts.get("batch") == (tile and "tiles_of_one_image")
    data, width = tmp_path / "data", 80 if tile else 40  # so that none is resized
    for name, draw in (("red", coloured), ("foreign", striped)):
        write_set(data, lambda *given, draw=draw: draw(*given)[:, :width], {name: 3}, seed=2)
    for row in predict(sorter, data):
        views = np.asarray(Image.open(row["path"])).reshape(40, -1, 40, 3).swapaxes(0, 1)
        (scores,), (novelty,) = session.run(["scores", "novelty"], {"images": views})
        assert (scores.max(), novelty) == pytest.approx(
            (row["confidence"], row["novelty"]), abs=1e-3
        )
        assert (novelty > float(facts["unknown_above"])) == row["unknown"]
