"""The peak memory of `eval` with 10,000 classes, and of `report --images 10000`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

UNIT = "peak MB"
CLASSES, PER_CLASS = 10_000, 2


def _peak(*arguments: object) -> float:
    command = [sys.executable, "-m", "vissl_uota", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    return usage.ru_maxrss / 1024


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
        }
