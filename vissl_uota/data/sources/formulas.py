"""Keeping a table's text from being run by a spreadsheet, and reading such text back."""


def starts_like_formula(text: str) -> bool:
    """Return whether a spreadsheet would run a cell that holds `text`."""
    return text.startswith(("\t", "\r")) or text.lstrip().startswith(tuple("=+-@"))


def inert(cell: object) -> object:
    """Put an apostrophe before text that starts like a formula, which keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and starts_like_formula(cell) else cell


def without_apostrophe(text: str) -> str:
    """Undo `inert`."""
    return text[1:] if text.startswith("'") and starts_like_formula(text[1:]) else text
