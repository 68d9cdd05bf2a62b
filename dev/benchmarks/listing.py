"""Listing a million files, in a thousand folders or in the folder given, and mapping the list."""

import multiprocessing
import pickle
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from vissl_uota.data.finding import find_images
from vissl_uota.data.listing import ImageList

UNIT = "value"


def memory_mb(field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) / 1024


def _list(folder: Path, file: Path) -> dict[str, float]:
    before, start = memory_mb("VmRSS"), time.perf_counter()
    images = find_images(folder)
    images.save(file)
    seconds = time.perf_counter() - start
    return {"files": len(images), "seconds": seconds, "peak_mb": memory_mb("VmHWM") - before}


def _read_as_a_worker(sent: bytes) -> dict[str, float]:
    before = memory_mb("RssAnon")
    images = pickle.loads(sent)
    assert sum(1 for _ in images.names()) == len(images)
    return {"private_mb_of_a_worker": memory_mb("RssAnon") - before}


def measure(data: Path | None) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, file = data or Path(scratch), Path(scratch, "images.bin")
        for group in range(0 if data else 1000):
            (folder / f"n{group:08}").mkdir()
            for number in range(1000):
                (folder / f"n{group:08}" / f"n{group:08}_{number:05}.JPEG").touch()
        spawn = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, spawn) as process:
            results = process.submit(_list, folder, file).result()
        with ProcessPoolExecutor(1, spawn) as process:
            sent = pickle.dumps(ImageList.load(folder, file))
            results |= process.submit(_read_as_a_worker, sent).result()
        return {**results, "shared_file_mb": file.stat().st_size / 2**20}
