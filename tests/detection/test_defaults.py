"""What `detect` must not overwrite, score or misread. Most tests stop before the first step."""

import json

import cv2
import numpy as np
import pytest
import torch

from tests.detection.test_detect import command, last_metrics, needs_detectron2, own_flags
from tests.support import refusal, succeed
from vissl_uota.models import weight_files

pytestmark = needs_detectron2
ONE_STEP = ["SOLVER.MAX_ITER", "1"]


def edit(file, change):
    change(content := json.loads(file.read_bytes()))
    file.write_text(json.dumps(content))


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    "name",
    [
        *("config.yaml", "log.txt", "metrics.json", "model_final.pth", "model_0004999.pth"),
        *("own_train.json", "inference/coco_instances_results.json"),
    ],
)
def test_anothers_file_is_kept(prepared, own_data, tmp_path, capsys, name):
    (file := tmp_path / "out" / name).parent.mkdir(parents=True)
    file.write_text("mine: 1\n")
    with pytest.raises(SystemExit):
        prepared(own_flags(own_data))
    assert f"holds {name}, which" in capsys.readouterr().err
    assert contents(tmp_path / "out") == {file: b"mine: 1\n"}


def test_its_own_files_are_replaced_unless_they_are_inputs(prepared, own_data, tmp_path, capsys):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes.txt").write_text("mine")
    prepared(own_flags(own_data))
    prepared(own_flags(own_data), ["SOLVER.MAX_ITER", "77"])
    assert "MAX_ITER: 77" in (tmp_path / "out/config.yaml").read_text()
    before = contents(tmp_path / "out")
    for flags in (
        own_flags(own_data, tmp_path / "out/own_train.json"),
        [*own_flags(own_data), "--config-file", tmp_path / "out/config.yaml"],
    ):
        with pytest.raises(SystemExit):
            prepared(flags)
        assert "would overwrite" in capsys.readouterr().err
    assert contents(tmp_path / "out") == before


def test_no_training_image_is_scored(prepared, data, tmp_path):
    cv2.imwrite(
        str(data / "4.png"), cv2.imread(str(data / "0.png")), [cv2.IMWRITE_PNG_COMPRESSION, 0]
    )
    prepared(own_flags(data))
    scored = json.loads((tmp_path / "out/own_val.json").read_text())
    assert [each["file_name"] for each in scored["images"]] == ["5.png"]
    assert [each["image_id"] for each in scored["annotations"]] == [5]


def test_the_copy_for_detectron2_says_what_the_users_file_does(prepared, data, tmp_path):
    def vary(content):
        content["annotations"][0].update(bbox=[0.1, 20.7, 30.2, 40.33], area=7, iscrowd=1)
        del content["annotations"][1]["keypoints"]

    edit(data / "all.json", vary)
    prepared(own_flags(data))
    given = json.loads((data / "all.json").read_bytes())
    copy = json.loads((tmp_path / "out/own_train.json").read_bytes())
    assert copy["images"] == given["images"]
    for old, new in zip(given["annotations"], copy["annotations"], strict=True):
        filled = {"iscrowd": 0, "area": old["bbox"][2] * old["bbox"][3], "keypoints": [0] * 9}
        counted = {"id": old["id"] + 1, "num_keypoints": 3 if "keypoints" in old else 0}
        assert new == filled | old | counted


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"category_id": 99}, "0.png lacks its width or height, or has an object"),
        ({"bbox": []}, "0.png lacks its width or height, or has an object"),
        ({"bbox": [9, 9, -5, 5]}, "gives the image 0 the bbox"),
    ],
)
def test_an_object_that_cannot_be_learnt_is_refused(prepared, data, capsys, change, cause):
    edit(data / "all.json", lambda content: content["annotations"][0].update(change))
    with pytest.raises(SystemExit):
        prepared(own_flags(data))
    assert cause in capsys.readouterr().err


def test_the_starting_model_is_read_once(prepared, own_data, monkeypatch):
    reads, read = [], weight_files._read
    monkeypatch.setattr(weight_files, "_read", lambda path: reads.append(path) or read(path))
    prepared(own_flags(own_data))
    assert len(reads) == 1


def test_images_that_are_mostly_broken_stop_it(prepared, data, capsys):
    for number in range(3):
        (data / f"{number}.png").write_text("Not found")
    with pytest.raises(SystemExit):
        prepared(own_flags(data))
    assert "3 of the 4 images" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "options", "flip"),
    [
        ("turn_left", [], "none"),
        ("keepRight", [], "none"),
        ("bright spot", [], "horizontal"),
        ("turn_left", ["INPUT.RANDOM_FLIP", "horizontal"], "horizontal"),
    ],
)
def test_a_class_with_a_side_is_not_mirrored(prepared, data, name, options, flip):
    for file in ("all.json", "val.json"):
        edit(data / file, lambda content: content["categories"][0].update(name=name))
    assert flip == prepared(own_flags(data), options).INPUT.RANDOM_FLIP


def test_its_workers_keep_within_the_thread_limit(monkeypatch):
    from vissl_uota.detection.config import load_config

    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert load_config("mask_rcnn_R_50_FPN_1x", ["MODEL.DEVICE", "cpu"]).DATALOADER.NUM_WORKERS == 0


def _say_the_contrast():
    from detectron2.modeling import GeneralizedRCNN

    usual = GeneralizedRCNN.preprocess_image

    def preprocess(detector, batch):
        print("contrast", int(batch[0]["image"].max() - batch[0]["image"].min()))
        return usual(detector, batch)

    GeneralizedRCNN.preprocess_image = preprocess


def test_deep_images_keep_their_contrast_in_training_and_later(resnet18, data, tmp_path):
    for file in data.glob("*.png"):
        grey = cv2.normalize(cv2.imread(str(file), 0), None, 0, 200, cv2.NORM_MINMAX)
        cv2.imwrite(str(file), 7800 + grey.astype(np.uint16))
    flags = own_flags(data)
    for arguments in (
        command("faster", resnet18, tmp_path / "out", *flags, options=ONE_STEP),
        command("faster", tmp_path / "out", tmp_path / "again", *flags[4:], "--eval-only"),
    ):
        lines = succeed(*arguments, prepare=_say_the_contrast).out.splitlines()
        assert min(int(line.split()[1]) for line in lines if line.startswith("contrast")) > 128
    assert last_metrics(tmp_path / "again").keys() == last_metrics(tmp_path / "out").keys()


def _fail_in_a_save():
    def save(_, file):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    torch.save = save


def test_a_run_without_a_score_and_what_may_not_follow_it(resnet18, own_data, tmp_path):
    def arguments(train, *flags, steps=1):
        flags = [*own_flags(own_data, train, val="all.json"), *flags]
        return command("faster", resnet18, tmp_path, *flags, options=["SOLVER.MAX_ITER", steps])

    result = succeed(*arguments("all.json"))
    assert "this detector gets none" in result.err and "AP50" not in result.out
    weights = (tmp_path / "model_final.pth").read_bytes()
    assert "other images" in refusal(*arguments("all.json", "--eval-only"))
    assert "without 2 of these training objects" in refusal(*arguments("boxes.json", "--resume"))
    longer = arguments("all.json", "--resume", steps=2)
    assert "No space" in refusal(*longer, prepare=_fail_in_a_save)
    assert (tmp_path / "model_final.pth").read_bytes() == weights
