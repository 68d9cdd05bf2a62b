"""`eval`."""

import argparse
import json
from typing import Any

from vissl_uota import console
from vissl_uota.cli import options as shared


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("eval", help="kNN and linear accuracy of frozen features")
    shared.add_model(parser)
    shared.add_data(parser, "holds train/ and val/, with one folder a class")
    shared.add_size(parser)
    shared.add_json(parser)
    parser.add_argument("--knn-only", action="store_true", help="leave out the linear probe")
    parser.set_defaults(run=_evaluate)


def _evaluate(options: argparse.Namespace) -> None:
    from vissl_uota.evaluation.accuracy import LabelledData, evaluate
    from vissl_uota.models.loading import open_model

    model, data = open_model(options.model), LabelledData.find(options.data)
    size = options.size or model.image_size
    results = evaluate(model.network, data, size, model.normalization, not options.knn_only)
    if options.json:
        print(json.dumps(results))
        return
    console.say(
        f"{model.path} at {size} pixels: {len(data.classes)} classes, "
        f"{results['train_images']:,} training and {results['val_images']:,} validation images"
    )
    rows = [
        [title, f"{results[f'{name}_top1']:.2f}", f"{results[f'{name}_top5']:.2f}"]
        for name, title in (("knn", "kNN"), ("linear", "linear probe"))
        if f"{name}_top1" in results
    ]
    console.table(["", "top-1 %", "top-5 %"], rows)
