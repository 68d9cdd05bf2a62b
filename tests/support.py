"""Running commands and ranks in processes of their own, without starting VISSL anew for each."""

import json
import multiprocessing
import os
import socket
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
import torch.distributed as dist
from torch.multiprocessing import start_processes

from vissl_uota.runs import epochs

ROOT = Path(__file__).resolve().parents[1]
IMAGES, BATCH = 48, 12
METHODS = ["swav", "moco", "moco_multicrop", "byol", "dino", "simclr"]

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["tests.preloaded"])

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
DEVICES = ["cpu", pytest.param("cuda", marks=[needs_cuda, pytest.mark.cuda])]


def shared_file(name):
    """A file of others, which lies outside the repository and which users do not have."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        unavailable(f"{path} is missing")
    return path


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def on_hub(name, listed=True):
    """The folder of a published model. CI must have those that are `listed`."""
    from vissl_uota import UsageError
    from vissl_uota.models.hub import download

    try:
        return download(name)
    except UsageError as problem:
        (unavailable if listed else pytest.skip)(str(problem))


def relative_error(value, expected):
    value, expected = (np.asarray(torch.as_tensor(x).detach().double()) for x in (value, expected))
    assert value.shape == expected.shape
    return np.linalg.norm(value - expected) / np.linalg.norm(expected)


def assert_same_value_and_gradient(value, expected, inputs, tolerance=1e-9):
    assert relative_error(value, expected) < tolerance
    gradients = (torch.autograd.grad(each, inputs)[0] for each in (value, expected))
    assert relative_error(*gradients) < tolerance


@dataclass
class Result:
    code: int
    out: str
    err: str


class Command:
    """`vissl-uota ARGUMENTS`, started in a process group of its own.

    `prepare` runs first in that process, to plant a fault. Its ranks are forked, which saves
    their imports, unless `prepare` is `spawning_ranks`.
    """

    def __init__(self, *arguments, cwd=None, env=None, prepare=None):
        self._streams = [tempfile.NamedTemporaryFile("r") for _ in range(2)]  # noqa: SIM115
        names = [stream.name for stream in self._streams]
        env = {k: v for k, v in os.environ.items() if k == "VISSL_UOTA_CACHE"} | (env or {})
        arguments = [str(argument) for argument in arguments]
        self.process = _processes.Process(target=_main, args=(arguments, names, cwd, env, prepare))
        self.process.start()

    def wait(self, seconds=240):
        self.process.join(seconds)
        if self.process.is_alive():
            os.killpg(self.process.pid, 9)
            pytest.fail(f"The command hangs:\n{[stream.read() for stream in self._streams]}")
        return Result(self.process.exitcode, *(stream.read() for stream in self._streams))

    def wait_until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert self.process.is_alive(), self.wait()
            assert time.monotonic() < deadline
            time.sleep(0.01)


def _main(arguments, streams, cwd, env, prepare):
    from vissl_uota.cli import main

    os.setpgid(0, 0)
    for number, name in enumerate(streams, start=1):
        os.dup2(os.open(name, os.O_WRONLY | os.O_APPEND), number)
    os.chdir(cwd or tempfile.gettempdir())
    os.environ.pop("VISSL_DATASET_CATALOG_PATH", None)
    os.environ.update(env or {})
    torch.set_num_threads(1)  # OpenMP's threads do not survive a fork
    torch.multiprocessing.spawn = partial(start_processes, start_method="fork")
    if prepare:
        prepare()
    main(arguments)
    sys.stdout.flush()


def spawning_ranks():
    torch.multiprocessing.spawn = start_processes


def succeed(*arguments, **options):
    result = Command(*arguments, **options).wait()
    assert result.code == 0, result.out + result.err
    return result


def refusal(*arguments, code=2, **options):
    """The one message of a command that must fail."""
    result = Command(*arguments, **options).wait()
    assert result.code == code, result.out + result.err
    assert "Traceback" not in result.err
    assert result.err.count("Error: ") == 1
    return result.err


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def on_cluster(*command):
    return subprocess.run([ROOT / "dev/slurm", "run", *command], capture_output=True, text=True)


def wait_until(condition, log):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.02)


def tiny(method, data, output, *settings):
    """Arguments for four epochs of four steps of a small recipe, with the switch after two."""
    return [
        "train",
        f"config=pretrain/{method}_uota_small",
        f"data={data}",
        f"output={output}",
        "config.OPTIMIZER.num_epochs=4",
        f"config.DATA.TRAIN.BATCHSIZE_PER_REPLICA={BATCH}",
        "config.MACHINE.DEVICE=cpu",
        "config.MACHINE.NUM_THREADS=1",
        "config.MODEL.AMP_PARAMS.USE_AMP=false",  # the same on any processor
        "config.DATA.NUM_DATALOADER_WORKERS=0",
        "+config.MODEL.TRUNK.TIMM.ARGS.widths=[8,8,16,16,32]",
        "config.UOTA.LR_FACTOR=2.0",
        "config.HOOKS.KNN.EVERY_EPOCHS=2",
        *settings,
    ]


def tiny_dense(data, teacher, output, *settings):
    """Like `tiny`, for dense distillation, with a cache of the teacher beside `output`."""
    _, _, *common = tiny("", data, output, "size=32", "model=uota_convnet", f"teacher={teacher}")
    own = [f"config.TEACHER.CACHE_DIR={output.parent / 'cache'}", "config.TEACHER.COMPONENTS=12"]
    return ["train", "config=pretrain/distil_dense_uota", *common, *own, *settings]


def with_trunk(name, arguments):
    """The `arguments` of `tiny`, for another model of timm."""
    kept = [each for each in arguments if "widths" not in each]
    return [*kept, f"config.MODEL.TRUNK.TIMM.NAME={name}"]


def write_boxes(file, folder, box):
    """COCO JSON that gives every image in `folder` the same box."""
    names = [str(each.relative_to(folder)) for each in sorted(folder.rglob("*.png"))]
    images = [{"id": name, "file_name": name} for name in names]
    annotations = [{"image_id": name, "bbox": box} for name in names]
    file.write_text(json.dumps({"images": images, "annotations": annotations}))
    return file


def losses(run):
    return [line["loss"] for line in epochs.read(Path(run))]


TWO_RANKS = (
    "config.DISTRIBUTED.NUM_PROC_PER_NODE=2",
    f"config.DATA.TRAIN.BATCHSIZE_PER_REPLICA={BATCH // 2}",
)


def final_state(run):
    """Every tensor of a finished run's model and loss."""
    (file,) = Path(run).glob("model_final_*.torch")
    checkpoint = torch.load(file, weights_only=True)
    model = checkpoint["classy_state_dict"]["base_model"]["model"]
    parts = {**model, "loss": checkpoint["loss"]}
    return {f"{part}.{key}": value for part in parts for key, value in parts[part].items()}


def assert_same_run(run, other):
    """Bit-identical weights and loss state, and the same history."""
    torch.testing.assert_close(final_state(run), final_state(other), rtol=0, atol=0)
    histories = [epochs.read(Path(each)) for each in (run, other)]
    for key in ("epoch", "lr", "uota_active", "loss", "weight_ess"):
        ours, theirs = ([line[key] for line in history] for history in histories)
        assert ours == (theirs if key == "lr" else pytest.approx(theirs, rel=1e-9)), key


def on_two_ranks(function, *arguments, backend="gloo"):
    """`function(rank, *arguments)` on each of two ranks; returns both results."""
    with tempfile.TemporaryDirectory() as folder:
        ranks = [
            _processes.Process(target=_rank, args=(rank, folder, backend, function, arguments))
            for rank in range(2)
        ]
        for rank in ranks:
            rank.start()
        for rank in ranks:
            rank.join(120)
            rank.kill()
        return [torch.load(Path(folder, f"{rank}.pt")) for rank in range(2)]


def _rank(rank, folder, backend, function, arguments):
    torch.set_num_threads(1)
    dist.init_process_group(backend, f"file://{folder}/store", rank=rank, world_size=2)
    torch.save(function(rank, *arguments), Path(folder, f"{rank}.pt"))
    dist.barrier()  # a rank that left at once would cut off the other while it still connects
    dist.destroy_process_group()


def composed(*arguments):
    from vissl_uota.config.compose import compose_recipe

    return compose_recipe(list(map(str, arguments)))


def planned(*arguments):
    from vissl_uota.planning.plan import plan_run

    return plan_run(composed(*arguments))


def said(capsys):
    """All that was printed since the last call, on one line."""
    return " ".join("".join(capsys.readouterr()).split())
