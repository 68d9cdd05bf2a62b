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
from vissl_uota.models.backbone import Backbone, tokens_as_map

PREFIX = "transformers:"
_Call = tuple[tuple[Tensor], dict[str, Any]]  # a forward pass's arguments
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
_MOST_EXTRA_TOKENS = 16  # class and register tokens


class TransformersBackbone(Backbone):
    """A model that `create_transformers_model` built. Its maps are its hidden states."""

    def __init__(self, model: nn.Module, in_channels: int, pooling: str) -> None:
        super().__init__(model, in_channels)
        config: Any = model.config
        patch = getattr(config, "patch_size", None)
        self._pooling, self._patch = pooling, patch if isinstance(patch, int) else 1
        has_stages = hasattr(config, "depths") or not hasattr(config, "num_hidden_layers")
        self._is_plain_vit = self._patch > 1 and not has_stages
        # A plain ViT has one stride. Hiera's earlier stages are not in the order of the image.
        self._all_states = not (self._is_plain_vit or config.model_type == "hiera")
        size = getattr(config, "image_size", None) or 224
        self._usual_shape = (size, size) if isinstance(size, int) else tuple(size)

    def _stages(self, images: Tensor) -> tuple[Tensor, list[Tensor]]:
        order = _patch_order(self.model, images)
        outputs = self.model.forward(images, output_hidden_states=self._all_states, **order)
        states = outputs.get("reshaped_hidden_states") or outputs.get("hidden_states") or ()
        maps, grid = [], [side // self._patch for side in images.shape[2:]]
        for state in (*states, outputs.last_hidden_state):
            if state.ndim == 3:
                state = _tokens_on_grid(state, *grid)
            elif self._pooling == "last_hidden_state.mean((1, 2))":  # the channels come last
                state = state.movedim(-1, 1)
            grid = state.shape[2:]
            if grid != images.shape[2:]:  # some list their input first
                maps.append(state)
        return _features(self._pooling, self.model, images, outputs), maps

    def _stride_of(self, stage: int, rows: int) -> int:
        return self._patch if self._is_plain_vit else super()._stride_of(stage, rows)


def _tokens_on_grid(tokens: Tensor, rows: int, columns: int) -> Tensor:
    """Lay tokens out on the grid of the stage before, which a stage that merges patches halves."""
    while rows * columns > tokens.shape[1]:
        rows, columns = (rows + 1) // 2, (columns + 1) // 2
    if tokens.shape[1] > rows * columns + _MOST_EXTRA_TOKENS:
        raise ValueError(f"its {tokens.shape[1]} tokens are not a grid of {rows} x {columns}")
    return tokens_as_map(tokens, rows, columns)


def create_transformers_model(config: str, pooling: str = "", **options: bool) -> nn.Module:
    """Build a plain module from images `[n, channels, h, w]` to features `[n, width]`.

    Its state dict has the names of published files, since those of its layers change between
    versions of the library. The weights are random.

    Args:
        config: The model's config, as JSON.
        pooling: A key of `_POOLINGS`. By default, the first usual one that fits is taken.
        options: For the model's constructor, such as `add_pooling_layer`.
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
    """Return the class, call and pooling that give the features in plain transformers."""
    with torch.no_grad():
        output = pooling or _usual_pooling(model.forward(example))
    call = json.dumps(_call_arguments(model))
    return {"class": type(model).__name__, "call_arguments": call, "output": output}


def pooling_argument(pooling: str) -> dict[str, str]:
    """Return the argument that makes `create_transformers_model` pool so, if it needs one."""
    if pooling not in _POOLINGS:
        raise UsageError(f"This version cannot take a model's features as {pooling!r}.")
    return {} if pooling in _USUAL_POOLINGS else {"pooling": pooling}


def from_pretrained_strictly(model_class: Any, folder: Path, **options: Any) -> Any:
    """Load a folder with the library's own class, and refuse to leave any weight at random."""
    options |= {"dtype": torch.float32, "output_loading_info": True}
    model, report = model_class.from_pretrained(folder, **options)
    if missing := sorted(k for k in report["missing_keys"] if not k.endswith(_NEED_NOT_BE_SAVED)):
        raise ValueError(f"as a {model_class.__name__}, {missing[0]} is missing from its weights")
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


def _keep_patches_in_order(model: Any, inputs: tuple[Tensor], options: dict[str, Any]) -> _Call:
    return inputs, {**_patch_order(model, inputs[0]), **options}


def _patch_order(model: Any, images: Tensor) -> dict[str, Tensor]:
    """A masked autoencoder sorts its patches by random noise, even when it hides none."""
    if model.config.model_type != "vit_mae":
        return {}
    (count, _, height, width), patch = images.shape, model.config.patch_size
    order = torch.arange((height // patch) * (width // patch), device=images.device)
    return {"noise": order.float().expand(count, -1)}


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
    """Return a loaded model's tensors, under the names that `create_transformers_model` has."""
    weights = model.state_dict()
    with torch.device("meta"):
        _rename(_published_names(type(model)(model.config, **options)), model, weights, "")
    return weights


@contextmanager
def library() -> Iterator[ModuleType]:
    """Import transformers, and silence its bars and its table of unused tensors meanwhile."""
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
