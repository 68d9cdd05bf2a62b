"""A classifier of each format that takes the maximum over tiles, and knows its training images."""

import json

import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from tests.evaluation.drawings import marked_at_the_side, with_a_defect, write_set, write_splits
from tests.support import ROOT
from vissl_uota import UsageError, evaluate, export, predict


def stored(version):
    return ROOT / f"tests/fixtures/format_{version}/shipped/defect_classifier.safetensors"


@pytest.mark.parametrize("version", [1, 2])
def test_it_predicts_what_it_did_and_is_not_tested_on_what_it_learnt(version, tmp_path):
    data = write_splits(tmp_path, with_a_defect, {"bad": 15, "good": 15}, {"bad": 2, "good": 2})
    rows = predict(stored(version), data / "val")
    labels, confidences = zip(
        *json.loads(stored(version).with_suffix(".json").read_text()), strict=True
    )
    assert tuple(row["label"] for row in rows) == labels
    assert [row["confidence"] for row in rows] == pytest.approx(confidences, abs=5e-4)
    with pytest.raises(UsageError, match="has learnt from the images"):
        evaluate(stored(version), data / "train")


@pytest.mark.parametrize("version", [1, 2])
def test_one_without_novelty_says_once_how_to_get_it(version, tmp_path, capsys):
    data = write_set(tmp_path / "data", with_a_defect, {"bad": 2, "good": 1}, seed=1)
    rows = predict(stored(version), data, tmp_path / "said.csv")
    assert [(row["novelty"], row["unknown"]) for row in rows] == [(None, None)] * 3
    assert (tmp_path / "said.csv").read_text().count(",,\n") == 3
    assert " ".join(capsys.readouterr().err.split()).count("Run `classify` again") == 1
    assert evaluate(stored(version), data)["unknown"] is None
    pytest.importorskip("onnxruntime")
    with pytest.raises(UsageError, match=r"cannot give novelty.*Run `classify` again"):
        export(stored(version), "onnx", tmp_path / "x.onnx", novelty=True)


def test_one_with_novelty_gives_the_novelty_that_it_gave(tmp_path):
    file = stored(2).with_name("novelty_classifier.safetensors")
    write_set(tmp_path, with_a_defect, {"bad": 2, "good": 2}, seed=1)
    write_set(tmp_path, marked_at_the_side, {"marked": 1}, seed=1)
    expected = json.loads(file.with_suffix(".json").read_text())
    for row, values in zip(predict(file, tmp_path), expected, strict=True):
        assert list(row.values())[1:] == pytest.approx(values, abs=1e-3)


def test_a_later_format_is_refused(scenes, tmp_path):
    with safe_open(stored(2), "pt") as file:
        metadata = file.metadata() | {"format_version": "3"}
    save_file(load_file(stored(2)), tmp_path / "later.safetensors", metadata)
    with pytest.raises(UsageError, match=r"format version 3.*Upgrade"):
        predict(tmp_path / "later.safetensors", scenes / "val")
