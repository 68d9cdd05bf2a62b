"""`embed` and `export`."""

from pathlib import Path
from typing import Any

from vissl_uota import api, console
from vissl_uota.cli import options as shared


def add_commands(commands: shared.Commands) -> None:
    parser = commands.add_parser("embed", help="write the backbone's features of images")
    shared.add_model(parser)
    shared.add_data(parser, shared.DATA)
    shared.add_split(parser)
    shared.add_reading(parser)
    shared.add_output(parser, "FILE.npz", "gets the arrays `paths` and `features`")
    shared.add_size(parser)
    parser.set_defaults(run=_embed)

    parser = commands.add_parser("export", help="write a model for another tool")
    shared.add_model(parser)
    parser.add_argument("--format", required=True, choices=api.FORMATS)
    shared.add_output(parser, "FILE", "the file to write")
    shared.add_size(parser)
    parser.set_defaults(run=api.export)


def _embed(model: str, data: list[Path], output: Path, **options: Any) -> None:
    _, features = api.embed(model, data, output=output, **options)
    console.say(f"Wrote {len(features):,} x {features.shape[1]} features to {output}")
