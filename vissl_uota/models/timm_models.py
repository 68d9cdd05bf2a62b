"""Building any timm model as a backbone for crops of any size."""

import inspect
from functools import partial
from typing import Any

import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

import vissl_uota.models.convnet
import vissl_uota.models.widened_resnet  # noqa: F401
from vissl_uota.errors import UsageError, did_you_mean

Arguments = dict[str, Any]


def create_timm_model(name: str, arguments: Arguments, on_meta: bool = False) -> nn.Module:
    """The model without a classifier: images `[n, 3, h, w]` to features `[n, width]`.

    A ViT interpolates its position embedding. Models that can only take one input size have
    their input resized to it. `on_meta` makes only the tensors' shapes.
    """
    if on_meta:
        with torch.device("meta"):
            return create_timm_model(name, arguments)
    if not timm.is_model(name):
        raise UsageError(f"timm has no model {name!r}.{did_you_mean(name, timm.list_models())}")
    if timm.models.is_model_in_modules(name, ["resnet"]):
        arguments = {"zero_init_last": False, **arguments}  # as SwAV, MoCo and BYOL initialise
    create: Any = partial(timm.create_model, name, **{**arguments, "num_classes": 0})
    try:
        model = create()
    except (TypeError, ValueError) as problem:
        raise UsageError(f"timm cannot build {name} with {dict(arguments)}: {problem}") from problem
    as_built = arguments.get("dynamic_img_pad") is False and ignores_an_edge(model)
    if getattr(model, "dynamic_img_size", None) is False and not as_built:
        return create(**for_any_size(model))
    defaults = getattr(model, "pretrained_cfg", {})
    if as_built or (defaults.get("fixed_input_size") and not hasattr(model, "dynamic_img_size")):
        size = arguments.get("img_size", defaults["input_size"][1:])
        model.register_forward_pre_hook(partial(_resize_input, size))
    return model


def ignores_an_edge(model: nn.Module) -> bool:
    """It is a ViT whose patches do not fill its input, such as 27 of 14 pixels in 384.

    Built for any size it would pad that input, and so give other features. `dynamic_img_pad=False`
    keeps it at its one size.
    """
    if getattr(model, "dynamic_img_size", None) is not False:
        return False
    patches: Any = model.patch_embed
    sides = zip(patches.img_size or (), patches.patch_size, strict=False)
    return any(side % patch for side, patch in sides)


def for_any_size(model: nn.Module) -> Arguments:
    """The arguments with which timm builds a model of this kind for images of any size."""
    if not hasattr(model, "dynamic_img_size") or fixed_input_size(model):
        return {}
    pads = "dynamic_img_pad" in inspect.signature(type(model)).parameters
    return {"dynamic_img_size": True, **({"dynamic_img_pad": True} if pads else {})}


def fixed_input_size(model: nn.Module) -> tuple[int, int] | None:
    """The height and width that `create_timm_model` resizes this model's input to, if it does."""
    hooks = (h for h in model._forward_pre_hooks.values() if getattr(h, "func", 0) is _resize_input)
    size = next((hook.args[0] for hook in hooks), None)  # type: ignore[attr-defined]
    return None if size is None else timm.layers.to_2tuple(size)


def _resize_input(size: int | tuple[int, int], _: nn.Module, inputs: tuple[Tensor]) -> Tensor:
    return F.interpolate(inputs[0], size, mode="bilinear")
