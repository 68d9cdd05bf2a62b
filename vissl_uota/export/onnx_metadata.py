"""What an ONNX file says of its model."""

from vissl_uota.models.description import input_description
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.task_model import TaskModel


def metadata_of(model: Pretrained, task_model: TaskModel | None) -> dict[str, str]:
    """Return the keys that describe the input and, for a task model, the task."""
    facts = input_description(model.preprocessing)
    if task_model:
        return task_model.head.metadata() | facts | {"task": task_model.head.name}
    return facts
