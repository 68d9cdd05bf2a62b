"""The parts of `dev/gpu_check`. Each ends within ten minutes, the kit's set-up included."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from gpu_kit import training
from gpu_kit.layout import ROOT
from gpu_kit.processes import Failed, Skipped, last_json
from gpu_kit.runner import Part, Trial
from gpu_kit.setting import Setting
from vissl_uota.errors import UsageError

NAMES = ("tests", "recipes", "resume", "step", "compile", "imagenette")


def parts(setting: Setting) -> dict[str, Part]:
    def each(check: Any, *names: str) -> dict[str, Any]:
        return {name: partial(check, setting, name) for name in names}

    recipes = sorted(file.stem for file in (ROOT / "configs/config/pretrain").glob("*.yaml"))
    steps = each(_step, "vissl", "lightly", "opencv", "device")
    return {
        "tests": Part(540, 540, {"cuda": partial(_cuda_tests, setting)}),
        "recipes": Part(540, 180, each(training.recipe, *recipes)),
        "resume": Part(540, 270, each(training.resume, "swav_uota_8crop", "moco_uota_in100")),
        "step": Part(540, 180, {**steps, "loss": _loss}),
        "compile": Part(540, 400, each(_step, "opencv_compiled", "device_compiled")),
        "imagenette": Part(540, 540, {"resnet18": partial(training.imagenette, setting)}),
    }


def narrowed(parts: dict[str, Part], checks: Sequence[str] | None) -> dict[str, Part]:
    known = [name for part in parts.values() for name in part.checks]
    if unknown := [name for name in checks or () if name not in known]:
        raise UsageError(f"There is no check {unknown[0]}. Choose from {', '.join(known)}.")
    return {
        name: replace(part, checks={c: part.checks[c] for c in checks or known if c in part.checks})
        for name, part in parts.items()
    }


def _cuda_tests(setting: Setting, trial: Trial) -> None:
    """Without a GPU they all skip, which still shows that every test file imports."""
    report = trial.folder / "tests.xml"
    options = ["-m", "cuda", "-v", "--tb=short", "-p", "no:cacheprovider", f"--junitxml={report}"]
    try:
        trial.commands.python("-m", "pytest", *options, "--continue-on-collection-errors")
    finally:
        trial.figures.update(read_test_report(report) if report.exists() else {})
    if not trial.figures["passed"] and not setting.rehearsal:
        raise Failed("Every test was skipped.")


def read_test_report(report: Path) -> dict[str, Any]:
    """The counts, and the end of each failure's text: one tail would hold only the last few."""
    counts, failures, skips = Counter(passed=0, failed=0, skipped=0), {}, Counter()
    for case in ElementTree.parse(report).iterfind(".//testcase[@name]"):
        if problems := [*case.iter("failure"), *case.iter("error")]:
            counts["failed"] += 1
            name = f"{case.get('classname')}.{case.get('name')}"
            failures[name] = (problems[0].text or "")[-3000:]
        elif (skip := case.find("skipped")) is not None:
            counts["skipped"] += 1
            skips[skip.get("message")] += 1
        else:
            counts["passed"] += 1
    return {**counts, "failures": failures, "reasons_to_skip": dict(skips)}


def _step(setting: Setting, contender: str, trial: Trial) -> None:
    if contender == "lightly" and "lightly" not in setting.machine["versions"]:
        raise Skipped("lightly is not installed.")
    options = ["--data", setting.photographs] if setting.photographs else []
    _benchmark(trial, "step", "--only", contender, *options, *["--tiny"] * setting.rehearsal)
    trial.figures["images_per_second"] = trial.figures.pop(contender)
    trial.figures["images"] = str(setting.photographs or "generated")


def _loss(trial: Trial) -> None:
    _benchmark(trial, "loss")


def _benchmark(trial: Trial, *arguments: object) -> None:
    trial.figures.update(last_json(trial.commands.python("-m", "benchmarks", *arguments, "--json")))
    del trial.figures["machine"]
