import shlex
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
import torch

from tests.references import unit_vectors
from tests.support import composed, succeed
from vissl_uota.data.views.batch import Views
from vissl_uota.data.views.crops import Crop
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
    assert {"Loss", "Learning rate", "Spread of the weights", "Mean weight by crop size"} < {
        *page.texts
    }
    shown = [float(text) for text in page.texts if len(text) == 4 and text[1] == "."]
    views = 6 if method in ("swav", "dino") else 2
    assert shown[:views] == sorted(shown[:views], reverse=True)
    assert shown[-18:] == sorted(shown[-18:]) and shown[-18] == min(shown)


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
    views = [
        Views([Crop(0, 0, 1, 1, size) for size in (32, 32, 16, 16, 16, 16)], [], [], None, (1, 1))
    ]
    sample = ViewSample(
        None, [0] * images, views, np.ones_like(areas), areas, _nearer_to_others(z, clean), None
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
