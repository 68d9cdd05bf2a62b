"""The base classes and number types of typed settings, and readable validation errors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, WrapValidator

from vissl_uota.errors import UsageError, did_you_mean


class Section(BaseModel):
    """Immutable, strictly typed settings. The only conversion is from int to float."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)


class UpperSection(Section):
    """A section whose keys are upper-case in a recipe. Keys that it lacks are ignored."""

    model_config = ConfigDict(alias_generator=str.upper, populate_by_name=True, extra="ignore")


def _ascending(ends: list[float]) -> list[float]:
    if len(ends) != 2 or ends[0] > ends[1]:
        raise ValueError("must be [least, most]")
    return ends


def called(expected: str) -> WrapValidator:
    """Return a validator that reports any failure of a union as "must be `expected`"."""

    def validate(value: object, check: Callable[[object], object]) -> object:
        try:
            return check(value)
        except ValidationError:
            raise ValueError(f"must be {expected}") from None

    return WrapValidator(validate)


Count = Annotated[int, Field(ge=1)]
Whole = Annotated[int, Field(ge=0)]
AtLeastMinusOne = Annotated[int, Field(ge=-1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
BelowOne = Annotated[float, Field(ge=0, lt=1)]
ASCENDING = AfterValidator(_ascending)

_EXPECTED = {
    "greater_than": "above {gt:g}",
    "greater_than_equal": "at least {ge:g}",
    "less_than": "below {lt:g}",
    "less_than_equal": "at most {le:g}",
    "finite_number": "a finite number",
    "float_type": "a number",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text",
    "list_type": "a list",
    "too_short": "a list of at least {min_length}",
    "too_long": "a list of at most {max_length}",
    "model_type": "a section of settings",
    "dict_type": "a section of settings",
    "literal_error": "{expected}",
}


class SettingError(UsageError):
    """The setting with the dotted `key` is invalid, and `complaint` says why."""

    def __init__(self, key: str, complaint: str) -> None:
        super().__init__(key, complaint)
        self.key, self.complaint = key, complaint

    def __str__(self) -> str:
        return f"{self.key} {self.complaint}"


@contextmanager
def explained(section: str = "") -> Iterator[None]:
    """Turn pydantic's first error into a `SettingError` on a key below `section`."""
    try:
        yield
    except ValidationError as findings:
        first = findings.errors()[0]
        key = ".".join(map(str, [section, *first["loc"]])).strip(".")
        kind, value, facts = first["type"], first["input"], first.get("ctx", {})
        if kind == "unknown_argument":
            key, complaint = f"{key}.{facts['name']}", f"is not a setting.{facts['hint']}"
        elif kind in ("missing", "extra_forbidden"):
            complaint = "is missing." if kind == "missing" else "is not a setting."
        elif kind in _EXPECTED:
            expected = _EXPECTED[kind].format(**facts).replace("above 0", "positive")
            hint = did_you_mean(str(value), facts.get("expected", "").split("'")[1::2])
            complaint = f"must be {expected}, but is {value!r}.{hint}"
        else:
            complaint = f"{facts.get('error', first['msg'])}, but is {value!r}."
        raise SettingError(key, complaint) from None
