"""`eval`."""

import json
from pathlib import Path
from typing import Any

from vissl_uota import api, console
from vissl_uota.cli import options as shared

_MOST_COLUMNS = 10
Row = dict[str, Any]


def add_commands(commands: shared.Commands) -> None:
    parser = commands.add_parser("eval", help="compare models by kNN and linear accuracy")
    shared.add_model(parser, several=True)
    shared.add_data(parser, shared.LABELLED)
    shared.add_split(parser, labelled=True)
    shared.add_reading(parser)
    shared.add_size(parser)
    shared.add_shots(parser)
    parser.add_argument(
        "--draws", type=shared.positive, metavar="N", help="choices of those images (default: 20)"
    )
    parser.add_argument(
        "--per-class", action="store_true", help="every class of every model, also in the JSON"
    )
    shared.add_json(parser)
    parser.add_argument("--knn-only", action="store_true", help="leave out the linear probe")
    parser.set_defaults(run=_evaluate)


def _evaluate(
    model: list[str], data: list[Path], as_json: bool, per_class: bool, **options: Any
) -> None:
    several = len(model) > 1
    by_class = per_class or not (as_json or several)
    found = api.evaluate(model if several else model[0], data, per_class=by_class, **options)
    if as_json:
        print(json.dumps(found))
        return
    rows = found if several else [found]
    images = "{train_images:,} training and {val_images:,} validation images".format(**rows[0])
    draws = (
        f", in each of {rows[0]['draws']} draws; ± is a 95% interval" if options["shots"] else ""
    )
    console.say(images + draws)
    if several:
        _side_by_side(rows)
    else:
        kinds = {"knn": "kNN"} | ({} if options["knn_only"] else {"linear": "linear probe"})
        cells = [[kinds[k], _top1(found, k), f"{found[f'{k}_top5']:.2f}"] for k in kinds]
        console.table(["", "top-1 %", "top-5 %"], cells)
    for name, row in zip(model, rows, strict=True) if by_class else ():
        console.say(f"By class, {'kNN' if options['knn_only'] else 'linear probe'} on {name}")
        _classes(row, whole=per_class)


def _top1(row: Row, kind: str) -> str:
    interval = row.get(f"{kind}_top1_interval")
    return f"{row[f'{kind}_top1']:.2f}" + (f" ± {interval:.1f}" if interval is not None else "")


def _side_by_side(rows: list[Row]) -> None:
    kinds = {"knn": "kNN %"} | ({"linear": "linear %"} if "linear_top1" in rows[0] else {})
    cells = [
        [
            row["model"],
            *(_top1(row, kind) for kind in kinds),
            "" if row is rows[0] else f"{row['gain']:+.1f} ± {row['gain_interval']:.1f}",
            *(str(row["size"]), f"{row['parameters'] / 1e6:.1f} M", f"{row['latency_ms']:.1f} ms"),
        ]
        for row in rows
    ]
    console.table(["model", *kinds.values(), "vs first", "pixels", "parameters", "latency"], cells)


def _classes(row: Row, whole: bool) -> None:
    """A few classes get the confusion matrix, and many the class that each is most taken for."""
    shares = row["per_class"]
    top1 = {
        name: "no images" if share is None else f"{share:.1f}" for name, share in shares.items()
    }
    if len(shares) <= _MOST_COLUMNS:
        cells = [
            [
                f"{n} {name}",
                top1[name],
                *(f"{100 * each / max(1, sum(counts)):.0f}" for each in counts),
            ]
            for n, (name, counts) in enumerate(zip(shares, row["confusion"], strict=True), 1)
        ]
        console.table(["class", "top-1 %", *(f"% as {n + 1}" for n in range(len(shares)))], cells)
        return
    weakest = sorted(shares, key=lambda name: (shares[name] is None, shares[name]))
    cells = [
        [name, top1[name], row["most_taken_for"].get(name, "")]
        for name in weakest[: None if whole else _MOST_COLUMNS]
    ]
    console.table(["class" if whole else "weakest classes", "top-1 %", "most taken for"], cells)
