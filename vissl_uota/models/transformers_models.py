"""The image models of transformers as backbones. Only that library's own code is ever run."""

import inspect
import json
import logging
from collections.abc import Callable, Iterator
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
_CLASS_TOKENS = ("cls_token", "class_token", "class_embedding")
# Pretraining does not save a pooler's norm, which the library then starts without scale or shift.
_NEED_NOT_BE_SAVED = ("mask_token", "pooler.layernorm.weight", "pooler.layernorm.bias")
# How a model's outputs become its features, under the words that an export has for it.
_POOLINGS: dict[str, Callable[[Any], Tensor]] = {
    "pooler_output.flatten(1)": lambda outputs: outputs.pooler_output.flatten(1),
    "last_hidden_state[:, 0]": lambda outputs: outputs.last_hidden_state[:, 0],
    "last_hidden_state.mean((2, 3))": lambda outputs: outputs.last_hidden_state.mean((2, 3)),
    "last_hidden_state.mean((1, 2))": lambda outputs: outputs.last_hidden_state.mean((1, 2)),
    "last_hidden_state.mean(1)": lambda outputs: outputs.last_hidden_state.mean(1),
    "cls_token_value[:, 0]": lambda outputs: outputs.cls_token_value[:, 0],
    "summary": lambda outputs: outputs.summary,
}
_USUAL_POOLINGS = tuple(_POOLINGS)[:3]


def create_transformers_model(config: str, pooling: str = "", **options: bool) -> nn.Module:
    """From images to features. Without `pooling`, the first usual one that fits is taken.

    Its state dict has the names of published files. Those of its layers change between versions.
    """
    with library() as transformers:
        settings = transformers.AutoConfig.for_model(**json.loads(config))
        model = transformers.AutoModel.from_config(settings, trust_remote_code=False, **options)
    model.forward = partial(model.forward, **_call_arguments(model))
    if settings.model_type == "vit_mae":
        model.register_forward_pre_hook(_keep_patches_in_order, with_kwargs=True)
    model.register_forward_hook(partial(_features, pooling))
    for name, parameter in model.named_parameters():
        if name.endswith("mask_token"):  # the ranks would wait for its gradient
            parameter.requires_grad_(False)
    names = _published_names(model)
    model.register_state_dict_post_hook(partial(_rename, names))
    model.register_load_state_dict_pre_hook(partial(_rename, {v: k for k, v in names.items()}))
    return model


def how_to_call(model: nn.Module, example: Tensor, pooling: str) -> dict[str, str]:
    """For an export's description."""
    with torch.no_grad():
        output = pooling or _usual_pooling(model.forward(example))
    call = json.dumps(_call_arguments(model))
    return {"class": type(model).__name__, "call_arguments": call, "output": output}


def pooling_argument(pooling: str) -> dict[str, str]:
    """What `create_transformers_model` must be told to pool so."""
    if pooling not in _POOLINGS:
        raise UsageError(f"This version cannot take a model's features as {pooling!r}.")
    return {} if pooling in _USUAL_POOLINGS else {"pooling": pooling}


def loaded(built_by: Any, folder: Path, **options: Any) -> Any:
    """The library's own model, none of whose weights is left at random."""
    model, report = built_by.from_pretrained(
        folder, dtype=torch.float32, output_loading_info=True, **options
    )
    if missing := sorted(k for k in report["missing_keys"] if not k.endswith(_NEED_NOT_BE_SAVED)):
        raise ValueError(f"as a {built_by.__name__}, {missing[0]} is missing from its weights")
    return model


def pooled_by_library(model: nn.Module, images: Tensor) -> tuple[str, Tensor]:
    """How the library pools the outputs of a model that it has loaded, and the features.

    Where the model itself pools nothing, its classifiers take the class token, or else the mean.
    """
    outputs = model(images, **_call_arguments(model))
    if outputs.get("cls_token_value") is not None:  # CvT
        pooling = "cls_token_value[:, 0]"
    elif outputs.get("summary") is not None:  # RADIO
        pooling = "summary"
    elif not {"pooler_output", "last_hidden_state"} & outputs.keys():
        raise ValueError(f"it gives no features of a whole image, only {', '.join(outputs)}")
    else:
        pooling = _usual_pooling(outputs)
    has_class_token = any(name.endswith(_CLASS_TOKENS) for name in model.state_dict())
    if pooling == "last_hidden_state[:, 0]" and not has_class_token:
        pooling = "last_hidden_state.mean(1)"
    if pooling == "last_hidden_state.mean((2, 3))":
        _, *sides = outputs.last_hidden_state.shape
        if sides[0] == sides[1] != sides[2]:  # the channels come last
            pooling = "last_hidden_state.mean((1, 2))"
    return pooling, _POOLINGS[pooling](outputs)


def _keep_patches_in_order(
    model: Any, inputs: tuple[Tensor], options: dict[str, Any]
) -> tuple[tuple[Tensor], dict[str, Any]]:
    """A masked autoencoder sorts its patches by random noise, even when it hides none."""
    (count, _, height, width), patch = inputs[0].shape, model.config.patch_size
    order = torch.arange((height // patch) * (width // patch), device=inputs[0].device)
    return inputs, {"noise": order.float().expand(count, -1), **options}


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


def _usual_pooling(outputs: Any) -> str:
    if getattr(outputs, "pooler_output", None) is not None:
        return "pooler_output.flatten(1)"
    has_tokens = outputs.last_hidden_state.ndim == 3
    return "last_hidden_state[:, 0]" if has_tokens else "last_hidden_state.mean((2, 3))"


def _features(pooling: str, _: nn.Module, __: object, outputs: Any) -> Tensor:
    return _POOLINGS[pooling or _usual_pooling(outputs)](outputs)


def published_weights(model: Any, options: dict[str, bool]) -> dict[str, Tensor]:
    """The tensors of a model that the library has loaded, for `create_transformers_model`."""
    weights = model.state_dict()
    with torch.device("meta"):
        _rename(_published_names(type(model)(model.config, **options)), model, weights, "")
    return weights


@contextmanager
def library() -> Iterator[ModuleType]:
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
