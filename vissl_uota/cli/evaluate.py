"""`eval`."""

import argparse
import json
from pathlib import Path
from typing import Any

from vissl_uota import api, console
from vissl_uota.cli import options as shared
from vissl_uota.cli.box_tables import show_box_scores
from vissl_uota.cli.cost_columns import cost_cells, cost_titles, say_costs
from vissl_uota.cli.mask_tables import show_mask_scores
from vissl_uota.errors import how_many
from vissl_uota.file_types import is_onnx

Row = dict[str, Any]
_OTHERS = ("balanced_top1", "top5")
_KINDS = {"knn_": "kNN", "linear_": "linear probe", "": "classifier"}  # by the prefix of their keys


def add_commands(commands: shared.Commands) -> None:
    """Add this module's commands to the parser."""
    parser = commands.add_parser("eval", help="score task models, and compare backbones")
    shared.add_model(parser, several=True)
    shared.add_input(
        parser, labelled=True, data=f"{shared.LABELLED}; or images with masks or boxes"
    )
    shared.add_count(parser, "--shots", "learn from N images a class, or from N masks")
    shared.add_count(parser, "--draws", "choices of those images (default: 20, or 5 of masks)")
    parser.add_argument("--per-class", action="store_true", help="show every class, also in JSON")
    shared.add_json(parser)
    parser.add_argument("--knn-only", action="store_true", help="leave out the linear probe")
    meaning = "compare backbones on masks (default: if there are masks, and no classes)"
    parser.add_argument("--masks", action=argparse.BooleanOptionalAction, help=meaning)
    meaning = "in a comparison, time PyTorch, and save the seconds of converting models to ONNX"
    parser.add_argument("--no-convert", dest="convert", action="store_false", help=meaning)
    parser.set_defaults(run=_evaluate)


def _evaluate(
    model: list[str], data: list[Path], as_json: bool, per_class: bool, **options: Any
) -> None:
    from vissl_uota.evaluation.confusion import show_classes
    from vissl_uota.intervals import FEWEST_TEST_IMAGES

    several = len(model) > 1
    by_class = per_class or not (as_json or several)
    found = api.evaluate(model if several else model[0], data, per_class=by_class, **options)
    if as_json:
        print(json.dumps(found))
        return
    rows = found if several else [found]
    if all("miou_interval" in row for row in rows):
        console.say(f"{_images(rows)}; ± is a 95% interval")
        show_mask_scores(model, rows)
        return
    if all("ap50_interval" in row for row in rows):
        show_box_scores(model, rows)
        return
    if not all(map(_kinds, rows)):  # a task that has no classes
        for name, row in zip(model, rows, strict=True):
            console.table([name, ""], [[key, str(value)] for key, value in row.items()])
        return
    console.say(f"{_images(rows)}; ± is a 95% interval")
    if several:
        _side_by_side(rows)
    else:
        cells = [
            [_KINDS[kind], _top1(found, kind), *(f"{found[kind + k]:.2f}" for k in _OTHERS)]
            for kind in _kinds(found)
        ]
        console.table(["", "top-1 %", "balanced %", "top-5 %"], cells)
    say_costs(rows)
    for name, row in zip(model, rows, strict=True) if by_class else ():
        console.say(f"By class, {_KINDS[_kinds(row)[-1]]}: {name}")
        show_classes(row, whole=per_class)
        if "ece" in row:
            _show_confidence(row, is_onnx(shared.path(name)))
    for row in rows:
        if "verdict" in row:
            console.say(_verdict(row, rows[0]))
    if rows[0]["val_images"] < FEWEST_TEST_IMAGES:
        console.say("These are too few labels to tell how well a model does. Label more.")


def _show_confidence(row: Row, exported: bool) -> None:
    console.say("With the least sure images set aside:")
    cells = [
        [f"{cut['kept']:.0f}", f"{cut['confidence']:.4f}", f"{cut['top1']:.1f}"]
        for cut in row["by_confidence"]
    ]
    console.table(["kept %", "confidence from", "top-1 %"], cells)
    console.say(
        f"Confidence is off from accuracy by {row['ece']:.3f} on average (the expected "
        "calibration error)."
    )
    if row["unknown"] is None:
        remedy = "Export it with --novelty" if exported else "Run `classify` again"
        console.say(f"It flags no images as unknown. {remedy} to get that.")
    else:
        console.say(f"It flags {row['unknown']:.1f}% of these images as unknown.")


def _verdict(row: Row, first: Row) -> str:
    new, old, images = row["model"], first["model"], how_many(row["val_images"], "image")
    verdict = f"{new} is {row['verdict']} than {old} on these {images}"
    if row["verdict"] == "unclear":
        verdict = f"{new} cannot be told apart from {old} on {images}"
    return (
        f"{verdict}: it gets {row['newly_right']:,} right that the other gets wrong, and "
        f"{row['newly_wrong']:,} wrong that the other gets right (p = {row['p_value']:.2g})."
    )


def _kinds(row: Row) -> list[str]:
    """Models are compared by the last."""
    return [kind for kind in _KINDS if f"{kind}top1" in row]


def _images(rows: list[Row]) -> str:
    row = next((each for each in rows if "train_images" in each), None)
    if row is None:
        return how_many(rows[0]["val_images"], "validation image")
    images = (
        f"{row['train_images']:,} training and {how_many(row['val_images'], 'validation image')}"
    )
    return f"{images}, in each of {row['draws']} draws" if "draws" in row else images


def _top1(row: Row, kind: str) -> str:
    if f"{kind}top1" not in row:
        return ""
    return f"{row[f'{kind}top1']:.2f} ± {row[f'{kind}top1_interval']:.1f}"


def _side_by_side(rows: list[Row]) -> None:
    kinds = [kind for kind in _KINDS if any(kind in _kinds(row) for row in rows)]
    cells = []
    for row in rows:
        balanced = f"{row[_kinds(row)[-1] + 'balanced_top1']:.2f}"
        gain = "" if row is rows[0] else f"{row['gain']:+.1f} ± {row['gain_interval']:.1f}"
        cost = cost_cells(row, rows)
        cells.append([row["model"], *(_top1(row, kind) for kind in kinds), balanced, gain, *cost])
    titles = ["model", *(f"{_KINDS[kind].split()[0]} %" for kind in kinds), "balanced %"]
    console.table([*titles, "vs first", *cost_titles(rows)], cells)
