"""The one thing to change in a run's crops, as overrides to type, or why that cannot be told."""

import shlex
from dataclasses import replace
from statistics import median

from vissl_uota.arbitration.subjects import USUAL_SHARE, largest_subject
from vissl_uota.config.assignments import as_value
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.report.coverage import Coverage, small_share
from vissl_uota.report.subjects import SubjectSample
from vissl_uota.report.verdict import LEAST_IMAGES, TOO_MANY, Verdict

_HARMLESS_SHRINKING = 4
_ASK = "run the report again with --teacher facebook/dinov2-small, or with --boxes FILE."
_CANNOT_TELL = "Cannot tell whether the crops suit these images"


def advice(
    recipe: Recipe, subjects: SubjectSample, drawn: list[Coverage], linking: Verdict
) -> Verdict:
    """`drawn` is of unsteered crops, and `linking` is the model's own verdict on them."""
    if subjects.distinct < LEAST_IMAGES:
        detail = (
            f"That takes {LEAST_IMAGES} different pictures, and the {len(subjects.images)} images "
            f"that were compared show {subjects.distinct}."
        )
        return Verdict("unknown", _CANNOT_TELL, detail)
    if subjects.source == "model":
        return _without_a_source(recipe, subjects, linking)
    if (marked := sum(bool(len(each.boxes)) for each in subjects.images)) < LEAST_IMAGES:
        detail = f"That takes {LEAST_IMAGES} images with a subject, and {marked} of these have one."
        return Verdict("unknown", _CANNOT_TELL, detail)

    worst, widest = max(drawn, key=lambda each: each.lost), max(drawn, key=lambda each: each.width)
    detail = (
        f"By {subjects}, {worst.lost:.0%} of the {worst.crop.size}-pixel views hold no subject, "
        f"and a subject is about {widest.width:.0f} pixels wide in a {widest.crop.size}-pixel view."
    )
    small = small_share(subjects.images, largest_subject("teacher")) >= 0.5
    if not (small or (subjects.source == "boxes" and worst.lost > TOO_MANY)):
        return replace(linking, detail=f"{detail} Steering would gain little. {linking.detail}")
    if recipe.settings.subject_source == subjects.source:
        return Verdict("good", "These crops need steering, and have it", f"Unsteered: {detail}")
    headline = (
        "The subjects are too small for these crops" if small else "Many views lose the subject"
    )
    if recipe.settings.data.view_pipeline == "vissl":
        return Verdict("bad", headline, f"{detail} Steering needs one of the fast pipelines.")
    return Verdict("bad" if small else "fair", headline, detail, _steering(recipe, subjects))


def _without_a_source(recipe: Recipe, subjects: SubjectSample, linking: Verdict) -> Verdict:
    """A model links views by their background too, and its own maps miss small subjects."""
    view = first_view_size(recipe.settings.data.train.transforms) or 224
    shrinking = median(min(each.size) for each in subjects.images) / view
    if shrinking <= _HARMLESS_SHRINKING:
        return replace(linking, detail=f"{linking.detail} To judge the subjects too: {_ASK}")
    detail = (
        f"A large view shrinks these images up to {shrinking:.0f} times, so an object of 30 pixels "
        f"is {30 / shrinking:.1f} wide in it. If the subjects are that small, the crops need "
        f"steering, and the model's own maps would not show it. To find out: {_ASK}"
    )
    if linking.overrides:
        detail += f" If they are large, take larger crops. {linking.detail}"
    return Verdict("unknown", _CANNOT_TELL, detail, linking.overrides)


def _steering(recipe: Recipe, subjects: SubjectSample) -> str:
    uota, key = recipe.settings.uota, {"boxes": "config.UOTA.BOXES", "teacher": "teacher"}
    overrides = ["config.UOTA.ENABLED=true"] * (not uota.enabled)
    overrides += [f"config.UOTA.STEER={uota.steer or USUAL_SHARE}"]
    if uota.subjects != "auto" or (uota.boxes and subjects.source != "boxes"):
        overrides.append(f"config.UOTA.SUBJECTS={subjects.source}")
    value = as_value(subjects.named) if subjects.source == "boxes" else subjects.named
    return shlex.join([*overrides, f"{key[subjects.source]}={value}"])
