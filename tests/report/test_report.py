import base64
import re
import shlex
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
import torch

from tests.references import unit_vectors
from tests.support import composed, succeed, tiny, write_boxes
from vissl_uota.models.backbone import Backbone
from vissl_uota.models.timm_models import TimmBackbone
from vissl_uota.report.plots import lost_chart
from vissl_uota.report.sample import ViewSample, _nearer_to_others
from vissl_uota.report.verdict import crop_scale_verdict

NAME = '<img src=x> "&amp;{{ 7 * 7 }}'


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.links, self.texts = [], []
        self.feed(file.read_text())

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text.strip())


@pytest.mark.parametrize(
    "method",
    ["swav", "byol", *(pytest.param(m, marks=pytest.mark.slow) for m in ("dino", "simclr"))],
)
def test_report_is_self_contained_and_names_stay_text(trained, scenes, tmp_path, method):
    run = shutil.copytree(trained(method), tmp_path / "run", symlinks=True)
    shutil.copytree(scenes / "train", tmp_path / "data" / NAME)
    succeed("report", run, "--data", tmp_path / "data")
    page = Page(run / "report.html")
    assert len(page.links) > 60 and all(link.startswith("data:image/") for link in page.links)
    assert sum(text.startswith(f"{NAME}/") for text in page.texts) == 12 + 8 + 18
    assert {"Loss", "Learning rate", "Spread of the weights"} < {*page.texts}
    assert ("Mean weight by crop size" in page.texts) == (method in ("swav", "dino"))
    for chart in (link for link in page.links if link.startswith("data:image/svg")):
        svg = ElementTree.fromstring(base64.b64decode(chart.partition(",")[2]))
        for axis in (svg.find(f".//*[@id='matplotlib.axis_{n}']") for n in (1, 2)):
            assert any(part.get("id").startswith("text") for part in axis)  # beside the ticks
    shown = [float(text) for text in page.texts if len(text) == 4 and text[1] == "."]
    views = 6 if method in ("swav", "dino") else 2
    assert shown[:views] == sorted(shown[:views], reverse=True)
    assert shown[-18:] == sorted(shown[-18:]) and shown[-18] == min(shown)


@pytest.mark.parametrize(("least", "most"), [(0.45, 0.95), (0.055, 0.6), (0.001, 0.9)])
def test_an_axis_of_crop_areas_has_enough_ticks_to_be_read(least, most):
    svg = ElementTree.fromstring(lost_chart({least: 0.5, most: 0.1})[1])
    ticks = svg.find(".//*[@id='matplotlib.axis_1']")
    assert (
        sum(any(part.get("id").startswith("text") for part in t if part.get("id")) for t in ticks)
        >= 3
    )


def _without_feature_maps():
    TimmBackbone._stages = Backbone._stages


@pytest.mark.slow
def test_a_backbone_without_feature_maps_has_a_report(trained, scenes, tmp_path):
    run = shutil.copytree(trained("swav"), tmp_path / "run", symlinks=True)
    succeed("report", run, "--data", scenes, prepare=_without_feature_maps)
    assert "the middle of each image" in (run / "report.html").read_text()


def ranked_rows(run):
    return (run / "report.html").read_text().split("Least trusted")[0].split('class="row"')[1:]


@pytest.mark.slow
def test_a_run_of_one_view_has_several_draws_to_rank(scenes, teacher, tmp_path):
    models = f"model={teacher}", f"teacher={teacher}", "size=40", "batch=12", "epochs=2"
    succeed("train", "config=pretrain/distil_uota", f"data={scenes}", f"output={tmp_path}", *models)
    succeed("report", tmp_path, "--images", 16)
    rows = ranked_rows(tmp_path)
    assert len(rows) == 8
    for row in rows:
        weights = [float(each) for each in re.findall("<strong>(.*?)<", row)]
        assert len(weights) == 6 and weights == sorted(weights, reverse=True)
        assert len({*re.findall('style="(left.*?)"', row)}) > 3 and weights[0] > weights[-1]


@pytest.mark.slow
def test_a_steered_runs_ranked_views_are_steered(scenes, tmp_path):
    boxes = write_boxes(tmp_path / "boxes.json", scenes / "train", [0, 0, 20, 20])
    steered = "config.UOTA.STEER=1", f"config.UOTA.BOXES={boxes}"
    succeed(*tiny("swav", scenes, run := tmp_path / "run", *steered))
    succeed("report", run, "--images", 16)
    places = re.findall(r"left:(.*?)%;top:(.*?)%;width:(.*?)%;height:(.*?)%", str(ranked_rows(run)))
    corners, extents = np.hsplit(np.array(places, float), 2)
    assert len(places) == 8 * 6 and (corners + extents).max() < 60


@pytest.mark.parametrize(
    ("lost_below", "level", "estimate"),
    [(0, "good", 0), (0.08, "fair", 0.17), (0.14, "bad", 0.5), (1, "unknown", 1)],
)
def test_verdict_recovers_a_planted_share_of_lost_views(lost_below, level, estimate):
    """Local crops cover 5% to 23%. Those under `lost_below` show something unrelated."""
    rng, images = np.random.default_rng(0), 1000
    areas = np.vstack([rng.uniform(0.3, 1, (2, images)), rng.uniform(0.05, 0.23, (4, images))])
    clean, noise = unit_vectors(0, images, 32), unit_vectors(1, 6, images, 32)
    z = noise + 2 * clean * torch.tensor(areas >= lost_below)[..., None]
    sizes = np.array([32, 32, 16, 16, 16, 16])
    sample = ViewSample(
        None, [0] * images, sizes, np.ones_like(areas), areas, _nearer_to_others(z, clean), None
    )
    recipe = "config=pretrain/swav_uota_small"
    verdict = crop_scale_verdict(sample, composed(recipe)["DATA.TRAIN.TRANSFORMS"])
    if level == "bad":
        advised = composed(recipe, *shlex.split(verdict.overrides))
        large, small = advised["DATA.TRAIN.TRANSFORMS.0.crop_scales"]
        assert large == [0.25, 1] and small == pytest.approx([lost_below, 0.3], abs=0.03)
    assert bool(verdict.overrides) == (level == "bad")
    assert verdict.level == level
    assert float(verdict.detail.split("about ")[1].split("%")[0]) == pytest.approx(
        100 * estimate, abs=4
    )
