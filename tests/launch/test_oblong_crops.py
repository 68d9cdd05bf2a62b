"""`size_crops` with a height and a width."""

import re

import numpy as np
import pytest
from PIL import Image

import vissl_uota as uota
import vissl_uota.vissl_ext
from tests.support import composed, planned, succeed, tiny
from vissl_uota.data.finding import find_images
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.evaluation.scorer import fixed_views
from vissl_uota.models.loading import open_model

from classy_vision.dataset.transforms import build_transform

SMALL, SIZES = "config=pretrain/swav_uota_small", "config.DATA.TRAIN.TRANSFORMS.0.size_crops"


@pytest.mark.parametrize("pipeline", ["vissl", "opencv"])
def test_oblong_views_have_their_shape_and_are_not_stretched(tmp_path, pipeline):
    """Red counts the image's columns and green its rows, so a view tells what it has spanned."""
    rows, columns = np.mgrid[:80, :240].astype(np.uint8)
    Image.fromarray(image := np.dstack([columns, rows, rows])).save(tmp_path / "ramps.png")
    recipe = composed(SMALL, f"{SIZES}=[[16,48],[12,8]]", "size=32")
    if pipeline == "vissl":
        cut = build_transform(recipe["DATA.TRAIN.TRANSFORMS.0"] | {"total_num_crops": 6})
        views = [np.asarray(each) for each in cut(Image.fromarray(image))]
    else:
        crops = ViewSampler.of(recipe.settings.data.train.transforms).crops
        views = fixed_views(ViewSampler(crops, [[]] * 6), 0, find_images(tmp_path), 0).pixels
    assert [each.shape[:2] for each in views] == 2 * [(32, 96)] + 4 * [(24, 16)]
    for view in views:
        across, down = np.ptp(view[..., 0]) / view.shape[1], np.ptp(view[..., 1]) / view.shape[0]
        assert 0.65 < across / down < 1.5
    assert recipe.preprocessing.aspect == 3


def test_one_oblong_view_is_enough_to_rule_out_turns(many, tmp_path):
    given = [SMALL, f"{SIZES}=[32,[8,16]]", f"data={many}", f"output={tmp_path}"]
    transforms = planned(*given, "config.DATA.ANY_WAY_UP=true").recipe["DATA.TRAIN.TRANSFORMS"]
    names = {each["name"] for each in transforms}
    assert "RandomVerticalFlip" in names and "RandomQuarterTurn" not in names


@pytest.mark.slow
@pytest.mark.parametrize("pipeline", ["vissl", "opencv", "device"])
def test_a_run_on_oblong_crops_keeps_their_shape(scenes, tmp_path, pipeline):
    settings = f"{SIZES}=[[16,32],[12,8]]", f"config.DATA.VIEW_PIPELINE={pipeline}"
    succeed(*tiny("swav", scenes, tmp_path, *settings, "config.UOTA.CENTER=clean"))
    assert uota.Run(tmp_path).finished and open_model(tmp_path).preprocessing.shape == (16, 32)
    assert re.search("32 . 16 px", uota.write_report(tmp_path, images=8).read_text())
