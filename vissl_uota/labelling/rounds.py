"""The command `pick`: one more round of images for a list."""

import shlex
from pathlib import Path
from typing import Any

from vissl_uota import console
from vissl_uota.labelling.assistant import Assistant
from vissl_uota.labelling.label_list import LabelList
from vissl_uota.labelling.origin import Origin


def add_round(file: Path, origin: Origin, data: Any, count: int, test: int, seed: int) -> None:
    """Add `count` chosen images of `data` and `test` random ones to a list, and say so."""
    labels = LabelList(file)
    before, _ = labels.read()  # which refuses any other file, before the work
    added = Assistant(labels, origin, data).pick(count, test, seed)
    origin.write_beside(file)
    rows, _ = labels.read()
    tests = sum(row.split != "train" for row in rows[len(before) :])
    of_them = f", {tests:,} of them at random to test on" if tests else ""
    console.say(f"Added {added:,} image(s) to {file}{of_them}.")
    if added < count + test:
        console.warn(
            f"That is fewer than {count + test:,}, because every other image is in the list "
            "already, or is a copy of one that is."
        )
    if blank := sum(not row.label for row in rows):
        command = shlex.join(["vissl-uota", "label", str(file)])
        console.say(f"{blank:,} of its {len(rows):,} rows have no label yet. Next: {command}")
