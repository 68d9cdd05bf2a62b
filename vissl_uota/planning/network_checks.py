"""Checks that views, network, method and estimator fit together, and infers what follows."""

import copy
from typing import Any

import torch
import torchvision
from PIL import Image
from torch import Tensor, nn

from vissl_uota import console
from vissl_uota.config.machine import USE_AMP
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.view_settings import normalising_all_channels
from vissl_uota.data.preprocessing import Shape, shape_of
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.data.views.transforms import MultiCrop
from vissl_uota.errors import UsageError, as_usage_error, did_you_mean
from vissl_uota.methods import Method
from vissl_uota.models.architectures import with_channels
from vissl_uota.planning.estimator_fit import check_weighting
from vissl_uota.planning.named_models import StartingModel
from vissl_uota.planning.patches import check_geometry
from vissl_uota.vissl_ext.losses import register_methods
from vissl_uota.vissl_ext.model import backbone_of, load_initial_weights

from classy_vision.dataset.transforms import TRANSFORM_REGISTRY
from vissl.config import AttrDict
from vissl.data.ssl_transforms import get_transform
from vissl.models import build_model
from vissl.models.heads import get_model_head
from vissl.models.trunks import MODEL_TRUNKS_REGISTRY

_CONSTRUCTION_ERRORS = (AssertionError, LookupError, RuntimeError, TypeError, ValueError)
_HEADS = "MODEL.HEAD.PARAMS"


def with_network(recipe: Recipe) -> Recipe:
    """Fit the trunk to the images, the heads to the trunk, and the method to the views."""
    recipe = normalising_all_channels(_with_input_channels(recipe))
    settings, name, method = recipe.settings, recipe.settings.loss.name, recipe.settings.method
    register_methods()
    for number, each in enumerate(settings.data.train.transforms):
        if isinstance(each, MultiCrop):
            key = f"DATA.TRAIN.TRANSFORMS.{number}.total_num_crops"
            recipe = recipe.changed({key: sum(each.num_crops)})
    if name not in recipe["LOSS"]:
        cure = "For a method of your own, name its file in config.IMPORTS."
        raise UsageError(f"There is no loss {name}.{did_you_mean(name, recipe['LOSS'])} {cure}")
    if method:
        return _with_method(recipe, method)
    for key in ("UOTA.ENABLED", "DATA.FOREIGN_RATE"):
        if recipe[key]:
            raise UsageError(f"config.{key} needs a loss such as swav_uota_loss, not {name}.")
    widths = (head[-1].get("dims") for head in recipe[_HEADS] if isinstance(head[0], str))
    usual = shape_of(224, recipe.preprocessing.aspect)
    return _with_head_widths(recipe, [usual]) if any(w and not w[0] for w in widths) else recipe


def _with_method(recipe: Recipe, method: type[Method]) -> Recipe:
    settings, section = recipe.settings, f"LOSS.{recipe.settings.loss.name}"
    if settings.data.train.collate_function != "multicrop_collator" or settings.test_model:
        raise UsageError(f"{settings.loss.name} needs the multicrop_collator, and no TEST_MODEL.")
    if settings.data.train.batchsize_per_replica < 2:
        raise UsageError("Batch norm needs config.DATA.TRAIN.BATCHSIZE_PER_REPLICA of at least 2.")
    if settings.learns_patches:
        check_geometry(recipe)
        recipe = _with_head_for_maps(recipe, method)
    own, shapes = recipe.method_settings, _view_shapes(recipe)
    sizes = [height for height, _ in shapes]
    if len(sizes) < 2 and not (method.needs_teacher and settings.uota.center == "clean"):
        raise UsageError(
            "The transforms make a single view. The loss compares views with each other, and a "
            "single view is its own mean, so it could not be weighted either."
        )
    if own.num_crops not in (None, len(sizes)):
        asked = f"{recipe.named(f'{section}.num_crops')} is {own.num_crops}"
        cause = f"{asked}, but the transforms make {len(sizes)} views"
        raise UsageError(f"{cause}. Set it to null to follow them.")
    recipe = _with_head_widths(recipe, shapes).with_facts(view_sizes=sizes)
    completed = own.completed(recipe.method_setup).model_dump(mode="json")
    recipe = recipe.changed({section: completed | {"num_crops": len(sizes)}})
    check_weighting(recipe)
    if settings.ranks == 1:
        recipe = recipe.changed({"MODEL.SYNC_BN_CONFIG.CONVERT_BN_TO_SYNC_BN": False})
    if method.__module__.partition(".")[0] not in ("vissl_uota", "__main__"):
        # The other processes must import it too.
        recipe = recipe.changed({"IMPORTS": [*settings.imports, method.__module__]})
    return recipe


def _with_input_channels(recipe: Recipe) -> Recipe:
    """Build the trunk for the images' channels. Starting weights are adapted as they load."""
    trunk, channels = recipe.settings.model.trunk, recipe.preprocessing.channels
    if trunk.name != "timm" and channels != 3:
        cure = "Choose one of timm's, such as model=resnet50."
        raise UsageError(f"VISSL's trunk {trunk.name} takes 3 channels, not {channels}. {cure}")
    if trunk.name != "timm" or channels == 3 == trunk.timm.args.get("in_chans"):
        return recipe
    arguments = with_channels(trunk.timm.name, trunk.timm.args, channels)
    return recipe.changed({"MODEL.TRUNK.TIMM.ARGS": arguments})


def _view_shapes(recipe: Recipe) -> list[Shape]:
    """Found by running the list, which also shows that it runs."""
    known = [*TRANSFORM_REGISTRY, *dir(torchvision.transforms)]
    for number, each in enumerate(recipe["DATA.TRAIN.TRANSFORMS"]):
        # Classy Vision also takes torchvision's names in snake case, and VISSL takes AugLy's.
        if "transform_type" not in each and each["name"].title().replace("_", "") not in known:
            recipe.refuse_unknown(f"DATA.TRAIN.TRANSFORMS.{number}.name", known)
    data, channels = recipe.settings.data, recipe.preprocessing.channels
    if channels not in (1, 3):  # which only the fast pipelines run
        return [shape_of(c.size, c.aspect) for c in ViewSampler.of(data.train.transforms).crops]
    item = {"data": [Image.new("RGB" if channels == 3 else "L", (256, 256))], "label": [0]}
    failure = f"{recipe.named('DATA.TRAIN.TRANSFORMS')} does not turn an image into tensors"
    with as_usage_error(failure, *_CONSTRUCTION_ERRORS, AttributeError):
        transform = get_transform(copy.deepcopy(recipe["DATA.TRAIN.TRANSFORMS"]))
        views = transform({**item, "data_valid": [1], "data_idx": [0]})["data"]
        return [(view.shape[-2], view.shape[-1]) for view in views]


def _with_head_for_maps(recipe: Recipe, method: type[Method]) -> Recipe:
    """Tell the head which maps the trunk gives, and how wide the teacher's patch features are."""
    name, teacher = recipe.settings.model.trunk.name, recipe.manifest.teacher
    if recipe["MODEL.BASE_MODEL_NAME"] != "uota_model":
        raise UsageError(f"{recipe['LOSS.name']} needs config.MODEL.BASE_MODEL_NAME=uota_model.")
    match recipe[_HEADS]:
        case [[str(head), dict(arguments)]] if head in method.own_heads:
            assert teacher and teacher.patches
            recipe.refuse_unknown("MODEL.TRUNK.NAME", MODEL_TRUNKS_REGISTRY)
            with as_usage_error(f"The {name} trunk cannot be built", *_CONSTRUCTION_ERRORS):
                trunk = MODEL_TRUNKS_REGISTRY[name](AttrDict(recipe["MODEL"]), name)
            maps = [list(each) for each in backbone_of(trunk).channels.items()]
            added: dict[str, Any] = {"maps": maps, "components": teacher.patches.components}
            return recipe.changed({_HEADS: [[head, arguments | added]]})
    return recipe  # the method says which head it needs


def _with_head_widths(recipe: Recipe, shapes: list[Shape]) -> Recipe:
    """Set each null input width to the width before it, and refuse one that is wrong."""
    width, shrunk = _try_trunk(recipe, shapes)
    if shrunk and recipe[USE_AMP] and not recipe.settings.on_gpu:
        console.say(
            f"Using float32: views of {min(map(min, shapes))} pixels shrink so far in this network "
            "that PyTorch's half-precision convolution gives wrong gradients on a CPU."
        )
        recipe = recipe.changed({USE_AMP: False})
    heads: list[Any] = []
    for head in recipe[_HEADS] or [None]:
        match head:
            case [str(name), {"dims": [given, *rest]} as arguments] if given in (None, width):
                heads.append([name, {**arguments, "dims": [width, *rest]}])
            case [str(name), {"dims": [given, *_]}]:
                cause = f"The head {name} takes {given} features, but is given {width}"
                raise UsageError(f"{cause}. Set the first of its dims to null to follow the trunk.")
            case _:
                form = "[[name, {dims: [...]}], ...]"
                raise UsageError(f"{recipe.named(_HEADS)} must be of the form {form}.")
        failure = f"Cannot build the head {name} {arguments}"
        with as_usage_error(failure, *_CONSTRUCTION_ERRORS), torch.device("meta"):
            get_model_head(name)(AttrDict(recipe["MODEL"]), **heads[-1][1])
        width = [width, *rest][-1]
    return recipe.changed({_HEADS: heads})


@torch.no_grad()
def _try_trunk(recipe: Recipe, shapes: list[Shape]) -> tuple[int, bool]:
    """Its width, and whether a convolution's input is narrower than its stride or its padding.

    There oneDNN's weight gradient in half precision reads memory that was never written.
    """
    name, shrunk = recipe.settings.model.trunk.name, []

    def look(layer: nn.Conv2d, inputs: tuple[Tensor]) -> None:
        reach = layer.kernel_size[-1] // 2
        shrunk.append(reach > 0 and inputs[0].shape[-1] < max(layer.stride[-1], reach))

    if name not in MODEL_TRUNKS_REGISTRY:
        raise UsageError(
            f"There is no trunk {name}.{did_you_mean(name, MODEL_TRUNKS_REGISTRY)} For a model of "
            f"timm, set config.MODEL.TRUNK.NAME=timm config.MODEL.TRUNK.TIMM.NAME={name}."
        )
    called = recipe.settings.model.trunk.timm.name if name == "timm" else name
    sizes = [h if h == w else [h, w] for h, w in sorted(set(shapes))]
    failure = f"The {called} trunk cannot be built, or cannot take views of {sizes} pixels"
    with as_usage_error(failure, *_CONSTRUCTION_ERRORS):
        trunk = MODEL_TRUNKS_REGISTRY[name](AttrDict(recipe["MODEL"]), name).eval()
        for layer in trunk.modules():
            if isinstance(layer, nn.Conv2d):
                layer.register_forward_pre_hook(look)
        channels = recipe.preprocessing.channels
        examples = (torch.zeros(1, channels, *shape) for shape in set(shapes))
        width = max(trunk(example, [])[0].shape[1] for example in examples)
        return width, any(shrunk)


def check_built_model(recipe: Recipe, start: StartingModel) -> None:
    """Build a new run's model, to see that its starting weights and frozen names fit it."""
    settings = recipe.settings.model
    frozen = [name for name, _ in settings.temp_frozen_params_iter_map]
    if not (frozen or settings.non_trainable_params or start.source):
        return
    model = build_model(AttrDict(recipe["MODEL"]), AttrDict(recipe["OPTIMIZER"]))
    if start.source:
        load_initial_weights(model, *start.tensors, start.path)
    for key, named, prefix in (
        ("MODEL.TEMP_FROZEN_PARAMS_ITER_MAP", frozen, "module."),
        ("MODEL.NON_TRAINABLE_PARAMS", settings.non_trainable_params, ""),
    ):
        names = [prefix + name for name, _ in model.named_parameters()]
        if named and not set(named) & set(names):
            cause = f"{recipe.named(key)} names {named[0]}, which the model does not have"
            raise UsageError(f"{cause}.{did_you_mean(named[0], names)}")
