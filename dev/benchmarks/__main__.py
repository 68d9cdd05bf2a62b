import argparse
import json
import platform
from importlib import import_module
from pathlib import Path

import torch

from vissl_uota import console

parser = argparse.ArgumentParser(prog="dev/benchmark")
parser.add_argument("name", choices=["views", "loss", "step", "listing", "knn"])
parser.add_argument("--data", type=Path, help="photographs (default: generated 500x375 JPEGs)")
parser.add_argument("--json", action="store_true")

if __name__ == "__main__":
    options = parser.parse_args()
    benchmark = import_module(f"benchmarks.{options.name}")
    results = benchmark.measure(options.data)
    if options.json:
        gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else None
        machine = {"cpu": platform.machine(), "gpu": gpu, "torch": torch.__version__}
        print(json.dumps({**results, "machine": machine}))
    else:
        console.table(
            [options.name, benchmark.UNIT], [[k, f"{v:,.3f}"] for k, v in results.items()]
        )
