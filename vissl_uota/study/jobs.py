"""The two kinds of work in a study. Each can be stopped and run again, here or on a cluster."""

import statistics
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.preprocessing import PAPER_CROP_SHARE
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
    """One run of a study.

    Attributes:
        after: The warm-up that must be done first.
        label: Which study of a sweep it belongs to.
    """

    recipe: Recipe
    after: "WarmUpJob | None" = None
    label: str = ""

    @property
    def folder(self) -> Path:
        return self.recipe.folder

    @property
    def title(self) -> str:
        return Path(self.label, self.folder.parent.name, self.folder.name).as_posix()

    def run(self, recipe: Recipe, stop: StopRequest) -> None:
        """Train. `recipe` is the job's own, as fitted to the node that it runs on."""
        run_on_this_node(recipe, stop)


class WarmUpJob(Job):
    """The first part of the baseline run, which all arms of a seed share."""

    def done(self) -> bool:
        """Whether its newest checkpoint is the one that the arms branch from."""
        last = self.recipe["CHECKPOINT.STOP_AFTER_EPOCHS"] - 1
        return checkpoints.newest(self.folder)[0] == self.folder / f"model_phase{last}.torch"


@dataclass(eq=False, kw_only=True)
class ArmJob(Job):
    """Trains an arm from the warm-up on, evaluates it, and adds its row `key` to `csv`."""

    key: Key
    csv: Path
    definition: Definition

    def run(self, recipe: Recipe, stop: StopRequest) -> None:
        if self.after and not self.after.done():
            raise UotaError(f"{self.after.folder} does not end where the warm-up should.")
        super().run(recipe, stop)
        if recipe.node_id == 0:
            self.record()

    def record(self) -> None:
        """Score the finished run, and add it to the CSV and the ledger."""
        ledger, arm = Ledger(self.csv), self.key.arm
        scores = self._scores(ledger.read().scored_on)
        own = self.definition.model_copy(update={"arms": {arm: self.definition.arms[arm]}})
        # Another study may have taken the CSV while it had no rows.
        ledger.refuse_changes(own, {key.arm for key in read_results(self.csv)})
        ledger.define(own)
        # In cross-validation each fold tests its own images, and some images are never tested.
        hits = {name: np.fmax.reduce(scores.hits[name]) for name in METRICS}
        ledger.add(self.key, self._figures(), {k: v[~np.isnan(v)] for k, v in hits.items()})
        add_result(self.csv, self.key, scores.figures)
        console.say(f"Added its row to {self.csv}")

    def _scores(self, scored_on: str) -> Scores:
        """Score the last checkpoint as the earlier rows were, or they could not be paired."""
        model = open_model(Run(self.folder).checkpoint or self.folder)
        data = LabelledData.find(self.recipe.data)
        if scored_on == "whole":
            return score_backbone(model, data.read_as(model.preprocessing).distinct())
        cropped = replace(model.preprocessing, crop_share=PAPER_CROP_SHARE)
        model = replace(model, preprocessing=cropped)
        return score_backbone(model, data, balanced=False, poolings=["mean"])

    def _figures(self) -> dict[str, float]:
        """Means over the weighted epochs, and the loss that tells two warm-ups of a seed apart."""
        lines: list[Any] = [line for line in epochs.read(self.folder) if line["uota_active"]]
        figures = {"warmup_loss": epochs.read(self.after.folder)[-1]["loss"]} if self.after else {}
        for name in ("weight_ess", "foreign_auroc"):
            if values := [line[name] for line in lines if name in line]:
                figures[name] = round(statistics.mean(values), 4)
        return figures
