"""A study that is continued keeps its stored settings, apart from explicit overrides.

That is the rule for a run that resumes. Here it also holds for new seeds and new arms, so that they
can be compared with the earlier ones after a shipped recipe has changed.
"""

from dataclasses import dataclass
from pathlib import Path

from vissl_uota.config.defaults import default_config
from vissl_uota.config.machine import PASSES, PER_PASS
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.resuming import request_of, with_stored_settings
from vissl_uota.config.tree import leaves
from vissl_uota.runs import checkpoints
from vissl_uota.runs.manifest import Manifest, NamedModel, Request
from vissl_uota.runs.migrations import first_command, kept_preprocessing
from vissl_uota.study.ledger import Record

MODEL_ROLES = {"start": "starting model", "teacher": "teacher"}
# The stored transforms already show the effect of these, so an arm that changes one needs its own.
_REWRITING_VIEWS = ("DATA.ANY_WAY_UP", "DATA.SIZE")


class Command(Request):
    """What a study was asked for. Its `settings` are dotted, and leave out the defaults.

    Attributes:
        typed: The keys that were set by arguments, to which an arm's usual settings give way.
    """

    typed: list[str]


@dataclass
class Origin:
    """What a study began with. For a new study, that is only the present command.

    Attributes:
        record: Its ledger, which is empty until the study has a checkpoint or a row.
        first_run: The manifest of one of its runs, which is empty if it has none.
    """

    command: Command
    record: Record
    first_run: Manifest

    @classmethod
    def find(cls, given: Recipe, typed: set[str], record: Record, folder: Path) -> "Origin":
        """Read the origin of the study in `folder`, for the command that composed `given`."""
        defaults = default_config()
        settings = {k: v for k, v in leaves(given.tree) if k not in defaults or v != defaults[k]}
        now = request_of(given).model_dump() | {"settings": settings, "typed": sorted(typed)}
        newest = (checkpoints.newest(run)[0] for run in sorted(folder.glob("seed*/*/")))
        file = next(filter(None, newest), None)
        first_run = Manifest(**checkpoints.read(file)["manifest"]) if file else Manifest()
        command = Command(**first_command(record.model_dump(), now, given.bases))
        return cls(command, record, first_run)

    def applied_to(self, recipe: Recipe) -> Recipe:
        """Give a freshly composed `recipe` the study's settings, batch and way to read images."""
        stored, shared = self.command.settings, self.record.shared
        other_views = any(recipe.sets(k) and recipe[k] != stored.get(k) for k in _REWRITING_VIEWS)
        free = ["DATA.TRAIN.TRANSFORMS"] if other_views else []
        recipe = with_stored_settings(recipe, self.command, free)
        if shared and not (recipe.sets(PER_PASS) or recipe.sets(PASSES)):
            batch, passes = shared["global batch"], shared.get("passes a step", 1)
            if recipe.settings.data.train.global_batch:
                recipe = recipe.changed({PASSES: passes}, "when the study began")
            else:
                recipe = recipe.with_facts(global_batch=batch, passes=passes)
        return recipe.with_facts(preprocessing=kept_preprocessing(self.first_run.model_dump()))

    def changed_models(self, planned: Recipe) -> dict[str, NamedModel]:
        """The first run's models, by role, whose names now give `planned` another network."""
        changed = {}
        for role in MODEL_ROLES:
            was, now = getattr(self.first_run, role), getattr(planned.manifest, role)
            if was and now and was.name == now.name and was.digest != now.digest:
                changed[role] = was
        return changed
