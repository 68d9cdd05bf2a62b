"""The CSV, and what is read from it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.stats import ttest_rel

from tests.support import succeed
from vissl_uota.errors import UsageError
from vissl_uota.study.ledger import Ledger
from vissl_uota.study.paired import Difference, differences
from vissl_uota.study.results import Key, add_result, read_results
from vissl_uota.study.summary import summarize

HEADER = "arm,seed,foreign_rate,knn_top1,linear_top1\n"
ROWS = "control,0,0.0,40,50\ncontrol,1,0.0,42,60\nuota,0,0.0,41,52.1\nuota,1,0.0,40,62\n"
SCORES = {"knn_top1": 1.0, "linear_top1": 2.0}


@pytest.mark.parametrize("seeds", [2, 3, 5])
def test_an_interval_joins_paired_t_tests_over_the_seeds_and_over_the_images(seeds):
    hits = np.random.default_rng(seeds).random((2, seeds, 4000)) < 0.5
    results = {Key("uota", 99, 0.0): {"top1": 0.0}, Key("control", 99, 0.4): {"top1": 0.0}}
    own = {
        Key(arm, seed, 0.0): hits[row, seed].astype(float)
        for row, arm in enumerate(("uota", "control"))
        for seed in range(seeds)
    }
    results |= {key: {"top1": 100 * each.mean()} for key, each in own.items()}
    (found,) = differences(results, 0.0, "top1", own)
    parts = (np.ptp(ttest_rel(*hits.mean(axis)).confidence_interval()) / 2 for axis in (1, 2))
    assert found.margin == pytest.approx(100 * np.hypot(*parts), rel=0.01)


def simulated(rng, seeds, points, images=2000):
    """A difference whose truth is `points`, with luck from the seeds, the images, and both."""
    chance = points / 100 + rng.normal(0, 0.008, (seeds, 1)) + rng.choice([-0.04, 0.04], images)
    drawn = rng.random((seeds, images))
    by_image = (drawn < 0.08 + chance / 2).astype(float) - (drawn > 0.92 + chance / 2)
    return Difference("a", "b", (100 * by_image.mean(1)).tolist(), by_image)


@pytest.mark.parametrize("points", [1.0, 2.0])
def test_the_needed_seeds_find_a_difference_four_times_in_five(points):
    rng = np.random.default_rng(0)
    seeds = simulated(rng, 300, 0.0).seeds_to_detect(points)
    found = [simulated(rng, seeds, points).verdict == "better" for _ in range(300)]
    assert 0.74 < np.mean(found) < 0.9


def test_no_number_of_seeds_makes_up_for_few_test_images():
    rng = np.random.default_rng(0)
    assert simulated(rng, 10, 0.0, images=200).seeds_to_detect(1.0) is None
    assert simulated(rng, 1, 0.0).seeds_to_detect(5.0) is None


def test_the_ledger_gives_back_the_hits(tmp_path):
    ledger, key, hits = Ledger(tmp_path / "a.csv"), Key("a", 0, 0.0), np.arange(13) % 3 == 0
    ledger.add(key, {}, {"top1": hits.astype(float)})
    assert ledger.read().hits_of(key, "top1").tolist() == hits.tolist()
    assert not len(ledger.read().hits_of(Key("b", 0, 0.0), "top1"))


@pytest.mark.parametrize(("images", "verdict"), [(119, "no detectable"), (11, "too few labels")])
def test_one_image_a_seed_is_no_difference(images, verdict, tmp_path, capsys):
    rows = [
        f"{arm},{seed},0.0,{100 * right / images:.2f},{100 * right / images:.2f}\n"
        for seed in range(3)
        for arm, right in (("control", images // 2 + seed), ("uota", images // 2 + seed - 1))
    ]
    (tmp_path / "rows.csv").write_text(HEADER + "".join(rows))
    for _ in range(2):  # the second time, it replaces its own plot
        summarize(tmp_path / "rows.csv")
    said = capsys.readouterr().out
    assert verdict in said and "worse" not in said


def test_the_tables_say_what_an_interval_allows(tmp_path):
    csv = tmp_path / "rows.csv"
    csv.write_text(HEADER + ROWS + "$[b]\\x$,0,0.0,1,1\n")
    lines = [" ".join(line.split()) for line in succeed("study", "--csv", csv).out.splitlines()]
    assert "uota 2 57.05 40.50" in lines
    # 0.64 for the seeds, 0.89 for 21 changes in 1,000 images, and 0.37 for unseen cases
    assert "uota - control 2 +2.05 ± 1.15 better out of reach" in lines
    assert "\nuota - control 2 -0.50 ± 19.07 no detectable difference " in "\n".join(lines)
    assert "$[b]\\x$ - control 1 -49.00 needs another seed" in lines
    assert csv.with_suffix(".png").read_bytes().startswith(b"\x89PNG")


def test_arms_from_different_warm_ups_are_pointed_out(tmp_path, capsys):
    csv = tmp_path / "rows.csv"
    csv.write_text(HEADER + ROWS)
    for key, loss in zip(read_results(csv), (3.0, 3.1, 3.0, 3.2), strict=True):
        Ledger(csv).add(key, {"warmup_loss": loss}, {})
    summarize(csv)
    warnings = capsys.readouterr().err
    assert "seed 1 at foreign rate 0 went on from" in warnings and "seed 0" not in warnings


def test_a_file_from_a_spreadsheet_reads_alike_and_keeps_its_notes(tmp_path):
    clean, saved = tmp_path / "clean.csv", tmp_path / "saved.csv"
    clean.write_text(HEADER + ROWS)
    rows = [f'"née, {n}",{row.replace("0.0,", "0, ")}' for n, row in enumerate(ROWS.splitlines())]
    saved.write_bytes(
        "\r\n".join([f"Note,{HEADER[:-1].title()}", *rows, ",,,,,"]).encode("utf-8-sig")
    )
    for path in (clean, saved):
        add_result(path, Key("new", 0, 0.4), SCORES)
    assert read_results(saved) == read_results(clean) and len(read_results(saved)) == 5
    assert '"née, 3",uota' in saved.read_text()


def test_jobs_that_end_together_lose_no_row(tmp_path):
    csv = tmp_path / "rows.csv"
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda seed: add_result(csv, Key("a", seed % 20, 0.0), SCORES), range(40)))
    assert csv.read_text().startswith(HEADER) and len(csv.read_text().splitlines()) == 21


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ((HEADER + ROWS).replace(",", ";"), "separated by commas"),
        (HEADER + "uota,0,0.0,41\n", "two percentages"),
        (HEADER + "uota,0,0.0,41,nan\n", "two percentages"),
        (HEADER + "uota,0,nan,41,50\n", "a foreign rate"),
        (HEADER + ROWS + "uota,1,0,40,63\n", "two different rows"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone(tmp_path, text, cause):
    csv = tmp_path / "rows.csv"
    csv.write_text(text)
    with pytest.raises(UsageError, match=cause):
        add_result(csv, Key("new", 0, 0.0), SCORES)
    assert csv.read_text() == text
