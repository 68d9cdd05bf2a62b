"""Puts the report together as one file that opens offline."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from vissl_uota import console
from vissl_uota.data.listing import ImageList, find_images, split_folder
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.judge import Judge
from vissl_uota.files import write_result
from vissl_uota.hooks.switch import switch_epoch
from vissl_uota.losses.arbiter import describe_estimator
from vissl_uota.models.loading import open_model
from vissl_uota.report import gallery, plots
from vissl_uota.report.sample import sample_views
from vissl_uota.report.verdict import by_area, judge_crop_scale
from vissl_uota.runs import epochs


def write_report(run: Path, data: Path | None = None, most_images: int = 512) -> Path:
    if not run.is_dir():
        raise UsageError(f"{run} is not a run's folder.")
    judge, lines = Judge(open_model(run)), epochs.read(run)
    if not judge.config:
        raise UsageError(f"{run} is not a run of vissl-uota: its checkpoint holds no recipe.")
    sizes = [crop.size for crop in judge.plan.crops]
    page: dict[str, Any] = {
        "name": run.resolve().name,
        "facts": _facts(judge, lines),
        "training_charts": list(plots.training_charts(lines, sizes)),
    }
    if images := _images(judge, data):
        sample = sample_views(judge, images.sample(most_images))
        page.update(
            sampled=len(sample.rows),
            weighted=any(line["uota_active"] for line in lines),
            verdict=judge_crop_scale(sample),
            area_charts=list(plots.area_charts(by_area(sample))),
            ranked=gallery.ranked_views(sample),
            least_trusted=gallery.least_trusted(sample),
        )
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, ""), autoescape=True)
    templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
    with write_result(run / "report.html") as file:
        file.write(templates.get_template("page.html").render(page).encode(errors="replace"))
    return run / "report.html"


def _images(judge: Judge, data: Path | None) -> ImageList | None:
    if data is not None:
        return find_images(split_folder(data, "train"))
    own = [Path(path) for path in judge.config.DATA.TRAIN.DATA_PATHS if Path(path).exists()]
    if not own:
        console.warn("The run's images are not here, so the report has only curves. Pass --data.")
        return None
    return find_images(own[0])


def _facts(judge: Judge, lines: list[dict[str, Any]]) -> dict[str, str]:
    config, switch = judge.config, switch_epoch(judge.config)
    facts = {
        "Loss": config.LOSS.name,
        "Backbone": judge.model.architecture or config.MODEL.TRUNK.NAME,
        "Epochs": f"{len(lines)} of {config.OPTIMIZER.num_epochs}",
        "UOTA": "off",
    }
    if switch is not None:
        facts["UOTA"] = f"from epoch {switch + 1}, {describe_estimator(config.UOTA)}"
        if config.UOTA.get("ESTIMATOR") == "oracle":
            facts["Pictures ranked by"] = "the robust estimator, for lack of a ground truth"
    if accuracies := [line["knn_top1"] for line in lines if "knn_top1" in line]:
        facts["kNN top-1, on a sample"] = f"{accuracies[-1]:.1f}%"
    if lines and lines[-1].get("broken_images"):
        facts["Broken images"] = str(lines[-1]["broken_images"])
    return facts
