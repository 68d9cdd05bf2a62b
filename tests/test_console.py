"""Names from the data reach a terminal as text, never as codes that it would obey."""

import json
import logging
import sys
import unicodedata

import pytest
from PIL import Image

from tests.support import succeed
from vissl_uota import UsageError, console

NAME, SHOWN = "a\x1b[2J\x9b1m\x07\r\u202eb", r"a\x1b[2J\x9b1m\x07\r\u202eb"


def fail_with(text):
    with pytest.raises(SystemExit), console.exit_on_failure():
        raise UsageError(text)


@pytest.mark.parametrize("write", [console.say, console.note, console.warn, fail_with])
def test_a_message_and_its_log_show_control_codes_as_text(write, capsys, caplog):
    codes = "".join(c for c in map(chr, range(256)) if unicodedata.category(c) == "Cc")
    with caplog.at_level(logging.INFO, "vissl_uota"):
        write(f"{NAME} {codes} caf\udce9 猫 می\u200cرود")
    for text in ("".join(capsys.readouterr()), caplog.messages[0]):
        assert set(text) & set(codes) <= {"\n", "\t"}
        assert SHOWN in text and "caf\\udce9 猫 می\u200cرود" in text


def test_a_name_cannot_add_a_row_to_a_table(capsys):
    console.table(["class", NAME], [["cat\ndog", "1"]])
    header, _, row = filter(str.strip, capsys.readouterr().out.splitlines())
    assert (header.split(), row.split()) == (["class", SHOWN], [r"cat\ndog", "1"])


@pytest.mark.parametrize(("terminal", "written"), [(True, f"{SHOWN}\n"), (False, f"{NAME}\r\n")])
def test_a_result_is_exact_unless_a_terminal_shows_it(terminal, written, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    console.result(f"{NAME}\r\n")
    assert capsys.readouterr().out == written


@pytest.mark.slow
def test_detectron2_gets_category_names_that_it_can_print(tmp_path):
    pytest.importorskip("detectron2")
    from vissl_uota.detection.coco_datasets import CustomDataset

    Image.new("RGB", (8, 8)).save(tmp_path / "0.png")
    content = {
        "images": [{"id": 1, "file_name": "0.png", "width": 8, "height": 8}],
        "categories": [{"id": 1, "name": NAME}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [0, 0, 4, 4]}],
    }
    (file := tmp_path / "boxes.json").write_text(json.dumps(content))
    assert CustomDataset.read("train", tmp_path, file).classes == [(1, SHOWN)]


@pytest.mark.slow
def test_inspect_shows_the_codes_in_a_class_name(tmp_path):
    for shade, name in enumerate([NAME, "plain"]):
        (tmp_path / "data" / name).mkdir(parents=True)
        Image.new("L", (8, 8), shade).save(tmp_path / "data" / name / "0.png")
    result = succeed("inspect", "data", "size=8", cwd=tmp_path)
    assert SHOWN in result.out and "\x1b" not in result.out + result.err
