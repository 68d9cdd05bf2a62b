"""Arguments that several commands share."""

import argparse
from pathlib import Path
from typing import Any, TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
DATA = "a folder, a list, tar shards, Parquet files or one image"
LABELLED = "one folder a class, or a list or shards with labels, with or without splits"


def path(text: str) -> Path:
    return Path(text).expanduser()


def positive(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def add_model(parser: argparse.ArgumentParser, several: bool = False) -> None:
    meaning = "a run, a weights file, a model's folder, or a name such as timm/resnet18.a1_in1k"
    parser.add_argument("model", metavar="MODEL", help=meaning, nargs="+" if several else None)


def add_shots(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shots", type=positive, metavar="N", help="learn from N images a class")


def add_data(parser: argparse.ArgumentParser, meaning: str, required: bool = True) -> None:
    parser.add_argument(
        "--data", type=path, required=required, action="append", help=f"{meaning}; may be repeated"
    )


def add_split(parser: argparse.ArgumentParser, labelled: bool = False) -> None:
    if labelled:
        parser.add_argument("--split", help="the one to test on: val (the default) or test")
    else:
        parser.add_argument("--split", default="all", help="train, val, test or all (the default)")


def add_reading(parser: argparse.ArgumentParser, tile: bool = True) -> None:
    parser.add_argument(
        "--range",
        dest="intensity",
        nargs="+",
        action=_Range,
        metavar="VALUE",
        help="black and white in deep images: LEAST MOST, a pair for each channel, auto or full",
    )
    if tile:
        meaning = "read each image in tiles of this side (default: as the model was trained)"
        parser.add_argument("--tile", type=positive, metavar="N", help=meaning)


class _Range(argparse.Action):
    def __call__(self, _: object, options: argparse.Namespace, values: Any, *__: object) -> None:
        pairs = [values[first : first + 2] for first in range(0, len(values), 2)]
        setattr(options, self.dest, values[0] if len(values) == 1 else pairs)


def add_images(parser: argparse.ArgumentParser, default: int, meaning: str) -> None:
    meaning += f" (default: {default})"
    parser.add_argument("--images", type=positive, default=default, metavar="N", help=meaning)


def add_size(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--size", type=positive, help="image side in pixels (default: the model's own, or 224)"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--json", dest="as_json", action="store_true", help="print the results as JSON"
    )


def add_output(
    parser: argparse.ArgumentParser, name: str, meaning: str, required: bool = True
) -> None:
    parser.add_argument("-o", "--output", type=path, required=required, metavar=name, help=meaning)
