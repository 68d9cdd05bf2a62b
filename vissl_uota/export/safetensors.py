"""Any backbone of timm or transformers as a safetensors file, with its description."""

import json
from pathlib import Path

from vissl_uota.files import write_result
from vissl_uota.models.description import describe, write_safetensors
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.stored_pyramid import pyramid_record
from vissl_uota.tasks.task_model import finetuning_record


def write(model: Pretrained, output: Path) -> str:
    """Write the file, and return how to load it."""
    description = describe(model)
    with write_result(output, model.path) as file:
        write_safetensors(model, file, {}, finetuning_record(model) | pyramid_record(model.pyramid))
    return _how_to_build(description)


def _how_to_build(description: dict[str, str]) -> str:
    arguments = json.loads(description["arguments"])
    if description["library"] == "transformers":
        options = "".join(f", {k}={v}" for k, v in arguments.items() if k != "config")
        call = "".join(f", {k}={v}" for k, v in json.loads(description["call_arguments"]).items())
        return (
            f"transformers.{description['class']}.from_pretrained(None, config=CONFIG, state_dict="
            f"TENSORS{options}) loads it, with the config in its metadata's `arguments`. Its "
            f"features are model(images{call}).{description['output']}"
        )
    listed = "".join(f", {key}={value!r}" for key, value in arguments.items())
    text = f"timm.create_model({description['architecture']!r}, num_classes=0{listed}) loads it"
    if module := description.get("import"):
        text += f", after import {module}"
    if size := description.get("resize_to"):
        text += f". Resize its input bilinearly to {size} pixels, the only size that it takes"
    return text
