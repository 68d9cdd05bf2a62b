"""The models that a run names: `model=` or `PARAMS_FILE` to start from, and `teacher=`.

A new run reads each once, and records in its manifest all that follows from it. A run that
resumes or branches takes that record, and needs the model no more.
"""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import JsonValue
from torch import Tensor, no_grad

from vissl_uota import console
from vissl_uota.arbitration.estimators import AUTHORS_TAU_PER_DIMENSION
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import leaves
from vissl_uota.config.view_settings import with_view_sizes
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute
from vissl_uota.locations import cache_folder
from vissl_uota.models import loading
from vissl_uota.models.hub import is_hub_name
from vissl_uota.models.loading import Pretrained, full_name, open_model
from vissl_uota.models.stages import stage_rates
from vissl_uota.planning.patches import patch_layout
from vissl_uota.runs.manifest import NamedModel, Start, Teacher
from vissl_uota.vissl_ext import sources

from vissl.utils.io import cache_url, is_url

_MODEL, _FILE, _TRUNK = "START.MODEL", "MODEL.WEIGHTS_INIT.PARAMS_FILE", "MODEL.TRUNK"
# The last two are those of adapt_uota, whose loss pulls the trunk less far from where it starts.
_GENTLE_SHARE, _GENTLE_DECAY, _ADAMS_WEIGHT_SCALE = 0.1, 0.6, 0.2
_Known = TypeVar("_Known", bound=NamedModel)


class StartingModel:
    """The weights that a recipe names. They are read when a step first needs them, and only once.

    Attributes:
        architecture: What `model=` gives, if that is a bare architecture to start at random.
        name: What `model=` gives, if that has weights.
        source: That name, or else `PARAMS_FILE`. Empty for a run that starts at random.
        followed: Whether the recipe takes over the model's trunk and input.
    """

    def __init__(self, recipe: Recipe) -> None:
        init, name = recipe.settings.model.weights_init, recipe.settings.start.model or ""
        if not recipe.sets("START") and (init.params_file or _names_a_trunk(recipe)):
            name = ""  # a shipped recipe's model gives way
        if name and init.params_file:
            raise UsageError(f"Name the model once: as model=, or as {recipe.named(_FILE)}.")
        bare = name and "." not in name and loading.is_architecture(name)
        self.architecture, self.name = (name, "") if bare else ("", name)
        self.source, self.followed = self.name or init.params_file, bool(self.name or init.follow)
        self._downloads = f"{recipe.folder}/params_file_cache/"

    @cached_property
    def path(self) -> Path:
        """The file or the model's folder that holds the weights, downloaded if need be."""
        if self.name:
            return self.model.path
        local = cache_url(self.source, self._downloads) if is_url(self.source) else self.source
        return loading.weights_path(local)

    @cached_property
    def model(self) -> Pretrained:
        """The opened model. A `PARAMS_FILE` that is not followed need not be one that opens."""
        return open_model(self.name or self.path)

    @cached_property
    def tensors(self) -> tuple[Mapping[str, Tensor], Mapping[str, Tensor]]:
        """The weights of the backbone and of VISSL's heads."""
        opened = self.followed or "model" in vars(self)
        return loading.initial_weights(self.model if opened else self.path)


def with_starting_model(recipe: Recipe, start: StartingModel) -> Recipe:
    """Record the starting weights, and make the trunk and the views fit them."""
    recipe = _with_architecture(recipe, start.architecture) if start.architecture else recipe
    recipe = recipe.changed({_MODEL: start.name or None})
    if recipe.manifest.resumed_from:
        known = _check_same_model(recipe, _MODEL, recipe.manifest.start)
    elif start.followed and not start.source:
        raise UsageError(f"Name a trained model as model=MODEL, or as config.{_FILE}=MODEL.")
    else:
        known = _describe(start, recipe.preprocessing.channels) if start.source else None
    if known is None:
        return recipe.with_facts(start=None).changed({_FILE: ""})
    recipe = recipe.with_facts(start=known).changed({_MODEL: known.name or None, _FILE: known.path})
    recipe = _with_trunk(recipe, known.trunk) if known.trunk else recipe
    return _with_views(recipe, known.preprocessing) if known.preprocessing else recipe


def with_stage_rates(recipe: Recipe, start: StartingModel) -> Recipe:
    """Choose how fast each stage of a new run's trunk learns, from the sizes of its weights."""
    optimizer = recipe.settings.optimizer
    if recipe.manifest.resumed_from or not start.source:
        return recipe
    if optimizer.layer_decay < 1 or optimizer.weight_scale:
        rates = stage_rates(start.tensors[0], optimizer.layer_decay, optimizer.weight_scale)
        return recipe.with_facts(stage_rates=rates)
    if not _needs_gentle_rates(recipe, start):
        return recipe
    scale = _ADAMS_WEIGHT_SCALE if optimizer.name in ("adam", "adamw") else None
    shares = stage_rates(start.tensors[0], _GENTLE_DECAY, scale)
    return recipe.with_facts(stage_rates=[float(f"{_GENTLE_SHARE * each:.3g}") for each in shares])


def with_teacher(recipe: Recipe, start: StartingModel) -> Recipe:
    """Record the teacher, if the run needs one.

    In a run that distils, a null last width of the heads becomes the teacher's, and tau follows it.
    """
    settings, asked = recipe.settings, recipe.settings.teacher
    if not settings.distils and recipe.subject_source != "teacher":
        return recipe.with_facts(teacher=None)
    if settings.data.train.data_sources != [sources.NAME] and recipe.data is None:
        raise UsageError(f"{settings.loss.name} needs image files. Pass them as data=DIR.")
    known = recipe.manifest.teacher
    teacher = known and _check_same_model(recipe, "TEACHER.MODEL", known)
    teacher = teacher or _open_teacher(recipe, start)
    cache = str(absolute(asked.cache_dir or cache_folder()))
    decided = {"MODEL": teacher.name, "SIZE": asked.size or teacher.size, "CACHE_DIR": cache}
    recipe = recipe.with_facts(teacher=teacher).changed({"TEACHER": recipe["TEACHER"] | decided})
    if not settings.distils:
        return recipe
    recipe = recipe.unless_set({"UOTA.TAU": AUTHORS_TAU_PER_DIMENSION * teacher.width})
    match recipe["MODEL.HEAD.PARAMS"]:
        case [*_, [_, {"dims": [_, *_, last]}]] if last in (None, teacher.width):
            return recipe.changed({"MODEL.HEAD.PARAMS.-1.1.dims.-1": teacher.width})
    raise UsageError(
        f"The teacher gives {teacher.width} features, and {recipe.named('MODEL.HEAD.PARAMS')} must "
        "end in as many. Set the last of its dims to null to follow the teacher."
    )


@no_grad()
def _open_teacher(recipe: Recipe, start: StartingModel) -> Teacher:
    asked, own = recipe.settings.teacher, start.name or recipe["MODEL.WEIGHTS_INIT.PARAMS_FILE"]
    if asked.from_start and not own:
        cure = "Name them, such as model=timm/resnet18.a1_in1k."
        raise UsageError(f"This recipe goes on from trained weights. {cure}")
    if not (asked.model or asked.from_start):
        raise UsageError("Name the model to learn from, such as teacher=facebook/dinov2-small.")
    name = asked.model or own
    model = start.model if name == own and start.source else open_model(name)
    fed = model.with_channels(recipe.preprocessing.channels)
    if recipe.settings.learns_patches:
        (size, layout), width = patch_layout(recipe, fed), fed.backbone.width
        return Teacher(**dict(_identify(model, name)), size=size, width=width, patches=layout)
    fed = fed.at_size(recipe.settings.teacher_size(fed.preprocessing.size))
    width = fed.network(fed.example()).shape[1]
    return Teacher(**dict(_identify(model, name)), size=fed.preprocessing.size, width=width)


def _identify(model: Pretrained, name: str) -> NamedModel:
    """Describe `model`, which was opened by `name`, for the manifest."""
    path, digest = str(model.path), model.digest()
    return NamedModel(name=_lasting_name(name), path=path, digest=digest, about=str(model))


def _check_same_model(recipe: Recipe, key: str, known: _Known | None) -> _Known | None:
    """Refuse the model that `key` names if it is not the one that the run began with.

    A run that goes on needs the model no more, so it is opened only if its name has changed, and
    it may be gone. Returns `known`, with the model's new place if it has moved.
    """
    name, began_with = recipe[key] and str(recipe[key]), known.name if known else ""
    if not name or _lasting_name(name) == began_with:
        return known
    try:
        found = _identify(open_model(name), name)
    except UsageError as problem:
        if not began_with:
            raise
        console.warn(f"{problem} The run goes on as it began, with {began_with}.")
        return known
    if not known or found.digest != known.digest:
        raise UsageError(
            f"{recipe.named(key)} is {name}, but the run in {recipe.origin} began with "
            f"{began_with or 'none'}. Resume it with that, or choose another output=."
        )
    return known.model_copy(update={"name": found.name, "path": found.path})


def _lasting_name(name: str) -> str:
    return full_name(name) if is_hub_name(full_name(name)) else str(absolute(name))


def _needs_gentle_rates(recipe: Recipe, start: StartingModel) -> bool:
    """Whether `model=` meets a rate for training from scratch that the user has not chosen.

    A run of the same method from scratch is simply continued.
    """
    keys = ("param_schedulers.lr", "layer_decay", "weight_scale")
    chosen = any(recipe.sets(f"OPTIMIZER.{key}") for key in keys)
    if chosen or not (recipe.settings.method and start.name):
        return False
    earlier = Recipe.from_checkpoint(start.model.content)
    return earlier["LOSS.name"] != recipe["LOSS.name"] or bool(earlier.manifest.stage_rates)


def _describe(start: StartingModel, channels: int) -> Start:
    if not start.followed:
        return Start(path=str(start.path))
    model = start.model.with_channels(channels)
    trunk = {"NAME": "timm", "TIMM": {"NAME": model.architecture, "ARGS": model.arguments}}
    if model.file and model.architecture is None:
        trunk = Recipe.stored(model.file.vissl_config)[_TRUNK]
    named = dict(_identify(start.model, start.name)) if start.name else {"path": str(start.path)}
    return Start(**named, trunk=trunk, preprocessing=model.preprocessing)


def _names_a_trunk(recipe: Recipe) -> bool:
    return recipe.sets(f"{_TRUNK}.NAME") or recipe.sets(f"{_TRUNK}.TIMM.NAME")


def _with_architecture(recipe: Recipe, architecture: str) -> Recipe:
    key, known = f"{_TRUNK}.TIMM.NAME", recipe.manifest.start
    if recipe.sets(key) and recipe[key] != architecture:
        raise UsageError(f"Name the trunk once: as model=, or as {recipe.named(key)}.")
    if known and known.name:
        _check_same_model(recipe, _MODEL, known)  # which says that the run keeps its own
    return recipe.changed({f"{_TRUNK}.NAME": "timm", key: architecture})


def _with_trunk(recipe: Recipe, trunk: dict[str, Any]) -> Recipe:
    """Take over the model's trunk. What the user has set stays."""
    if trunk["NAME"] != "timm":
        return recipe if recipe.sets(_TRUNK) else recipe.changed(dict(leaves(trunk, _TRUNK)))
    if _names_a_trunk(recipe):
        return recipe
    own = recipe[f"{_TRUNK}.TIMM.ARGS"] if recipe.sets(f"{_TRUNK}.TIMM.ARGS") else {}
    timm = {"NAME": trunk["TIMM"]["NAME"], "ARGS": trunk["TIMM"]["ARGS"] | own}
    return recipe.changed({f"{_TRUNK}.NAME": "timm", f"{_TRUNK}.TIMM": timm})


def _with_views(recipe: Recipe, model: Preprocessing) -> Recipe:
    """Take over the model's normalisation and size. Without `FOLLOW`, views only shrink."""
    values: dict[str, JsonValue] = {}
    for key in ("DATA.TRAIN.TRANSFORMS", "DATA.TEST.TRANSFORMS"):
        for number, transform in enumerate(recipe[key]):
            own = key in recipe.explicit or recipe.sets(f"{key}.{number}")
            if transform["name"] == "Normalize" and not own:
                values[f"{key}.{number}.mean"] = list(model.normalization.mean)
                values[f"{key}.{number}.std"] = list(model.normalization.std)
    recipe = recipe.changed(values)
    if recipe.settings.data.size:
        return recipe
    splits = [split for split in ("TRAIN", "TEST") if not recipe.sets(f"DATA.{split}.TRANSFORMS")]
    if recipe.settings.model.weights_init.follow:
        return with_view_sizes(recipe, model.size, 224, splits)
    usual = first_view_size(recipe.settings.data.train.transforms) or model.size
    return with_view_sizes(recipe, min(model.size, usual), usual, splits)
