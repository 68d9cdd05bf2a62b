"""`train` and `subset`."""

from pathlib import Path

from vissl_uota import api, console
from vissl_uota.cli import options as shared


def add_commands(commands: shared.Commands) -> None:
    parser = commands.add_parser(
        "train",
        help="pretrain with a recipe",
        usage="vissl-uota train config=NAME [data=DATA] [output=DIR] [model=MODEL] [teacher=MODEL]"
        " [size=N] [epochs=N] [batch=N] [config.KEY=VALUE ...]",
        description="Train a recipe, such as pretrain/distil_uota. The same command resumes.",
    )
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE")
    parser.set_defaults(run=_train)

    parser = commands.add_parser("subset", help="link some classes into a new folder")
    parser.add_argument(
        "--data", type=shared.path, required=True, metavar="DIR", help="one folder a class"
    )
    parser.add_argument(
        "--classes", type=shared.path, required=True, metavar="FILE", help="one class a line"
    )
    shared.add_output(parser, "DIR", "the folder to make")
    parser.set_defaults(run=_subset)


def _train(settings: list[str]) -> None:
    recipes = [
        "",
        *(each.removeprefix("config=") for each in settings if each.startswith("config=")),
    ]
    api.train(recipes[-1], overrides=settings)


def _subset(data: Path, classes: Path, output: Path) -> None:
    from vissl_uota.data.subset import link_classes

    console.say(f"Linked {link_classes(data, classes, output)} classes into {output}")
