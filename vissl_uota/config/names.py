"""Which keys a user may set, and which one they meant."""

import difflib
from collections.abc import Iterable, Sequence

from vissl_uota import console
from vissl_uota.config.assignments import MODELS, PATHS, SHORTCUTS, Assignment
from vissl_uota.config.defaults import default_tree
from vissl_uota.config.tree import leaves, matches
from vissl_uota.errors import UsageError
from vissl_uota.runs.migrations import why_removed

_SCHEDULES = "config.OPTIMIZER.param_schedulers"
# VISSL or Classy Vision reads these, and gives them no default.
_OPTIONAL = (
    *(f"config.OPTIMIZER.{key}" for key in ("eta", "exclude_bias_and_norm", "eps", "amsgrad")),
    *(f"config.OPTIMIZER.{key}" for key in ("alpha", "centered")),
    *(f"{_SCHEDULES}.lr*.{key}" for key in ("base_value", "gamma", "num_decays", "power")),
    *(f"{_SCHEDULES}.lr*.{key}" for key in ("wave_type", "num_waves", "*_interval_length")),
    *(f"{_SCHEDULES}.lr*.{key}" for key in ("is_adaptive", "lr_multiplier")),
    *(f"{_SCHEDULES}.weight_decay.*", f"{_SCHEDULES}.weight_decay_head.*"),
    *("config.MODEL.TRUNK.*.HYBRID", "config.MODEL.TRUNK.CONVIT.QK*"),
    "config.MODEL.AMP_PARAMS.AMP_ARGS.*",
)
# Nothing reads these, but VISSL's own recipes and manual have them, and so do copies of those.
_LEFTOVERS = (
    *("hydra.*", "config.MONITOR_PERF_STATS", "config.DISTRIBUTED.DISTR_ON"),
    *("config.LOSS.ignore_index", "config.LOSS.nce_loss_with_memory.ignore_index"),
    "config.MODEL.TRUNK.VISION_TRANSFORMERS.CONVIT.*",
)
_OTHER_WORDS = {
    **dict.fromkeys(("lr", "learning_rate", "base_lr"), f"{_SCHEDULES}.lr.start_value"),
    **dict.fromkeys(("batch", "batch_size"), SHORTCUTS["batch"]),
    **dict.fromkeys(("epochs", "max_epochs"), SHORTCUTS["epochs"]),
    **dict.fromkeys(("size", "image_size", "crop_size"), SHORTCUTS["size"]),
    **dict.fromkeys(("workers", "num_workers"), "config.DATA.NUM_DATALOADER_WORKERS"),
    "seed": "config.SEED_VALUE",
}


class KnownKeys:
    """The keys that have a default, and those that the shipped files among `assignments` add.

    Attributes:
        sections: The keys that hold further keys, and no value of their own.
    """

    def __init__(self, assignments: Sequence[Assignment]) -> None:
        self._values = dict(leaves(default_tree()))
        self._values = {a.key: a.value for a in assignments if not a.place} | self._values
        self._open = [f"{key}.*" for key, value in self._values.items() if value == {}]
        self.sections = {key for inner in self._values for key in _above(inner)}
        self.sections |= {pattern.removesuffix(".*") for pattern in self._open}
        last = {each.key: each.value for each in assignments}
        self._interpolations = " ".join(text for text in map(str, last.values()) if "${" in text)
        self._extended = bool(last.get("config.IMPORTS"))
        # A loss or a trunk that the user has registered in VISSL has a section of its name.
        trunk = str(last.get("config.MODEL.TRUNK.NAME"))
        own = [f"config.LOSS.{last.get('config.LOSS.name')}"]
        own += [f"config.MODEL.TRUNK.{name}" for name in (trunk, trunk.upper())]
        self._open += [f"{section}.*" for section in own if section not in self.sections]

    def is_number(self, key: str) -> bool:
        """Whether the default of `key` is a number."""
        return type(self._values.get(key)) in (int, float)

    def inside_list(self, key: str) -> bool:
        """Whether `key` addresses a part of a list, as `TRANSFORMS.0.p` does."""
        return any(isinstance(self._values.get(above), list) for above in _above(key))

    def accepts(self, assignment: Assignment) -> bool:
        """Whether to apply `assignment`. A dead key draws a warning, an unknown one an error."""
        key, value, place, sign = assignment
        if reason := why_removed(key.removeprefix("config."), value):
            console.warn(f"{key} ({place}) has no effect, because {reason}.")
            return False
        if sign == "~" and (key in self._values or key in self.sections):
            raise UsageError(f"{key} ({place}) cannot be removed. Give it another value.")
        if key in self._values or self.inside_list(key) or matches(key, [*self._open, *_OPTIONAL]):
            return True
        if f"${{{key}}}" in self._interpolations:
            return True
        if matches(key, _LEFTOVERS):
            console.warn(f"{key} ({place}) has no effect, because nothing reads it.")
            return False
        new = key.split(".")[1:-1] if key.startswith("config.") else []
        sections = [each.split(".")[1].lower() for each in self._values if "." in each]
        if self._extended and new and not difflib.get_close_matches(new[0].lower(), sections):
            console.warn(f"{key} ({place}) has no effect, unless the code in IMPORTS reads it.")
            return True
        raise self.refusal(assignment, self._values)

    def refusal(self, assignment: Assignment, known: Iterable[str]) -> UsageError:
        """Make the error for an unknown key, which suggests the nearest of `known`."""
        key, _, place, _ = assignment
        if key in PATHS[1:] or key in (short := SHORTCUTS | MODELS):
            instead = "" if key in PATHS else f", or set {short[key]}"
            return UsageError(f"{key} ({place}) is an argument. Pass it as {key}=...{instead}.")
        nearest = _nearest(key, sorted({name for each in known for name in (*_above(each), each)}))
        return UsageError(f"There is no setting {key} ({place}). Did you mean {nearest}?")


def _above(key: str) -> list[str]:
    parts = key.split(".")
    return [".".join(parts[:depth]) for depth in range(1, len(parts))]


def _nearest(key: str, known: Iterable[str]) -> str:
    spellings = {each.lower(): each for each in [*PATHS, "defaults", *SHORTCUTS, *MODELS, *known]}
    wanted = key.lower()
    name = wanted.rpartition(".")[2]
    if found := spellings.get(f"config.{wanted}") or spellings.get(wanted):
        return found
    if name in _OTHER_WORDS:
        return _OTHER_WORDS[name]

    def likeness(other: str) -> float:
        """Of the whole keys, and of their last names."""
        whole = [text.removeprefix("config.") for text in (wanted, other)]
        pairs = whole, (name, other.rpartition(".")[2])
        return sum(difflib.SequenceMatcher(None, *pair).ratio() for pair in pairs)

    return spellings[max(spellings, key=likeness)]
