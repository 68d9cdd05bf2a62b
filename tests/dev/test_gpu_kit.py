"""The kit's own logic. `dev/gpu_check --rehearse` tries its parts."""

import io
import json
import math
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
from gpu_kit import wheels
from gpu_kit.pack import check_size
from gpu_kit.parts import narrowed, read_test_report
from gpu_kit.processes import Failed
from gpu_kit.results import Results
from gpu_kit.runner import Part, run_part
from gpu_kit.setting import Setting
from gpu_kit.training import check_history
from gpu_kit.unpack import extract_images

from tests.support import wait_until
from vissl_uota.errors import UotaError, UsageError

MACHINE = {"gpus": ["A"], "cores": 2, "versions": {"torch": "2"}}


def run(folder, checks, inputs="same", seconds=30, seconds_each=30):
    file = folder / "results.json"
    well = run_part("p", Part(seconds, seconds_each, checks), Results(file, MACHINE, False), inputs)
    return well, json.loads(file.read_text())["parts"]["p"]


def python(code):
    return lambda trial: trial.commands.python("-c", code)


def test_a_failure_keeps_its_output_and_figures_and_costs_no_other_result(tmp_path):
    def fails(trial):
        trial.figures["loss"] = math.nan
        trial.commands.python("-c", "raise SystemExit('the cause')")

    well, found = run(tmp_path, {"fails": fails, "bug": lambda _: {}["key"], "fine": python("")})
    assert not well
    assert [entry["status"] for entry in found.values()] == ["failed", "failed", "passed"]
    assert (found["fails"]["output"], found["fails"]["figures"]) == ("the cause\n", {"loss": "nan"})
    assert "KeyError" in found["bug"]["output"]


def test_a_time_limit_ends_every_process_of_the_check(tmp_path):
    hangs = python(
        "import os, subprocess, time\n"
        "print(subprocess.Popen(['sleep', '600'], preexec_fn=os.setpgrp).pid)\n"
        "time.sleep(600)"
    )
    _, found = run(tmp_path, {"hangs": hangs, "fine": python("")}, seconds_each=1.5)
    assert [entry["status"] for entry in found.values()] == ["timeout", "passed"]
    status = Path("/proc", found["hangs"]["output"].split()[0], "cmdline")

    def ended():
        try:
            return not status.read_bytes()
        except OSError:
            return True

    wait_until(ended, tmp_path / "results.json")


def test_a_second_call_begins_with_what_a_slow_check_left_no_time_for(tmp_path):
    checks = {"slow": python("import time; time.sleep(600)"), "late": lambda _: None}
    assert run(tmp_path, checks, seconds=0.3)[1]["late"]["status"] == "unfinished"
    assert run(tmp_path, checks, seconds=0.3)[1]["late"]["status"] == "passed"


def test_a_passed_check_is_repeated_only_for_other_inputs(tmp_path):
    calls = []
    run(tmp_path, {"first": calls.append})
    _, found = run(tmp_path, {"second": calls.append})
    assert list(found) == ["first", "second"]
    run(tmp_path, {"first": calls.append})
    assert len(calls) == 2
    run(tmp_path, {"first": calls.append}, inputs="changed")
    assert len(calls) == 3


def test_results_of_another_machine_or_a_rehearsal_are_not_mixed_in(tmp_path):
    file = tmp_path / "results.json"
    Results(file, MACHINE, False)
    with pytest.raises(UsageError, match=r"gpus was \['A'\] and is \['B'\]"):
        Results(file, {**MACHINE, "gpus": ["B"]}, False)
    with pytest.raises(UsageError, match="rehearsal was False"):
        Results(file, MACHINE, True)


@pytest.mark.parametrize(
    "last, complaint",
    [
        ({"loss": math.inf, "weight_histogram": []}, "not finite"),
        ({"uota_active": False}, "not on"),
        ({}, "not on"),
        ({"epoch": 0}, "each of its 2 epochs"),
    ],
)
def test_a_run_must_be_finite_and_weighted(last, complaint):
    first = {"epoch": 0, "loss": 1.0, "weight_ess": 1.0, "uota_active": False}
    second = {**first, "epoch": 1, "uota_active": True}
    check_history([first, {**second, "weight_histogram": []}], length=2, switch=1)
    with pytest.raises(Failed, match=complaint):
        check_history([first, {**second, **last}], length=2, switch=1)


def test_each_failed_test_has_its_own_text(tmp_path):
    (tmp_path / "report.xml").write_text(
        '<testsuites><testsuite><testcase classname="m" name="a"/><testcase/>'
        '<testcase classname="m" name="b"><failure>why</failure></testcase>'
        '<testcase classname="m" name="c"><skipped message="no GPU"/></testcase>'
        "</testsuite></testsuites>"
    )
    assert read_test_report(tmp_path / "report.xml") == {
        **{"passed": 1, "failed": 1, "skipped": 1},
        **{"failures": {"m.b": "why"}, "reasons_to_skip": {"no GPU": 1}},
    }


def test_wheels_follow_the_requirements_of_the_other_machine(tmp_path):
    needs = {
        "top": ["torch", "Deep[fast]", "old; python_version < '3.12'", "docs; extra == 'docs'"],
        "deep": ["top", "faster; extra == 'fast'", "new; python_version == '3.12'"],
    }

    def fetch(requirement):
        name = requirement.name.lower()
        with zipfile.ZipFile(tmp_path / f"{name}-1.0-py3-none-any.whl", "x") as wheel:
            lines = (f"Requires-Dist: {line}\n" for line in needs.get(name, ()))
            wheel.writestr(f"{name}-1.0.dist-info/METADATA", "".join(lines))
        return Path(wheel.filename)

    names = {wheel.name.partition("-")[0] for wheel in wheels.collect(["top", "numpy"], fetch)}
    assert names == {"top", "deep", "faster", "new"}
    with pytest.raises(UotaError, match=r"other>=2 is needed, and the kit has 1\.0"):
        wheels.collect(["other", "other>=2"], fetch)


def test_the_size_counts_the_kit_and_what_git_does_not_ignore(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    (tmp_path / "kit").mkdir()
    (tmp_path / ".gitignore").write_text("kit\nrun\n")
    for name in ("kit/wheel", "code", "run"):
        (tmp_path / name).write_bytes(bytes(2**20))
    assert "together 2.0 MiB, under the 3" in check_size(tmp_path, tmp_path / "kit", 3 * 2**20)
    with pytest.raises(UotaError, match="over the 2"):
        check_size(tmp_path, tmp_path / "kit", 2 * 2**20)


def test_the_archive_must_hold_train_and_val(tmp_path):
    def archive(*names):
        with tarfile.open(tmp_path / "data.tar", "w:gz") as content:
            for name in names:
                content.addfile(tarfile.TarInfo(name), io.BytesIO())
        return tmp_path / "data.tar"

    whole = archive("set/train/a/1.jpg", "set/val/a/2.jpg")
    assert extract_images(whole, tmp_path / "out") == tmp_path / "out/set"
    with pytest.raises(UsageError, match="must hold train/ and val/"):
        extract_images(archive("set/train/a/1.jpg"), tmp_path / "out")


def test_a_sample_has_the_same_classes_in_both_splits(tmp_path):
    for split in ("train", "val"):
        for name, count in {"a": 9, "b": 1, "c": 2}.items():
            (tmp_path / split / name).mkdir(parents=True)
            for number in range(count):
                (tmp_path / split / name / f"{number}.jpg").touch()
    sample = Setting(MACHINE, False, None, tmp_path, tmp_path / "scratch").sample(train=4, val=2)
    found = sorted(str(file.relative_to(sample).parent) for file in sample.rglob("*.jpg"))
    assert found == ["train/a", "train/a", "train/a", "train/b", "val/a", "val/b"]


def test_checks_are_chosen_by_name_in_every_part():
    known = {"p": Part(9, 3, {"a": min, "b": max}), "q": Part(8, 2, {"b": abs})}
    assert narrowed(known, None) == known
    assert narrowed(known, ["b"]) == {"p": Part(9, 3, {"b": max}), "q": known["q"]}
    with pytest.raises(UsageError, match="no check c"):
        narrowed(known, ["a", "c"])
