"""Classifiers, an export and a half-done distillation of the first format, as they were written."""

import json
import shutil

import numpy as np
import pytest

from tests.runs.frozen_images import write_deep, write_wide
from tests.support import ROOT, succeed
from vissl_uota import Run, embed, predict

SHIPPED, DISTIL = (ROOT / "tests/fixtures/format_1" / name for name in ("shipped", "distil"))
EXPECTED = json.loads((SHIPPED / "expected.json").read_text())
WRITERS = {"wide": write_wide, "deep": write_deep}


@pytest.mark.parametrize(
    ("name", "images"),
    [("classifier", "wide"), ("tiled_classifier", "wide"), ("deep_classifier", "deep")],
)
def test_a_classifier_predicts_what_it_did(name, images, scenes, tmp_path):
    rows = predict(SHIPPED / f"{name}.safetensors", WRITERS[images](scenes / "val", tmp_path))
    assert [row["label"] for row in rows] == EXPECTED[name]["labels"].split()
    confidences = [row["confidence"] for row in rows]
    assert confidences == pytest.approx(EXPECTED[name]["confidences"], abs=5e-4)


def test_an_export_gives_the_features_that_it_gave(scenes, tmp_path):
    _, features = embed(SHIPPED / "export.safetensors", write_wide(scenes / "val", tmp_path))
    np.testing.assert_allclose(features[:3], EXPECTED["export"], atol=1e-5)


def test_a_distillation_finishes_as_it_would_have(tmp_path):
    """Its images are frozen too: it knows their checksums, which depend on the PNG encoder."""
    run = Run(shutil.copytree(DISTIL / "run", tmp_path / "run"))
    models = [f"model={DISTIL}/start.safetensors", f"teacher={DISTIL}/teacher", "size=32"]
    said = succeed(
        "train", f"config={DISTIL}/recipe.yaml", f"data={DISTIL}/images", f"output={run}", *models
    )
    assert "resuming from model_phase1.torch" in said.out and run.finished
    expected = json.loads((DISTIL / "expected.json").read_text())
    for key in ("lr", "loss", "weight_ess", "knn_top1"):
        assert [line[key] for line in run.epochs] == pytest.approx(expected[key], rel=5e-3)
    compared = json.loads((run / "comparison.json").read_text())
    for key in ("start", "last", "best", "best_epochs"):
        assert compared[key] == expected["comparison"][key]
