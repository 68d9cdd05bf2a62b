"""The image models of transformers as backbones. Only that library's own code is ever run."""

import inspect
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import torch
from torch import Tensor, nn

from vissl_uota.errors import UsageError
from vissl_uota.extras import import_extra

PREFIX = "transformers:"
_OF_A_TASK = ("architectures", "id2label", "label2id", "auto_map", "torch_dtype", "dtype")


def create_transformers_model(config: str, **options: bool) -> nn.Module:
    """From images to pooled features, or to the class token where the model pools none.

    Its state dict has the names of published files. Those of its layers change between versions.
    """
    with _library() as transformers:
        settings = transformers.AutoConfig.for_model(**json.loads(config))
        model = transformers.AutoModel.from_config(settings, trust_remote_code=False, **options)
    model.forward = partial(model.forward, **_call_arguments(model))
    model.register_forward_hook(_features)
    for name, parameter in model.named_parameters():
        if name.endswith("mask_token"):  # the ranks would wait for its gradient
            parameter.requires_grad_(False)
    names = _published_names(model)
    model.register_state_dict_post_hook(partial(_rename, names))
    model.register_load_state_dict_pre_hook(partial(_rename, {v: k for k, v in names.items()}))
    return model


def how_to_call(model: nn.Module, example: Tensor) -> dict[str, str]:
    """For an export's description."""
    with torch.no_grad():
        output = _output(model.forward(example))
    call = json.dumps(_call_arguments(model))
    return {"class": type(model).__name__, "call_arguments": call, "output": output}


def _call_arguments(model: nn.Module) -> dict[str, bool]:
    known = inspect.signature(type(model).forward).parameters
    return {"interpolate_pos_encoding": True} if "interpolate_pos_encoding" in known else {}


def _published_names(model: nn.Module) -> dict[str, str]:
    """A tensor that the library also reshapes for its files keeps its name."""
    from transformers.core_model_loading import revert_weight_conversion

    state = model.state_dict()
    own = {id(tensor): name for name, tensor in state.items()}
    published = revert_weight_conversion(model, dict(state))  # type: ignore[arg-type]
    return {own[id(tensor)]: name for name, tensor in published.items() if id(tensor) in own}


def _rename(
    names: dict[str, str], _: nn.Module, state: dict[str, Tensor], prefix: str, *__: object
) -> None:
    found = [name for name in names if prefix + name in state]
    state.update({prefix + names[name]: state.pop(prefix + name) for name in found})


def _output(outputs: Any) -> str:
    if getattr(outputs, "pooler_output", None) is not None:
        return "pooler_output.flatten(1)"
    has_tokens = outputs.last_hidden_state.ndim == 3
    return "last_hidden_state[:, 0]" if has_tokens else "last_hidden_state.mean((2, 3))"


def _features(_: nn.Module, __: object, outputs: Any) -> Tensor:
    pooled = getattr(outputs, "pooler_output", None)
    if pooled is not None:
        return pooled.flatten(1)
    last = outputs.last_hidden_state
    return last[:, 0] if last.ndim == 3 else last.mean((2, 3))


def read_folder(
    folder: Path, config: dict[str, Any]
) -> tuple[str, dict[str, Any], dict[str, Tensor]]:
    """The architecture, its arguments and its weights. Of an image-text model, the image half."""
    with _library() as transformers:
        if (kind := config["model_type"]) not in transformers.CONFIG_MAPPING:
            raise UsageError(
                f"{folder} holds a {kind}, which transformers {transformers.__version__} does not "
                "have. Code that comes with a model is never run."
            )
        whole = transformers.CONFIG_MAPPING[kind].from_dict(config)
        settings = getattr(whole, "vision_config", whole)
        if hasattr(settings, "mask_ratio"):  # a masked autoencoder would hide most of the image
            settings.mask_ratio = 0.0
        built_by = transformers.MODEL_MAPPING.get(type(settings), None)
        if getattr(built_by, "main_input_name", "") != "pixel_values" or whole.is_encoder_decoder:
            raise UsageError(f"{folder} holds a {kind}, which is no backbone for images.")
        with torch.device("meta"):
            # ViT's pooler is a layer that its published models never trained.
            untrained = hasattr(getattr(built_by(settings), "pooler", None), "dense")
        options = {"add_pooling_layer": False} if untrained else {}
        model, report = built_by.from_pretrained(
            folder, config=settings, dtype=torch.float32, output_loading_info=True, **options
        )
    if missing := sorted(k for k in report["missing_keys"] if not k.endswith("mask_token")):
        raise UsageError(f"{folder} does not fit its config.json: {missing[0]} is missing.")
    own = {k: v for k, v in settings.to_diff_dict().items() if k not in _OF_A_TASK}
    text = json.dumps({**own, "model_type": settings.model_type}, sort_keys=True)
    weights = model.state_dict()
    with torch.device("meta"):
        _rename(_published_names(built_by(settings, **options)), model, weights, "")
    return PREFIX + settings.model_type, {"config": text, **options}, weights


@contextmanager
def _library() -> Iterator[ModuleType]:
    """transformers, without its bars and its table of the classifier's unused tensors."""
    transformers = import_extra("transformers", "transformers", "A model in transformers' layout")
    talk = transformers.utils.logging
    level, bars = talk.get_verbosity(), talk.is_progress_bar_enabled()
    talk.set_verbosity(logging.ERROR)
    talk.disable_progress_bar()
    try:
        yield transformers
    finally:
        talk.set_verbosity(level)
        if bars:
            talk.enable_progress_bar()
