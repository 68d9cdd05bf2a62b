"""`classify`, `predict` and ONNX."""

import csv
import json
import shutil
import sys

import numpy as np
import pytest
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.support import on_hub, refusal, relative_error, succeed
from vissl_uota import UsageError, embed, evaluate, export, fit_classifier, predict

onnxruntime = pytest.importorskip("onnxruntime")


def in_onnx(file, paths):
    """As a user would, from the file's metadata alone. Returns the outputs, and that metadata."""
    session = onnxruntime.InferenceSession(file)
    facts = session.get_modelmeta().custom_metadata_map
    size, method = int(facts["image_size"]), Image.Resampling[facts["interpolation"].upper()]
    assert facts["view"] == "whole"
    views = [np.asarray(Image.open(path).resize((size, size), method)) for path in paths]
    return session.run(None, {"images": np.stack(views)})[0], facts


def read_csv(file):
    with file.open(newline="", encoding="utf-8") as text:
        return list(csv.DictReader(text))


def assert_onnx_agrees(file, rows):
    scores, facts = in_onnx(file, [row["path"] for row in rows])
    assert [json.loads(facts["classes"])[n] for n in scores.argmax(1)] == [r["label"] for r in rows]
    assert scores.max(1) == pytest.approx([float(row["confidence"]) for row in rows], abs=0.03)


@pytest.mark.slow
def test_from_a_hub_name_to_an_onnx_file_that_agrees_with_predict(scenes, teacher, tmp_path):
    on_hub("timm/resnet18.a1_in1k")
    run, sorter, said = tmp_path / "run", tmp_path / "sorter.safetensors", tmp_path / "said.csv"
    settings = [
        "model=timm/resnet18.a1_in1k",
        f"teacher={teacher}",
        "size=64",
        "epochs=1",
        "batch=24",
    ]
    succeed("train", "config=pretrain/distil_uota", f"data={scenes}", f"output={run}", *settings)
    succeed("classify", run, "--data", scenes, "-o", sorter)
    succeed("predict", sorter, "--data", scenes / "val", "-o", said)
    succeed("export", sorter, "--format", "onnx", "-o", tmp_path / "sorter.onnx")
    rows = read_csv(said)
    assert len(rows) == 31 and sum(f"/{row['label']}/" in row["path"] for row in rows) > 20
    assert_onnx_agrees(tmp_path / "sorter.onnx", rows)


@pytest.mark.parametrize(
    "name", [None, pytest.param("facebook/dinov2-small", marks=pytest.mark.slow)]
)
def test_a_backbone_in_onnx_gives_what_embed_does(name, teacher, scenes, tmp_path):
    model = on_hub(name) if name else teacher
    paths, features = embed(model, scenes / "val", size=64)  # so that none is resized
    found, facts = in_onnx(export(model, "onnx", tmp_path / "x.onnx", size=64), paths)
    assert relative_error(found, features) < 1e-4 and "classes" not in facts
    assert b"site-packages" not in (tmp_path / "x.onnx").read_bytes()
    one, alone = embed(model, paths[3], size=64)
    assert one == [paths[3]] and relative_error(alone[0], features[3]) < 1e-5


def test_the_saved_classifier_is_scikit_learns(trained, scenes, tmp_path):
    sorter = fit_classifier(trained("swav"), scenes, tmp_path / "sorter")
    (paths, train), (_, val) = (embed(sorter, scenes / split) for split in ("train", "val"))
    strength = 1 / (evaluate(trained("swav"), scenes)["linear_decay"] * len(paths))
    regression = LogisticRegression(C=strength, class_weight="balanced", tol=1e-8, max_iter=5000)
    probe = make_pipeline(StandardScaler(), regression)
    expected = probe.fit(train, [path.split("/")[-2] for path in paths]).predict(val)
    rows = predict(sorter, scenes / "val")
    assert [row["label"] for row in rows] == expected.tolist()
    assert [row["confidence"] for row in rows] == pytest.approx(
        probe.predict_proba(val).max(1), abs=0.02
    )


def test_the_csv_holds_no_formula_and_loses_no_name(trained, scenes, tmp_path):
    for name, own in (("dots", '=1+1,"é"'), ("rings", "@x\ny")):
        shutil.copytree(scenes / "train" / name, tmp_path / "classes" / own)
    shutil.copytree(scenes / "val/dots", tmp_path / "+new")
    fit_classifier(trained("swav"), tmp_path / "classes", tmp_path / "sorter", shots=3)
    succeed("predict", "sorter", "--data", "+new", "-o", "said.csv", cwd=tmp_path)
    rows = read_csv(tmp_path / "said.csv")
    assert {row["label"] for row in rows} <= {'\'=1+1,"é"', "'@x\ny"}
    one = min((tmp_path / "+new").iterdir())
    assert list(rows[0]) == ["path", "label", "confidence", "novelty", "unknown"]
    assert rows[0]["path"] == f"'+new/{one.name}"
    assert succeed("predict", tmp_path / "sorter", "--data", one).out.count(str(one)) == 1
    with pytest.raises(UsageError, match="is data, and is not overwritten"):
        predict(tmp_path / "sorter", one.parent, one)
    with pytest.raises(UsageError, match="fitted at 32 pixels"):
        export(tmp_path / "sorter", "onnx", tmp_path / "x.onnx", size=64)


def test_refusals_name_the_way_out(trained, scenes, tmp_path, monkeypatch):
    assert "Run `classify` first" in refusal("predict", trained("swav"), "--data", scenes)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(UsageError, match=r"pip install 'vissl-uota\[onnx\]'"):
        export(trained("swav"), "onnx", tmp_path / "x.onnx")
    assert not list(tmp_path.iterdir())
