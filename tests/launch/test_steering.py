import shutil

import numpy as np
import pytest
from PIL import Image

from tests.support import (
    IMAGES,
    METHODS,
    TWO_RANKS,
    assert_same_run,
    losses,
    planned,
    refusal,
    succeed,
    tiny,
    write_boxes,
)
from vissl_uota import UsageError
from vissl_uota.arbitration.subjects import map_of_boxes
from vissl_uota.runs.image_tables import SUBJECT_MAPS, SubjectMaps
from vissl_uota.vissl_ext.datasets import build_dataset

STEER = "config.UOTA.STEER=0.8"
slow = pytest.mark.slow


def stop_after(epochs):
    return f"config.CHECKPOINT.STOP_AFTER_EPOCHS={epochs}"


@pytest.mark.parametrize("pipeline", ["opencv", "device"])
def test_steered_views_show_only_their_own_images_subject(pipeline, teacher, tmp_path):
    """Each image is black but for a white quarter, in another place than its neighbour's."""
    (tmp_path / "data").mkdir()
    corners = [(n % 2 / 2, n % 3 / 4) for n in range(12)]
    maps = [map_of_boxes(np.array([[x, y, x + 0.5, y + 0.5]]), 16) for x, y in corners]
    for number, cells in enumerate(maps):
        Image.fromarray(cells).resize((96, 96), 0).convert("RGB").save(
            tmp_path / f"data/{number:02}.png"
        )
    more = ["config.UOTA.STEER=1.0", f"config.DATA.VIEW_PIPELINE={pipeline}"]
    more += ["config.DATA.TRAIN.TRANSFORMS.2.strength=0.0", f"teacher={teacher}"]
    plan = planned(*tiny("swav", tmp_path / "data", tmp_path / "run", *more)[1:])
    plan.folder.mkdir()
    plan.listings["TRAIN"].keep_with_run()
    dataset = build_dataset(plan.recipe, "TRAIN")
    dataset.maps = SubjectMaps(plan.folder, 12, 16)
    dataset.maps.write(maps)
    assert dataset.largest == 1 / 16
    dataset.largest, dataset.steer_from = 1, 2
    darkest = [
        min(view.min() for view in dataset.finish(dataset.batch(epoch, range(12)))["data"][0])
        for epoch in (1, 2)
    ]
    assert darkest[0] < -2 and darkest[1] > 2


@slow
@pytest.mark.parametrize("method", METHODS)
def test_a_steered_run_resumes_exactly(method, trained, scenes, teacher, tmp_path):
    steering = STEER, f"teacher={teacher}"
    steered, plain = trained(method, *steering), trained(method)
    assert losses(steered)[0] != losses(plain)[0]
    maps = np.load(steered / SUBJECT_MAPS)
    assert maps.shape == (IMAGES, 16, 16) and len(np.unique(maps, axis=0)) == IMAGES
    arguments = tiny(method, scenes, tmp_path, *steering, "config.DATA.NUM_DATALOADER_WORKERS=1")
    for more in ([stop_after(2)], [stop_after(3)], []):
        succeed(*arguments, *more)
    assert_same_run(tmp_path, steered)


@slow
def test_two_ranks_share_a_teachers_pass_and_resume_without_it(scenes, teacher, trained, tmp_path):
    own = shutil.copytree(teacher, tmp_path / "teacher")

    def train(name, *more):
        arguments = tiny("swav", scenes, tmp_path / name, STEER, f"teacher={own}", *more)
        return succeed(*arguments, env={"VISSL_UOTA_CACHE": f"{tmp_path}/cache{name}"}).out

    assert "80% of the crops, from epoch 1, by the teacher's maps" in train("one", stop_after(1))
    train("whole", *TWO_RANKS)
    train("broken", *TWO_RANKS, stop_after(1))
    shutil.rmtree(own)
    shutil.rmtree(tmp_path / "cachebroken")
    train("broken", *TWO_RANKS)
    assert_same_run(tmp_path / "broken", tmp_path / "whole")
    one, two = (np.load(tmp_path / name / SUBJECT_MAPS).astype(int) for name in ("one", "whole"))
    assert abs(one - two).max() <= 1 and one.max() == 255
    assert losses(tmp_path / "one")[0] != losses(trained("swav"))[0]
    assert not list((tmp_path / "one").glob("teacher*"))


@slow
def test_a_distilled_run_takes_maps_and_features_from_one_pass(scenes, teacher, tmp_path):
    arguments = ["train", "config=pretrain/distil_uota", f"data={scenes}", f"output={tmp_path}/run"]
    arguments += [f"teacher={teacher}", "model=uota_convnet", "size=32", "epochs=1", "batch=12"]
    out = succeed(*arguments, STEER, env={"VISSL_UOTA_CACHE": f"{tmp_path}/cache"}).out
    assert f"saw {IMAGES} new" in out and "saw 0 new" in out
    assert np.load(tmp_path / "run" / SUBJECT_MAPS).max() == 255


def test_boxes_steer_from_the_start_and_stay_the_runs_own(scenes, trained, tmp_path):
    file, run = tmp_path / "boxes.json", tmp_path / "run"
    write_boxes(file, scenes / "train", [16, 0, 32, 16])
    arguments = tiny("swav", scenes, run, STEER, f"config.UOTA.BOXES={file}")
    assert "100% of the images have a subject" in succeed(*arguments, stop_after(1)).out
    assert losses(run)[0] != losses(trained("swav"))[0]
    expected = np.zeros((IMAGES, 32, 32))
    expected[:, :8, 8:24] = 255
    assert np.array_equal(np.load(run / SUBJECT_MAPS), expected)
    write_boxes(file, scenes / "train", [0, 0, 32, 16])
    assert "began with other boxes" in refusal(*arguments)
    file.unlink()
    with pytest.raises(UsageError, match="even if that file is gone"):
        planned(*arguments[1:], "config.UOTA.BOXES=null")
    assert f"by the boxes in {file}" in succeed(*tiny("swav", scenes, run, stop_after(2))).out


def test_a_source_cannot_be_added_on_resume_but_in_a_branch(trained, scenes, teacher, tmp_path):
    run = trained("swav", STEER, f"teacher={teacher}")
    with pytest.raises(UsageError, match="without boxes"):
        planned(*tiny("swav", scenes, run, "config.UOTA.BOXES=boxes.json")[1:])
    unused = tiny("swav", scenes, tmp_path / "first", f"teacher={teacher}")
    succeed(*unused, stop_after(1))
    more = [f"teacher={teacher}", STEER, f"config.CHECKPOINT.BRANCH_FROM={tmp_path}/first"]
    plan = planned(*tiny("swav", scenes, tmp_path / "branch", *more)[1:])
    assert plan.recipe.manifest.teacher.width > 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["config.UOTA.STEER=1.5"], "UOTA.STEER"),
        ([STEER], "Give teacher=.* config.UOTA.BOXES=FILE"),
        ([STEER, "config.UOTA.SUBJECTS=model"], "where the subjects are"),
        ([STEER, "config.UOTA.SUBJECTS=boxes"], "config.UOTA.BOXES=FILE"),
        ([STEER, "config.UOTA.SUBJECTS=teacher"], "teacher="),
        ([STEER, "config.UOTA.BOXES=absent.json"], "absent.json: No such file"),
        ([STEER, "config.DATA.VIEW_PIPELINE=vissl"], "needs the opencv or the device pipeline"),
    ],
)
def test_steering_that_cannot_work_is_refused_before_training(settings, cause, scenes, tmp_path):
    with pytest.raises(UsageError, match=cause):
        planned(*tiny("swav", scenes, tmp_path, *settings)[1:])
