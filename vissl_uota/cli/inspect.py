"""`inspect`."""

import json
from pathlib import Path
from typing import Any

from vissl_uota import api, console
from vissl_uota.cli import options as shared

_MOST_CLASSES, _MOST_NAMED = 30, 10


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser(
        "inspect",
        help="show what would be read from data, before training on it",
        usage="vissl-uota inspect DATA [DATA ...] [config=NAME] [size=N] [config.KEY=VALUE ...] "
        "[--images N] [--classes FILE] [--ignore VALUE] [-o FILE.html] [--json]",
    )
    parser.add_argument("settings", nargs="+", metavar="DATA", help=f"{shared.DATA}, and settings")
    shared.add_images(parser, 20_000, "the most images to open in each split")
    parser.add_argument("--classes", type=shared.path, metavar="FILE", help="the masks' class list")
    meaning = "the value of pixels of no class in masks (default: 255, unless that is a class)"
    parser.add_argument("--ignore", type=int, metavar="VALUE", help=meaning)
    shared.add_output(parser, "FILE.html", "the sheet of views (default: views.html)", False)
    shared.add_json(parser)
    parser.set_defaults(run=_inspect)


def _inspect(
    settings: list[str], images: int, output: Path | None, as_json: bool, **masks: Any
) -> None:
    given = [each.removeprefix("data=") for each in settings]
    data = [each for each in given if "=" not in each or shared.path(each).exists()]
    overrides = [each for each in given if each not in data]
    sheet = output or "views.html"
    found = api.inspect(data, images=images, output=sheet, overrides=overrides, **masks)
    if as_json:
        print(json.dumps(found))
        return
    _tables(found["splits"])
    if "masks" in found:
        _mask_table(found["masks"]["splits"], found["masks"]["classes"])
    if "boxes" in found:
        _box_tables(found["boxes"])
    _name("cannot be read", [f"{path}: {why}" for path, why in found["unreadable"].items()])
    _name("are in more than one split", [" = ".join(each.values()) for each in found["duplicates"]])
    if any(each["opened"] < each["images"] for each in found["splits"].values()):
        console.say("Only a sample was opened, which misses most duplicates. --images opens more.")
    if "training" in found:
        console.say(f"Pretraining would take {found['training']}")
    if ranges := found.get("ranges"):
        console.say(f"Black to white would be {', '.join(map(_span, ranges))}")
    if "steering" in found:
        console.say(f"It would steer {found['steering']}")
    for problem in found["problems"]:
        console.warn(problem)
    if "sheet" in found:
        shown = "masks over their images, and sample views" if "masks" in found else "sample views"
        shown = f"images with their boxes, and {shown}" if "boxes" in found else shown
        console.say(f"Wrote {shown} of the recipe {found['recipe']} to {found['sheet']}")


def _tables(splits: dict[str, dict[str, Any]]) -> None:
    def row(title: str, cells: list[object]) -> list[str]:
        return [title, *(f"{each:,}" if isinstance(each, int) else str(each) for each in cells)]

    figures = list(splits.values())
    titles = {"images": "images", "opened": "opened", "copies": "copies within the split"}
    rows = [row(title, [each[key] for each in figures]) for key, title in titles.items()]
    for key in ("smallest", "median", "largest"):
        sizes = [each["sizes"].get(key, []) for each in figures]
        rows.append(row(key, [" x ".join(map(str, size)) for size in sizes]))
    for kind in dict.fromkeys(kind for each in figures for kind in each["depths"]):
        depths = [each["depths"].get(kind) for each in figures]
        rows.append(row(kind, [each["images"] if each else 0 for each in depths]))
        rows.append(row("  values", [_span(each["range"]) if each else "" for each in depths]))
    console.table(["", *splits], rows)

    counts = [each["classes"] for each in figures]
    classes = sorted({name for each in counts for name in each})
    if len(classes) > _MOST_CLASSES:
        console.say(f"There are {len(classes):,} classes. These have the fewest images:")
        classes.sort(key=lambda name: min(each.get(name, 0) for each in counts if any(each)))
    rows = [row(name or "(no label)", [each.get(name, 0) for each in counts]) for name in classes]
    console.table(["class", *splits], rows[:_MOST_CLASSES])


def _mask_table(splits: dict[str, dict[str, Any]], classes: list[str]) -> None:
    def percent(value: float) -> str:
        return f"{value:.2f}%" if value >= 0.005 else "<0.01%" if value else "none"

    figures = list(splits.values())
    titles = {"masks": "images with a mask", "without_masks": "images without"}
    rows = [[title, *(f"{each[key]:,}" for each in figures)] for key, title in titles.items()]
    for number, name in enumerate(classes):
        shares = [each["pixels"][name] for each in figures]
        if any(shares) or name != str(number):
            rows.append([f"class {number}: {name}", *map(percent, shares)])
    rows.append(["ignored", *(percent(each["ignored"]) for each in figures)])
    console.table(["masks", *splits], rows)


def _box_tables(boxes: dict[str, Any]) -> None:
    from vissl_uota.report.box_tables import class_table, image_table, sizes_in_words

    console.table(*image_table(boxes))
    header, rows = class_table(boxes)
    if len(rows) > _MOST_CLASSES:
        console.say(f"There are {len(rows):,} classes of objects. These have the most boxes:")
    console.table(header, rows[:_MOST_CLASSES])
    if words := sizes_in_words(boxes):
        console.say(words)
    if advice := boxes.get("advice"):
        console.warn(advice)


def _span(ends: list[float]) -> str:
    return f"{ends[0]:.6g} to {ends[1]:.6g}"


def _name(fault: str, lines: list[str]) -> None:
    listed = "".join(f"\n  {line}" for line in lines[:_MOST_NAMED])
    more = "\n  --json lists them all." if len(lines) > _MOST_NAMED else ""
    console.say(f"{len(lines):,} image(s) {fault}{':' if lines else '.'}{listed}{more}")
