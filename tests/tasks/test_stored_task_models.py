"""A classifier of each format that takes the maximum over tiles, and knows its training images."""

import json

import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from tests.evaluation.drawings import with_a_defect, write_splits
from tests.support import ROOT
from vissl_uota import UsageError, evaluate, predict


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


def test_a_later_format_is_refused(scenes, tmp_path):
    with safe_open(stored(2), "pt") as file:
        metadata = file.metadata() | {"format_version": "3"}
    save_file(load_file(stored(2)), tmp_path / "later.safetensors", metadata)
    with pytest.raises(UsageError, match=r"format version 3.*Upgrade"):
        predict(tmp_path / "later.safetensors", scenes / "val")
