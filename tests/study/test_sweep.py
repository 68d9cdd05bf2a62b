"""Sweeps: a study at each value of one setting."""

import csv
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

import vissl_uota as uota
from tests.support import assert_same_run, on_cluster, refusal, succeed, tiny, wait_until
from vissl_uota.cli import main
from vissl_uota.config.compose import compose_recipe
from vissl_uota.errors import UsageError
from vissl_uota.study import running
from vissl_uota.study.findings import Outcome
from vissl_uota.study.ledger import Ledger
from vissl_uota.study.results import Key, add_result, read_results
from vissl_uota.study.sweep import SweepRecord
from vissl_uota.study.sweep_summary import draw
from vissl_uota.study.swept import Swept

CROPS = "config.DATA.TRAIN.TRANSFORMS.0"
SWEEP = ("--sweep", "min_crop=0.25,0.01", "--arms", "control", "--arm", "recipe", "")


def study(scenes, output, *more):
    return ["study", *tiny("swav", scenes, output)[1:], *map(str, more)]


@pytest.fixture(scope="module")
def finished(scenes, made_once):
    def run(folder):
        succeed(*study(scenes, folder, *SWEEP, "--seeds", "0", "--jobs", "2"))

    return made_once("sweep", run)


@pytest.fixture
def planned(monkeypatch):
    """The jobs of each command, which are not run."""
    jobs = []
    monkeypatch.setattr(running, "run_here", lambda work, _: jobs.extend(work) or [])
    monkeypatch.setattr(running, "summarize_sweep", lambda *_: None)
    return jobs


@pytest.mark.slow
def test_each_value_is_the_run_that_it_would_have_been_alone(finished, trained):
    assert_same_run(finished / "min_crop=0.25/seed0/recipe", trained("swav"))
    alone = trained("swav", f"{CROPS}.crop_scales=[[0.01,1.0],[0.08,0.3]]")
    assert_same_run(finished / "min_crop=0.01/seed0/recipe", alone)
    rows = list(csv.DictReader((finished / "sweep.csv").read_text().splitlines()))
    assert [row["value"] for row in rows] == ["0.01", "0.01", "0.25", "0.25"]
    for row in rows:
        own = read_results(finished / f"min_crop={row['value']}/results.csv")
        assert own[Key(row["arm"], 0, 0.0)]["knn_top1"] == float(row["knn_top1"])


@pytest.mark.slow
def test_the_results_alone_continue_a_sweep_seed_by_seed(finished, scenes, planned, tmp_path):
    moved = shutil.copytree(finished, tmp_path / "moved", ignore=shutil.ignore_patterns("seed*"))
    main(study(scenes, moved, *SWEEP[2:], "--sweep", "min_crop=0.010,0.5", "--seeds", "0-1"))
    warmups = [job.title for job in planned if job.folder.name == "warmup"]
    assert warmups == [
        f"min_crop={each}/warmup" for each in ("0.5/seed0", "0.01/seed1", "0.5/seed1")
    ]
    assert list(SweepRecord.read(moved).values.values()) == [0.25, 0.01, 0.5]


@pytest.mark.slow
def test_a_new_value_needs_the_settings_of_the_others(finished, scenes, planned, tmp_path):
    moved = shutil.copytree(finished, tmp_path / "moved", ignore=shutil.ignore_patterns("seed*"))
    forgetful = [each for each in study(scenes, moved) if "num_epochs" not in each]
    main([*forgetful, *SWEEP, "--seeds", "1"])
    assert {job.recipe["OPTIMIZER.num_epochs"] for job in planned} == {4}
    assert "num_epochs: was 4, is now 40" in refusal(*forgetful, "--sweep", "min_crop=0.5")
    assert "holds a sweep of min_crop" in refusal(*study(scenes, moved, "--sweep", "views=4,6"))
    assert not (moved / "min_crop=0.5").exists()


@pytest.mark.slow
def test_a_new_value_needs_the_weighting_of_the_others(finished, scenes, planned, tmp_path):
    moved = shutil.copytree(finished, tmp_path / "moved", ignore=shutil.ignore_patterns("seed*"))
    forgetful = [each for each in study(scenes, moved) if "LR_FACTOR" not in each]
    # The baseline has no jump, but arms that are added later would take the new value's settings.
    said = refusal(*forgetful, "--sweep", "min_crop=0.5", "--arms", "baseline")
    assert "UOTA.LR_FACTOR: was 2.0, is now the default" in said
    (moved / "min_crop=0.25/results.yaml").unlink()
    assert "LR_FACTOR" in refusal(*forgetful, "--sweep", "min_crop=0.5", "--arms", "baseline")


@pytest.mark.slow
def test_an_arm_is_the_same_at_all_values(finished, scenes, planned, tmp_path):
    moved = shutil.copytree(finished, tmp_path / "moved", ignore=shutil.ignore_patterns("seed*"))

    def sharp(value, tau):
        arm = ["--arms", "", "--arm", "sharp", f"config.UOTA.TAU={tau}"]
        return study(scenes, moved, "--sweep", f"min_crop={value}", *arm)

    main(sharp(0.01, 9))
    write_rows(moved / "min_crop=0.01/results.csv", sharp=[50])
    for value in (0.25, 0.5):
        assert "UOTA.TAU: was 9, is now 8" in refusal(*sharp(value, 8))
        main(sharp(value, 9))


@pytest.mark.slow
def test_a_script_without_a_guard_sweeps_data_without_a_val_split(scenes, tmp_path):
    _, config, _, _, *overrides = tiny("swav", scenes, tmp_path)
    (tmp_path / "script.py").write_text(
        "import json, numpy, vissl_uota as uota\n"
        "open('ran', 'a').write('x')\n"
        f"found = uota.study({config.removeprefix('config=')!r}, data={str(scenes / 'train')!r},\n"
        f"    output='s', overrides={overrides!r}, seeds=range(1), arms=['control'],\n"
        "    own_arms={'sharp': {'UOTA.TAU': 9}}, sweep={'views': numpy.array([3])})\n"
        "json.dump(found, open('found.json', 'w'))\n"
    )
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True)
    assert (tmp_path / "ran").read_text() == "x"
    found = json.loads((tmp_path / "found.json").read_text())
    assert found == uota.study(output=tmp_path / "s")
    run = uota.Run(tmp_path / "s/views=3/seed0/sharp")
    assert len(run.epochs[-1]["weight_by_view"]) == 3
    scores, sharp = uota.evaluate(run, scenes / "train", convert=False), found["means"][1]
    assert (sharp["value"], sharp["arm"], sharp["knn_top1"]) == (3, "sharp", scores["knn_top1"])
    record = Ledger(tmp_path / "s/views=3/results.csv").read()
    hits = record.hits_of(Key("sharp", 0, 0.0), "knn_top1")
    assert len(hits) == len(list(scenes.glob("train/*/*")))
    assert 100 * hits.mean() == pytest.approx(scores["knn_top1"], abs=0.01)


def test_slurm_runs_a_sweep(cluster, finished, scenes, tmp_path):
    slurm = ["config.SLURM.USE_SLURM=true", "config.SLURM.PARTITION=cpu"]
    arguments = study(scenes, tmp_path, *slurm, *SWEEP[:4], "--seeds", "0")
    result = on_cluster(sys.executable, "-m", "vissl_uota", *arguments)
    assert result.stdout.count("submitted job") == 4, result.stderr
    runs = [f"min_crop={value}/seed0/control" for value in (0.25, 0.01)]
    wait_until(
        lambda: not on_cluster("squeue", "--noheader").stdout, tmp_path / runs[1] / "log.txt"
    )
    for run in runs:
        assert_same_run(tmp_path / run, finished / run)
    assert len(uota.study(output=tmp_path)["means"]) == 2


@pytest.mark.parametrize(
    ("sweep", "key", "expected"),
    [
        ("views=2,8", f"{CROPS}.num_crops", [[2, 0], [2, 6]]),
        (f"{CROPS}.num_crops=[2,1],[3,3]", f"{CROPS}.num_crops", [[2, 1], [3, 3]]),
        ("size=16,64,16", f"{CROPS}.size_crops", [[16, 8], [64, 32]]),
        ("epochs=range(2,7,2)", "config.OPTIMIZER.num_epochs", [2, 4, 6]),
        ("model=timm/resnet18,'a,b'", "config.START.MODEL", ["timm/resnet18", "a,b"]),
        ("config.UOTA.TAU=range(0.1,0.35,0.1)", "config.UOTA.TAU", [0.1, 0.2, 0.3]),
        ("config.UOTA.TAU=inf", "config.UOTA.TAU", [np.inf]),
        ({"UOTA.CENTER": ("all", 2)}, "config.UOTA.CENTER", ["all", 2]),
    ],
)
def test_a_value_reaches_its_setting(sweep, key, expected):
    swept, recipe = Swept.of(sweep), ["config=pretrain/swav_uota_small"]
    each = (swept.overrides(value, compose_recipe(recipe)) for value in swept.values)
    assert [
        compose_recipe([*recipe, *own])[key.removeprefix("config.")] for own in each
    ] == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--sweep", "mincrop=0.1,0.2"], "Did you mean min_crop"),
        (["--sweep", "min_crop"], "as KEY=A,B,C"),
        (["--sweep", "min_crop="], "no value"),
        (["--sweep", "min_crop=0.1,8"], "With min_crop=8: "),
        (["--sweep", "views=4,1"], "2 or more"),
        (["--sweep", "epochs=4,6"], "both set and swept"),
        (["--sweep", "config.SEED_VALUE=1,2"], "Use --seeds"),
        (["--sweep", "config.LOG_FREQUENCY=1,2"], "would train alike"),
        (["--sweep", "views=4,6", "--csv", "a.csv"], "takes no --csv"),
        (["--sweep", "views=4,6", "--sweep", "size=8,16"], "one setting"),
        (["--sweep", "views=4,6", "--detect", "0"], "above 0 points"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_written(scenes, tmp_path, options, cause):
    assert cause in refusal(*study(scenes, tmp_path / "s", "--arms", "control", *options))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sweep": {"views": 4}}, "a list of values"),
        ({"sweep": {"views": [4], "size": [8]}}, "one setting"),
        ({"seeds": 5}, "range"),
        ({"seeds": []}, "at least one seed"),
    ],
)
def test_a_bad_call_is_refused(scenes, tmp_path, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        uota.study("pretrain/swav_uota_small", data=scenes, output=tmp_path, **arguments)


def test_values_that_are_spelt_alike_get_folders_of_their_own(scenes, planned, tmp_path):
    values = "config.UOTA.CENTER=all,2"
    succeed(*study(scenes, tmp_path, "--arm", "a", "", "--arms", "", "--sweep", values))
    assert list(SweepRecord.read(tmp_path).values) == ["CENTER=all", "CENTER=2"]
    SweepRecord(setting="config.UOTA.CENTER", values={"CENTER=CLEAN": "other"}).add_to(tmp_path)
    succeed(*study(scenes, tmp_path, "--arms", "control", "--sweep", "config.UOTA.CENTER=clean"))
    assert SweepRecord.read(tmp_path).values["CENTER=clean_"] == "clean"


def write_rows(file, **accuracies):
    for arm, each in accuracies.items():
        for seed, value in enumerate(each):
            add_result(file, Key(arm, seed, 0.0), {"knn_top1": value, "linear_top1": value})
    return file


def test_what_holds_for_all_values_is_said_once(scenes, planned, tmp_path, capsys):
    data = shutil.copytree(scenes / "train", tmp_path / "data")
    (data / "notes.md").touch()
    for output in ("first", "second"):
        main(study(data, tmp_path / output, *SWEEP))
        notes = " ".join(capsys.readouterr().err.split())
        assert notes.count("Passed over") == notes.count("scored by cross-validation") == 1


def test_the_luck_of_an_arms_seeds_is_not_drawn_as_a_gain(tmp_path):
    file = write_rows(tmp_path / "a.csv", control=[60, 62, 40], uota=[59, 61])
    above, below = Figure().subplots(2)
    draw(above, below, {"0.1": Outcome.all_in(file)[0]}, "knn_top1")
    assert {line.get_label(): line.get_ydata()[0] for line in above.lines} == {
        "control": 54,
        "uota": 53,
    }
    assert below.lines[0].get_ydata()[0] == -1


@pytest.mark.parametrize(("seeds", "mark"), [(1, "x"), (2, "o")])
def test_a_gain_without_an_interval_has_another_mark(tmp_path, seeds, mark):
    file = write_rows(tmp_path / "a.csv", control=[60, 62], uota=[59, 63][:seeds])
    above, below = Figure().subplots(2)
    draw(above, below, {"0.1": Outcome.all_in(file)[0]}, "knn_top1")
    assert below.lines[0].get_marker() == mark


def test_values_stay_text_in_the_csv_and_the_plot(tmp_path):
    SweepRecord(setting="model", values={"a": "=cmd()", "b": "$\\x$"}).add_to(tmp_path)
    for name in "ab":
        write_rows(tmp_path / name / "results.csv", control=[1, 2], uota=[2, 4])
    said = [
        " ".join(line.split()) for line in succeed("study", f"output={tmp_path}").out.split("\n")
    ]
    assert "$\\x$ uota 2 3.00 3.00" in said
    assert "\n'=cmd(),control,0," in (tmp_path / "sweep.csv").read_text()
    assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")


def test_a_study_and_a_sweep_cannot_share_a_folder(scenes, planned, tmp_path):
    SweepRecord(setting="min_crop").add_to(tmp_path / "sweep")
    with pytest.raises(UsageError, match="holds a sweep"):
        uota.study("pretrain/swav_uota_small", data=scenes, output=tmp_path / "sweep", batch=8)
    assert not (tmp_path / "sweep/results.yaml").exists()
    write_rows(tmp_path / "results.csv", control=[1])
    with pytest.raises(UsageError, match="holds a study"):
        uota.study(
            "pretrain/swav_uota_small", data=scenes, output=tmp_path, batch=8, sweep={"views": [4]}
        )


@pytest.mark.parametrize("option", [["--seeds", "3-5"], ["--sweep", "views=4"], ["--arms", "uota"]])
def test_more_runs_need_the_recipe(tmp_path, option):
    write_rows(tmp_path / "results.csv", control=[1])
    assert "give config= and data=" in refusal("study", f"output={tmp_path}", *option)


def test_rows_that_the_record_does_not_list_are_not_dropped_silently(tmp_path):
    SweepRecord(setting="views", values={"views=4": 4}).add_to(tmp_path)
    for name in ("views=4", "views=6"):
        write_rows(tmp_path / name / "results.csv", control=[1])
    said = succeed("study", f"output={tmp_path}").err
    assert "views=6" in said
    assert "views=4" not in said


@pytest.mark.parametrize("text", ["", "- a list\n", "learning_rate: [0.1, 0.2]\n"])
def test_another_file_of_the_records_name_is_refused_and_kept(scenes, tmp_path, text):
    (file := tmp_path / "sweep.yaml").write_text(text)
    assert f"{file} is not a sweep's record" in refusal(*study(scenes, tmp_path, *SWEEP))
    assert file.read_text() == text
