"""The `vissl-uota` command. Each subcommand imports its work late, so that `--help` is instant."""

import argparse
from collections.abc import Sequence

from vissl_uota import console
from vissl_uota.cli import analysis, detect, evaluate, inspect, label, pick, study, train, use
from vissl_uota.process import preserved_process_state

_ABOUT = (
    "Train a small model on unlabelled images, and make it a classifier, segmenter or detector "
    "with a few labels. The usual order is train, pick, label, classify, eval and export."
)


class _Version(argparse.Action):
    """Looks the version up only when asked, since the commands also run without installing."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import PackageNotFoundError, version  # which is slow to import

        try:
            console.result(f"{parser.prog} {version('vissl-uota')}\n")
        except PackageNotFoundError:
            parser.error("this copy is not installed, so only its pyproject.toml tells the version")
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command in `arguments`, by default the process's own. A failure exits."""
    parser = argparse.ArgumentParser(prog="vissl-uota", description=_ABOUT)
    parser.add_argument(
        "--version",
        action=_Version,
        nargs=0,
        default=argparse.SUPPRESS,
        help="show the version and exit",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (inspect, train, pick, label, evaluate, use, analysis, study, detect):
        module.add_commands(commands)
    options, rest = parser.parse_known_args(arguments)
    if hasattr(options, "settings") and not any(each.startswith("-") for each in rest):
        options.settings += rest  # argparse takes only those before the first flag
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    given = vars(options)
    with console.exit_on_failure(), preserved_process_state(given.pop("with_torch", True)):
        given.pop("run")(**given)
