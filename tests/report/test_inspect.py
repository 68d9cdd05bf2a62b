import json
import shutil

from PIL import Image

from tests.data import forms
from tests.support import succeed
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
