import shutil

import pytest

from tests.support import assert_same_run, refusal, succeed, tiny

BRANCH = "config.CHECKPOINT.BRANCH_FROM"
HALF = "config.UOTA.ENABLED=false", "config.CHECKPOINT.STOP_AFTER_EPOCHS=2"


@pytest.fixture(scope="module")
def half(scenes, tmp_path_factory):
    """An unweighted MoCo run, stopped where the switch would be."""
    folder = tmp_path_factory.mktemp("half") / "run"
    assert "Saved 2 epoch(s)" in succeed(*tiny("moco", scenes, folder, *HALF)).out
    return folder


def test_repeating_a_planned_stop_keeps_the_branch_point(half, scenes):
    before = {file: file.read_bytes() for file in half.glob("*.torch")}
    assert "already has 2 epoch(s)" in succeed(*tiny("moco", scenes, half, *HALF)).out
    assert before == {file: file.read_bytes() for file in half.glob("*.torch")}


def test_a_branch_is_the_whole_run_and_leaves_its_origin_alone(half, scenes, trained, tmp_path):
    before = {file: file.read_bytes() for file in half.rglob("*") if file.is_file()}
    succeed(*tiny("moco", scenes, tmp_path, f"{BRANCH}={half}"))
    assert_same_run(tmp_path, trained("moco"))
    assert before == {file: file.read_bytes() for file in half.rglob("*") if file.is_file()}


def test_a_branch_that_cannot_go_on_is_refused(half, scenes, trained, tmp_path):
    def refused(origin, *settings, data=scenes):
        return refusal(*tiny("moco", data, tmp_path / "run", f"{BRANCH}={origin}", *settings))

    assert "has no checkpoint" in refused(scenes)
    assert "PARAMS_FILE" in refused(trained("moco"))
    assert "queue_size" in refused(half, "config.LOSS.moco_uota_loss.queue_size=7")
    other = shutil.copytree(scenes / "train", tmp_path / "other")
    next(other.glob("*/*")).unlink()
    assert "images" in refused(half, data=other)
    assert not list(tmp_path.glob("run/*.torch"))
