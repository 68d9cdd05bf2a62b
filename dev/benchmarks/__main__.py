import argparse
import json
import platform
from importlib import import_module
from pathlib import Path

import torch

from vissl_uota import console

parser = argparse.ArgumentParser(prog="dev/benchmark")
NAMES = ["views", "loss", "step", "steering", "sources", "listing", "rows", "knn"]
NAMES += ["commands", "neighbour"]
parser.add_argument("name", choices=NAMES)
parser.add_argument("--data", type=Path, help="photographs (default: generated 500x375 JPEGs)")
parser.add_argument("--json", action="store_true")
parser.add_argument("--only", nargs="+", metavar="CONTENDER", help="step: these contenders")
parser.add_argument("--tiny", action="store_true", help="step: a trial, too short to measure")

if __name__ == "__main__":
    options = parser.parse_args()
    of_step = {"only": options.only, "tiny": options.tiny}
    if options.name != "step" and any(of_step.values()):
        parser.error("--only and --tiny belong to the step benchmark")
    benchmark = import_module(f"benchmarks.{options.name}")
    with console.exit_on_failure():
        results = benchmark.measure(options.data, **(of_step if options.name == "step" else {}))
    if options.json:
        gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else None
        machine = {"cpu": platform.machine(), "gpu": gpu, "torch": torch.__version__}
        print(json.dumps({**results, "machine": machine}))
    else:
        console.table(
            [options.name, benchmark.UNIT], [[k, f"{v:,.3f}"] for k, v in results.items()]
        )
