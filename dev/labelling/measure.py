"""Measures docs/results/few_labels.md, with the true classes standing in for a person.

    python dev/labelling/measure.py RUN DATA --foreign PHOTOS -o results.csv [--parts ...]

DATA has train/ and val/, with one folder a class. Labels come from train/, and scores from val/.
Each draw adds rows to the CSV, and the means are printed at the end.
"""

import argparse
import csv
import io
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import vissl_uota as uota
from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.evaluation.cached_features import cached_features
from vissl_uota.evaluation.confidence import calibration_error
from vissl_uota.evaluation.linear import fit_probe
from vissl_uota.labelling.label_list import Change, LabelList
from vissl_uota.models.backbone import Features
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.class_predictions import UNKNOWN_ABOVE
from vissl_uota.tasks.task_model import TaskModel, adapt_for_fitting

Figures = dict[str, float]
Results = Iterator[tuple[str, Figures]]
Labels = dict[str, str]  # by path


def class_of(path: str) -> str:
    return Path(path).parent.name


def truly(paths: Sequence[str]) -> Labels:
    return {path: class_of(path) for path in paths}


class Bench:
    """A model and a data set. Lists and classifiers are made by the public functions."""

    def __init__(self, run: str, data: Path, foreign: Path, size: int | None, scratch: Path):
        self.run, self.size, self.scratch = run, size, scratch
        found = Collection(data, labelled=True)
        self.train, self.val = (list(found.images(each).files()) for each in ("train", "val"))
        self.foreign = list(Collection(foreign).images().files())
        self.classes = sorted(set(map(class_of, self.train)))
        model = open_model(run).at_size(size) if size else open_model(run)
        model = adapt_for_fitting(model, found.images("train"), None, None)
        paths = self.train + self.val + self.foreign
        table = cached_features(model, Collection(self.listed(paths)).images())
        learnt = torch.isin(table.digests, table.digests[: len(self.train)])
        self.val = [each for n, each in enumerate(self.val, len(self.train)) if not learnt[n]]
        self._width, both = table.values.shape[1], torch.cat([table.values, table.early], 1)
        self._features = dict(zip(paths, both, strict=True))

    def features(self, paths: Sequence[str]) -> torch.Tensor:
        return torch.stack([self._features[path] for path in paths])

    def listed(self, rows: Sequence[str] | Labels, name: str = "pool.csv") -> Path:
        with (self.scratch / name).open("w", newline="") as file:
            labels = rows if isinstance(rows, dict) else dict.fromkeys(rows, "")
            csv.writer(file).writerows([("path", "label"), *labels.items()])
        return self.scratch / name

    def picked(self, pool: list[str], rounds: Sequence[int], seed: int) -> Labels:
        """Whatever is foreign is skipped."""
        (file := self.scratch / "picked.csv").unlink(missing_ok=True)
        for count in rounds:
            uota.pick(self.run, self.listed(pool), count, file, seed=seed, size=self.size)
            rows, images = LabelList(file).read()
            own = {p: row for p, row in zip(images.files(), rows, strict=True) if p in self.train}
            LabelList(file).set_labels([Change(r.path, "", class_of(p)) for p, r in own.items()])
        return truly(list(own))

    def classifier(self, labels: Labels, pool: list[str]) -> torch.nn.Module:
        file = uota.fit_classifier(
            self.run,
            self.listed(labels, "labels.csv"),
            self.scratch / "classifier.safetensors",
            size=self.size,
            unlabelled=self.listed(pool) if pool else "none",
            suspects=self.scratch / "suspects.csv",
        )
        return TaskModel.stored_in(open_model(file)).head

    def of_classifier(self, labels: Labels, pool: list[str]) -> Figures:
        head = self.classifier(labels, pool)
        val, foreign = (Features(self.features(each), {}) for each in (self.val, self.foreign))
        return self._scored(head(val), head.classes) | {
            "val_unknown": 100 * (head.novelty(val) > UNKNOWN_ABOVE).float().mean().item(),
            "foreign_unknown": 100 * (head.novelty(foreign) > UNKNOWN_ABOVE).float().mean().item(),
        }

    @torch.enable_grad()
    def of_probe(self, labels: Labels) -> Figures:
        """The control: the tuned linear probe on these labels alone."""
        classes, numbers = np.unique(list(labels.values()), return_inverse=True)
        features, val = (self.features(list(x))[:, : self._width] for x in (labels, self.val))
        probe, _ = fit_probe(features, torch.from_numpy(numbers), len(classes))
        return self._scored(torch.cat(list(probe.scores(val))), classes)

    def _scored(self, logits: torch.Tensor, classes: Sequence[str]) -> Figures:
        confidences, numbers = logits.detach().softmax(1).max(1)
        said, truth = np.array(classes)[numbers], np.array(list(map(class_of, self.val)))
        return {
            "top1": 100 * (said == truth).mean(),
            "balanced_top1": 100 * balanced_accuracy_score(truth, said),
            "ece": calibration_error(confidences, torch.from_numpy(said == truth)),
        }


def at_random(pool: list[str], count: int, seed: int) -> Labels:
    return truly(np.random.default_rng(seed).permutation(pool)[:count].tolist())


def budgets(bench: Bench, seed: int) -> Results:
    pool, classes = bench.train, len(bench.classes)
    for each in (3, 10, 30):
        random = at_random(pool, each * classes, seed)
        yield f"{each} random, probe", bench.of_probe(random)
        yield f"{each} random, unlabelled", bench.of_classifier(random, pool)
        picked = bench.picked(pool, [each * classes], seed)
        yield f"{each} picked, unlabelled", bench.of_classifier(picked, pool)
    in_rounds = bench.picked(pool, [4 * classes, 3 * classes, 3 * classes], seed)
    yield "10 picked in three rounds, unlabelled", bench.of_classifier(in_rounds, pool)


def rare(bench: Bench, seed: int) -> Results:
    for name in bench.classes:
        rest = [each for each in bench.train if class_of(each) != name]
        own = [each for each in bench.train if class_of(each) == name]
        pool = rest + list(at_random(own, round(len(rest) * 2 / 98), seed))
        random, picked = at_random(pool, 60, seed), bench.picked(pool, [20] * 3, seed)
        found = [{"found": 100 * (name in each.values())} for each in (random, picked)]
        yield "rare class, 60 random, probe", bench.of_probe(random) | found[0]
        yield "rare class, 3 x 20 picked, unlabelled", bench.of_classifier(picked, pool) | found[1]


def hard_pools(bench: Bench, seed: int) -> Results:
    """The same labels with and without a pool that is skewed, or mostly of no class."""
    skewed, order = [], np.random.default_rng(seed).permutation(bench.classes)
    for name, share in zip(order, np.geomspace(1, 0.05, len(order)), strict=True):
        own = [each for each in bench.train if class_of(each) == name]
        skewed += at_random(own, max(3, round(share * len(own))), seed)
    labels = at_random(skewed, 10 * len(order), seed)
    yield "skewed pool, 10 random, probe", bench.of_probe(labels)
    yield "skewed pool, 10 random, unlabelled", bench.of_classifier(labels, skewed)
    kept = set(order[: len(order) // 2])
    val, bench.val = bench.val, [each for each in bench.val if class_of(each) in kept]
    labels = at_random(
        [each for each in bench.train if class_of(each) in kept], 10 * len(kept), seed
    )
    yield "half the classes, 10 random, probe", bench.of_probe(labels)
    yield "half the classes, 10 random, unlabelled", bench.of_classifier(labels, bench.train)
    bench.val = val


def wrong_labels(bench: Bench, seed: int) -> Results:
    pool, classes, rng = bench.train, len(bench.classes), np.random.default_rng(seed)
    for name, labels in {
        "10 picked": bench.picked(pool, [10 * classes], seed),
        "30 random": at_random(pool, 30 * classes, seed),
        "all": truly(pool),
    }.items():
        for path in rng.permutation(list(labels))[: len(labels) // 5]:
            labels[path] = rng.choice([each for each in bench.classes if each != labels[path]])
        figures = bench.of_classifier(labels, pool)
        rows = list(csv.DictReader((bench.scratch / "suspects.csv").read_text().splitlines()))
        wrong = [row["label"] != class_of(row["path"]) for row in rows]
        figures["suspects_auroc"] = roc_auc_score(wrong, [float(row["doubt"]) for row in rows])
        yield f"a fifth wrong, {name}, probe", bench.of_probe(labels)
        yield f"a fifth wrong, {name}, classify", figures


def held_out_class(bench: Bench, seed: int) -> Results:
    val = Features(bench.features(bench.val), {})
    for name in bench.classes[seed % 2 :: 2]:
        pool = [each for each in bench.train if class_of(each) != name]
        head = bench.classifier(bench.picked(pool, [10 * len(bench.classes) - 10], seed), pool)
        new = [class_of(each) == name for each in bench.val]
        yield (
            "a class held out, 10 picked",
            {
                "novelty_auroc": roc_auc_score(new, head.novelty(val)),
                "softmax_auroc": roc_auc_score(new, -head(val).detach().softmax(1).amax(1)),
            },
        )


def test_rows(bench: Bench, seed: int) -> Results:
    """One classifier on random images that the run was trained on, and on those of val/."""
    tested = list(at_random(bench.train, 400, seed))
    pool = sorted(set(bench.train) - set(tested))
    labels = bench.picked(pool, [10 * len(bench.classes)], seed)
    yield "10 picked, on val", bench.of_classifier(labels, pool)
    val, bench.val = bench.val, tested
    yield "10 picked, on 400 test rows", bench.of_classifier(labels, pool)
    bench.val = val


def main() -> None:
    functions = budgets, rare, hard_pools, wrong_labels, held_out_class, test_rows
    parts = {each.__name__: each for each in functions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("data", type=Path)
    parser.add_argument("--foreign", type=Path, required=True, help="images of no class")
    parser.add_argument("--size", type=int)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--seeds", nargs="+", type=int, default=range(5))
    parser.add_argument("-o", "--output", type=Path, required=True)
    options, values = parser.parse_args(), defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as scratch,
        options.output.open("a", newline="", buffering=1) as file,
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        bench = Bench(options.run, options.data, options.foreign, options.size, Path(scratch))
        for part in options.parts:
            for seed in options.seeds:
                for name, figures in parts[part](bench, seed):
                    for key, value in figures.items():
                        values[name, key].append(value)
                        csv.writer(file).writerow(
                            [options.data.name, name, seed, key, f"{value:.4g}"]
                        )
    rows = [[name, key, f"{np.mean(each):.3f}"] for (name, key), each in values.items()]
    console.table(["", "figure", "mean"], rows)


if __name__ == "__main__":
    main()
