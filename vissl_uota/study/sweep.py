"""A sweep: one study for each value of a setting, each in a folder of its own."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import yaml
from pydantic import BaseModel, JsonValue, ValidationError

from vissl_uota import console
from vissl_uota.config.assignments import MODELS, SHORTCUTS
from vissl_uota.config.compose import compose_recipe
from vissl_uota.config.defaults import default_config
from vissl_uota.config.resuming import shapes_learning
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.files import write_result
from vissl_uota.runs import lock
from vissl_uota.runs.manifest import FORMAT_VERSION
from vissl_uota.runs.migrations import check_version
from vissl_uota.study.design import Arguments, Study, folder_of, keys_of, used_arms
from vissl_uota.study.ledger import Definition, Ledger, Settings, changes
from vissl_uota.study.results import RESULTS, SWEEP_RECORD
from vissl_uota.study.swept import Swept, label_of


class SweepRecord(BaseModel, ser_json_inf_nan="constants"):
    """What a sweep's folder holds: the `setting`, and for each study's folder its value."""

    format_version: int = FORMAT_VERSION
    setting: str
    values: dict[str, JsonValue] = {}

    @classmethod
    def read(cls, folder: Path) -> "SweepRecord | None":
        """Return the record of the sweep in `folder`, if it holds one."""
        if not (file := folder / SWEEP_RECORD).exists():
            return None
        with as_usage_error(f"Cannot read {file}", OSError, yaml.YAMLError):
            stored = yaml.safe_load(file.read_bytes())
        try:
            record = cls.model_validate(stored)
        except ValidationError as problem:
            cause = f"{file} is not a sweep's record"
            raise UsageError(f"{cause}. Move it, or choose another output=.") from problem
        check_version(record.format_version, file)
        return record

    def add_to(self, folder: Path) -> None:
        """Store the values, beside any that another command has stored meanwhile."""
        with lock.in_turn(folder / SWEEP_RECORD):
            values = (self.read(folder) or self).values | self.values
            text = yaml.safe_dump(self.model_dump() | {"values": values}, sort_keys=False)
            with write_result(folder / SWEEP_RECORD, signature=b"") as file:
                file.write(text.encode())


@console.without_repeats()
def design_sweep(
    arguments: Arguments, swept: Swept, check: Callable[[Arguments], Study]
) -> tuple[Path, list[Study]]:
    """Check the study of each value, then record them all. Returns the folder, and the studies.

    Args:
        arguments: As for `train`.
        check: Checks one study, given its arguments.
    """
    given = compose_recipe(arguments)
    folder = folder_of(given, arguments, "sweep")
    if used_arms(folder, folder / RESULTS)[folder / RESULTS]:
        raise UsageError(f"{folder} holds a study without a sweep. Choose another output=.")
    record = SweepRecord.read(folder) or SweepRecord(setting=swept.key)
    if record.setting != swept.key:
        raise UsageError(f"{folder} holds a sweep of {record.setting}. Choose another output=.")
    names = {swept.key, (SHORTCUTS | MODELS).get(swept.key, swept.key).removeprefix("config.")}
    if names & keys_of(arguments):
        raise UsageError(f"{swept.key} is both set and swept. Leave it to the sweep.")

    def checked(value: JsonValue, output: Path) -> Study:
        try:
            return check([*arguments, *swept.overrides(value, given), f"output={output}"])
        except UsageError as problem:
            raise UsageError(f"With {swept.key}={label_of(value)}: {problem}") from problem

    begun = _begun_values(folder, record)
    studies = {}
    for value in swept.values:
        name = _folder_for(value, swept, record)
        record.values[name], studies[name] = value, checked(value, folder / name)
        studies[name].label = name
    _refuse_twins(list(studies.values()), swept.key)
    if begun and studies.keys() - begun.keys():
        # A study that has begun keeps its settings by itself. A new one has only this command.
        first = next(iter(begun))
        with tempfile.TemporaryDirectory() as elsewhere:
            afresh = checked(record.values[first], Path(elsewhere)).definition
        stored = Ledger(folder / first / RESULTS).read()
        if changed := changes(_common_settings(stored), _common_settings(afresh)):
            raise UsageError(
                f"A new value needs the settings that the sweep in {folder} began with. Give "
                f"them again, or choose another output=.{changed}"
            )
    for name in _precedents(studies, begun):
        checked(record.values[name], folder / name)  # which refuses another arm of the same name
    for study in studies.values():
        study.record()
    record.add_to(folder)
    return folder, list(studies.values())


def _begun_values(folder: Path, record: SweepRecord) -> dict[str, set[str]]:
    """The folders that have a ledger, each with its arms that have a checkpoint or a row."""
    begun = {}
    for name in record.values:
        csv = folder / name / RESULTS
        if (arms := used_arms(csv.parent, csv)[csv]) and Ledger(csv).path.exists():
            begun[name] = arms
    return begun


def _common_settings(definition: Definition) -> Settings:
    """What all runs of a study share, with the UOTA settings that its arms start from."""
    command, defaults = definition.command, default_config()
    # Even a typed default counts: LR_FACTOR=1 removes the jump.
    settings = {key: defaults.get(key) for key in command["typed"]} | command["settings"]
    weighting = {k: v for k, v in settings.items() if k.startswith("UOTA.")}
    return definition.shared | {k: v for k, v in weighting.items() if shapes_learning(k)}


def _precedents(studies: Mapping[str, Study], begun: Mapping[str, set[str]]) -> list[str]:
    """For each arm that is new to one of `studies`, another folder in which it has already run."""
    found = set()
    for name, study in studies.items():
        for arm in study.definition.arms.keys() - begun.get(name, set()):
            found.update([other for other, arms in begun.items() if arm in arms][:1])
    return sorted(found - studies.keys())


def _folder_for(value: JsonValue, swept: Swept, record: SweepRecord) -> str:
    """The folder that `value` already has, or else a free one."""
    if known := [name for name, other in record.values.items() if other == value]:
        return known[0]
    name = swept.folder_name(value)
    while name.lower() in map(str.lower, record.values):  # some file systems ignore the case
        name += "_"
    return name


def _refuse_twins(studies: Sequence[Study], key: str) -> None:
    seen = [(each.definition.shared, each.definition.arms) for each in studies]
    for number, study in enumerate(studies):
        if (first := seen.index(seen[number])) < number:
            raise UsageError(
                f"{studies[first].label} and {study.label} would train alike, so {key} has no "
                "effect on these arms."
            )
