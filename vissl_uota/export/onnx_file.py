"""One of our ONNX files, opened in onnxruntime, and the time that it takes for an image."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.devices import core_count
from vissl_uota.errors import UotaError, UsageError, as_usage_error, cause_of
from vissl_uota.export import onnx_pixels
from vissl_uota.extras import import_extra
from vissl_uota.process import allowed_threads
from vissl_uota.runs.migrations import upgrade_onnx_metadata
from vissl_uota.timing import LATENCY_THREADS, median_milliseconds

_UNWANTED = "segmenter", "logits"
_FATAL = 4  # onnxruntime's log level. It raises the errors that it would also print.


class OnnxFile:
    """An export in onnxruntime, on the CPU.

    Args:
        content: The file's bytes.
        name: What messages call it.

    Attributes:
        metadata: What the file says of itself, in today's form.
        task: The name of its task. None is a backbone.
        preprocessing: How images are read for it.
        outputs: The names of its outputs, and `shapes` has each one's axes.
        wanted: Those that predictions are made from.
    """

    def __init__(self, content: bytes, name: str) -> None:
        self.content, self.name = content, name
        with as_usage_error(f"{name} is damaged, or is not an ONNX file", Exception):
            self._session = self.session(allowed_threads(core_count()))
        stored = self._session.get_modelmeta().custom_metadata_map
        if not {"image_size", "mean", "std"} <= stored.keys():
            raise UsageError(
                f"{name} does not say how to prepare its images. Only ONNX files that "
                "`vissl-uota export` has written can be used, with their metadata."
            )
        with as_usage_error(f"The metadata of {name} is damaged", KeyError, TypeError, ValueError):
            self.metadata: dict[str, str] = upgrade_onnx_metadata(stored, Path(name))
            self.preprocessing = Preprocessing.from_json(self.metadata["reading"])
        self.task = self.metadata.get("task")
        self.shapes = {each.name: each.shape for each in self._session.get_outputs()}
        self.outputs = list(self.shapes)
        self.wanted = [name for name in self.outputs if (self.task, name) != _UNWANTED]

    def session(self, threads: int) -> Any:
        """Return a new `InferenceSession`, which runs on so many threads."""
        runtime = import_extra("onnxruntime", "onnx", f"{self.name} is an ONNX file, which")
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, _FATAL
        return runtime.InferenceSession(self.content, options, providers=["CPUExecutionProvider"])

    @property
    def takes_whole_images(self) -> bool:
        """Whether the file itself resizes an image, or cuts it into tiles."""
        return self.metadata.get("batch") == "whole_images"

    def inputs(
        self, images: ImageList, quiet: bool = False
    ) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield the readable images' rows, and the batch `[n, height, width, channels]` for them.

        If the file takes whole images or tiles, a batch is one image, or all tiles of one.
        """
        images = images.read_as(self.preprocessing)
        return onnx_pixels.batches(images, self.preprocessing, self.takes_whole_images, quiet)

    def run(self, batch: np.ndarray, outputs: Sequence[str] = ()) -> dict[str, np.ndarray]:
        """Return these `outputs` by name, or else all."""
        names = list(outputs or self.outputs)
        try:
            return dict(zip(names, self._session.run(names, {"images": batch}), strict=True))
        except Exception as problem:  # onnxruntime's errors have no base of their own
            raise UotaError(
                f"{self.name} fails on an input of {list(batch.shape)}: {cause_of(problem)}."
            ) from problem

    def example(self, images: ImageList | None = None) -> np.ndarray:
        """Return the input for one of `images` that has their usual size, or for a blank image."""
        if images is None:
            return onnx_pixels.blank(self.preprocessing)
        return next(self.inputs(onnx_pixels.usual_image(images), quiet=True))[1]

    def timed_call(self, images: ImageList | None, threads: int) -> Callable[[], object]:
        """Return a call that gives the `wanted` outputs for the `example`, on so many threads."""
        return partial(self.session(threads).run, self.wanted, {"images": self.example(images)})


def latencies(
    files: Sequence[OnnxFile], images: ImageList | None = None, threads: int = LATENCY_THREADS
) -> list[float]:
    """Return each file's median time in milliseconds for its `example` of `images`."""
    return median_milliseconds([each.timed_call(images, threads) for each in files])
