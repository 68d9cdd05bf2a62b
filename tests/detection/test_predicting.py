"""`predict` with a detector that detectron2 has finetuned."""

import json
import re
import shutil
import sys

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as rle

import vissl_uota as uota
from tests.detection.finetuning import finetune
from tests.detection.test_detect import needs_detectron2
from vissl_uota.cli import main

KEYPOINTS = ["left_edge", "right_edge", "top"]


@pytest.fixture(scope="module")
def detector(resnet18, own_data, tmp_path_factory):
    """It finds boxes, masks and keypoints."""
    folder = tmp_path_factory.mktemp("detector")
    finetune(resnet18, own_data, folder, {"MODEL.MASK_ON": True}, task="keypoint")
    return folder


@pytest.fixture
def new_images(own_data, tmp_path):
    """The validation images, without annotations beside them."""
    (folder := tmp_path / "some/new/images").mkdir(parents=True)
    for name in ("4.png", "5.png"):
        shutil.copy(own_data / name, folder)
    return folder


def linked(detector, folder, *names):
    folder.mkdir()
    for name in names:
        (folder / name).symlink_to(detector / name)
    return folder


@needs_detectron2
def test_it_writes_what_detectron2s_evaluator_found(detector, new_images, tmp_path):
    (new_images / "broken.png").write_text("Not found")
    copied = linked(detector, tmp_path / "copied", "config.yaml", "model_final.pth")
    arguments = ["--data", new_images, "-o", tmp_path / "found.json", "--draw", tmp_path / "drawn"]
    main(["predict", *map(str, [copied / "model_final.pth", *arguments])])
    written = json.loads((tmp_path / "found.json").read_text())
    expected = json.loads((detector / "inference/coco_instances_results.json").read_text())
    names = {each["id"]: each["file_name"] for each in written["images"]}
    assert len(expected) == 6
    for found, wanted in zip(written["annotations"], expected, strict=True):
        assert names[found["image_id"]] == f"{wanted['image_id']}.png"
        assert all(found[key] == wanted[key] for key in ("category_id", "segmentation"))
        for key in ("bbox", "score", "keypoints"):
            assert found[key] == pytest.approx(wanted[key], abs=0.011 if key == "bbox" else 1e-4)
    assert written["categories"] == [
        {"id": number, "name": name, "keypoints": KEYPOINTS}
        for number, name in ((0, "checks"), (7, "dots"))
    ]
    assert Image.open(tmp_path / "drawn/5.jpg").size == (96, 96)


@needs_detectron2
def test_a_threshold_cuts_masks_and_keypoints_with_their_boxes(detector, new_images):
    whole = uota.predict(detector, new_images / "4.png", threshold=0)[0]
    cut = uota.predict(detector, new_images / "4.png", threshold=whole["scores"][1])[0]
    for key in ("boxes", "labels", "scores", "segmentation"):
        assert cut[key] == whole[key][:2]
    assert np.allclose(cut["keypoints"], whole["keypoints"][:2], atol=1e-3)


@needs_detectron2
@pytest.mark.parametrize(
    ("kept", "classes"),
    [
        (["own_train.json"], [(0, "checks"), (7, "dots")]),
        ([], [(1, "1"), (2, "2")]),
    ],
)
def test_an_older_folder_gives_what_names_it_has(detector, new_images, tmp_path, kept, classes):
    old = linked(detector, tmp_path / "old", "last_checkpoint", "model_final.pth", *kept)
    config = re.sub("# Its outputs.*\n", "", (detector / "config.yaml").read_text())
    (old / "config.yaml").write_text(config)
    uota.predict(old, new_images / "4.png", tmp_path / "found.json")
    categories = json.loads((tmp_path / "found.json").read_text())["categories"]
    assert [(each["id"], each["name"]) for each in categories] == classes
    assert categories[0]["keypoints"] == ["0", "1", "2"]


@needs_detectron2
def test_cocos_own_names_and_ids_are_known():
    from vissl_uota.detection.labels import Labels

    classes = Labels.in_catalog("coco_2017_train").classes
    assert (len(classes), classes[11], classes[-1]) == (80, (13, "stop sign"), (90, "toothbrush"))
    people = Labels.in_catalog("keypoints_coco_2017_train")
    assert (people.classes, people.keypoints[:2]) == ([(1, "person")], ["nose", "left_eye"])


@needs_detectron2
def test_a_resnets_config_opens_in_detectron2_alone(detector):
    from detectron2.config import get_cfg

    (cfg := get_cfg()).merge_from_file(str(detector / "config.yaml"))
    assert (cfg.MODEL.BACKBONE.NAME, cfg.MODEL.RESNETS.DEPTH) == ("build_resnet_fpn_backbone", 18)


@needs_detectron2
def test_an_evaluation_matches_classes_by_name(detector, data, tmp_path):
    content = json.loads((data / "val.json").read_bytes())
    content["categories"][0]["id"] = content["annotations"][0]["category_id"] = 9
    (data / "val.json").write_text(json.dumps(content))
    alone = {"train_images": None, "train_json": None, "eval_only": True}
    finetune(
        detector, data, tmp_path / "out", task="keypoint", **alone, options={"MODEL.MASK_ON": True}
    )
    scored = json.loads((tmp_path / "out/own_val.json").read_text())
    assert [each["category_id"] for each in scored["annotations"]] == [0, 7]


@needs_detectron2
@pytest.mark.parametrize(
    ("config", "cause"),
    [(None, "needs its run's config.yaml"), ("MODEL: [", "Cannot read .*config.yaml")],
)
def test_a_checkpoint_without_its_config_is_refused(detector, new_images, tmp_path, config, cause):
    folder = linked(detector, tmp_path / "alone", "model_final.pth")
    if config:
        (folder / "config.yaml").write_text(config)
    with pytest.raises(uota.UsageError, match=cause):
        uota.predict(folder / "model_final.pth", new_images)


@needs_detectron2
def test_its_own_files_are_not_overwritten(detector, new_images):
    for name in ("config.yaml", "own_train.json", "model_final.pth"):
        with pytest.raises(uota.UsageError, match="not overwritten"):
            uota.predict(detector, new_images, detector / name)


def test_without_detectron2_it_says_how_to_install_it(new_images, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "detectron2", None)
    (tmp_path / "last_checkpoint").write_text("model_final.pth")
    with pytest.raises(uota.UsageError, match=r"needs detectron2\. Install it from conda-forge"):
        uota.predict(tmp_path, new_images)


def test_other_commands_say_what_takes_it(tmp_path):
    (tmp_path / "last_checkpoint").write_text("model_final.pth")
    with pytest.raises(uota.UsageError, match="--eval-only` scores it"):
        uota.export(tmp_path, "onnx", tmp_path / "a.onnx")


def test_masks_and_keypoints_are_drawn_where_they_are():
    from vissl_uota.detection.drawing import draw_masks_and_keypoints
    from vissl_uota.tasks.detection.detections import Detections
    from vissl_uota.tasks.detection.writing import Finding

    mask = np.zeros((40, 60), np.uint8, order="F")
    mask[5:15, 20:50] = 1
    extras = {"segmentation": [rle.encode(mask)], "keypoints": [[50, 30, 0.9, 10, 30, 0.01]]}
    finding = Finding(0, (40, 60), Detections(np.zeros((1, 4)), np.zeros(1), np.ones(1)), extras)
    drawn = draw_masks_and_keypoints(np.zeros((40, 60, 3), np.uint8), finding).any(2)
    assert (drawn[:20] == mask[:20]).all()
    assert drawn[30, [50, 13, 10, 30]].tolist() == [True, True, False, False]
