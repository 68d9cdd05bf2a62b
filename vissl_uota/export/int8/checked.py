"""The fastest int8 file that agrees with the float one, with its measured figures."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import onnx

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.errors import UotaError, UsageError, cause_of
from vissl_uota.export.int8.agreement import Reference
from vissl_uota.export.int8.images import Roles, calibration_batches
from vissl_uota.export.int8.quantiser import Candidate, Quantiser
from vissl_uota.export.onnx_file import OnnxFile, latencies
from vissl_uota.export.onnx_model import OnnxModel
from vissl_uota.tasks.scoring import digests_as_fitted
from vissl_uota.tasks.table_workflow import workflow_of
from vissl_uota.tasks.task_model import task_of
from vissl_uota.tasks.workflow import EvalOptions
from vissl_uota.timing import LATENCY_THREADS

# Of the keys of `eval`. The first is the one whose `gain` it gives.
_ACCURACIES = {
    "classifier": ("top1", "balanced_top1"),
    "segmenter": ("miou", "pixel_accuracy"),
    "detector": ("ap50", "ap"),
}
_MOST_LOSS = 1.0  # in points, beyond the 95% interval of the loss

Report = dict[str, Any]


class Checked(NamedTuple):
    """An int8 file, and the figures that its metadata has under `int8`. See docs/int8.md."""

    content: bytes
    report: Report


def checked_int8(original: OnnxFile, given: Collection, roles: Roles) -> Checked:
    """Quantise a float file. If even the safest int8 file is damaged, raise a `UotaError`.

    Args:
        given: The data that `roles` are from. Where it has labels, they give the accuracy.
    """
    choice, check = Reference(original, roles.choice), Reference(original, roles.check)
    for each in (choice, check):
        each.agreement(original)  # which refuses images that cannot tell files apart
    quantiser = Quantiser(original.content, calibration_batches(original, roles.calibration))
    for make in (lambda: _fastest_that_agrees(quantiser, choice), quantiser.safest):
        if not (candidate := make()):
            continue
        file = OnnxFile(candidate.content, original.name)
        agreement = check.agreement(file)
        faults = check.shortfalls(agreement, choosing=False)
        accuracy = None if faults else _accuracy(original, file, given, roles)
        if accuracy and accuracy["gain"] + accuracy["gain_interval"] < -_MOST_LOSS:
            name, pair = next(iter(accuracy.items()))
            faults.append(f"{name} {pair['int8']:.1f}%, down from {pair['float']:.1f}%")
        if not faults:
            report = {
                "layers": {"integer": candidate.integer_layers, "all": candidate.layers},
                "images": {role: len(images) for role, images in roles._asdict().items()},
                "agreement": agreement,
                "accuracy": accuracy,
                "bytes": _pair([len(original.content), len(file.content)]),
                "latency_ms": _pair(latencies([original, file], roles.check)),
                "latency_threads": LATENCY_THREADS,
            }
            return Checked(_with_report(file.content, report), report)
        if candidate.integer_layers:
            console.note(_falls_short(candidate, faults))
    raise UotaError(
        f"int8 would damage {original.name}, so nothing is written. Even with only its weights "
        f"rounded, it has {'; '.join(faults)}. Export it without --int8."
    )


def _fastest_that_agrees(quantiser: Quantiser, choice: Reference) -> Candidate | None:
    if not quantiser.can_save_time():
        console.note(
            "Its hard-swish or SiLU would make it slower in integers, so only its weights are "
            "rounded. A network with ReLU, such as MobileNetV4, gets faster."
        )
        return None
    for candidate in quantiser.faster():
        agreement = choice.agreement(OnnxFile(candidate.content, "The int8 file"))
        if not (faults := choice.shortfalls(agreement, choosing=True)):
            return candidate
        console.note(_falls_short(candidate, faults))
    return None


def _falls_short(candidate: Candidate, faults: list[str]) -> str:
    layers = f"{candidate.integer_layers} of {candidate.layers} layers"
    return f"With {layers} in integers, it falls short: {'; '.join(faults)}. Trying fewer."


def _accuracy(original: OnnxFile, file: OnnxFile, given: Collection, roles: Roles) -> Report | None:
    """Score both as `eval` does. The images that shaped the int8 file count as learnt."""
    if original.task not in _ACCURACIES:
        return None
    floats, ours = OnnxModel.of(original), OnnxModel.of(file)
    assert floats.learnt is not None
    used = [digests_as_fitted(floats, images) for images in (roles.calibration, roles.choice)]
    models = [replace(each, learnt=np.hstack([floats.learnt, *used])) for each in (floats, ours)]
    if not given.splits:
        console.note(
            "The accuracy needs unseen images. Those that calibrated the int8 file or chose its "
            "layers count as training images here, and are left out."
        )
    try:
        rows = workflow_of(task_of(ours)).evaluate(models, given, EvalOptions())
    except UsageError as problem:
        cause, _, _ = cause_of(problem).partition(". ")  # without its advice on labelling
        console.note(f"Only the agreement is measured, and no accuracy. {cause}.")
        return None
    figures = {name: _pair([row[name] for row in rows]) for name in _ACCURACIES[original.task]}
    return figures | {name: rows[1][name] for name in ("gain", "gain_interval", "val_images")}


def _pair(values: list[Any]) -> Report:
    return dict(zip(("float", "int8"), values, strict=True))


def _with_report(content: bytes, report: Report) -> bytes:
    model = onnx.load_from_string(content)
    model.metadata_props.add(key="int8", value=json.dumps(report))
    return model.SerializeToString()
