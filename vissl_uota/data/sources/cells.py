"""What one cell of a table says, whether it is text or has a type."""

import ast
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

BAR = "|"  # between the labels of an image that has several
# As spreadsheets, R, pandas and databases write a missing value. "None" is often a class.
_MISSING = {
    *("", "#N/A", "#NA", "#N/A N/A", "#NV", "N/A", "n/a", "NA", "<NA>", "NaN", "nan", "NULL"),
    *("null", "\\N", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#ERROR!"),
    *("#SPILL!", "#CALC!", "NAN", "-NaN", "-nan", "Null", "N/a", "1.#IND", "-1.#IND", "1.#QNAN"),
}
_TRUTHS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n"), False),
}


def text_of(cell: object) -> str:
    """One spelling for each value: 1.0 is 1, and a missing value is empty."""
    return "" if cell is None else _tidied(str(cell))


@lru_cache(4096)
def _tidied(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if whole := re.fullmatch(r"(-?\d+)\.0+", text):  # pandas' whole numbers, beside gaps
        return whole[1]
    if re.fullmatch(r"-?\d\.\d+e\+\d\d", text) and float(text).is_integer():  # numpy.savetxt's
        return str(int(float(text)))
    return "" if text in _MISSING else text


def truth_of(cell: object) -> bool | None:
    """None for a cell that says neither yes nor no."""
    return _TRUTHS.get(text_of(cell).lower())


def labels_in(cell: object) -> tuple[str, ...]:
    """In order, and each once. Several are a list, one in Python's notation, or between bars."""
    if isinstance(cell, list | tuple):
        return in_order(map(text_of, cell))
    return () if isinstance(cell, dict | bytes) else _labels_in_text(text_of(cell))


@lru_cache(4096)
def _labels_in_text(text: str) -> tuple[str, ...]:
    if text.startswith("[") and text.endswith("]"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return in_order(map(text_of, ast.literal_eval(text)))
    return in_order(map(text_of, text.split(BAR) if text != BAR else [text]))


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(labels) - {""}))


def doubt_about(labels: tuple[str, ...], place: str) -> str:
    """As in `Entry.doubt`."""
    if len(labels) < 2:
        return ""
    return (
        f"{place}: one image has the labels {' and '.join(labels)}, but a classifier learns one "
        "class an image. Give each image one label, or none."
    )
