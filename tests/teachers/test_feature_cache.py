"""The teacher's cache: damage is found, nothing is read twice, and it stays within its limit."""

import multiprocessing
import os
import re
from pathlib import Path

import numpy as np
import pytest

from tests.runs.test_stored_features import damaged
from vissl_uota.teachers.feature_cache import FeatureCache

ROW_BYTES = 16 + 4 * 20 + 4  # a key, 20 numbers and a checksum


def rows_for(views, width):
    return np.stack([np.arange(width, dtype=np.float32) + 10_000 * int(each[0]) for each in views])


def cache_in(folder, width, limit=1e9):
    return FeatureCache(folder, width, lambda views: rows_for(views, width), limit)


def test_a_damaged_cache_file_never_gives_wrong_features(tmp_path):
    views = list(np.arange(3)[:, None])
    (first := cache_in(tmp_path, 3000)).features(views)
    first.save()
    (file,) = tmp_path.iterdir()
    content = file.read_bytes()
    for changed in damaged(content, [*range(440), 9000, *range(len(content) - 140, len(content))]):
        file.write_bytes(changed)
        assert np.array_equal(cache_in(tmp_path, 3000).features(views), rows_for(views, 3000))


def bytes_read():
    return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])


def test_a_shuffled_subset_does_not_read_the_cache_over_and_over(tmp_path):
    views, first = np.arange(60 * 20)[:, None], cache_in(tmp_path, 2048)
    for part in np.split(views, 60):
        first.features(list(part))
        first.save()
    size = sum(file.stat().st_size for file in tmp_path.iterdir())
    subset, before = list(np.random.default_rng(0).permutation(views)[:600]), bytes_read()
    found = (again := cache_in(tmp_path, 2048)).features(subset)
    assert bytes_read() - before < 3 * size
    assert again.computed == 0 and np.array_equal(found, rows_for(subset, 2048))


def test_a_cache_that_is_emptied_during_a_pass_costs_only_time(tmp_path):
    views = list(np.arange(4)[:, None])
    (first := cache_in(tmp_path, 8)).features(views)
    first.save()
    (again := cache_in(tmp_path, 8)).features(views[:1])
    for remove in (lambda file: os.truncate(file, 100), Path.unlink):
        remove(*tmp_path.iterdir())
        assert np.array_equal(again.features(views), rows_for(views, 8))


def computed_in_a_pass(folder, images, rows_allowed):
    """Over the first `images`, with a file for each ten."""
    cache = cache_in(folder, 20, rows_allowed * ROW_BYTES)
    for views in np.arange(images).reshape(-1, 10, 1):
        assert np.array_equal(cache.features(list(views)), rows_for(views, 20))
        cache.save()
    return cache.computed


def rows_kept(root):
    return sum(file.stat().st_size for file in root.glob("*/*.uota-features")) / ROW_BYTES


def test_the_least_recently_used_teacher_makes_room(tmp_path):
    for age, name in ((2, "first"), (1, "second")):
        computed_in_a_pass(tmp_path / name, 20, 50)
        for file in (tmp_path / name).iterdir():
            os.utime(file, (0, file.stat().st_mtime - 60 * age))
    assert computed_in_a_pass(tmp_path / "first", 20, 50) == 0  # which uses the older one again
    computed_in_a_pass(tmp_path / "third", 30, 50)
    assert rows_kept(tmp_path) == 50
    assert [computed_in_a_pass(tmp_path / n, 20, 0) for n in ("first", "second")] == [0, 20]


def test_a_pass_over_the_limit_works_and_later_ones_gain_from_what_fits(tmp_path, capsys):
    assert [computed_in_a_pass(tmp_path / "one", 60, 25) for _ in range(3)] == [60, 35, 35]
    assert rows_kept(tmp_path) == 25
    assert capsys.readouterr().err.count("config.TEACHER.CACHE_GB") == 3


def test_only_its_own_files_are_deleted(tmp_path):
    names = ["notes.txt", "one/photo.jpg", f"one/{'a' * 32}.npz", "two/mine.uota-features"]
    for path in (tmp_path / name for name in names):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(bytes(100 * ROW_BYTES))
    for name in ("one", "two"):
        assert computed_in_a_pass(tmp_path / name, 10, 10) == 10
    assert all((tmp_path / name).exists() for name in names)
    assert computed_in_a_pass(tmp_path / "one", 10, 0) == 10


@pytest.mark.slow
def test_processes_that_delete_each_others_files_all_get_the_right_rows(tmp_path):
    passes = [(tmp_path / f"teacher{n % 3}", 200, 150) for n in range(24)]
    with multiprocessing.get_context("fork").Pool(4) as pool:
        pool.starmap(computed_in_a_pass, passes)
    assert 0 < rows_kept(tmp_path) <= 150
