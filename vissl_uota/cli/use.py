"""The commands that put a model to use: `classify`, `predict`, `embed` and `export`."""

from pathlib import Path
from typing import Any

from vissl_uota import api, console
from vissl_uota.cli import options as shared
from vissl_uota.files import is_stream


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser("classify", help="fit a classifier to a few labels, as one file")
    shared.add_model(parser)
    shared.add_input(parser, labelled=True)
    shared.add_output(parser, "FILE.safetensors", "the classifier")
    shared.add_count(parser, "--shots", "learn from N images a class")
    parser.add_argument("--finetune", action="store_true", help="also train the backbone")
    shared.add_count(parser, "--epochs", "of finetuning (default: 20)")
    meaning = "more images to learn from, or none (default: those of MODEL's run); may be repeated"
    parser.add_argument("--unlabelled", action="append", metavar="DATA", help=meaning)
    meaning = "write every label there, with how much it is in doubt"
    parser.add_argument("--suspects", type=shared.path, metavar="FILE.csv", help=meaning)
    parser.set_defaults(run=_classify)

    parser = commands.add_parser("predict", help="write each image's label as a CSV")
    parser.add_argument("classifier", metavar="TASK_MODEL", help="a file that `classify` wrote")
    shared.add_input(parser, fixed=True)
    shared.add_output(parser, "FILE.csv", "default: the standard output", required=False)
    parser.set_defaults(run=_predict)

    parser = commands.add_parser("embed", help="write the backbone's features of images")
    shared.add_model(parser)
    shared.add_input(parser)
    shared.add_output(parser, "FILE.npz", "gets the arrays `paths` and `features`")
    parser.set_defaults(run=_embed)

    parser = commands.add_parser("export", help="write a model for another tool")
    shared.add_model(parser)
    parser.add_argument("--format", required=True, choices=api.FORMATS)
    shared.add_output(parser, "FILE", "the file to write")
    shared.add_size(parser)
    parser.add_argument(
        "--novelty", action="store_true", help="give a classifier's ONNX file this second output"
    )
    parser.set_defaults(run=api.export)


def _classify(unlabelled: list[str] | None, **options: Any) -> None:
    api.fit_classifier(unlabelled="none" if unlabelled == ["none"] else unlabelled, **options)


def _predict(classifier: str, data: list[Path], output: Path | None, **options: Any) -> None:
    from vissl_uota.tasks.predicting import as_csv

    rows = api.predict(classifier, data, output, **options)
    if output:
        say = console.note if is_stream(output) else console.say
        say(f"Wrote {len(rows):,} prediction(s) to {output}")
    else:
        console.result(as_csv(rows).decode())


def _embed(model: str, data: list[Path], output: Path, **options: Any) -> None:
    _, features = api.embed(model, data, output=output, **options)
    console.say(f"Wrote {len(features):,} x {features.shape[1]} features to {output}")
