"""Held-out images stay out of training, and one table of classes serves all splits."""

import json
import shutil

import numpy as np
import pytest

from tests.data.forms import files_of, touch
from tests.support import planned, succeed
from vissl_uota import UsageError, evaluate
from vissl_uota.data.collection import Collection
from vissl_uota.data.scenes import CLASSES
from vissl_uota.evaluation.splits import LabelledData


def stems(images):
    return sorted(images.path(n).stem for n in range(len(images)))


@pytest.mark.parametrize(
    "folders",
    [
        ("train", "valid", "test"),
        ("Train", "Val"),
        ("TRAINING", "Testing"),
        ("train2017", "val2017", "test2017"),
        ("seg_train", "seg_test"),
        ("training_set", "validation-set"),
        ("images/train", "images/val"),
        ("train/images", "dev/images"),
    ],
)
def test_pretraining_takes_only_the_train_split(tmp_path, folders):
    touch(tmp_path, *(f"{folder}/{n}{m}.jpg" for n, folder in enumerate(folders) for m in "ab"))
    plan = planned("config=pretrain/swav_uota_small", f"data={tmp_path}", "batch=2")
    assert stems(plan.listings["TRAIN"].images) == ["0a", "0b"]
    assert plan.listings["TRAIN"].about.startswith("2 images in the train split")
    assert len(Collection(tmp_path).images("all")) == 2 * len(folders)


@pytest.mark.parametrize("folders", [("train", "bus"), ("train_station", "test_tube")])
def test_classes_that_sound_like_splits_are_classes(tmp_path, folders):
    data = LabelledData.find(touch(tmp_path, *(f"{folder}/1.jpg" for folder in folders)))
    assert data.classes == sorted(folders) and "val" not in data.images


@pytest.mark.parametrize("form", ["{split}/{name}", "all/{split}/{name}", "{name}/{split}"])
def test_classes_are_found_beside_splits_at_any_depth(tmp_path, form):
    pairs = [("train", "cat"), ("train", "dog"), ("test", "dog"), ("test", "cat")]
    touch(tmp_path, *(f"{form.format(split=s, name=name)}/{s}{name}.jpg" for s, name in pairs))
    data = LabelledData.find(tmp_path)
    assert stems(data.images["val"]) == ["testcat", "testdog"]
    assert data.classes == ["cat", "dog"] and data.labels["val"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("folders", "cause"),
    [
        (("train", "val", "valid"), "val and valid could each be the val split"),
        (("train", "Train", "test"), "Train and train could each be the train split"),
        (("val", "test"), "There is no train split"),
    ],
)
def test_an_ambiguous_split_is_refused(tmp_path, folders, cause):
    with pytest.raises(UsageError, match=cause):
        Collection(touch(tmp_path, *(f"{name}/1.jpg" for name in folders))).images("train")


@pytest.mark.parametrize("form", ["data=[{},{}]", "config.DATA.TRAIN.DATA_PATHS=[{},{}]"])
def test_several_folders_are_all_trained_on(tmp_path, form):
    touch(tmp_path, "a/1.jpg", "b/train/2.jpg", "b/val/3.jpg", "c/4.jpg")
    given = form.format(tmp_path / "a", tmp_path / "b")
    plan = planned("config=pretrain/swav_uota_small", given, "batch=2")
    assert stems(plan.listings["TRAIN"].images) == ["1", "2"]


def test_paths_that_are_called_like_splits_are_splits(scenes):
    paths = [scenes / "val", scenes / "train"]
    assert [len(each) for each in LabelledData.find(paths).images.values()] == [48, 31]
    assert len(Collection(paths).images("train")) == 48
    assert len(Collection(paths).images("all")) == 79


@pytest.mark.parametrize("start", ["", "{}/"])
def test_a_list_without_labels_takes_them_from_its_folders(tmp_path, start):
    rows = [(split, name) for split in ("train", "val") for name in ("cat", "dog")]
    touch(tmp_path, *(f"{split}/{name}/1.jpg" for split, name in rows))
    lines = (f"{start.format(tmp_path)}{split}/{name}/1.jpg,{split}\n" for split, name in rows)
    (tmp_path / "list.csv").write_text("path,split\n" + "".join(lines))
    data = LabelledData.find(tmp_path / "list.csv")
    assert data.classes == ["cat", "dog"] and data.labels["val"].tolist() == [0, 1]


def test_a_folder_without_images_is_no_rival_split(tmp_path):
    touch(tmp_path, "train/1.jpg", "val/2.jpg", "eval/results.json")
    assert stems(Collection(tmp_path).images("val")) == ["2"]


def test_a_class_may_be_missing_from_val(trained, scenes, tmp_path):
    whole = evaluate(trained("swav"), scenes, per_class=True)["per_class"]
    data = shutil.copytree(scenes, tmp_path / "data")
    shutil.rmtree(data / "val/checks")
    assert evaluate(trained("swav"), data, per_class=True)["per_class"] == whole | {"checks": None}
    assert "not tested" in succeed("eval", trained("swav"), "--data", data).out


@pytest.mark.parametrize(("classes", "as_label"), [(6, str), (3, CLASSES.index)])
def test_label_files_share_one_table(trained, scenes, tmp_path, classes, as_label):
    """The first class is missing from val."""
    settings, expected = [], {}
    for key, split, first in (("TRAIN", "train", 0), ("TEST", "val", 1)):
        files = [f for f in files_of(scenes / split) if f.parent.name in CLASSES[first:classes]]
        expected[key] = [CLASSES.index(file.parent.name) for file in files]
        np.save(tmp_path / f"{split}.npy", list(map(str, files)))
        np.save(tmp_path / f"{split}_y.npy", [as_label(file.parent.name) for file in files])
        settings += [
            *(f"config.DATA.{key}.{each}_SOURCES=[disk_filelist]" for each in ("DATA", "LABEL")),
            f"config.DATA.{key}.DATA_PATHS=[{tmp_path}/{split}.npy]",
            f"config.DATA.{key}.LABEL_PATHS=[{tmp_path}/{split}_y.npy]",
        ]
    run = tmp_path / "run"
    succeed(
        *("train", "config=benchmark/linear_in100", f"model={trained('swav')}", f"output={run}"),
        *("epochs=1", "batch=8", "config.DATA.NUM_DATALOADER_WORKERS=0", *settings),
        "config.MACHINE.DEVICE=cpu",
    )
    assert np.load(run / "test_labels.npy").tolist() == expected["TEST"]
    names = [str(as_label(name)) for name in CLASSES[:classes]]
    assert json.loads((run / "classes.json").read_text()) == names
    last = json.loads((run / "metrics.json").read_text().splitlines()[-1])
    assert ("top_5" in last["test_accuracy_list_meter"]) == (classes >= 5)
