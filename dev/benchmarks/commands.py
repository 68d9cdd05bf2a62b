"""The peak memory of `eval` and `report` on much data, and `predict`'s time for one image."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from resource import struct_rusage

import numpy as np
from PIL import Image

UNIT = "peak MB, or CPU seconds"
CLASSES, PER_CLASS = 10_000, 2
CLASSIFIER = Path(__file__).parents[2] / "tests/fixtures/format_1/shipped/classifier.safetensors"


def _usage(*arguments: object) -> struct_rusage:
    command = [sys.executable, "-m", "vissl_uota", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    return usage


def _peak(*arguments: object) -> float:
    return _usage(*arguments).ru_maxrss / 1024


def _seconds(*arguments: object) -> float:
    usages = [_usage(*arguments) for _ in range(5)]
    return statistics.median(each.ru_utime + each.ru_stime for each in usages)


def _predictions(scratch: Path, image: Path) -> dict[str, float]:
    """The network is tiny, so nearly all of the time is the start of the command."""
    exported = scratch / "classifier.onnx"
    _usage("export", CLASSIFIER, "--format", "onnx", "-o", exported)
    return {
        f"predict, one image, {kind}: seconds": _seconds("predict", model, "--data", image)
        for kind, model in (("task model", CLASSIFIER), ("ONNX file", exported))
    }


def measure(_: Path | None) -> dict[str, float]:
    rng = np.random.RandomState(0)
    with tempfile.TemporaryDirectory() as scratch:
        data, run = Path(scratch, "data"), Path(scratch, "run")
        for folder in (data / split / str(n) for split in ("train", "val") for n in range(CLASSES)):
            folder.mkdir(parents=True)
            for number in range(PER_CLASS):
                pixels = rng.randint(256, size=(32, 32, 3), dtype=np.uint8)
                Image.fromarray(pixels).save(folder / f"{number}.jpg")
        settings = "epochs=2", "config.DATA.TRAIN.DATA_LIMIT=256", "config.HOOKS.KNN.EVERY_EPOCHS=0"
        _peak(
            "train", "config=pretrain/swav_uota_small", f"data={data}", f"output={run}", *settings
        )
        return {
            "embed, one image": _peak(
                "embed", run, "--data", folder / "0.jpg", "-o", run / "f.npz"
            ),
            "eval --knn-only": _peak("eval", run, "--data", data, "--knn-only"),
            "report --images 10000": _peak("report", run, "--images", 10_000),
            **_predictions(Path(scratch), folder / "0.jpg"),
        }
