"""kNN's memory at a tenth of ImageNet: 5,000 queries against 128,000 features of 2,048 values."""

import time
from pathlib import Path

import torch

from benchmarks.listing import memory_mb
from vissl_uota.evaluation.knn import knn_votes

UNIT = "value"


def measure(_: Path | None) -> dict[str, float]:
    bank, queries = torch.randn(128_000, 2048), torch.randn(5000, 2048)
    before, start = memory_mb("VmRSS"), time.perf_counter()
    list(knn_votes(bank, torch.randint(1000, (len(bank),)), queries, classes=1000))
    return {
        "seconds": time.perf_counter() - start,
        "features_mb": (bank.nbytes + queries.nbytes) / 2**20,
        "peak_mb_beyond_features": memory_mb("VmHWM") - before,
    }
