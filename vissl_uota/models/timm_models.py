"""Building any timm model as a backbone for crops of any size."""

import inspect
from functools import cached_property, partial
from typing import Any

import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

import vissl_uota.models.convnet
import vissl_uota.models.widened_resnet  # noqa: F401
from vissl_uota.errors import UsageError, as_usage_error, did_you_mean
from vissl_uota.models.backbone import Backbone, with_layer_outputs

Arguments = dict[str, Any]


class TimmBackbone(Backbone):
    """A model that `create_timm_model` built, with the maps that its `feature_info` lists."""

    def __init__(self, model: nn.Module, in_channels: int = 3) -> None:
        super().__init__(model, in_channels)
        self._fixed_shape, self._patch = fixed_input_size(model), _patch_that_must_divide(model)

    def forward(self, images: Tensor) -> Tensor:
        """Give pooled features, also where the model's patch does not divide the images' sides."""
        return self.model(images if self._fixed_shape else self._padded(images))

    def _padded(self, images: Tensor) -> Tensor:
        below, right = (-images.shape[2 + axis] % self._patch[axis] for axis in (0, 1))
        return F.pad(images, (0, right, 0, below)) if below or right else images

    def _stages(self, images: Tensor) -> tuple[Tensor, list[Tensor]]:
        model: Any = self.model
        shape, stages = self._fixed_shape, self._stage_by_stride
        given = _resize_input(shape, model, (images,)) if shape else self._padded(images)
        if hasattr(model, "forward_intermediates"):
            # A ViT's map is worth using only after its final norm, as DINO and others have it.
            indices, norm = list(stages.values()), len(stages) == 1
            last, maps = model.forward_intermediates(given, indices=indices, norm=norm)
            pooled = model.forward_head(last)
        else:
            layers = [model.feature_info[index]["module"] for index in stages.values()]
            pooled, maps = with_layer_outputs(model, layers, given)
        if shape and shape != images.shape[2:]:  # the strides must hold for the images as they came
            sizes = ([-(-side // stride) for side in images.shape[2:]] for stride in stages)
            maps = [F.interpolate(x, n, mode="bilinear") for x, n in zip(maps, sizes, strict=True)]
        return pooled, maps

    @cached_property
    def _stage_by_stride(self) -> dict[int, int]:
        """The index of the last stage at each stride."""
        stages: Any = self.model.feature_info
        return {stage["reduction"]: index for index, stage in enumerate(stages)}

    def _stride_of(self, stage: int, rows: int) -> int:
        return list(self._stage_by_stride)[stage]


def _patch_that_must_divide(model: nn.Module) -> tuple[int, int]:
    """The patch of a transformer that refuses sides which it does not divide, or else `(1, 1)`.

    A layer that cuts the edge off is passed over, since padding would change its features.
    """
    for layer in model.modules():
        cuts = isinstance(layer, timm.layers.HybridEmbed) or not getattr(layer, "img_size", True)
        if getattr(layer, "dynamic_img_pad", None) is False and not cuts:
            return timm.layers.to_2tuple(layer.patch_size)
    return 1, 1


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
    with as_usage_error(f"timm cannot build {name} with {dict(arguments)}", TypeError, ValueError):
        model = create()
    as_built = arguments.get("dynamic_img_pad") is False and ignores_an_edge(model)
    if getattr(model, "dynamic_img_size", None) is False and not as_built:
        return create(**for_any_size(model))
    defaults = getattr(model, "pretrained_cfg", {})
    if as_built or (defaults.get("fixed_input_size") and not hasattr(model, "dynamic_img_size")):
        size = arguments.get("img_size", defaults["input_size"][1:])
        model.register_forward_pre_hook(partial(_resize_input, size))
    return model


def ignores_an_edge(model: nn.Module) -> bool:
    """Say whether this is a ViT whose patches do not fill its input, as 27 of 14 pixels in 384.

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
