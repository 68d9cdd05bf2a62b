"""What an ONNX file says of its model. onnx_model.py reads it."""

import base64
import json

from vissl_uota.models.description import input_description
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.task_model import TaskModel, learnt_by


def metadata_of(model: Pretrained, task_model: TaskModel | None) -> dict[str, str]:
    """Return the keys that describe the input, the training images and any task."""
    digests = learnt_by(task_model or model).numpy().astype("<i8")
    facts = input_description(model.preprocessing) | {
        "parameters": str(model.parameters),
        "learnt": base64.b64encode(digests.tobytes()).decode(),
    }
    if not task_model:
        return facts
    task = {"task": task_model.head.name, "task_settings": json.dumps(task_model.settings)}
    return task_model.head.metadata() | facts | task
