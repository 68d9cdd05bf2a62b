"""Task models: a backbone with a head that gives classes, or whatever else a task asks for.

docs/tasks.md shows how to write a task with the names below.
"""

from vissl_uota.tasks import classification  # noqa: F401
from vissl_uota.tasks.base import Example, Task, register_task
from vissl_uota.tasks.detection import task as _detector  # noqa: F401
from vissl_uota.tasks.segmentation import task as _segmenter  # noqa: F401
from vissl_uota.tasks.workflow import Workflow

__all__ = ["Example", "Task", "Workflow", "register_task"]
