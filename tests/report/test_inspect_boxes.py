"""What `inspect` says and shows of boxes."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from tests.labelling.boxed import coco_content
from tests.support import succeed
from vissl_uota import inspect

DOT, SLAB = [100, 60, 10, 10], [200, 100, 120, 60]
MARKUP = "<b>[red]slab"
RECIPE = {"config": "pretrain/distil_uota", "size": 64}


@pytest.fixture
def data(tmp_path):
    """Frames of 400 x 320 with a white dot. Of train's six, one is a negative, and one is new."""
    pixels = np.zeros((320, 400, 3), np.uint8)
    pixels[60:70, 100:110] = 255
    both = [("dot", DOT), (MARKUP, SLAB)]
    for split, boxes in {"train": [both, both, both[:1], both[:1], []], "val": [both]}.items():
        (folder := tmp_path / "data" / split).mkdir(parents=True)
        images = [folder / f"{split}{number}.png" for number in range(len(boxes) + 1)]
        for image in images:
            Image.fromarray(pixels).save(image)
        (folder.parent / f"{split}.json").write_text(coco_content(images[:-1], boxes))
    return tmp_path / "data"


def pictures(page, kind):
    jpegs = re.findall(f'class="{kind}".*?base64,(.*?)"', page.read_text())
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(each)))) for each in jpegs]


def test_it_counts_the_boxes_and_draws_them_where_they_are(data, tmp_path):
    boxes = inspect(data, output=(page := tmp_path / "page.html"), **RECIPE)["boxes"]
    counts = {"annotated": 5, "negatives": 1, "unannotated": 1, "crowds": 0}
    assert boxes["splits"]["train"] == counts | {"boxes": {"dot": 4, MARKUP: 2}}
    assert boxes["splits"]["val"]["boxes"] == {"dot": 1, MARKUP: 1}
    assert boxes["sizes"][MARKUP]["image"] == [120, 60] and boxes["input"]["tile"] is None
    scale = np.divide(boxes["input"]["size"], [400, 320])
    assert boxes["sizes"][MARKUP]["input"] == pytest.approx([120, 60] * scale, abs=0.1)

    edges = [each[159:162, 220:300].max() > 80 for each in pictures(page, "boxed")]
    assert (len(edges), sum(edges)) == (5, 2)
    assert "<b>" not in page.read_text() and "&lt;b&gt;[red]slab" in page.read_text()


@pytest.mark.parametrize("steered", [False, True])
def test_the_size_in_a_view_is_that_on_the_page(data, tmp_path, steered):
    overrides = {"UOTA.STEER": 1, "UOTA.BOXES": str(data / "train.json")} if steered else {}
    page, only = tmp_path / "page.html", data / "train.json"
    found = inspect(only, output=page, overrides=overrides, **RECIPE)
    widths = re.findall(r"object ([\d.]+) px", page.read_text())  # of 20 pixels in the image
    usual = np.median(list(map(float, widths))) / 2
    assert found["boxes"]["sizes"]["dot"]["view"] == pytest.approx([usual] * 2, rel=0.3)
    assert (usual > 5) == steered


def test_each_piece_of_advice_makes_the_objects_large_enough(data):
    advice = inspect(data, **RECIPE)["boxes"]["advice"]
    tile, size = re.search(r"class dot .* config.DATA.TILE=(\d+), .* size=(\d+)", advice).groups()
    for change in ({"overrides": {"DATA.TILE": int(tile)}}, {"size": int(size)}):
        boxes = inspect(data, **RECIPE | change)["boxes"]
        assert boxes["advice"] == ""
        assert boxes["sizes"]["dot"]["view"] == pytest.approx([10, 10], rel=0.2)


def test_the_terminal_has_the_tables(data, tmp_path):
    done = succeed("inspect", data, "config=pretrain/distil_uota", "size=64", cwd=tmp_path)
    assert re.search(rf"{re.escape(MARKUP)} +2 +1 +120 x 60 +\d+ x \d+ +\d+ x \d+", done.out)
    assert re.search(r"never annotated +1 +1", done.out) and "config.DATA.TILE=" in done.err


def test_a_cut_file_is_named_and_the_rest_is_reported(data, tmp_path):
    (cut := data / "val.json").write_text(cut.read_text()[:-40])
    found = inspect(data, output=(page := tmp_path / "page.html"), **RECIPE)
    assert [str(cut) in each for each in found["problems"]] == [True]
    assert found["splits"]["train"]["images"] == 6 and pictures(page, "view")
    found = inspect([data / "train.json", cut], **RECIPE)
    assert [str(cut) in each for each in found["problems"]] == [True]
    assert found["boxes"]["splits"]["all"]["annotated"] == 5
