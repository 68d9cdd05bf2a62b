"""What a study's rows say: each arm's means, and the paired differences between arms."""

import math
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from vissl_uota import console
from vissl_uota.study.ledger import Ledger, Record
from vissl_uota.study.paired import Difference, arms_at, differences
from vissl_uota.study.results import METRICS, Results, read_results

Row = dict[str, Any]
TITLES = {"linear_top1": "linear top-1", "knn_top1": "kNN top-1"}
_WEIGHTS = {"weight_ess": "weight ESS", "foreign_auroc": "foreign AUROC"}


class Findings(TypedDict):
    """What `uota.study` returns, as docs/study.md describes."""

    means: list[Row]
    differences: list[Row]


@dataclass
class Outcome:
    """The rows of one CSV at one foreign rate.

    Attributes:
        differences: For each metric, the comparisons between arms.
    """

    foreign_rate: float
    results: Results
    record: Record
    differences: dict[str, list[Difference]]

    @classmethod
    def all_in(cls, csv: Path) -> list["Outcome"]:
        """Read `csv` and its ledger, and return an outcome for each foreign rate."""
        results, record, found = read_results(csv), Ledger(csv).read(), []
        hits = {metric: {key: record.hits_of(key, metric) for key in results} for metric in METRICS}
        for rate in sorted({key.foreign_rate for key in results}):
            compared = {name: differences(results, rate, name, hits[name]) for name in TITLES}
            own = {key: row for key, row in results.items() if key.foreign_rate == rate}
            found.append(cls(rate, own, record, compared))
        return found

    def means(self) -> list[Row]:
        """For each arm, the mean over its seeds of each accuracy and each figure of its weights."""
        rows = []
        for arm in arms_at(self.results, self.foreign_rate):
            keys = [key for key in self.results if key.arm == arm]
            runs = [self.results[key] | self.record.figures_of(key) for key in keys]
            row: Row = {"foreign_rate": self.foreign_rate, "arm": arm, "seeds": len(keys)}
            for name in (*TITLES, *_WEIGHTS):
                values = [run[name] for run in runs if name in run]
                row[name] = round(statistics.mean(values), 4) if values else None
            rows.append(row)
        return rows

    def comparisons(self, detect: float) -> list[Row]:
        """Each difference, with the seeds that it takes to `detect` one of so many points."""
        return [
            {"foreign_rate": self.foreign_rate, "metric": metric}
            | {"arm": each.arm, "reference": each.reference, "seeds": len(each.values)}
            | {"gain": round(each.mean, 2), "gain_interval": _finite(each.margin)}
            | {"verdict": each.verdict, "seeds_needed": each.seeds_to_detect(detect)}
            for metric, found in self.differences.items()
            for each in found
        ]

    def warn_of_unshared_warmups(self, where: str = "") -> None:
        """Say which seeds' arms are not fully paired. `where` names the study in a sweep."""
        for seed in sorted({key.seed for key in self.results}):
            runs = [self.record.figures_of(key) for key in self.results if key.seed == seed]
            if len({run["warmup_loss"] for run in runs if "warmup_loss" in run}) > 1:
                console.warn(
                    f"The arms of seed {seed} at foreign rate {self.foreign_rate:g}{where} went on "
                    "from different warm-ups, so their differences are noisier. To pair them, "
                    "delete that seed's rows."
                )


def show_tables(findings: Findings, detect: float, swept: str | None = None) -> None:
    """Print the means and the differences. In a sweep of `swept`, each row has a `label`."""
    first = [swept] if swept else []

    def table(header: list[str], rows: list[tuple[Row, list[str]]]) -> None:
        if rows:
            lines = [[row["label"], *cells] if swept else cells for row, cells in rows]
            console.table([*first, *header], lines)

    rates = sorted({row["foreign_rate"] for row in findings["means"]})
    for rate in rates:
        console.say(f"\nForeign rate {rate:g}" if any(rates) else "", "bold")
        columns = {k: v for k, v in (TITLES | _WEIGHTS).items() if rate or k != "foreign_auroc"}
        means = [row for row in findings["means"] if row["foreign_rate"] == rate]
        header = ["arm", "seeds", *columns.values()]
        table(header, [(row, _mean_cells(row, list(columns))) for row in means])
        for metric, title in TITLES.items():
            own = (row for row in findings["differences"] if row["metric"] == metric)
            rows = [(row, _difference_cells(row)) for row in own if row["foreign_rate"] == rate]
            table([title, "seeds", "95% interval", "", f"seeds to detect {detect:+g}"], rows)


def _mean_cells(row: Row, columns: list[str]) -> list[str]:
    means = ("" if row[name] is None else f"{row[name]:.2f}" for name in columns)
    return [row["arm"], str(row["seeds"]), *means]


def _difference_cells(row: Row) -> list[str]:
    interval, needed = f"{row['gain']:+.2f}", ""
    if row["gain_interval"] is not None:
        interval += f" ± {row['gain_interval']:.2f}"
        needed = str(row["seeds_needed"] or "out of reach")
    title = f"{row['arm']} - {row['reference']}"
    return [title, str(row["seeds"]), interval, row["verdict"], needed]


def _finite(margin: float) -> float | None:
    return round(margin, 2) if math.isfinite(margin) else None
