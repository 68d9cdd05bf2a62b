"""The commands that put a model to use: `classify`, `segment`, `predict`, `embed` and `export`."""

from functools import partial
from pathlib import Path
from typing import Any

from vissl_uota import api, console
from vissl_uota.api.applying import predictions_as_text
from vissl_uota.cli import options as shared
from vissl_uota.errors import how_many
from vissl_uota.file_types import is_onnx
from vissl_uota.files import is_stream
from vissl_uota.process import import_without_collecting


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser("classify", help="fit a classifier to a few labels, as one file")
    shared.add_model(parser)
    shared.add_input(parser, labelled=True)
    shared.add_output(parser, "FILE.safetensors", "the classifier")
    shared.add_count(parser, "--shots", "learn from N images a class")
    parser.add_argument("--finetune", action="store_true", help="also train the backbone")
    shared.add_count(parser, "--epochs", "of finetuning (default: 20)")
    shared.add_unlabelled(parser)
    meaning = "write every label there, with how much it is in doubt"
    parser.add_argument("--suspects", type=shared.path, metavar="FILE.csv", help=meaning)
    parser.set_defaults(run=partial(shared.run_fit, api.fit_classifier))

    parser = commands.add_parser("segment", help="fit a segmenter to a few masks, as one file")
    shared.add_model(parser)
    shared.add_input(parser, labelled=True, data=shared.MASKED)
    shared.add_output(parser, "FILE.safetensors", "the segmenter")
    shared.add_count(parser, "--shots", "learn from only N masks")
    shared.add_count(parser, "--epochs", "of finetuning (default: chosen from the data)")
    shared.add_unlabelled(parser)
    meaning = "a list of the classes (default: one that lies with the masks)"
    parser.add_argument("--classes", type=shared.path, metavar="FILE", help=meaning)
    meaning = "the value of pixels that have no class (default: 255)"
    parser.add_argument("--ignore", type=int, metavar="N", help=meaning)
    parser.set_defaults(run=partial(shared.run_fit, api.fit_segmenter))

    parser = commands.add_parser("predict", help="write images' labels, masks or boxes")
    meaning = "a file that `classify`, `segment` or `detect` wrote, or its ONNX export"
    parser.add_argument("classifier", metavar="TASK_MODEL", help=meaning)
    shared.add_input(parser, fixed=True)
    meaning = "a CSV or COCO JSON file (default: the standard output), or a folder for masks"
    shared.add_output(parser, "FILE|FOLDER", meaning, required=False)
    meaning = "write the images there, with their masks or boxes drawn over them"
    parser.add_argument("--draw", type=shared.path, metavar="FOLDER", help=meaning)
    meaning = "leave out a detector's boxes below this score, or with auto below its own threshold"
    parser.add_argument("--threshold", metavar="SCORE|auto", help=meaning)
    parser.set_defaults(run=_predict, with_torch=False)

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
    meaning = "give a classifier's ONNX file a second output, which flags unknown images"
    parser.add_argument("--novelty", action="store_true", help=meaning)
    meaning = "quantise the ONNX file, and measure it against the float one; needs --data"
    parser.add_argument("--int8", action="store_true", help=meaning)
    meaning = "images that calibrate --int8 and check an ONNX file, with or without labels"
    shared.add_data(parser, meaning, required=False)
    parser.set_defaults(run=api.export)


def _predict(output: Path | None, draw: Path | None, **options: Any) -> None:
    if not is_onnx(shared.path(options["classifier"])):
        import_without_collecting("vissl_uota.tasks.table_workflow")
    if not output and not draw:
        console.result(predictions_as_text(**options))
        return
    rows = api.predict(output=output, draw=draw, **options)
    what = f"{len(rows):,} prediction(s)"
    if all("boxes" in row for row in rows):
        what = f"the boxes of {how_many(len(rows), 'image')}"
    if output:
        say = console.note if is_stream(output) and not output.is_dir() else console.say
        say(f"Wrote {what} to {output}")
    if draw:
        console.say(f"Drew {what} in {draw}")


def _embed(model: str, data: list[Path], output: Path, **options: Any) -> None:
    _, features = api.embed(model, data, output=output, **options)
    console.say(f"Wrote {len(features):,} x {features.shape[1]} features to {output}")
