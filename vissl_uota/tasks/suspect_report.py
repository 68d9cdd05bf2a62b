"""Telling the user which labels look wrong."""

from typing import BinaryIO

from vissl_uota import console
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.few_labels.suspects import Doubts
from vissl_uota.tasks.table_writing import as_csv

_SHOWN = 10


def report_suspects(data: LabelledData, doubts: Doubts, table: BinaryIO | None) -> None:
    """Print the most doubtful labels of "train", and write all of them, worst first, to `table`."""
    images, suspects = data.images["train"], doubts.suspects()

    def described(row: int) -> dict[str, object]:
        return {
            "path": str(images.path(row)),
            "label": data.classes[data.labels["train"][row]],
            "likelier": data.classes[doubts.likelier[row]],
            "doubt": float(f"{doubts.wrong[row]:.4g}"),
        }

    if suspects:
        more = f" These are the worst {_SHOWN}." if len(suspects) > _SHOWN else ""
        console.say(f"{len(suspects):,} label(s) look wrong, and count for less.{more}")
    for row in suspects[:_SHOWN]:
        console.say(
            "  {path} is labelled {label}, and looks like {likelier}".format(**described(row))
        )
    if table:
        table.write(as_csv(list(map(described, doubts.ranked()))))
