import os
import subprocess
import sys

import pytest

from tests.support import TWO_RANKS, assert_same_run, free_port, tiny

pytestmark = pytest.mark.slow
ONE_NODE = ["--nproc-per-node=2"]


def start(flags, arguments, port):
    launcher = [sys.executable, "-m", "torch.distributed.run", *flags]
    launcher += ["--master-addr=127.0.0.1", f"--master-port={port}"]
    return subprocess.Popen(
        [*launcher, "-m", "vissl_uota", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, "SLURM_STEP_NODELIST": "a,b", "SLURM_NODEID": "1"},  # as under srun
    )


def finish(process):
    output = process.communicate(timeout=240)[0]
    return process.returncode, output


def test_one_node_then_two_end_as_our_own_launcher_does(trained, scenes, tmp_path):
    arguments = tiny("byol", scenes, tmp_path, TWO_RANKS[1])
    half = [*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=2"]
    code, output = finish(start(ONE_NODE, half, free_port()))
    assert code == 0 and output.count("Recipe ") == output.count("Saved 2 epoch(s)") == 1, output
    port = free_port()
    nodes = [start(["--nnodes=2", f"--node-rank={node}"], arguments, port) for node in (0, 1)]
    (first, output), (second, _) = map(finish, nodes)
    assert first == second == 0 and "resuming from" in output, output
    assert_same_run(tmp_path, trained("byol", *TWO_RANKS))


def test_a_refusal_is_said_once_and_keeps_no_rank_waiting(scenes, tmp_path):
    arguments = tiny("byol", scenes, tmp_path / "run", "config.DISTRIBUTED.NUM_PROC_PER_NODE=4")
    code, output = finish(start(ONE_NODE, arguments, free_port()))
    assert code != 0 and output.count("is 4, but torchrun started 2") == 1
    assert not (tmp_path / "run").exists()
