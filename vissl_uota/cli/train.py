"""`train`."""

import argparse
from typing import Any


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "train",
        help="pretrain with a recipe",
        usage="vissl-uota train config=NAME [data=DIR] [output=DIR] [config.KEY=VALUE ...]",
        description="Train a recipe, such as pretrain/swav_uota_small. The same command resumes.",
    )
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE")
    parser.set_defaults(run=_train)


def _train(options: argparse.Namespace) -> None:
    from vissl_uota.training.launch import train

    train(options.settings)
