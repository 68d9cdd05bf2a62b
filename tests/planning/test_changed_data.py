"""A run's folder, and data that is no longer what the run began with."""

import shutil

import pytest
import torch

from tests.support import composed, planned, refusal, tiny
from vissl_uota import UsageError
from vissl_uota.planning.plan import plan_run


@pytest.fixture
def data(scenes, tmp_path):
    return shutil.copytree(scenes, tmp_path / "data")


def as_if_trained_on(data, run, scenes):
    for file in run.glob("model_*.torch"):
        content = torch.load(file)
        listed = content["manifest"]["images"]["TRAIN"]
        listed["paths"] = [str(data)]
        listed["root"] = listed["root"].replace(str(scenes), str(data))
        torch.save(content, file)
    return run


@pytest.fixture
def finished(trained, scenes, data, tmp_path):
    run = shutil.copytree(trained("swav"), tmp_path / "run", symlinks=True)
    return as_if_trained_on(data, run, scenes)


def add_image(data):
    shutil.copy(next(data.glob("val/checks/*")), data / "train/checks/new.png")


def test_a_finished_run_refuses_more_images_in_the_same_place(finished, data):
    assert planned(*tiny("swav", data, finished)[1:]).finished
    add_image(data)
    said = refusal(*tiny("swav", data, finished))
    assert "is finished" in said and f"1 more (such as {data}/train/checks/new.png)" in said


def test_a_finished_run_refuses_fewer_images(finished, data):
    next(data.glob("train/checks/*")).unlink()
    with pytest.raises(UsageError, match="1 fewer"):
        planned(*tiny("swav", data, finished)[1:])


def test_a_finished_run_refuses_a_further_path(finished, data, scenes):
    with pytest.raises(UsageError, match="48 other images than the 96"):
        planned(*tiny("swav", f"[{data},{scenes}]", finished)[1:])


def test_a_half_done_run_ends_on_its_own_images_and_says_so(unfinished, data, scenes, capsys):
    add_image(data)
    plan = planned(*tiny("swav", data, as_if_trained_on(data, unfinished, scenes))[1:])
    assert len(plan.listings["TRAIN"].images) == 48
    assert "The data now gives other images: 1 more" in capsys.readouterr().err


def test_a_slurm_job_takes_the_images_that_it_was_submitted_with(data, tmp_path):
    recipe = composed(*tiny("swav", data, tmp_path / "run", "config.SLURM.USE_SLURM=true")[1:])
    submitted = plan_run(recipe, submitting=True)
    submitted.folder.mkdir()
    submitted.listings["TRAIN"].keep_with_run()
    add_image(data)
    assert len(plan_run(recipe).listings["TRAIN"].images) == 49
    submitted.recipe.manifest.write(submitted.folder)
    assert len(plan_run(recipe).listings["TRAIN"].images) == 48


def test_a_job_whose_manifest_is_damaged_keeps_its_checkpoints_images(unfinished, data, scenes):
    run = as_if_trained_on(data, unfinished, scenes)
    add_image(data)
    (run / "manifest.json").write_text("{")
    plan = planned(*tiny("swav", data, run, "config.SLURM.USE_SLURM=true")[1:])
    assert len(plan.listings["TRAIN"].images) == 48


def test_a_run_refuses_a_second_folder_of_images(unfinished, data, scenes):
    shutil.rmtree(data / "val")
    more = shutil.copytree(data, data.with_name("more"))
    run = as_if_trained_on(data, unfinished, scenes)
    with pytest.raises(UsageError, match="48 other images than the 96"):
        planned(*tiny("swav", f"[{data},{more}]", run)[1:])
