"""The time that each of `eval`'s models takes for one image, in onnxruntime where it can be."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import torch

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UotaError
from vissl_uota.export import onnx
from vissl_uota.export.onnx_file import OnnxFile
from vissl_uota.export.onnx_model import OnnxModel
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.workflow import Row, Scored
from vissl_uota.timing import LATENCY_THREADS, median_milliseconds


def costs(models: Sequence[Scored], images: ImageList, convert: bool = True) -> list[Row]:
    """Return each model's latency, the runtime that it was timed in, and its file's size.

    Args:
        images: One of their usual size is timed.
        convert: Convert PyTorch's models to ONNX in memory. Otherwise PyTorch is timed.
    """
    runtimes, calls = zip(*(_timed_call(each, images, convert) for each in models), strict=True)
    threads = torch.get_num_threads()
    torch.set_num_threads(LATENCY_THREADS)
    with torch.no_grad():
        latencies = median_milliseconds(calls)
    torch.set_num_threads(threads)
    return [
        {
            "file_bytes": _file_bytes(model),
            "latency_ms": latency,
            "latency_runtime": runtime,
            "latency_threads": LATENCY_THREADS,
        }
        for model, latency, runtime in zip(models, latencies, runtimes, strict=True)
    ]


def _timed_call(
    model: Scored, images: ImageList, convert: bool
) -> tuple[str, Callable[[], object]]:
    if isinstance(model, OnnxModel):
        return "onnxruntime", model.file.timed_call(images, LATENCY_THREADS)
    network: torch.nn.Module
    if isinstance(model, TaskModel):
        source, network = model.pretrained, model.cpu()
    else:
        assert isinstance(model, Pretrained)
        source, network = replace(model, file=None), model.network.cpu()  # without any head
    if convert:
        try:
            console.note(f"Converting {source.name} to ONNX, to time it. --no-convert skips this.")
            file = OnnxFile(onnx.convert(source).content, source.name)
            return "onnxruntime", file.timed_call(images, LATENCY_THREADS)
        except UotaError as problem:
            console.warn(f"{source.name} is timed in PyTorch, and not in onnxruntime. {problem}")
    return "pytorch", partial(network, source.example())


def _file_bytes(model: Scored) -> int | None:
    """A backbone's file may hold much else, such as an optimiser's state."""
    if isinstance(model, OnnxModel):
        return len(model.file.content)
    return model.pretrained.path.stat().st_size if isinstance(model, TaskModel) else None
