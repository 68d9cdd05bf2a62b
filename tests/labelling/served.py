"""Lists to label, an assistant that says what a test tells it to, and the real command."""

import csv
import os
import re
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

from PIL import Image

from tests.support import Command
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.labelling.assistant import Advice


def write_list(folder, labels, name="labels.csv"):
    """A list of the images 0.png, 1.png and so on, with these labels and a column of notes."""
    with (folder / name).open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["path", "label", "split", "note"])
        for number, label in enumerate(labels):
            Image.new("RGB", (12, 8), (number % 256, 90, 200)).save(folder / f"{number}.png")
            rows.writerow([f"{number}.png", label, "train", f"note {number}"])
    return folder / name


def column(file, title="label"):
    with file.open(newline="", encoding="utf-8-sig") as text:
        return [row[title] for row in csv.DictReader(text)]


def edit(file, old, new):
    """Save the list in place with other text, as a spreadsheet does."""
    content = file.read_bytes()
    assert old.encode() in content
    file.write_bytes(content.replace(old.encode(), new.encode()))


class ScriptedAssistant:
    preprocessing = Preprocessing()
    next_command = "vissl-uota classify run --data labels.csv -o sorter.safetensors"

    def __init__(self, labels):
        self.labels, self.advice, self.calls = labels, Advice([], {}, {}, None), 0

    def advise(self):
        self.calls += 1
        return self.advice

    def pick(self, count, test=0, seed=0):
        folder = self.labels.file.parent
        for split, number in (("train", count), ("val", test)):
            first = len(self.labels.read()[0])
            names = [f"{first + each}.png" for each in range(number)]
            for name in names:
                Image.new("RGB", (12, 8)).save(folder / name)
            self.labels.add(ImageList.of(folder, names), split)
        return count + test


def hearing_ctrl_c():
    """A job that a script has started in the background ignores it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def label_command(file, *options):
    """Yield `vissl-uota label`, running, and the address that it has printed."""
    arguments = "label", file.name, "--no-browser", *options
    command = Command(*arguments, cwd=file.parent, prepare=hearing_ctrl_c)
    output = Path(command._streams[0].name)
    try:
        command.wait_until(lambda: "\n" in output.read_text())
        yield command, re.search(r"http://\S+", output.read_text())[0]
    finally:
        if command.process.is_alive():
            with suppress(ProcessLookupError):
                os.kill(command.process.pid, signal.SIGKILL)
        command.process.join()
