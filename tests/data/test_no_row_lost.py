"""However a list is damaged, each row is read, or its line is named, or the list is refused."""

import csv
import io
import random
import re

import pytest

from tests.data.forms import touch
from vissl_uota import UsageError
from vissl_uota.data.finding import find_images

ROWS, LISTS = 12, 150
NOTES = ["", "ok", "a, b; c", 'a 5" disc', "it's", "two\nlines", "# 3", "é|ü"]
DAMAGE = ['"', '"', '"', '""', "'", "#", ",", ";", "\t", "\n", "\r", " ", "\\", "\u2028", "\x1a"]


def random_list(rng):
    """Its text, as `csv` writes it, and each image's label."""
    labels = {f"p{n:02}": rng.choice(["cat", "sea lion", "7"]) for n in range(ROWS)}
    header = rng.random() < 0.8
    titles = rng.sample(*[(["path", "label"], 2), (["path", "label", "note"], 3)][header])
    suffix = "" if header and rng.random() < 0.3 else ".jpg"
    rows = [
        {"path": stem + suffix, "label": label, "note": rng.choice(NOTES[: 8 if suffix else 5])}
        for stem, label in labels.items()
    ]
    form = {
        "delimiter": rng.choice(",;\t"),
        "lineterminator": rng.choice(["\n", "\r\n"]),
        "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    text = io.StringIO()
    csv.writer(text, **form).writerows([titles] * header + [[r[t] for t in titles] for r in rows])
    return text.getvalue(), labels


def damaged(text, rng):
    """With characters added at the edges of some cells, or a line's end lost."""
    for _ in range(rng.randint(1, 3)):
        edge = rng.choice([0, *(n for m in re.finditer("[,;\t\r\n]", text) for n in m.span())])
        text = text[:edge] + rng.choice(DAMAGE) + text[edge:]
    return text.replace("\n", "", 1) if rng.random() < 0.05 else text


@pytest.fixture
def file(tmp_path):
    return touch(tmp_path, *(f"p{n:02}.jpg" for n in range(ROWS))) / "list.csv"


def test_what_csv_writes_is_read_whole(file):
    for seed in range(LISTS):
        text, labels = random_list(random.Random(seed))
        file.write_bytes(text.encode())
        read = [(entry.name, entry.label) for entry in find_images(file).entries()]
        assert read == [(f"{stem}.jpg", label) for stem, label in labels.items()], text


def test_no_row_is_dropped_without_a_word(file, capsys):
    refused = 0
    for seed in range(3 * LISTS):
        text, labels = random_list(rng := random.Random(seed))
        file.write_bytes((text := damaged(text, rng)).encode())
        try:
            read = set(find_images(file).names())
        except UsageError as refusal:
            assert "list.csv" in str(refusal)
            refused += 1
            continue
        finally:
            said = capsys.readouterr().err
        mentions = " ".join(re.findall(r"line(?:\(s\))? ([\d, ]+)", said))
        lines = re.split("\r\n|\r|\n", text)
        named = "".join(lines[int(n) - 1] for n in re.findall(r"\d+", mentions))
        for stem in labels:
            assert f"{stem}.jpg" in read or stem in named + said, (seed, text, said)
    assert LISTS / 2 < refused < 2.5 * LISTS
