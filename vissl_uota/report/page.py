"""Puts the report together as one file that opens offline."""

from pathlib import Path
from typing import Any

import numpy as np

from vissl_uota import console
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.arbitration.subjects import USUAL_SHARE, central_map, largest_subject
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.sampler import Steering
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.adaptation import adapt_to_images
from vissl_uota.evaluation.scorer import ViewScorer
from vissl_uota.models.loading import open_model
from vissl_uota.report import gallery, plots
from vissl_uota.report.advice import advice
from vissl_uota.report.coverage import coverage, lost_by_area
from vissl_uota.report.html import write_html
from vissl_uota.report.patch_colours import shown_patches
from vissl_uota.report.sample import ViewSample, sample_views
from vissl_uota.report.subject_sample import SubjectSample, sample_subjects
from vissl_uota.report.verdict import Verdict, by_area, crop_scale_verdict
from vissl_uota.runs import epochs
from vissl_uota.runs.run import Run
from vissl_uota.runs.start_comparison import Comparison, comparison_of
from vissl_uota.vissl_ext.run_scorer import scorer_of

_DRAWS_OF_A_SINGLE_VIEW = 6


def write_page(
    run: Path, data: Collection | None, most_images: int, boxes: Path | None, teacher: str | None
) -> Path:
    """Write report.html into the folder `run`, print its verdict, and return its path.

    Args:
        data: The images to show. None is the run's own.
        most_images: The size of the sample whose views are weighted.
        boxes: A file of boxes that says where the subjects are.
        teacher: A model to find the subjects with, if there are no boxes.
    """
    if not run.is_dir():
        raise UsageError(f"{run} is not a run's folder.")
    model, lines = open_model(Run(run).checkpoint or run), epochs.read(run)
    if "config" not in model.content:
        raise UsageError(f"{run} is not a run of vissl-uota: its checkpoint holds no recipe.")
    recipe, scorer = Recipe.from_checkpoint(model.content), scorer_of(model)
    sizes = [crop.size for crop in scorer.views.crops]
    comparison = comparison_of(run)
    measure = "knn_top1" if isinstance(comparison, Comparison) else "probe_miou"
    before = {measure: comparison.start} if comparison else {}
    page: dict[str, Any] = {
        "name": run.resolve().name,
        "facts": _facts(recipe, model.architecture, lines),
        "training_charts": list(plots.training_charts(lines, sizes, before)),
    }
    if comparison and comparison.epochs:
        page["helped"] = Verdict(*comparison.verdict())
    if images := _images(recipe, data):
        preprocessing = adapt_to_images(model, images, adapt=False).preprocessing
        images = images.read_as(preprocessing).sample(most_images)
        if model.preprocessing.tile:
            images = images.tiled()[0].sample(most_images)
        if (known := recipe.manifest.teacher) and known.patches and scorer.heads:
            page["patches"] = shown_patches(scorer, known.patches, images)
        subjects = sample_subjects(images, model, recipe, boxes, teacher)
        sample, drawn = sample_views(scorer, images), coverage(scorer.views, subjects.images)
        own = recipe["DATA.TRAIN.TRANSFORMS"] if scorer.own_views else []
        share = recipe.settings.uota.steer or USUAL_SHARE
        steered = coverage(scorer.views, subjects.images, share, largest_subject(subjects.source))
        crops = list(zip(drawn, steered, strict=True))
        verdict = advice(recipe, subjects, crops, crop_scale_verdict(sample, own))
        console.say(f"{verdict.headline}. {verdict.detail}")
        if verdict.overrides:
            console.say(f"Train again into another output=, and add:\n  {verdict.overrides}")
        page.update(
            subjects=subjects,
            maps=gallery.shown_maps(images, subjects.images),
            coverage=crops,
            lost_charts=[plots.lost_chart(lost_by_area(subjects.images))] if drawn else [],
            weighted=any(line["uota_active"] for line in lines),
            verdict=verdict,
            area_charts=list(plots.area_charts(by_area(sample))),
            **_galleries(scorer, sample, subjects, recipe),
        )
    return write_html("page.html", page, run / "report.html")


def _galleries(
    scorer: ViewScorer, sample: ViewSample, subjects: SubjectSample, run: Recipe
) -> dict[str, Any]:
    """Views as the run trains on them, and enough of an image to be ranked."""
    draws = _DRAWS_OF_A_SINGLE_VIEW if len(scorer.views.crops) == 1 else 1
    share, central = run.settings.uota.steer, run.subject_source == "center"

    def steering(row: int) -> Steering:
        if central:
            return Steering(central_map(), share)
        return Steering(subjects.images[row].cells, share, largest_subject(subjects.source))

    if run.subject_source or draws > 1:
        mapped = sample.images.only(np.array([each.row for each in subjects.images]))
        sample = sample_views(scorer, mapped, steering if run.subject_source else None, draws)
    source = "the middle of each image" if central else str(subjects)
    return {
        "sampled": len(sample.rows),
        "draws": draws,
        "steered_by": source if run.subject_source else None,
        "ranked": gallery.ranked_views(sample),
        "least_trusted": gallery.least_trusted(sample),
    }


def _images(recipe: Recipe, data: Collection | None) -> ImageList | None:
    if data is not None:
        return data.select("train")
    train = recipe["DATA.TRAIN"]
    try:
        prefixes = train["REMOVE_IMG_PATH_PREFIX"] or "", train["NEW_IMG_PATH_PREFIX"] or ""
        if train["DATA_PATHS"] and not recipe.manifest.dataset_file:
            return Collection(train["DATA_PATHS"], prefixes=prefixes).images(train["SPLIT"])
    except UsageError as problem:
        console.warn(str(problem))
    console.warn("The run's images are not here, so the report has only curves. Pass --data.")
    return None


def _facts(recipe: Recipe, architecture: str | None, lines: list[epochs.Line]) -> dict[str, str]:
    uota, length = recipe.settings.uota, recipe["OPTIMIZER.num_epochs"]
    facts = {
        "Loss": recipe["LOSS.name"],
        "Backbone": architecture or recipe["MODEL.TRUNK.NAME"],
        "Epochs": f"{lines[-1]['epoch'] + 1 if lines else 0} of {length}",
        "UOTA": "off",
    }
    start = recipe["START.MODEL"] or recipe["MODEL.WEIGHTS_INIT.PARAMS_FILE"]
    named = {"Started from": start, "Teacher": recipe["TEACHER.MODEL"]}
    facts |= {label: name for label, name in named.items() if name}
    if (switch := uota.switch_epoch(length)) is not None:
        facts["UOTA"] = f"from epoch {switch + 1}, {Arbiter(settings=uota).describe()}"
        if uota.estimator == "oracle":
            facts["Pictures ranked by"] = "the robust estimator, for lack of a ground truth"
    if recipe.subject_source:
        facts["Steered"] = recipe.steering_in_words
    if accuracies := [line["knn_top1"] for line in lines if "knn_top1" in line]:
        facts["kNN top-1, on a sample"] = f"{accuracies[-1]:.1f}%"
    if mious := [line["probe_miou"] for line in lines if "probe_miou" in line]:
        facts["mIoU from a few masks"] = f"{mious[-1]:.1f}%"
    if lines and lines[-1].get("broken_images"):
        facts["Broken images"] = str(lines[-1]["broken_images"])
    return facts
