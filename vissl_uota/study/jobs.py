"""The two kinds of work in a study. Each can be stopped and run again, here or on a cluster."""

import statistics
from dataclasses import dataclass, replace
from pathlib import Path

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.reading import PAPER_CROP_SHARE
from vissl_uota.errors import UotaError
from vissl_uota.evaluation.accuracy import Scores, score_backbone
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.launch.node import run_on_this_node
from vissl_uota.models.loading import open_model
from vissl_uota.runs import checkpoints, epochs
from vissl_uota.runs.run import Run
from vissl_uota.stopping import StopRequest
from vissl_uota.study.ledger import Definition, Ledger
from vissl_uota.study.results import METRICS, Key, add_result, read_results


@dataclass(eq=False)
class Job:
    """
    Attributes:
        after: The warm-up that must be done first.
    """

    recipe: Recipe
    after: "WarmUpJob | None" = None

    @property
    def folder(self) -> Path:
        return self.recipe.folder

    @property
    def title(self) -> str:
        return f"{self.folder.parent.name}/{self.folder.name}"

    def run(self, recipe: Recipe, stop: StopRequest) -> None:
        """`recipe` is the job's own, as fitted to the node that it runs on."""
        raise NotImplementedError


class WarmUpJob(Job):
    """The first part of the baseline run, which all arms of a seed share."""

    def done(self) -> bool:
        last = self.recipe["CHECKPOINT.STOP_AFTER_EPOCHS"] - 1
        return checkpoints.newest(self.folder)[0] == self.folder / f"model_phase{last}.torch"

    def run(self, recipe: Recipe, stop: StopRequest) -> None:
        run_on_this_node(recipe, stop)


class ArmJob(Job):
    """Trains an arm from the warm-up on, evaluates it, and adds its row to the CSV."""

    def __init__(
        self, recipe: Recipe, after: WarmUpJob | None, key: Key, csv: Path, study: Definition
    ) -> None:
        super().__init__(recipe, after)
        self.key, self.csv = key, csv
        self.definition = Definition(study.shared, {key.arm: study.arms[key.arm]})

    def run(self, recipe: Recipe, stop: StopRequest) -> None:
        if self.after and not self.after.done():
            raise UotaError(f"{self.after.folder} does not end where the warm-up should.")
        run_on_this_node(recipe, stop)
        if recipe.node_id == 0:
            self.record()

    def record(self) -> None:
        ledger = Ledger(self.csv)
        scores = self._scores(as_in_version_0_1=ledger.began_with_version_0_1())
        # Another study may have taken the CSV while it had no rows.
        ledger.refuse_changes(self.definition, {key.arm for key in read_results(self.csv)})
        ledger.define(self.definition)
        ledger.add_hits(self.key, {metric: scores.hits[metric][0] for metric in METRICS})
        ledger.add_figures(self.key, self._weight_figures() | self._warmup_figure())
        add_result(self.csv, self.key, scores.figures)
        console.say(f"Added its row to {self.csv}")

    def _scores(self, as_in_version_0_1: bool) -> Scores:
        """Of the last checkpoint. Rows can be paired only if they were scored alike."""
        model = open_model(Run(self.folder).checkpoint or self.folder)
        data = LabelledData.find(self.recipe.data)
        if as_in_version_0_1:
            cropped = replace(model, reading=replace(model.reading, crop_share=PAPER_CROP_SHARE))
            return score_backbone(cropped, data, balanced=False, poolings=["mean"])
        return score_backbone(model, data.read_as(model.reading).distinct())

    def _weight_figures(self) -> dict[str, float]:
        """Means over the weighted epochs."""
        lines = [line for line in epochs.read(self.folder) if line["uota_active"]]
        found = {
            name: [line[name] for line in lines if name in line]  # type: ignore[literal-required]
            for name in ("weight_ess", "foreign_auroc")
        }
        return {name: round(statistics.mean(each), 4) for name, each in found.items() if each}

    def _warmup_figure(self) -> dict[str, float]:
        """Tells apart two warm-ups of one seed, which differ between machines."""
        return {"warmup_loss": epochs.read(self.after.folder)[-1]["loss"]} if self.after else {}
