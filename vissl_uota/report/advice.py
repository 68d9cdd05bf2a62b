"""The one thing to change in a run's crops, as overrides to type, or why that cannot be told."""

import shlex
from dataclasses import replace
from statistics import median

from vissl_uota.arbitration.subjects import USUAL_SHARE, largest_subject
from vissl_uota.config.assignments import as_value
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.report.coverage import Coverage, small_share
from vissl_uota.report.subject_sample import SubjectSample
from vissl_uota.report.verdict import LEAST_IMAGES, TOO_MANY, Verdict

_HARMLESS_SHRINKING = 4
# Steering is worth a run if it loses so many fewer views, or shows subjects so much wider.
_FEWER_LOST, _WIDER = 0.1, 1.25
_ASK = "run the report again with --teacher facebook/dinov2-small, or with --boxes FILE."
_CANNOT_TELL = "Cannot tell whether the crops suit these images"


def advice(
    recipe: Recipe,
    subjects: SubjectSample,
    crops: list[tuple[Coverage, Coverage]],
    linking: Verdict,
) -> Verdict:
    """Judge whether the run's crops suit the subjects, and say what to change.

    Steering is prescribed only by boxes or a teacher, never by the model's own maps.

    Args:
        crops: For each kind of crop, its coverage without steering and with it.
        linking: The verdict on whether the model links views to their images.
    """
    if subjects.distinct < LEAST_IMAGES:
        detail = (
            f"That takes {LEAST_IMAGES} different pictures, and the {len(subjects.images)} images "
            f"that were compared show {subjects.distinct}."
        )
        return Verdict("unknown", _CANNOT_TELL, detail)
    if subjects.source in ("model", "center"):
        return _without_a_source(recipe, subjects, linking)
    if (marked := sum(bool(len(each.boxes)) for each in subjects.images)) < LEAST_IMAGES:
        detail = f"That takes {LEAST_IMAGES} images with a subject, and {marked} of these have one."
        return Verdict("unknown", _CANNOT_TELL, detail)

    drawn = [each for each, _ in crops]
    worst, widest = max(drawn, key=lambda each: each.lost), max(drawn, key=lambda each: each.width)
    detail = (
        f"By {subjects}, {worst.lost:.0%} of the {worst.crop.size}-pixel views hold no subject, "
        f"and a subject is about {widest.width:.0f} pixels wide in a {widest.crop.size}-pixel view."
    )
    small = small_share(subjects.images, largest_subject("teacher")) >= 0.5
    if not (small or (subjects.source == "boxes" and worst.lost > TOO_MANY)):
        return replace(linking, detail=f"{detail} Steering would gain little. {linking.detail}")
    if not any(a.lost - b.lost >= _FEWER_LOST or b.width >= _WIDER * a.width for a, b in crops):
        detail += (
            " Steering would change little, since it crops no closer than the largest view's "
            "pixels. Use copies of a higher resolution, or smaller views."
        )
        return Verdict("fair", "The images are too small to steer", detail)
    if recipe.subject_source in (subjects.source, "boxes"):
        detail += " That is how they would be without steering."
        return Verdict("good", "These crops need steering, and have it", detail)
    headline = (
        "The subjects are too small for these crops" if small else "Many views lose the subject"
    )
    if not recipe.settings.method or recipe.settings.data.view_pipeline == "vissl":
        detail += " Steering needs a UOTA loss and one of the fast pipelines."
        return Verdict("bad", headline, detail)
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
        detail += f" {linking.detail} Only if the subjects are large, add {linking.overrides}"
    return Verdict("unknown", _CANNOT_TELL, detail)


def _steering(recipe: Recipe, subjects: SubjectSample) -> str:
    """A method that distils keeps its teacher, whose maps then steer."""
    uota, method = recipe.settings.uota, recipe.settings.method
    overrides = [] if uota.enabled else ["config.UOTA.ENABLED=true"]
    overrides.append(f"config.UOTA.STEER={uota.steer or USUAL_SHARE}")
    if uota.subjects != "auto" or (uota.boxes and subjects.source != "boxes"):
        overrides.append(f"config.UOTA.SUBJECTS={subjects.source}")
    if subjects.source == "boxes":
        overrides.append(f"config.UOTA.BOXES={as_value(subjects.named)}")
    elif not (method and method.needs_teacher):
        overrides.append(f"teacher={subjects.named}")
    return shlex.join(overrides)
