import base64
import io
import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.data import forms
from tests.support import succeed, write_boxes
from vissl_uota import inspect


def test_finds_what_was_planted(scenes, tmp_path):
    data = shutil.copytree(scenes, tmp_path / "data")
    Image.open(data / "train/dots/00001.png").save(data / "val/dots/<b>again.bmp")
    (data / "train/grid/cut.png").write_bytes((data / "train/dots/00001.png").read_bytes()[:999])
    Image.new("I;16", (90, 70), 7800).save(data / "train/grid/deep.png")
    found = json.loads(succeed("inspect", data, "--json", "size=32", cwd=tmp_path).out)
    train = found["splits"]["train"]
    assert (train["images"], train["classes"]["grid"], train["sizes"]["largest"]) == (
        50,
        10,
        [90, 70],
    )
    assert train["depths"]["1 x uint16"] == {"images": 1, "range": [7800, 7800]}
    assert list(found["unreadable"]) == [f"{data}/train/grid/cut.png"]
    twins = {"train": f"{data}/train/dots/00001.png", "val": f"{data}/val/dots/<b>again.bmp"}
    assert found["duplicates"] == [twins]
    assert (tmp_path / "views.html").read_text().count('class="view"') == 16 * 8

    out = succeed("inspect", data / "val", "--images", 20, "-o", tmp_path / "v.html").out
    assert "Only a sample" in out and "Pretraining would take 32 images" in out
    assert "<b>" not in (tmp_path / "v.html").read_text()


def test_shows_the_counts_beside_what_would_stop_a_run(scenes, tmp_path):
    data = forms.as_measurements(scenes, tmp_path, forms.five_bands)
    assert len(inspect(data)["ranges"]) == 5
    shutil.copy(scenes / "train/dots/00001.png", data / "train")
    found = inspect(data)
    assert list(found["splits"]["train"]["depths"]) == ["5 x float32", "3 x uint8"]
    assert "different numbers of channels" in found["problems"][0]


@pytest.fixture
def dark_with_a_spot(tmp_path):
    """Eight images with a white square of 24 pixels in the middle, which is 2% of each."""
    pixels = np.zeros((160, 160, 3), np.uint8)
    pixels[68:92, 68:92] = 255
    (tmp_path / "data").mkdir()
    for number in range(8):
        Image.fromarray(pixels).save(tmp_path / f"data/{number}.png")
    return tmp_path / "data"


def brightness_of_views(data, *overrides):
    sheet = data.parent / "views.html"
    found = inspect(data, config="pretrain/distil_uota", size=16, overrides=overrides, output=sheet)
    assert found["problems"] == []
    jpegs = re.findall('class="view".*?base64,(.*?)"', sheet.read_text())
    return np.mean([Image.open(io.BytesIO(base64.b64decode(each))) for each in jpegs]) / 255


@pytest.mark.parametrize(("source", "least"), [("boxes", 0.8), ("center", 0.1), ("teacher", 0.2)])
def test_a_steered_recipe_is_shown_steered(dark_with_a_spot, teacher, tmp_path, source, least):
    boxes = write_boxes(tmp_path / "boxes.json", dark_with_a_spot, [68, 68, 24, 24])
    named = f"config.UOTA.SUBJECTS={source}", f"config.UOTA.BOXES={boxes}", f"teacher={teacher}"
    named += ("config.TEACHER.SIZE=128",)
    assert brightness_of_views(dark_with_a_spot, *named, "config.UOTA.STEER=1") > least
    assert brightness_of_views(dark_with_a_spot, *named) < 0.06


def test_steering_that_cannot_be_shown_is_named(dark_with_a_spot, tmp_path):
    steered, sheet = {"UOTA.STEER": 1}, tmp_path / "views.html"
    found = inspect(dark_with_a_spot, size=16, overrides=steered, output=sheet)
    assert "Give teacher=" in found["problems"][0] and not sheet.exists()
    found = inspect(dark_with_a_spot, overrides=steered | {"UOTA.BOXES": "gone.json"})
    assert "gone.json" in found["problems"][0]


def test_counts_masks_and_draws_them_over_their_images(dark_with_a_spot, tmp_path):
    mask = np.zeros((160, 160), np.uint8)
    mask[:40], mask[-16:] = 1, 9
    Image.fromarray(mask).save(dark_with_a_spot / "0_mask.png")
    (names := tmp_path / "names.txt").write_text("plain 0 0 0\n<b>top 0 200 0")
    assert "holds the value 9" in inspect(dark_with_a_spot, classes=names)["problems"][0]
    options = "--classes", names, "--ignore", 9, "size=32"
    out = succeed("inspect", dark_with_a_spot, *options, cwd=tmp_path).out
    for row in ("with a mask +1", "without +7", "1: <b>top +25.00%", "ignored +10.00%", "take 8 "):
        assert re.search(row, out)
    page = (tmp_path / "views.html").read_text()
    (jpeg,) = re.findall(r'class="mask"[^>]*base64,([^"]+)', page)
    drawn = np.asarray(Image.open(io.BytesIO(base64.b64decode(jpeg))))
    assert np.allclose(drawn[[20, 120], 20], [[0, 100, 0], [0, 0, 0]], atol=3) and "<b>" not in page
