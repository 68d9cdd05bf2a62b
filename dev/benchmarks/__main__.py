import argparse
import json
import platform
from importlib import import_module
from pathlib import Path

import torch

from vissl_uota import console

parser = argparse.ArgumentParser(prog="dev/benchmark")
NAMES = ["views", "loss", "step", "steering", "sources", "listing", "rows", "knn"]
NAMES += ["commands", "neighbour", "methods", "labelling"]
OWN_OPTIONS = {"step": ("only", "tiny"), "methods": ("only", "epochs", "seed")}
parser.add_argument("name", choices=NAMES)
parser.add_argument("--data", type=Path, help="photographs (default: generated 500x375 JPEGs)")
parser.add_argument("--json", action="store_true")
parser.add_argument("--only", nargs="+", metavar="CONTENDER", help="step, methods: these ones")
parser.add_argument("--tiny", action="store_const", const=True, help="step: too short to measure")
parser.add_argument("--epochs", type=int, help="methods: in place of each recipe's own")
parser.add_argument("--seed", type=int, help="methods (default: 0)")

if __name__ == "__main__":
    options = parser.parse_args()
    keys = {key for own in OWN_OPTIONS.values() for key in own}
    given = {key: value for key in keys if (value := getattr(options, key)) is not None}
    if foreign := given.keys() - OWN_OPTIONS.get(options.name, ()):
        parser.error(f"the {options.name} benchmark has no --{min(foreign)}")
    benchmark = import_module(f"benchmarks.{options.name}")
    with console.exit_on_failure():
        results = benchmark.measure(options.data, **given)
    if options.json:
        gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else None
        machine = {"cpu": platform.machine(), "gpu": gpu, "torch": torch.__version__}
        print(json.dumps({**results, "machine": machine}))
    else:
        console.table(
            [options.name, benchmark.UNIT], [[k, f"{v:,.3f}"] for k, v in results.items()]
        )
