"""`eval`."""

import json
from pathlib import Path

from vissl_uota import api, console
from vissl_uota.cli import options as shared


def add_commands(commands: shared.Commands) -> None:
    parser = commands.add_parser("eval", help="kNN and linear accuracy of frozen features")
    shared.add_model(parser)
    shared.add_data(parser, "holds train/ and val/, with one folder a class")
    shared.add_size(parser)
    shared.add_json(parser)
    parser.add_argument("--knn-only", action="store_true", help="leave out the linear probe")
    parser.set_defaults(run=_evaluate)


def _evaluate(model: Path, data: Path, size: int | None, as_json: bool, knn_only: bool) -> None:
    results = api.evaluate(model, data, size=size, knn_only=knn_only)
    if as_json:
        print(json.dumps(results))
        return
    counts = results["train_images"], results["val_images"]
    console.say("{:,} training and {:,} validation images".format(*counts))
    rows = [
        [title, f"{results[f'{name}_top1']:.2f}", f"{results[f'{name}_top5']:.2f}"]
        for name, title in (("knn", "kNN"), ("linear", "linear probe"))
        if f"{name}_top1" in results
    ]
    console.table(["", "top-1 %", "top-5 %"], rows)
