"""Task models: a backbone with a head that gives classes, or whatever else a task asks for.

docs/tasks.md shows how to write a task with the names below. They are imported on first use, so
that an ONNX file's predictions are written without PyTorch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vissl_uota.tasks.base import Example, Task, Workflow, register_task

__all__ = ["Example", "Task", "Workflow", "register_task"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.base"), name)
