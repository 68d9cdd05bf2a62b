"""`label`."""

import argparse
import shlex
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from vissl_uota import console
from vissl_uota.cli import options as shared
from vissl_uota.errors import UsageError


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser("label", help="label a list's images on a page in the browser")
    parser.add_argument("file", metavar="LIST", type=shared.path, help="a CSV, as `pick` writes")
    parser.add_argument("--port", type=_port, default=0, metavar="N", help="default: a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.set_defaults(run=_label)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _label(file: Path, port: int, no_browser: bool) -> None:
    from vissl_uota.labelling.adviser import Adviser
    from vissl_uota.labelling.label_list import LabelList
    from vissl_uota.labelling.origin import Origin
    from vissl_uota.labelling.server import serving
    from vissl_uota.labelling.watched_list import WatchedList

    if not file.is_file():
        output = shlex.quote("labels.csv" if file.is_dir() else str(file))
        raise UsageError(
            f"There is no list {file}. Make one with: "
            f"vissl-uota pick MODEL --data IMAGES --count 40 -o {output}"
        )
    if (origin := Origin.if_sound(file)) and origin.boxes:
        raise UsageError(
            f"{file} was picked for boxes, and `label` does not draw boxes: it gives each image a "
            "class. Annotate the images in CVAT, Label Studio or the like, and give the export to "
            "`detect`. For classes, make another list with `pick --no-boxes`."
        )
    watched = WatchedList(LabelList(file))
    adviser = Adviser(watched)
    if missing := watched.latest.missing:
        console.warn(f"{missing:,} image(s) of {file} do not exist. The page marks them.")
    with suppress(KeyboardInterrupt), serving(watched, adviser, port) as address:
        print(f"Label the images at {address}", flush=True)  # not to the log: it holds the token
        console.note("Each change is saved at once. Press Ctrl-C to stop.")
        if not no_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        adviser.run()  # in the main thread, so that Ctrl-C also stops a pass over the images
    rows = watched.current().rows
    labelled = sum(bool(row.label) for row in rows)
    console.say(f"\n{labelled:,} of {len(rows):,} image(s) in {file} have a label.")
    console.say(f"Next: {adviser.status.next_command}")
