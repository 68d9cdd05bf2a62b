"""What grew with a product of two counts stays small. Each is measured in a process of its own."""

import re
import subprocess
import sys

import pytest

PRELUDE = """
import torch
from vissl_uota.evaluation.accuracy import LabelledFeatures, run_trials
from vissl_uota.evaluation.splits import Trial
from vissl_uota.report.sample import _nearer_to_others
print(open("/proc/self/status").read())
"""
KNN = """
rows = LabelledFeatures(torch.randn(20_000, 16), torch.arange(20_000) // 2)
run_trials([Trial(torch.arange(20_000), None)], rows, rows, 10_000, False, torch.device("cpu"))
"""
REPORT = "_nearer_to_others(torch.randn(1, 10_000, 16), torch.randn(10_000, 16))"


@pytest.mark.slow
@pytest.mark.parametrize("work", [KNN, REPORT], ids=["classes", "images"])
def test_ten_thousand_need_under_300_megabytes_more(work):
    script = f"{PRELUDE}{work}\n{PRELUDE}"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    before, after = map(int, re.findall(rb"VmHWM:\s*(\d+)", printed))
    assert after - before < 300_000
