"""`study` and `simulate`."""

import argparse
import re
from pathlib import Path
from typing import Any

from vissl_uota.cli import options as shared
from vissl_uota.errors import UsageError


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser(
        "study",
        help="compare estimators or steering, paired over seeds",
        usage="vissl-uota study config=NAME data=DIR [output=DIR] [KEY=VALUE ...] [options]",
        description="For each seed, train one warm-up and then every arm from it. KEY=VALUE is as "
        "for train, such as epochs=20 or config.UOTA.TAU=25. The same command goes on where it "
        "stopped. With output= or --csv alone, show the tables and the plot.",
    )
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE")
    parser.add_argument(
        "--seeds", type=_seeds, default=[0, 1, 2], metavar="A,B", help="or A-B; default: 0-2"
    )
    parser.add_argument(
        "--arms",
        type=_names,
        metavar="A,B",
        help="default: baseline,control,uota,uota_robust,by_size, and with a foreign rate oracle; "
        "others: unsteered,steer_center,steer_teacher,steer_boxes",
    )
    parser.add_argument(
        "--arm",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "'config.KEY=VALUE ...'"),
        help="add an arm of your own",
    )
    parser.add_argument(
        "--sweep",
        action="append",
        default=[],
        metavar="KEY=A,B",
        help="run the study at each value of min_crop, views, size, epochs, batch, model, teacher "
        "or any config.KEY",
    )
    parser.add_argument(
        "--detect",
        type=float,
        default=1.0,
        metavar="POINTS",
        help="say how many seeds a difference of this size needs; default: 1",
    )
    parser.add_argument(
        "--foreign-rate",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="swap this share of local crops for crops of other images",
    )
    parser.add_argument(
        "--csv", type=shared.path, metavar="FILE", help="default: results.csv in the output folder"
    )
    parser.add_argument(
        "--jobs", type=shared.positive, default=1, metavar="N", help="runs at a time, without SLURM"
    )
    parser.set_defaults(run=_study)

    parser = commands.add_parser("simulate", help="bias and variance with and without weights")
    shared.add_output(parser, "FILE.png", "the plot to write")
    parser.set_defaults(run=_simulate)


def _names(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def _seeds(text: str) -> list[int]:
    spans = [re.fullmatch(r"(\d+)(?:-(\d+))?", each) for each in _names(text)]
    ranges = [range(int(span[1]), int(span[2] or span[1]) + 1) for span in spans if span]
    if not spans or not all(spans) or not all(ranges):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of seeds, such as 0,1,2 or 0-9")
    return [seed for each in ranges for seed in each]


def _study(sweep: list[str], **options: Any) -> None:
    from vissl_uota.api.studying import run_study

    if len(sweep) > 1:
        raise UsageError("A sweep varies one setting, so give --sweep once.")
    run_study(sweep=sweep[0] if sweep else None, **options)


def _simulate(output: Path) -> None:
    from vissl_uota.study.simulation import show_simulation

    show_simulation(output)
