"""`detect`, with detectron2's own command line and flags for a data set of one's own."""

import argparse
import importlib.util
from pathlib import Path

from vissl_uota.cli import options as shared
from vissl_uota.errors import UsageError


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser("detect", help="finetune on COCO-format data with detectron2")
    meaning = "a YAML file, or a shipped name such as mask_rcnn_R_50_FPN_1x"
    parser.add_argument("--config-file", required=True, metavar="FILE", help=meaning)
    parser.add_argument("--resume", action="store_true", help="go on from OUTPUT_DIR's checkpoint")
    parser.add_argument("--eval-only", action="store_true", help="evaluate a finetuned detector")
    parser.add_argument("--num-gpus", type=int, default=1, metavar="N", help="on each machine")
    parser.add_argument("--num-machines", type=shared.positive, default=1, metavar="N")
    parser.add_argument("--machine-rank", type=int, default=0, metavar="N")
    parser.add_argument("--dist-url", default="auto", metavar="tcp://HOST:PORT")
    for split in ("train", "val"):
        parser.add_argument(f"--{split}-images", type=shared.path, metavar="DIR")
        parser.add_argument(f"--{split}-json", type=shared.path, metavar="FILE")
    parser.add_argument("opts", nargs=argparse.REMAINDER, metavar="KEY VALUE")
    parser.set_defaults(run=_detect)


def _detect(**options: str | int | Path | list[str] | None) -> None:
    if importlib.util.find_spec("detectron2") is None:
        raise UsageError(
            "This command needs detectron2. Install it from conda-forge (the project's "
            "environment.yml makes an environment with everything), or from its repository:\n"
            "  pip install --no-build-isolation "
            "git+https://github.com/facebookresearch/detectron2.git\n"
            "It is not on PyPI: packages there with a similar name are not by its makers."
        )
    from vissl_uota.detection.launch import detect

    detect(argparse.Namespace(**options))
