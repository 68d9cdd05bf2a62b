"""Several nodes: by hand, and on the real SLURM cluster of `dev/slurm`."""

import os
import re
import signal
import sys
from pathlib import Path

from tests.support import (
    TWO_RANKS,
    Command,
    assert_same_run,
    free_port,
    on_cluster,
    refusal,
    tiny,
    wait_until,
)
from vissl_uota.runs import epochs

TWO_NODES = ["config.DISTRIBUTED.NUM_NODES=2", TWO_RANKS[1]]
SLURM = ["config.SLURM.USE_SLURM=true", "config.SLURM.PARTITION=cpu"]


def test_two_nodes_without_slurm_equal_two_ranks(trained, scenes, tmp_path):
    meeting = f"config.DISTRIBUTED.RUN_ID=127.0.0.1:{free_port()}"
    copying = "config.DATA.TRAIN.COPY_TO_LOCAL_DISK=true"
    arguments = tiny("byol", scenes, tmp_path, *TWO_NODES, meeting, copying)
    nodes = [Command(*arguments, f"node_id={node}") for node in (1, 0)]
    assert [node.wait().code for node in nodes] == [0, 0]
    assert_same_run(tmp_path, trained("byol", *TWO_RANKS))


def test_a_node_that_is_left_alone_says_so(scenes, tmp_path):
    meeting = f"config.DISTRIBUTED.RUN_ID=127.0.0.1:{free_port()}"
    brief = "config.DISTRIBUTED.TIMEOUT_MINUTES=0.02"
    message = refusal(*tiny("byol", scenes, tmp_path, *TWO_NODES, meeting, brief), code=1)
    assert "did not meet at 127.0.0.1" in message


def test_a_preempted_job_requeues_and_ends_as_if_left_alone(cluster, trained, scenes, tmp_path):
    settings = ["config.LOSS.swav_uota_loss.queue.queue_length=24", "config.UOTA.WARMUP_EPOCHS=1"]
    settings += ["config.LOG_FREQUENCY=1", "config.HOOKS.KNN.EVERY_EPOCHS=0"]
    settings += ["config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=2"]  # twelve steps an epoch
    run = tmp_path / "a run"
    arguments = tiny("swav", scenes, run, *SLURM, TWO_NODES[0], *settings)
    submitted = on_cluster(sys.executable, "-m", "vissl_uota", *arguments)
    assert submitted.returncode == 0, submitted.stderr
    job = re.search(r"Submitted job (\d+)", submitted.stdout)[1]
    log = Path(re.search(r"progress goes to (.*)", submitted.stdout)[1])
    listed = (run / "train_images.bin").stat().st_mtime_ns

    def state():
        return on_cluster("squeue", "--noheader", "--format=%T", f"--jobs={job}").stdout.strip()

    wait_until(lambda: "step 13:" in (run / "log.txt").read_text(), log)
    on_cluster("scancel", f"--signal={signal.SIGUSR2.value}", job)
    wait_until(lambda: state() == "PENDING", log)
    on_cluster("scontrol", "update", f"JobId={job}", "StartTime=now")
    wait_until(lambda: state() == "", log)

    assert 13 <= int(re.search(r"saved at step (\d+)\. Requeueing", log.read_text())[1]) < 48
    assert "resuming from" in log.read_text() and "Done." in log.read_text()
    assert [line["uota_active"] for line in epochs.read(run)] == [False, True, True, True]
    assert (run / "train_images.bin").stat().st_mtime_ns == listed
    assert_same_run(run, trained("swav", TWO_RANKS[0], *settings))
    assert not [
        f for f in run.rglob("*") if f.is_file() and os.environ["PATH"].encode() in f.read_bytes()
    ]


def test_gpus_are_requested_from_the_config(cluster, scenes, tmp_path):
    """This cluster has none, so it refuses the request that it is sent."""
    arguments = ["train", "config=pretrain/swav_uota_8crop", f"data={scenes}", f"output={tmp_path}"]
    arguments += [*SLURM, "config.DISTRIBUTED.NUM_NODES=2", TWO_RANKS[1]]
    result = on_cluster(sys.executable, "-m", "vissl_uota", *arguments)
    assert result.returncode == 2 and "SLURM refused the job" in result.stderr
    (script,) = (tmp_path / "slurm").glob("*.sh")
    flags = set(re.findall(r"#SBATCH (.*)", script.read_text()))
    assert {"--gpus-per-node=4", "--nodes=2", "--mem=128GB", "--signal=USR2@180"} <= flags
    (srun,) = re.findall(r"^srun .*", script.read_text(), re.MULTILINE)
    assert "--cpus-per-task=32" in flags & set(srun.split())


def test_the_recipe_and_data_are_checked_before_submitting(cluster, scenes, tmp_path):
    assert "does not exist" in refusal(*tiny("swav", tmp_path / "none", tmp_path / "run", *SLURM))
    assert "PARTITION" in refusal(*tiny("swav", scenes, tmp_path / "run", SLURM[0]))


def test_submitting_without_slurm_is_refused(scenes, tmp_path):
    assert "no sbatch" in refusal(*tiny("swav", scenes, tmp_path, *SLURM), env={"PATH": ""})
