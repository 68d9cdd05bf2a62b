"""`classify` and `predict`."""

from pathlib import Path
from typing import Any

from vissl_uota import api, console
from vissl_uota.cli import options as shared
from vissl_uota.files import is_stream


def add_commands(commands: shared.Commands) -> None:
    parser = commands.add_parser("classify", help="fit a classifier to a few labels, as one file")
    shared.add_model(parser)
    shared.add_data(parser, shared.LABELLED)
    shared.add_split(parser, labelled=True)
    shared.add_reading(parser)
    shared.add_output(parser, "FILE.safetensors", "the classifier")
    shared.add_size(parser)
    shared.add_shots(parser)
    parser.add_argument("--finetune", action="store_true", help="also train the backbone")
    parser.add_argument(
        "--epochs", type=shared.positive, metavar="N", help="of finetuning (default: 20)"
    )
    parser.set_defaults(run=api.fit_classifier)

    parser = commands.add_parser("predict", help="write each image's label as a CSV")
    parser.add_argument("classifier", metavar="CLASSIFIER", help="a file that `classify` wrote")
    shared.add_data(parser, shared.DATA)
    shared.add_split(parser)
    shared.add_reading(parser, tile=False)
    shared.add_output(parser, "FILE.csv", "default: the standard output", required=False)
    parser.set_defaults(run=_predict)


def _predict(classifier: str, data: list[Path], output: Path | None, **options: Any) -> None:
    from vissl_uota.evaluation.predicting import as_csv

    rows = api.predict(classifier, data, output, **options)
    if output:
        say = console.note if is_stream(output) else console.say
        say(f"Wrote {len(rows):,} prediction(s) to {output}")
    else:
        console.result(as_csv(rows).decode())
