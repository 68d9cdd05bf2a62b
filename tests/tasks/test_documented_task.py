"""The task of docs/tasks.md, run as that page shows it."""

import csv
import re
import runpy
import sys

import numpy as np
import pytest
from PIL import Image

import vissl_uota as uota
from tests.support import ROOT
from vissl_uota.cli import main
from vissl_uota.tasks import Task, register_task
from vissl_uota.tasks.base import TASKS

TASK, PROGRAM, *_ = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/tasks.md").read_text(), re.DOTALL
)


@pytest.fixture
def ripeness(trained, tmp_path, monkeypatch):
    """The true value of each image in `new_photos`. Fruit goes from green to red."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for folder in ("runs", "new_photos", "old_photos"):
        (tmp_path / folder).mkdir()
    (tmp_path / "runs/a").symlink_to(trained("swav"))
    (tmp_path / "ripeness.py").write_text(TASK)
    rng, lines, truth = np.random.default_rng(0), ["path,label,split"], {}
    for number, value in enumerate(rng.uniform(0, 10, 44).round(2)):
        name = f"{'new' if number < 12 else 'old'}_photos/{number}.png"
        pixels = rng.normal([30 + 19 * value, 220 - 19 * value, 60], 8, (24, 24, 3))
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(name)
        lines.append(f"{name},{value},{'val' if number < 12 else 'train'}")
        truth[f"{number}.png"] = value
    (tmp_path / "fruit.csv").write_text("\n".join(lines))
    yield truth
    TASKS.pop("ripeness", None)
    sys.modules.pop("ripeness", None)


@pytest.mark.slow
def test_it_is_fitted_scored_applied_and_exported(ripeness, tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    (tmp_path / "program.py").write_text(PROGRAM)
    names = runpy.run_path("program.py")
    rows = list(csv.DictReader((tmp_path / "said.csv").read_text().splitlines()))
    said = np.array([float(row["ripeness"]) for row in rows])
    truth = np.array([ripeness[row["path"].rpartition("/")[2]] for row in rows])
    error = np.abs(said - truth).mean()
    assert error < 0.4 * np.abs(truth - truth.mean()).mean()
    assert names["figures"]["mean_error"] == pytest.approx(error, abs=1e-3)
    session = onnxruntime.InferenceSession("ripeness.onnx")
    facts = session.get_modelmeta().custom_metadata_map
    size = (int(facts["image_size"]),) * 2
    pixels = np.stack([Image.open(row["path"]).resize(size, Image.BILINEAR) for row in rows])
    assert facts["task"] == "ripeness"
    with pytest.raises(uota.UsageError, match="The task ripeness has none"):
        uota.export(names["model"], "onnx", "novel.onnx", novelty=True)
    np.testing.assert_allclose(
        session.run(["outputs"], {"images": pixels})[0][:, 0], said, atol=0.1
    )


def test_its_file_is_a_backbone_where_the_task_is_unknown(ripeness, tmp_path, capsys):
    runpy.run_path("ripeness.py")
    model = uota.fit_task("ripeness", "runs/a", "fruit.csv", "a.safetensors", epochs=1)
    main(["eval", str(model), "--data", "fruit.csv"])
    assert re.search(r"mean_error +\d.*parameters", capsys.readouterr().out, re.DOTALL)
    lines = (tmp_path / "fruit.csv").read_text().splitlines()
    (tmp_path / "seen.csv").write_text(
        "\n".join(each for each in lines if not each.endswith("val"))
    )
    with pytest.raises(uota.UsageError, match="has learnt from the images"):
        uota.evaluate(model, "seen.csv")
    del TASKS["ripeness"]
    with pytest.raises(uota.UsageError, match="'ripeness' is not known"):
        uota.predict(model, "new_photos")
    frozen, original = (uota.embed(each, "new_photos")[1] for each in (model, "runs/a"))
    np.testing.assert_array_equal(frozen, original)


def test_a_shipped_task_cannot_be_replaced():
    with pytest.raises(uota.UsageError, match="exists already"):
        register_task("classifier")(type("Mine", (Task,), {}))
