"""Settings that make a run faster must not change what it learns. Nothing here is timed."""

import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support import assert_same_run, losses, succeed, tiny

BFLOAT16 = "config.MODEL.AMP_PARAMS.USE_AMP=true"


def test_the_cache_changes_nothing(trained):
    assert_same_run(trained("byol"), trained("byol", "config.DATA.CACHE_GB=0"))


@pytest.mark.slow
def test_bfloat16_on_the_cpu_learns_as_float32_does_and_resumes_exactly(trained, scenes, tmp_path):
    mixed, plain = losses(trained("byol", BFLOAT16)), losses(trained("byol"))
    assert mixed == pytest.approx(plain, rel=0.05) and mixed != plain
    succeed(*tiny("byol", scenes, tmp_path, BFLOAT16, "config.CHECKPOINT.STOP_AFTER_EPOCHS=3"))
    succeed(*tiny("byol", scenes, tmp_path, BFLOAT16))
    assert_same_run(tmp_path, trained("byol", BFLOAT16))


@pytest.mark.slow
def test_a_compiled_run_learns_the_same_and_resumes_uncompiled(trained, scenes, tmp_path):
    """It crosses the switch, where the clean images take a second graph."""
    run, kernels = tmp_path / "run", tmp_path / "kernels"
    settings = ["config.MODEL.COMPILE=true", "config.CHECKPOINT.STOP_AFTER_EPOCHS=3"]
    succeed(*tiny("byol", scenes, run, *settings), env={"TORCHINDUCTOR_CACHE_DIR": str(kernels)})
    assert list(kernels.rglob("*.so"))
    succeed(*tiny("byol", scenes, run, "config.MODEL.COMPILE=false"))
    assert losses(run) == pytest.approx(losses(trained("byol")), rel=0.02)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="asks GNU OpenMP")
def test_the_command_tells_openmp_not_to_spin_before_it_loads(tmp_path):
    command = [sys.executable, "-m", "vissl_uota", "eval", tmp_path / "none", "--data", tmp_path]
    shown = subprocess.run(command, env={"OMP_DISPLAY_ENV": "verbose"}, capture_output=True)
    assert set(re.findall(rb"GOMP_SPINCOUNT = '(\d+)'", shown.stderr)) == {b"0"}


def _estimate_3_gb():
    from vissl_uota.vissl_ext.datasets import FastDataset

    FastDataset._decoded_bytes = lambda _: 3 * 10**9
    shutil.disk_usage = lambda _: SimpleNamespace(free=8 * 10**9)


@pytest.mark.slow
@pytest.mark.parametrize("limit", [None, 2])
def test_tiles_are_cached_beyond_2_gb_unless_that_is_set(scenes, tmp_path, limit):
    settings = ["epochs=1", "config.DATA.TILE=32", "config.DATA.TRAIN.DATA_LIMIT=24"]
    settings += [f"config.DATA.CACHE_GB={limit}"] * bool(limit)
    result = succeed(*tiny("swav", scenes, tmp_path, *settings), prepare=_estimate_3_gb)
    assert ("the cache does not hold" in result.err) == bool(limit)
