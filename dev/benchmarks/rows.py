"""`train` on 100,000 and on a million rows: its time to the first step, and its memory then.

Memory is the training process's, with no workers and no cache, over 100 steps of a small recipe.
"private" leaves out mapped files, such as the libraries and the list, which all processes share.
"""

import io
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.sources import write_parquet, write_shards

UNIT = "value"
ROWS = (100_000, 1_000_000)
_SETTINGS = ("DATA.NUM_DATALOADER_WORKERS=0", "DATA.CACHE_GB=0", "LOG_FREQUENCY=1")


def _write_table(folder: Path, images: list[bytes], per_file: int) -> None:
    folder.mkdir()
    for number in range(1000):
        (folder / f"image_{number:08}.jpg").write_bytes(images[number])
    rows = (f"image_{n % 1000:08}.jpg,class {n % 1000}\n" for n in range(len(images)))
    (folder / "list.csv").write_text("path,label\n" + "".join(rows))


def _train(data: Path, work: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "vissl_uota", "train", "config=pretrain/swav_uota_small"]
    command += [f"data={data}", f"output={work}/run", *(f"config.{each}" for each in _SETTINGS)]
    started, log, found = time.perf_counter(), work / "run/log.txt", {}
    cache = {"VISSL_UOTA_CACHE": str(work / "cache")}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | cache) as run:
        for step in (1, 100):
            while not (log.exists() and f"step {step}:" in log.read_text()):
                assert run.poll() is None
                time.sleep(0.1)
            found.setdefault("seconds", time.perf_counter() - started)
        status = Path(f"/proc/{run.pid}/status").read_text()
        run.kill()
    for name, field in (("private MB", "RssAnon"), ("peak MB", "VmHWM")):
        found[name] = int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024
    return found


def measure(_: Path | None) -> dict[str, float]:
    pictures, results = [], {}
    for pixels in np.random.RandomState(0).randint(256, size=(1000, 8, 8, 3), dtype=np.uint8):
        Image.fromarray(pixels).save(content := io.BytesIO(), "JPEG")
        pictures.append(content.getvalue())
    for name, write in (
        ("csv", _write_table),
        ("shards", write_shards),
        ("parquet", write_parquet),
    ):
        for rows in ROWS:
            with tempfile.TemporaryDirectory() as scratch:
                write(data := Path(scratch, "data"), pictures * (rows // 1000), 10_000)
                found = _train(data / "list.csv" if name == "csv" else data, Path(scratch))
            results |= {f"{name}, {rows:,} rows: {key}": each for key, each in found.items()}
    return results
