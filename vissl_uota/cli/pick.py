"""`pick`."""

import argparse

from vissl_uota import api
from vissl_uota.cli import options as shared


def add_commands(commands: shared.Commands) -> None:
    """Add this module's command to the parser."""
    parser = commands.add_parser("pick", help="choose the images that are most worth labelling")
    shared.add_model(parser)
    shared.add_input(parser, split="train")
    for flag, meaning in (
        ("--count", "how many to choose"),
        ("--test", "also add N random images, for a fair test"),
        ("--seed", "of the random choices (default: 0)"),
    ):
        parser.add_argument(flag, type=int, default=0, metavar="N", help=meaning)
    meaning = "choose images to draw masks for (default: if there are masks, and no classes)"
    parser.add_argument("--masks", action=argparse.BooleanOptionalAction, help=meaning)
    meaning = "choose images to draw boxes on (default: if there are boxes, and no masks)"
    parser.add_argument("--boxes", action=argparse.BooleanOptionalAction, help=meaning)
    meaning = "the boxes drawn so far, if they are not part of --data; may be repeated"
    parser.add_argument(
        "--annotations", type=shared.path, action="append", metavar="EXPORT", help=meaning
    )
    shared.add_output(parser, "LIST.csv", "the list to add them to, which need not exist")
    parser.set_defaults(run=api.pick)
