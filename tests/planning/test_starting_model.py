"""`model=`: how often it is read, and how fast its trunk learns."""

from collections import Counter

import pytest

from tests.support import composed, planned, succeed, tiny
from vissl_uota.models import loading, weight_files
from vissl_uota.planning.plan import with_models
from vissl_uota.study.design import design_study
from vissl_uota.study.results import Key, add_result

GENTLE = pytest.approx([0.1 * 0.6**depth for depth in (4, 3, 2, 1, 0)], rel=5e-3)
SGD = "config.OPTIMIZER.name=sgd"


def rates(*arguments):
    return planned(*arguments).recipe.manifest.stage_rates


@pytest.mark.parametrize(
    ("method", "settings", "expected"),
    [
        ("simclr", [], GENTLE),
        ("swav", [], []),  # which the model was trained by, from scratch
        ("simclr", ["config.OPTIMIZER.param_schedulers.lr.start_value=0.001"], []),
        ("simclr", ["config.OPTIMIZER.layer_decay=1"], []),
    ],
)
def test_the_trunk_learns_gently(scenes, trained, tmp_path, method, settings, expected):
    arguments = tiny(method, scenes, tmp_path, f"model={trained('swav')}", SGD, *settings)
    assert rates(*arguments[1:]) == expected


@pytest.mark.slow
def test_a_study_that_began_at_the_full_rate_keeps_it(scenes, trained, tmp_path):
    def designed(name, *settings):
        arguments = tiny("simclr", scenes, tmp_path / name, f"model={trained('swav')}", SGD)
        study = design_study([*arguments[1:], *settings], {"control": []}, 0.0, None)
        add_result(study.csv, Key("control", 0, 0.0), {"knn_top1": 1.0, "linear_top1": 1.0})
        return with_models(study.recipes["control"]).manifest.stage_rates

    assert designed("old", "config.OPTIMIZER.layer_decay=1") == designed("old") == []
    assert designed("new") == designed("new") == GENTLE


def on_each_read(note, patch=setattr):
    """Call `note` with the path of each weights file and each model's folder that is read."""
    for module, name in ((weight_files, "_read"), (loading, "read_model_folder")):
        read = getattr(module, name)
        patch(module, name, lambda path, read=read: note(path) or read(path))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recipe", "start", "distils"),
    [
        ("pretrain/simclr_uota_small", "model={run}", False),  # with gentle rates
        ("pretrain/distil_uota", "model={run}", True),
        ("pretrain/adapt_uota", "model={teacher}", False),  # which is its own teacher
        ("benchmark/linear_in100", "model={run}", False),  # a frozen trunk, fed as it was trained
        (
            "pretrain/adapt_uota",
            "config.MODEL.WEIGHTS_INIT={{PARAMS_FILE:{run},FOLLOW:true}}",
            False,
        ),
    ],
)
def test_planning_reads_each_model_once(
    scenes, trained, teacher, tmp_path, monkeypatch, recipe, start, distils
):
    reads = []
    on_each_read(reads.append, monkeypatch.setattr)
    models = [start.format(run=trained("swav"), teacher=teacher)]
    models += [f"teacher={teacher}"] if distils else []
    planned(f"config={recipe}", f"data={scenes}", f"output={tmp_path}", "batch=8", *models)
    assert list(Counter(reads).values()) == [1] * len(models)


def _print_each_read():
    on_each_read(lambda path: print(f"Reading {path}!", flush=True))


@pytest.mark.slow
def test_a_rank_reads_each_model_once_more_and_a_resumed_run_never(
    scenes, trained, teacher, tmp_path
):
    arguments = tiny("distil", scenes, tmp_path / "run", f"model={trained('swav')}")
    arguments += [f"teacher={teacher}", "config.UOTA.STEER=0.8"]
    options = {"prepare": _print_each_read, "env": {"VISSL_UOTA_CACHE": f"{tmp_path}/cache"}}
    out = succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1", **options).out
    assert (out.count(".torch!"), out.count(f"Reading {teacher}!")) == (2, 2)
    assert "!" not in succeed(*arguments, **options).out


@pytest.mark.parametrize(
    ("recipe", "settings", "expected"),
    [
        ("distil", ["size=96"], 168),
        ("distil", ["size=192"], 192),
        ("distil", ["size=96", "config.TEACHER.SIZE=280"], 280),
        ("adapt", ["size=96"], 224),
    ],
)
def test_the_size_at_which_a_teacher_of_518_pixels_sees_images(recipe, settings, expected):
    asked = composed(f"config=pretrain/{recipe}_uota", *settings)
    assert asked.settings.teacher_size(518) == expected
