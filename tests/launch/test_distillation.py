"""Runs with `model=` and `teacher=`."""

import json
import os
import shutil
import signal

import numpy as np
import pytest
import timm
import torch
from PIL import Image
from torchvision import transforms as T

from tests.faults import before_step
from tests.support import (
    IMAGES,
    TWO_RANKS,
    Command,
    assert_same_run,
    planned,
    refusal,
    relative_error,
    succeed,
    tiny,
)
from vissl_uota import UsageError, evaluate, export, load_backbone
from vissl_uota.data.views.transforms import normalization_of
from vissl_uota.runs import epochs
from vissl_uota.teachers.feature_cache import FeatureCache


def distil(data, teacher, folder, *settings):
    cache = f"config.TEACHER.CACHE_DIR={folder.parent / 'cache'}"
    return tiny("distil", data, folder, f"teacher={teacher}", cache, *settings)


def teachers_features(teacher, paths):
    model = timm.create_model(f"local-dir:{teacher}", pretrained=True, num_classes=0).eval()
    steps = [T.Resize((40, 40)), T.ToTensor(), T.Normalize((0.3, 0.4, 0.5), (0.2, 0.3, 0.4))]
    return model(torch.stack([T.Compose(steps)(Image.open(path)) for path in paths])).detach()


def _keep_the_last_batch(task):
    sample = task.last_batch.sample
    torch.save(
        {key: sample[key] for key in ("teacher_features", "clean") if key in sample}, "kept.pt"
    )
    torch.save(sample["target"], "indices.pt")


def test_each_view_is_taught_its_own_image_and_weighted(scenes, teacher, tmp_path):
    data = shutil.copytree(scenes / "train", tmp_path / "data")
    paths = sorted(data.glob("*/*.png"))
    paths[5].write_bytes(b"")
    arguments = distil(data, teacher, tmp_path / "run", "config.DATA.VIEW_PIPELINE=vissl")
    succeed(*arguments, cwd=tmp_path, prepare=before_step(14, _keep_the_last_batch))
    expected = teachers_features(teacher, paths[:5] + paths[6:])
    indices, batch = torch.load(tmp_path / "indices.pt")[:12], torch.load(tmp_path / "kept.pt")
    own = (expected - expected.mean(0))[indices - (indices > 5).long()]
    assert relative_error(batch["teacher_features"], own) < 0.03  # resizing rounds differently
    assert "clean" not in batch  # the teacher's features stand for it
    history = epochs.read(tmp_path / "run")
    assert [line["weight_ess"] < 1 for line in history] == [False, False, True, True]
    assert history[1]["loss"] < history[0]["loss"]


@pytest.mark.slow
def test_the_teacher_sees_an_image_once_for_all_runs_and_ranks(scenes, teacher, tmp_path):
    def seen(data, name, *settings):
        out = succeed(*distil(data, teacher, tmp_path / name, "epochs=1", *settings)).out
        return int(out.partition("The teacher saw ")[2].split()[0])

    assert seen(scenes, "some", "config.DATA.TRAIN.DATA_LIMIT=40", *TWO_RANKS) == 40
    moved = shutil.copytree(scenes / "train", tmp_path / "moved")
    paths = sorted(moved.glob("*/*.png"))
    Image.open(paths[0]).rotate(90).save(paths[0].with_name("zz.png"))
    assert seen(moved, "all") == IMAGES - 40 + 1
    assert seen(moved, "smaller", "config.TEACHER.SIZE=32") == IMAGES + 1
    stored = np.load(tmp_path / "all/teacher_features.npy")[:-1]
    assert relative_error(stored, teachers_features(teacher, sorted(moved.glob("*/*.png")))) < 0.01


def _stop_in_the_teachers_pass():
    compute = FeatureCache.features

    def stopping(cache, views):
        os.kill(os.getpid(), signal.SIGTERM)
        return compute(cache, views)

    FeatureCache.features = stopping


def test_a_stopped_run_ends_the_same_and_needs_its_teacher_no_more(scenes, teacher, tmp_path):
    teacher = shutil.copytree(teacher, tmp_path / "teacher")
    arguments = distil(scenes, teacher, tmp_path / "run")
    assert Command(*arguments, prepare=_stop_in_the_teachers_pass).wait().code == 75
    assert "saw 16 new" in succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1").out
    succeed(*distil(scenes, teacher, tmp_path / "whole"))
    assert "began with" in refusal(*arguments, f"teacher={tmp_path / 'whole'}")
    for gone in ("teacher", "cache"):
        shutil.rmtree(tmp_path / gone)
    succeed(*arguments)
    assert_same_run(tmp_path / "run", tmp_path / "whole")


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path, capsys):
    def cache(folder):
        return FeatureCache(folder, 999, lambda views: 2.0 * np.stack(views), limit=1e9)

    views = [np.full(999, number, np.uint8) for number in range(200)]
    for part in (views[:50], views[50:120], views[120:]):
        (first := cache(tmp_path)).features(part)
        first.save()
    _, middle, largest = sorted(tmp_path.iterdir(), key=lambda file: file.stat().st_size)
    largest.write_bytes(b"")
    middle.write_bytes(middle.read_bytes()[:9000] + b"x" + middle.read_bytes()[9001:])
    for again, missing in ((cache(tmp_path), 80 + 1), (cache(largest / "inside"), 200)):
        assert again.features(views[::-1])[:, 0].tolist() == list(range(398, -1, -2))
        assert again.computed == missing
        again.save()
    assert "Cannot keep" in capsys.readouterr().err


@pytest.mark.slow
def test_a_recipe_follows_the_model_that_it_starts_from(teacher, many, tmp_path):
    def plan(recipe, *settings):
        arguments = [f"config=pretrain/{recipe}", f"data={many}", f"output={tmp_path}/run"]
        return planned(*arguments, *settings).recipe

    odd = shutil.copytree(teacher, tmp_path / "a,b [c] ${d}")
    for recipe, settings, sizes in [
        ("swav_uota_in100", [], [40, 17]),
        ("swav_uota_small", [], [32, 16]),
        ("adapt_uota", ["size=64"], [64]),
    ]:
        complete = plan(recipe, f"model={odd}", *settings)
        found, manifest = complete.settings, complete.manifest
        assert found.data.train.transforms[0].size_crops == sizes
        assert normalization_of(found.data.train.transforms).mean == (0.3, 0.4, 0.5)
        assert found.model.trunk.timm.args["embed_dim"] == 24
    assert (manifest.teacher.size, manifest.teacher.digest) == (40, manifest.start.digest)
    fresh = plan("distil_uota", "model=resnet10t", f"teacher={teacher}")
    assert fresh["MODEL.TRUNK.TIMM.NAME"] == "resnet10t"
    assert fresh["MODEL.HEAD.PARAMS.0.1.dims"] == [512, 24]
    assert not fresh["MODEL.WEIGHTS_INIT.PARAMS_FILE"]
    for recipe, settings, cause in [
        ("distil_uota_small", ["config.TEACHER.MODEL=null"], "such as teacher="),
        ("distil_uota_small", ["teacher=resnet18"], "has no weights"),
        (
            "distil_uota",
            ["model=resnet10t", f"teacher={teacher}", "config.UOTA.CENTER=all"],
            "single view",
        ),
        ("adapt_uota", ["model=resnet18"], "goes on from trained weights"),
    ]:
        with pytest.raises(UsageError, match=cause):
            plan(recipe, *settings)


def _keep_the_rates(task):
    rates = {id(p): group["lr"] for group in task.optimizer.param_groups for p in group["params"]}
    torch.save([rates[id(each)] / task.learning_rate for each in task.base_model.parameters()], "x")


@pytest.mark.slow
def test_the_rate_falls_with_depth_and_with_the_weights_scale(scenes, tmp_path):
    network = timm.create_model("resnet10t", num_classes=0)
    for weight in network.parameters():
        weight.data = 0.05 * torch.randn_like(weight).sign()
    torch.save({"architecture": "resnet10t", "state_dict": network.state_dict()}, tmp_path / "m")
    arguments = ["train", "config=pretrain/adapt_uota", f"data={scenes}", "output=run", "model=m"]
    arguments += ["size=32", "batch=24", "epochs=2", "config.TEACHER.SIZE=32"]
    succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1", cwd=tmp_path)
    (tmp_path / "m").unlink()
    succeed(*arguments, cwd=tmp_path, prepare=before_step(3, _keep_the_rates))
    *trunk, head = torch.load(tmp_path / "x")
    assert head == 1 and trunk == sorted(trunk)
    assert sorted(set(trunk)) == pytest.approx([0.25 * 0.6**n for n in (4, 3, 2, 1, 0)], rel=0.01)


def _spoil(task):
    for weight in task.base_model.trunk.parameters():
        weight.data.zero_()


@pytest.mark.slow
def test_a_run_that_does_harm_says_so_and_keeps_its_start(trained, scenes, tmp_path):
    start = export(trained("swav"), "safetensors", tmp_path / "start")
    arguments = tiny("swav", scenes, tmp_path / "run", f"model={start}", "epochs=2")
    succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1")
    before = evaluate(start, scenes, knn_only=True)["knn_top1"]
    assert "began with" in refusal(*arguments, f"model={trained('moco')}")
    start.unlink()
    out = succeed(*arguments, prepare=before_step(7, _spoil)).out
    assert f"Training did harm: kNN accuracy went from {before:.1f}%" in out
    best, kept = load_backbone(tmp_path / "run"), load_backbone(trained("swav"))
    torch.testing.assert_close(best.state_dict(), kept.state_dict(), rtol=0, atol=0)
    succeed("report", tmp_path / "run", "--images", 8)
    assert "Training did harm" in (tmp_path / "run/report.html").read_text()


@pytest.mark.slow
def test_the_best_epoch_is_kept_by_labels_from_another_folder(teacher, scenes, tmp_path):
    unlabelled = tmp_path / "flat"
    unlabelled.mkdir()
    for number, path in enumerate(scenes.glob("train/*/*.png")):
        shutil.copy(path, unlabelled / f"{number}.png")
    settings = [f"model={teacher}", f"config.HOOKS.KNN.LABELLED={scenes}", "epochs=4", "batch=12"]
    settings.append("config.HOOKS.KNN.EVERY_EPOCHS=1")
    run = tmp_path / "run"
    succeed("train", "config=pretrain/adapt_uota", f"data={unlabelled}", f"output={run}", *settings)
    found = json.loads((run / "comparison.json").read_text())
    curve = [found["start"], *(line["knn_top1"] for line in epochs.read(run))]
    assert (found["best"], found["best_epochs"]) == (max(curve), curve.index(max(curve)))
    start = shutil.copytree(teacher, tmp_path / "start")  # to be resized as a run resizes
    (start / "config.json").write_text(
        (teacher / "config.json").read_text().replace("bicubic", "bilinear")
    )
    rows = evaluate([start, run, run / "model_best.torch"], scenes, knn_only=True, convert=False)
    assert [row["knn_top1"] for row in rows] == [curve[0], curve[-1], max(curve)]
    succeed("report", run, "--images", 8)


@pytest.mark.slow
def test_other_labels_are_not_compared_with_the_start(trained, scenes, tmp_path):
    arguments = tiny("swav", scenes, tmp_path / "run", f"model={trained('swav')}", "epochs=3")
    succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=2")
    other = shutil.copytree(scenes, tmp_path / "other")
    for old, new in (("dots", "x"), ("rings", "dots"), ("x", "rings")):
        (other / "val" / old).rename(other / "val" / new)
    result = succeed(*arguments, f"config.HOOKS.KNN.LABELLED={other}")
    assert "other labelled images" in result.err and "went from" not in result.out
