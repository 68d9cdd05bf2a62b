"""Arguments that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Arguments: TypeAlias = argparse._ActionsContainer  # a parser, or a group of its arguments
DATA = "a folder, a list, tar shards, Parquet files or one image"
LABELLED = "one folder a class, or a list or shards with labels, with or without splits"
MASKED = "images with masks or a COCO file, with or without splits"


def path(text: str) -> Path:
    """Parse a path, in which `~` is the home folder."""
    return Path(text).expanduser()


def positive(text: str) -> int:
    """Parse a positive whole number."""
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def add_model(parser: Arguments, several: bool = False) -> None:
    """Add the argument MODEL, or with `several` a list of them."""
    meaning = "a run, a weights file, a model's folder, or a name such as timm/resnet18.a1_in1k"
    parser.add_argument("model", metavar="MODEL", help=meaning, nargs="+" if several else None)


def add_count(parser: Arguments, flag: str, meaning: str) -> None:
    """Add an option that takes a positive whole number."""
    parser.add_argument(flag, type=positive, metavar="N", help=meaning)


def add_data(parser: Arguments, meaning: str, required: bool = True) -> None:
    """Add `--data`, which may be repeated."""
    parser.add_argument(
        "--data", type=path, required=required, action="append", help=f"{meaning}; may be repeated"
    )


def add_input(
    parser: Arguments,
    labelled: bool = False,
    fixed: bool = False,
    split: str = "all",
    data: str = "",
    required: bool = True,
) -> None:
    """Add the images to read and how to read them. A `fixed` model takes no other tile or size.

    `data` is the help for `--data`, where the usual one does not fit.
    """
    add_data(parser, data or (LABELLED if labelled else DATA), required)
    if labelled:
        parser.add_argument("--split", help="the one to test on: val (the default) or test")
    else:
        meaning = f"train, val, test or all (default: {split})"
        parser.add_argument("--split", default=split, help=meaning)
    parser.add_argument(
        "--range",
        dest="intensity",
        nargs="+",
        action=_Range,
        metavar="VALUE",
        help="black and white in deep images: LEAST MOST, a pair for each channel, auto or full",
    )
    if not fixed:
        meaning = "read each image in tiles of this side (default: as the model was trained)"
        add_count(parser, "--tile", meaning)
        add_size(parser)


class _Range(argparse.Action):
    def __call__(self, _: object, options: argparse.Namespace, values: Any, *__: object) -> None:
        pairs = [values[first : first + 2] for first in range(0, len(values), 2)]
        setattr(options, self.dest, values[0] if len(values) == 1 else pairs)


def add_images(parser: Arguments, default: int, meaning: str) -> None:
    """Add `--images`, the size of a sample."""
    meaning += f" (default: {default})"
    parser.add_argument("--images", type=positive, default=default, metavar="N", help=meaning)


def add_size(parser: Arguments) -> None:
    """Add `--size`, the side of the model's input."""
    add_count(parser, "--size", "image side in pixels (default: the model's own, or 224)")


def add_unlabelled(parser: Arguments, what: str = "more images to learn from") -> None:
    """Add `--unlabelled`, which `run_fit` passes on."""
    meaning = f"{what}, or none (default: those of MODEL's run); may be repeated"
    parser.add_argument("--unlabelled", action="append", metavar="DATA", help=meaning)


def run_fit(fit: Callable[..., Path], unlabelled: list[str] | None, **options: Any) -> None:
    """Call one of the API's functions that fit a task model."""
    fit(unlabelled="none" if unlabelled == ["none"] else unlabelled, **options)


def add_json(parser: Arguments) -> None:
    """Add `--json`, which a command gets as `as_json`."""
    parser.add_argument("--json", dest="as_json", action="store_true", help="print results as JSON")


def add_output(parser: Arguments, name: str, meaning: str, required: bool = True) -> None:
    """Add `-o`, whose value the help calls `name`."""
    parser.add_argument("-o", "--output", type=path, required=required, metavar=name, help=meaning)
