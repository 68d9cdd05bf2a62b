"""A recipe: VISSL's `config` tree, where the user set what, and the run's manifest."""

import copy
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from vissl_uota.config.defaults import default_tree
from vissl_uota.config.settings import Settings
from vissl_uota.config.tree import Tree, assign, inside, leaves, value_at
from vissl_uota.data.collection import DataArgument
from vissl_uota.data.image_stats import with_range
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.views.transforms import following_views
from vissl_uota.errors import UsageError, did_you_mean
from vissl_uota.methods.base import Head, MethodSettings, Setup
from vissl_uota.runs.manifest import Manifest
from vissl_uota.validation import SettingError, explained

MANIFEST = "MANIFEST"  # the key under which VISSL carries the manifest to the ranks
_STEERED_BY = {
    "teacher": "the teacher's maps, where the subject is small",
    "model": "the model's own maps, where the subject is small",
    "center": "the middle of each image",
}


@dataclass(frozen=True)
class Recipe:
    """The settings of a run. It is immutable, so each step of planning returns a new one.

    Attributes:
        tree: VISSL's config, as plain dicts and lists.
        name: What the user gave as `config=`.
        identity: Equal for two commands that name the same recipe, whatever they override.
        explicit: The dotted keys that the user set, each with its place, such as `mine.yaml:4`.
            Those that were set last come last.
        data: What the user gave as `data=`.
        manifest: What has been found out about the run so far.
        bases: The shipped files that it is built on, such as `pretrain/swav_uota_small`.
    """

    tree: Tree = field(repr=False)
    name: str = ""
    identity: str = ""
    explicit: Mapping[str, str] = field(default_factory=dict)
    data: DataArgument | None = None
    node_id: int = 0
    manifest: Manifest = field(default_factory=Manifest)
    bases: tuple[str, ...] = ()

    @classmethod
    def stored(cls, config: JsonValue) -> "Recipe":
        """Make a recipe of a saved config. A key that it lacks takes its default."""
        tree = default_tree()["config"]
        for key, value in leaves(config) if config else ():
            assign(tree, key, value)
        return cls(tree)

    @classmethod
    def from_checkpoint(cls, content: Mapping[str, Any]) -> "Recipe":
        """Make the recipe of the run that wrote `content`. Another's file gives the defaults."""
        if "manifest" not in content:
            return cls.stored({})
        return replace(cls.stored(content["config"]), manifest=Manifest(**content["manifest"]))

    @classmethod
    def from_vissl(cls, config: Tree) -> "Recipe":
        """Undo `for_vissl`, in a rank."""
        tree = {key: value for key, value in config.items() if key != MANIFEST}
        return cls(tree, manifest=config[MANIFEST])

    def for_vissl(self) -> Tree:
        """Return the config with the manifest inside, since VISSL hands its ranks nothing else."""
        return {**self.tree, MANIFEST: self.manifest}

    def __getitem__(self, key: str) -> Any:
        """Return the value of a dotted key, without validating it."""
        return value_at(self.tree, key)

    @cached_property
    def settings(self) -> Settings:
        """The config as typed and validated fields."""
        with self.explaining():
            return Settings.model_validate(self.tree)

    @property
    def folder(self) -> Path:
        """The run's folder."""
        return Path(self["CHECKPOINT.DIR"])

    @property
    def origin(self) -> Path:
        """The folder of the checkpoint that this launch goes on from."""
        return Path(self.manifest.resumed_from).parent

    @property
    def resumes(self) -> bool:
        """Whether the run goes on from its own checkpoint, unlike a new run or a new branch."""
        return self.origin == self.folder

    @property
    def preprocessing(self) -> Preprocessing:
        """The network's input. Until the images have been seen, it is what the settings say."""
        data = self.settings.data
        asked = with_range(Preprocessing(data.channels or 3, tile=data.tile), data.range)
        transforms = data.train.transforms or data.test.transforms
        return following_views(self.manifest.preprocessing or asked, transforms)

    @property
    def method_settings(self) -> MethodSettings:
        """The section of `config.LOSS` that the run's method reads."""
        assert self.settings.method is not None
        return self.settings.method.Settings(**self[f"LOSS.{self.settings.loss.name}"])

    @property
    def method_setup(self) -> Setup:
        """The views, heads and batch that the method works with, once the network is planned."""
        heads = [Head(name=name, **arguments) for name, arguments in self["MODEL.HEAD.PARAMS"]]
        sizes, batch = self.manifest.view_sizes, self.settings.global_batch
        return Setup(sizes=sizes, heads=heads, global_batch=batch)

    @property
    def subject_source(self) -> str | None:
        """The kind of maps that steer the crops, with `auto` decided. None if nothing steers."""
        uota, known = self.settings.uota, self.manifest.subjects
        if not (uota.enabled and uota.steer):
            return None
        if known and known.kind == "model":  # which no setting can ask for
            return known.kind
        best = "boxes" if uota.boxes else "teacher"
        return best if uota.subjects == "auto" else uota.subjects

    @property
    def steering_in_words(self) -> str:
        """How a steered run is steered, for the console and the report."""
        uota, known = self.settings.uota, self.manifest.subjects
        source = _STEERED_BY.get(self.subject_source or "", f"the boxes in {uota.boxes}")
        first = known.first_epoch if known else 0
        when = "never" if first is None else f"from epoch {first + 1}"
        return f"{uota.steer:.0%} of the crops, {when}, by {source}"

    def with_facts(self, **facts: Any) -> "Recipe":
        """Return the recipe with these fields of its manifest replaced."""
        return replace(self, manifest=Manifest(**{**dict(self.manifest), **facts}))

    def changed(self, values: Mapping[str, JsonValue], place: str | None = None) -> "Recipe":
        """Return the recipe with these dotted keys set. With `place`, they count as the user's."""
        tree = copy.deepcopy(self.tree)
        for key, value in values.items():
            assign(tree, key, copy.deepcopy(value))
        explicit = {**self.explicit, **dict.fromkeys(values, place)} if place else self.explicit
        return replace(self, tree=tree, explicit=explicit)

    def unless_set(self, values: Mapping[str, JsonValue]) -> "Recipe":
        """Like `changed`, but a key to which the user has given a definite value keeps it."""
        free = (key for key in values if key not in self.explicit or self[key] in (None, "auto"))
        return self.changed({key: values[key] for key in free})

    def sets(self, section: str) -> bool:
        """Whether the user has set that key, or one inside it."""
        return any(inside(key, section) for key in self.explicit)

    def named(self, key: str) -> str:
        """Write `key` for a message, with the place where the user set it or a list around it."""
        around = (each for each in reversed(list(self.explicit)) if inside(key, each))
        within = (each for each in self.explicit if each.startswith(f"{key}."))
        source = next(around, None) or next(within, None)
        return f"config.{key}" + (f" ({self.explicit[source]})" if source else "")

    def refuse_unknown(self, key: str, known: Collection[str]) -> None:
        """Raise a `UsageError` with a hint, unless the value of `key` is among `known`."""
        if (name := self[key]) not in known:
            hint = did_you_mean(name, known) or f" There are: {', '.join(sorted(known))}."
            raise UsageError(f"{self.named(key)} is {name!r}, which is not known.{hint}")

    @contextmanager
    def explaining(self, section: str = "") -> Iterator[None]:
        """Turn pydantic's errors on `section` into one `UsageError`, within the context."""
        try:
            with explained(section):
                yield
        except SettingError as problem:
            raise UsageError(f"{self.named(problem.key)} {problem.complaint}") from None
