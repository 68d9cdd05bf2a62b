"""The figures of `eval`, for ONNX files that are still in memory."""

from collections.abc import Sequence

from vissl_uota.data.collection import Collection
from vissl_uota.export.onnx_file import OnnxFile
from vissl_uota.export.onnx_model import OnnxModel
from vissl_uota.tasks.table_workflow import workflow_of
from vissl_uota.tasks.task_model import task_of
from vissl_uota.tasks.workflow import EvalOptions, Row


def score_files(
    files: Sequence[OnnxFile], given: Collection, split: str | None = None
) -> list[Row]:
    """Return the rows of `eval` for task models of one task, without their latency.

    Data that cannot test them is a `UsageError`.

    Args:
        given: Made with `labelled=True`.
        split: The one to test on.
    """
    models = [OnnxModel.of(each) for each in files]
    return workflow_of(task_of(models[0])).evaluate(models, given, EvalOptions(split))
