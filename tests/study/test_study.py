"""Whole studies of tiny runs."""

import json
import os
import shutil
import signal
import sys

import numpy as np
import pytest
import torch
import yaml
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torchvision import transforms as T
from torchvision.datasets import ImageFolder

from tests.support import (
    Command,
    assert_same_run,
    on_cluster,
    refusal,
    succeed,
    tiny,
    wait_until,
    write_boxes,
)
from vissl_uota import load_backbone
from vissl_uota.arbitration.estimators import UotaSettings
from vissl_uota.errors import UsageError
from vissl_uota.locations import CONFIGS
from vissl_uota.runs import epochs
from vissl_uota.study.arms import STEERED, WEIGHTING, chosen_arms, overrides_of
from vissl_uota.study.design import design_study
from vissl_uota.study.ledger import Ledger
from vissl_uota.study.results import Key, add_result, read_results

FOREIGN = ("--foreign-rate", "0.25", "--seeds", "0")
SEED = "seed0_foreign0.25"
ARMS = ("--arm", "recipe", "", "--jobs", "2")


def study(scenes, output, *more):
    return ["study", *tiny("swav", scenes, output)[1:], *more]


@pytest.fixture(scope="module")
def finished(scenes, made_once):
    def run(folder):
        (folder / "console.txt").write_text(succeed(*study(scenes, folder, *FOREIGN, *ARMS)).out)

    return made_once("study", run)


@pytest.mark.slow
def test_an_arm_is_the_run_that_it_would_have_been_alone(finished, trained, scenes):
    alone = trained("swav", "config.DATA.FOREIGN_RATE=0.25")
    assert_same_run(finished / SEED / "recipe", alone)
    scores = json.loads(succeed("eval", alone, "--data", scenes, "--json").out)
    row = read_results(finished / "results.csv")[Key("recipe", 0, 0.25)]
    assert row == {name: scores[name] for name in ("knn_top1", "linear_top1")}


@pytest.mark.slow
def test_each_arm_does_what_its_name_says(finished):
    history = {arm: epochs.read(finished / SEED / arm) for arm in WEIGHTING}
    assert all(lines[:2] == epochs.read(finished / SEED / "warmup") for lines in history.values())
    last = {arm: lines[-1] for arm, lines in history.items()}
    assert len({line["loss"] for line in last.values()}) == len(WEIGHTING)
    for arm in WEIGHTING[1:]:
        assert last[arm]["lr"] == pytest.approx(2 * last["baseline"]["lr"])
    assert last["control"]["weight_ess"] == 1 and last["control"]["foreign_auroc"] == 0.5
    assert last["oracle"]["weight_ess"] == pytest.approx(5 / 6)  # a quarter of four views in six
    assert last["oracle"]["foreign_auroc"] == 1
    assert last["uota_robust"]["weight_ess"] < last["by_size"]["weight_ess"] < 1
    assert len(set(last["by_size"]["weight_by_view"])) == 2
    assert last["by_size"]["foreign_auroc"] == 0.5
    assert "tau 175" in (finished / SEED / "uota.txt").read_text()
    assert "uota_robust - by_size" in (finished / "console.txt").read_text()


@pytest.mark.slow
def test_a_stopped_study_goes_on_to_the_same_rows(finished, scenes, tmp_path):
    arguments = study(scenes, tmp_path, *FOREIGN, "--arms", "uota_robust")
    for run, number in (("warmup", signal.SIGINT), ("uota_robust", signal.SIGTERM)):
        command, log = Command(*arguments), tmp_path / SEED / f"{run}.txt"
        command.wait_until(lambda log=log: log.exists() and "loss" in log.read_text())
        os.killpg(command.process.pid, number)
        result = command.wait()
        assert result.code == 75 and "same command" in result.err
    succeed(*arguments)
    assert_same_run(tmp_path / SEED / "uota_robust", finished / SEED / "uota_robust")
    rows = read_results(tmp_path / "results.csv")
    assert len(rows) == 1 and rows.items() <= read_results(finished / "results.csv").items()


@pytest.mark.slow
def test_steered_arms_are_their_own_runs_and_meet_their_controls(
    scenes, trained, teacher, tmp_path
):
    boxes = write_boxes(tmp_path / "boxes.json", scenes / "train", [0, 0, 40, 40])
    sources = [f"teacher={teacher}", f"config.UOTA.BOXES={boxes}"]
    arguments = study(scenes, tmp_path, *sources, "--seeds", "0", "--jobs", "2", "--arms")
    result = succeed(*arguments, ",".join(["unsteered", *STEERED]))
    assert "no effect" not in result.err
    assert "steer_boxes - unsteered" in result.out and "steer_teacher - steer_center" in result.out
    assert_same_run(tmp_path / "seed0/unsteered", trained("swav"))
    alone = trained("swav", "config.UOTA.STEER=0.8", sources[0])
    assert_same_run(tmp_path / "seed0/steer_teacher", alone)
    assert len({epochs.read(tmp_path / "seed0" / arm)[0]["loss"] for arm in STEERED}) == 3
    write_boxes(boxes, scenes / "train", [9, 9, 40, 40])
    assert "another arm called steer_boxes" in refusal(*arguments, "steer_boxes")


def test_a_typed_share_steers_no_weighting_arm():
    steering = UotaSettings(STEER=0.5)
    for arm, share in [("control", 0.0), ("uota", 0.0), ("steer_center", 0.5)]:
        assert f"config.UOTA.STEER={share}" in overrides_of(arm, steering, 64, {"UOTA.STEER"})


@pytest.fixture
def moved(finished, tmp_path):
    """The finished study's CSV and its record, without the runs."""
    shutil.copy(finished / "results.yaml", tmp_path / "kept.yaml")
    return shutil.copy(finished / "results.csv", tmp_path / "kept.csv")


@pytest.mark.slow
def test_the_csv_alone_says_what_is_done_and_a_failure_stops_no_other_arm(scenes, moved, tmp_path):
    arms = ["--arm", "wild", "config.UOTA.LR_FACTOR=1e30", "--arm", "mild", "config.UOTA.TAU=9"]
    result = Command(*study(scenes, tmp_path / "runs", *FOREIGN, "--csv", moved, *arms)).wait()
    assert result.code == 1 and f"did not finish: {SEED}/wild." in result.err
    assert "The loss is nan" in result.err
    ran = {each.name for each in (tmp_path / "runs" / SEED).iterdir() if each.is_dir()}
    assert ran == {"warmup", "wild", "mild"}
    assert {key.arm for key in read_results(moved)} == {*WEIGHTING, "recipe", "mild"}


@pytest.fixture
def design(scenes, tmp_path):
    def make(*settings, arms=(), own=(), rate=0.0, csv=None, method="swav", output=None):
        arguments = tiny(method, scenes, output or tmp_path / "runs", *settings)[1:]
        return design_study(arguments, chosen_arms(arms, own, rate), rate, csv)

    return make


@pytest.mark.slow
def test_other_settings_do_not_mix_with_earlier_rows_or_runs(design, finished, moved, tmp_path):
    before = moved.with_suffix(".yaml").read_bytes()
    with pytest.raises(UsageError, match="num_epochs: was 4, is now 6"):
        design("config.OPTIMIZER.num_epochs=6", arms=["uota"], csv=moved)
    with pytest.raises(UsageError, match="another arm called recipe"):
        design(own=[("recipe", "config.UOTA.LR_FACTOR=3")], csv=moved)
    with pytest.raises(UsageError, match="global batch: was 12, is now 8"):
        batch = "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=8"
        design(batch, arms=["uota"], csv=tmp_path / "new.csv", output=finished)
    assert moved.with_suffix(".yaml").read_bytes() == before


@pytest.mark.slow
def test_what_is_no_setting_of_the_recipe_also_tells_studies_apart(
    design, moved, scenes, trained, tmp_path
):
    start = f"config.MODEL.WEIGHTS_INIT.PARAMS_FILE={trained('swav')}"
    with pytest.raises(UsageError, match="starting weights: was the default"):
        design(start, arms=["uota"], csv=moved)
    with pytest.raises(UsageError, match="VIEW_PIPELINE"):
        design("config.DATA.VIEW_PIPELINE=vissl", arms=["uota"], csv=moved)
    copy = shutil.copytree(scenes, tmp_path / "copy")
    assert not design(f"data={copy}", arms=["uota"], rate=0.25, csv=moved).jobs([0])
    shutil.copy(*sorted(copy.glob("val/*/*"))[:2])
    with pytest.raises(UsageError, match="val images"):
        design(f"data={copy}", arms=["uota"], csv=moved)


@pytest.mark.slow
def test_rows_without_their_record_count_with_a_warning(design, moved, capsys):
    moved.with_suffix(".yaml").unlink()
    assert not design(arms=["uota"], rate=0.25, csv=moved).jobs([0])
    assert "cannot be checked" in capsys.readouterr().err


@pytest.mark.slow
def test_a_study_of_version_0_1_goes_on_scoring_central_crops(design, finished, scenes, tmp_path):
    stored = yaml.safe_load((finished / "results.yaml").read_text())
    for added in ("hits", "format_version", "scored_on", "command"):
        del stored[added]
    (tmp_path / "old.yaml").write_text(yaml.safe_dump(stored))
    (job,) = design(arms=["uota"], rate=0.25, csv=tmp_path / "old.csv", output=finished).jobs([0])
    job.record()
    network, statistics = load_backbone(job.folder), (IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)
    with Image.open(min(scenes.glob("val/*/*"))) as image:
        cut = T.CenterCrop(round(image.width * 224 / 256))
    size = network.pretrained_cfg["input_size"][-1]
    view = T.Compose([cut, T.Resize(size), T.ToTensor(), T.Normalize(*statistics)])
    train, val = (ImageFolder(scenes / split, view) for split in ("train", "val"))
    bank, queries = (network(torch.stack([x for x, _ in each])).detach() for each in (train, val))
    knn = KNeighborsClassifier(20, metric="cosine", weights=lambda far: np.exp((1 - far) / 0.07))
    expected = knn.fit(bank, train.targets).predict(queries) == val.targets
    hits = Ledger(tmp_path / "old.csv").read().hits_of(job.key, "knn_top1")
    assert hits.tolist() == expected.tolist()


@pytest.mark.slow
def test_an_arm_adds_no_row_to_a_csv_that_another_study_has_taken(design, finished, tmp_path):
    csv = tmp_path / "shared.csv"
    (job,) = design(arms=["uota"], rate=0.25, csv=csv, output=finished).jobs([0])
    design("config.OPTIMIZER.num_epochs=6", arms=["uota"], csv=csv)
    add_result(csv, Key("uota", 1, 0.0), {"knn_top1": 1, "linear_top1": 1})
    with pytest.raises(UsageError, match="num_epochs: was 6, is now 4"):
        job.record()
    assert len(read_results(csv)) == 1


def test_a_recipe_file_of_ones_own_leaves_the_authors_arm_theirs(design, tmp_path):
    recipe = shutil.copy(CONFIGS / "config/pretrain/swav_uota_small.yaml", tmp_path)
    for typed, tau in (([], 175), (["config.UOTA.TAU=9"], 9)):
        recipes = design(f"config={recipe}", *typed, arms=["uota"]).recipes
        assert recipes["uota"]["UOTA.TAU"] == tau


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ([], {"arms": ["robust"]}, "Did you mean uota_robust"),
        ([], {"arms": ["oracle"]}, "foreign rate above 0"),
        ([], {"own": [("../up", "")]}, "cannot be called"),
        ([], {"own": [("uota", "")]}, "cannot be called"),
        ([], {"own": [("a", "data=/other")]}, "only config.KEY=VALUE"),
        ([], {"own": [("a", "config.UOTA.TAO=1")]}, "In the arm a: There is no setting"),
        ([], {"own": [("a", "config.UOTA.WARMUP_EPOCHS=1")]}, "same for all arms"),
        ([], {"own": [("a", "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=8")]}, "same for all arms"),
        ([], {"own": [("a", "config.MODEL.WEIGHTS_INIT.PARAMS_FILE=a")]}, "same for all arms"),
        (["config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=9999"], {"arms": ["uota"]}, "than one batch"),
        ([], {"own": [("a", "config.OPTIMIZER.num_epochs=9")]}, "The arm a goes on from"),
        ([], {"arms": ["uota"], "rate": 0.2, "method": "byol"}, "multi-crop recipe"),
        (["config.SEED_VALUE=3"], {"arms": ["uota"]}, "Use --seeds"),
        (["config.UOTA.WARMUP_EPOCHS=4"], {"arms": ["uota"]}, "leaves the arms none"),
    ],
)
def test_a_bad_study_is_refused_before_anything_is_written(
    design, tmp_path, settings, options, cause
):
    with pytest.raises(UsageError, match=cause):
        design(*settings, **options)
    assert not list(tmp_path.iterdir())


def test_settings_may_follow_flags(scenes, tmp_path):
    arguments = study(scenes, tmp_path, "--seeds", "0", f"data={min(scenes.glob('val/*'))}")
    assert "has no labels" in refusal(*arguments)


def test_unlabelled_images_fill_the_batch_and_tell_studies_apart(design, scenes, tmp_path):
    images, labels = sorted(scenes.glob("train/*/*")), tmp_path / "labels.csv"
    rows = [f"{each},{each.parent.name if n % 8 < 2 else ''}" for n, each in enumerate(images)]
    labels.write_text("\n".join(["path,label", *rows]))
    study = design(f"data={labels}", arms=["uota"])
    add_result(study.csv, Key("uota", 0, 0.0), {"knn_top1": 1, "linear_top1": 1})
    labels.write_text("\n".join(["path,label", *rows[:-1]]))
    with pytest.raises(UsageError, match="unlabelled images: was 36"):
        design(f"data={labels}", arms=["uota"])


def test_slurm_jobs_give_the_same_run_and_are_submitted_once(cluster, finished, scenes, tmp_path):
    slurm = ["config.SLURM.USE_SLURM=true", "config.SLURM.PARTITION=cpu"]
    arguments = study(scenes, tmp_path, *slurm, *FOREIGN, "--arms", "uota_robust")

    def submit():
        result = on_cluster(sys.executable, "-m", "vissl_uota", *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    on_cluster("scontrol", "update", "PartitionName=cpu", "State=DOWN")
    try:
        assert submit().count("submitted job") == 2
        assert submit().count("already in the queue") == 2
    finally:
        on_cluster("scontrol", "update", "PartitionName=cpu", "State=UP")
    run = tmp_path / SEED / "uota_robust"
    wait_until(lambda: not on_cluster("squeue", "--noheader").stdout, run / "log.txt")
    assert_same_run(run, finished / SEED / "uota_robust")
    assert list(read_results(tmp_path / "results.csv")) == [Key("uota_robust", 0, 0.25)]
