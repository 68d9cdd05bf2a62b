"""`report` and `ood`."""

import json
from pathlib import Path

from vissl_uota import api, console
from vissl_uota.cli import options as shared


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser("report", help="write RUN/report.html: subjects, advice, curves")
    parser.add_argument("folder", type=shared.path, metavar="RUN", help="a run's folder")
    shared.add_data(parser, "images to show (default: the run's own)", required=False)
    shared.add_images(parser, 512, "the most images to sample")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--boxes", type=shared.path, metavar="FILE", help="COCO JSON or a data.yaml"
    )
    source.add_argument("--teacher", metavar="MODEL", help="a model to find the subjects with")
    parser.set_defaults(run=_report)

    parser = commands.add_parser("ood", help="the paper's Table 5: views against clean images")
    shared.add_model(parser)
    shared.add_data(parser, shared.DATA)
    shared.add_images(parser, 10_000, "the most images to sample from a split")
    shared.add_json(parser)
    parser.set_defaults(run=_ood)


def _report(
    folder: Path, data: list[Path] | None, images: int, boxes: Path | None, teacher: str | None
) -> None:
    page = api.write_report(folder, data, images=images, boxes=boxes, teacher=teacher)
    console.say(f"Wrote {page}")


def _ood(model: str, data: list[Path], images: int, as_json: bool) -> None:
    from vissl_uota.data.collection import Collection
    from vissl_uota.evaluation.adaptation import adapt_to_images
    from vissl_uota.evaluation.ood import ood_table
    from vissl_uota.models.loading import open_model
    from vissl_uota.vissl_ext.run_scorer import scorer_of

    console.note(f"Loaded {(opened := open_model(model))}")
    found = Collection(data)
    rows = ood_table(scorer_of(adapt_to_images(opened, found.images("train"))), found, images)
    if as_json:
        print(json.dumps({"groups": rows}))
        return
    titles = ["1, lowest weights", "2", "3", "4", "5, highest weights", "6, clean (control)"]
    table = []
    for title, row in zip(titles, rows, strict=True):
        weight = f"{row['mean_weight']:.3f}" if "mean_weight" in row else ""
        table.append([title, weight, f"{row['train_accuracy']:.1f}", f"{row['test_accuracy']:.1f}"])
    console.table(["group against clean images", "mean weight", "train %", "test %"], table)
