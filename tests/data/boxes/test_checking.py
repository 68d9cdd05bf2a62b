"""Boxes that do not fit their images."""

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.data.boxes.written import SCENES, as_coco, coco_content, pictures, read, said, save
from vissl_uota import UsageError

GOOD = SCENES["a.png"]


def test_boxes_without_area_or_outside_are_named_and_the_rest_are_clipped(tmp_path, capsys):
    scenes = {
        "a.png": [*GOOD, ("car", -4, 50, 20, 70)],
        "flat.png": [("car", 5, 5, 5, 9)],
        "out.png": [("car", 97, 5, 120, 9), *GOOD],
    }
    clipped = [*GOOD, ("car", 0, 50, 20, 61)]
    assert read(as_coco(tmp_path, scenes)) == {"a.png": clipped, "flat.png": [], "out.png": GOOD}
    text = said(capsys)
    assert "1 of 7 box(es) have no area: flat.png" in text and "their images: out.png" in text


def test_boxes_that_are_mostly_outside_are_refused(tmp_path):
    with pytest.raises(UsageError, match=r"3 of 5 .* outside their images: a\.png"):
        read(as_coco(tmp_path, {"a.png": [*GOOD, *[("car", 100, 5, 120, 9)] * 3]}))


@pytest.mark.parametrize(("scale", "word"), [((2, 2), "scaled"), ((2, 3), "stretched")])
def test_boxes_follow_resized_copies(tmp_path, capsys, scale, word):
    pictures(tmp_path, size=(97 * scale[0], 61 * scale[1]))
    found = read(save(tmp_path / "a.json", coco_content()))
    assert found["a.png"][0] == ("van", *np.multiply([3, 5, 40, 31], scale * 2))
    assert f"3 image(s) are {word}" in said(capsys)


def photograph(file, orientation):
    """Save a white box, and return where Pillow shows it."""
    image, exif = Image.new("L", (97, 61)), Image.Exif()
    image.paste(255, (3, 5, 40, 31))
    exif[0x0112] = orientation
    image.save(file, exif=exif)
    with Image.open(file) as saved:
        return [("van", *ImageOps.exif_transpose(saved).getbbox())]


def test_boxes_in_the_stored_orientation_are_turned_with_their_images(tmp_path):
    shown = {f"{n}.png": photograph(tmp_path / f"{n}.png", n) for n in range(1, 9)}
    assert read(save(tmp_path / "a.json", coco_content(dict.fromkeys(shown, GOOD[:1])))) == shown


def test_boxes_in_the_upright_orientation_stay(tmp_path, capsys):
    shown = {"6.png": photograph(tmp_path / "6.png", 6)}
    assert read(save(tmp_path / "a.json", coco_content(shown, size=(61, 97)))) == shown
    assert "EXIF" not in said(capsys)
    assert read(save(tmp_path / "a.json", coco_content(shown, size=(0, 0)))) == shown
    assert "turned by their EXIF tag: 6.png" in said(capsys)


def test_broken_images_and_those_turned_without_a_tag_are_left_out(tmp_path, capsys):
    file = as_coco(tmp_path, dict.fromkeys(["1.png", "2.png", "3.png", "4.png"], GOOD))
    save(tmp_path / "images/1.png", "no image")
    pictures(tmp_path / "images", ["2.png"], (61, 97))
    assert list(read(file)) == ["3.png", "4.png"]
    assert "1.png (not an image)" in (text := said(capsys)) and "one of them is turned" in text
    save(tmp_path / "images/3.png", "no image")
    with pytest.raises(UsageError, match="3 annotated image"):
        read(file)


def test_an_outline_without_a_box_gets_its_bounds(tmp_path):
    content = coco_content()
    content["annotations"][0] |= {"bbox": [], "segmentation": [[3, 31, 20, 5, 40, 9]]}
    assert read(save(pictures(tmp_path) / "a.json", content)) == SCENES


def test_an_object_of_an_unlisted_category_is_refused(tmp_path):
    content = coco_content()
    content["categories"].pop()
    with pytest.raises(UsageError, match=r"a\.json gives an object in a\.png no class"):
        read(save(pictures(tmp_path) / "a.json", content))


def test_boxes_that_no_image_gets_are_named(tmp_path, capsys):
    content = coco_content()
    content["annotations"].append({"image_id": 99, "category_id": 0, "bbox": [1, 2, 3, 4]})
    save(pictures(tmp_path, ["a.png", "empty.png"]) / "a.json", content)
    assert list(read(tmp_path)) == ["a.png", "empty.png"]
    assert "b c.png" in (text := said(capsys)) and "1 box(es) in" in text


def test_a_null_character_in_a_file_name_is_refused(tmp_path):
    with pytest.raises(UsageError, match="without a file_name"):
        read(save(pictures(tmp_path) / "a.json", coco_content(spell=lambda name: f"\0{name}")))
