"""`detect`: the light detector, or with `--config-file` detectron2's own command line."""

import argparse
from functools import partial
from typing import Any

from vissl_uota import api
from vissl_uota.cli import options as shared
from vissl_uota.errors import UsageError

_LIGHT = "detect MODEL --data DATA -o FILE.safetensors"
_DETECTRON2 = "detect --config-file FILE [FLAG ...] MODEL.WEIGHTS MODEL [KEY VALUE ...]"
_FORMS = f"The two forms are:\n  vissl-uota {_LIGHT}\n  vissl-uota {_DETECTRON2}"

Flags = dict[str, str]  # each one's spelling, by its name in the parsed options


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser(
        "detect",
        help="fit a detector to a few boxes, as one file; or finetune one of detectron2's",
        usage=f"vissl-uota {_LIGHT} [FLAG ...]\n       vissl-uota {_DETECTRON2}",
        description="Fit a detector. The two forms have no flag in common. MODEL is a run, a "
        "weights file, a model's folder, or a name such as timm/resnet18.a1_in1k.",
    )
    flags = _add_light(parser), _add_detectron2(parser)
    parser.add_argument("words", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    parser.set_defaults(run=partial(_detect, parser, *flags))


def _add_light(parser: argparse.ArgumentParser) -> Flags:
    about = "It finds boxes, needs only pip, and is written as one file, which can be exported."
    group = parser.add_argument_group("the light detector", about)
    boxed = "images with boxes as COCO JSON, YOLO, Pascal VOC or CSV, with or without splits"
    shared.add_input(group, labelled=True, data=boxed, required=False)
    shared.add_output(group, "FILE.safetensors", "the detector", required=False)
    shared.add_count(group, "--shots", "learn from only N annotated images")
    shared.add_count(group, "--epochs", "of finetuning (default: chosen from the data)")
    shared.add_unlabelled(group, "more images to take the intensity range from")
    for action in group._group_actions:
        if action.dest in ("tile", "size"):
            action.help = f"{str(action.help).partition(' (')[0]} (default: chosen from the boxes)"
    return _flags_of(group)


def _add_detectron2(parser: argparse.ArgumentParser) -> Flags:
    group = parser.add_argument_group(
        "detectron2, with --config-file",
        "Its R-CNNs find boxes, instance masks or keypoints. detectron2's KEY VALUE options follow "
        "all flags, as in MODEL.WEIGHTS runs/a OUTPUT_DIR runs/b SOLVER.MAX_ITER 5000.",
    )
    meaning = "a YAML file, or a shipped name such as mask_rcnn_R_50_FPN_1x"
    group.add_argument("--config-file", metavar="FILE", help=meaning)
    group.add_argument("--resume", action="store_true", help="go on from OUTPUT_DIR's checkpoint")
    group.add_argument("--eval-only", action="store_true", help="evaluate a finetuned detector")
    group.add_argument("--num-gpus", type=int, default=1, metavar="N", help="on each machine")
    group.add_argument("--num-machines", type=shared.positive, default=1, metavar="N")
    group.add_argument("--machine-rank", type=int, default=0, metavar="N")
    group.add_argument("--dist-url", default="auto", metavar="tcp://HOST:PORT")
    for split in ("train", "val"):
        group.add_argument(f"--{split}-images", type=shared.path, metavar="DIR")
        meaning = "COCO JSON, YOLO's data.yaml, a CSV, or a folder of Pascal VOC's XML"
        group.add_argument(f"--{split}-json", type=shared.path, metavar="FILE", help=meaning)
    return _flags_of(group)


def _flags_of(group: argparse._ArgumentGroup) -> Flags:
    return {action.dest: action.option_strings[0] for action in group._group_actions}


def _detect(
    parser: argparse.ArgumentParser, light: Flags, other: Flags, words: list[str], **options: Any
) -> None:
    """`words` is all from the first argument that is no flag's, as detectron2 has it."""
    model = None
    if words and (options["config_file"] is None or set(words[1:2]) & {*light.values()}):
        options = vars(parser.parse_args(words[1:], argparse.Namespace(**options)))
        model, words = words[0], options["words"]
    ours, theirs = (
        [flag for name, flag in flags.items() if options[name] != parser.get_default(name)]
        for flags in (light, other)
    )
    if theirs and (ours or model):
        mixed = f"{[*ours, 'MODEL'][0]} is for the light detector, and {theirs[0]} for detectron2."
        raise UsageError(f"{mixed} {_FORMS}")
    if options["config_file"] is not None:
        flags = {name: options[name] for name in other}
        api.finetune_detectron2(model=None, output=None, options=words, **flags)
    elif theirs or words:
        given = theirs[0] if theirs else " ".join(words[:2])
        raise UsageError(f"Without --config-file first, `detect` does not take {given}. {_FORMS}")
    elif not (model and options["data"] and options["output"]):
        raise UsageError(f"`detect` needs MODEL, --data and -o, or else --config-file. {_FORMS}")
    else:
        shared.run_fit(api.fit_detector, model=model, **{name: options[name] for name in light})
