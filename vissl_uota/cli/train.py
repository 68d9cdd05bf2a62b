"""`train` and `subset`."""

from pathlib import Path

from vissl_uota import api, console
from vissl_uota.cli import options as shared


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser(
        "train",
        help="pretrain with a recipe",
        usage="vissl-uota train config=NAME [data=DATA] [output=DIR] [model=MODEL] [teacher=MODEL]"
        " [size=N] [epochs=N] [batch=N] [config.KEY=VALUE ...]",
        description="Pretrain on the images in data=, into the folder output=. The same command "
        "resumes. config= is a recipe: pretrain/distil_uota lets teacher= teach model=, and "
        "pretrain/swav_uota_small trains from scratch. Without config=, the recipes are listed.",
    )
    meaning = "size= is the views' side in pixels, and batch= the images of each process"
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE", help=meaning)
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
    recipes = [each.removeprefix("config=") for each in settings if each.startswith("config=")]
    api.train(recipes[-1] if recipes else "", overrides=settings)


def _subset(data: Path, classes: Path, output: Path) -> None:
    from vissl_uota.data.subset import link_classes

    console.say(f"Linked {link_classes(data, classes, output)} classes into {output}")
