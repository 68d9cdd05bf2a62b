"""Reading a list of the classes in masks: their names, perhaps with values or colours."""

import csv
import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from vissl_uota.data.masks.legend import Colour
from vissl_uota.data.sources.conventions import is_split, normalize_title
from vissl_uota.data.sources.mask_names import is_image_folder, is_mask_folder
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.file_types import IMAGE_SUFFIX_PATTERN, YAML_SUFFIXES

_STEMS = ("classes", "classnames", "labelmap", "classdict", "labelcolors", "id2label", "labels")
_PARSERS: dict[str, Callable[[str], Any]] = dict.fromkeys(YAML_SUFFIXES, yaml.safe_load)
_PARSERS[".json"] = json.loads
_SUFFIXES = (".txt", ".csv", ".tsv", *_PARSERS)
_TITLES = {
    "name": ("name", "classname", "labelname", "class", "classes", "label", "category"),
    "value": ("pixelvalue", "value", "index", "classid", "labelid", "id", "idx", "number"),
    "colour": ("colour", "color", "rgb", "hex", "colorrgb", "r", "red", "g", "green", "b", "blue"),
}
_NUMBER, _GAP = r"-?\d+(?:\.0+)?", r"[\s,;:=|]+"
_COLOUR = rf"#[0-9a-fA-F]{{6}}|[(\[]?{_NUMBER}{_GAP}{_NUMBER}{_GAP}{_NUMBER}[)\]]?"
_NAME, _WITH_VALUE, _WITH_COLOUR = (
    "(?P<name>.+?)",
    f"(?P<value>{_NUMBER})",
    f"(?P<colour>{_COLOUR})",
)
# The forms of a line, the fullest first. All lines of a list have the same.
_FORMS = [
    re.compile(_GAP.join(parts) + r"(?::.*)?" * (parts[-1] == _WITH_COLOUR))  # CVAT's parts:actions
    for parts in (
        (_WITH_VALUE, _WITH_COLOUR, _NAME),
        (_WITH_VALUE, _NAME, _WITH_COLOUR),
        (_NAME, _WITH_VALUE, _WITH_COLOUR),
        (_WITH_COLOUR, _NAME),
        (_NAME, _WITH_COLOUR),
        (_WITH_VALUE, _NAME),
        (_NAME, _WITH_VALUE),
    )
]
_HINT = "Give each class a line like road, or 3 road, or road 128,64,128, all in one form."


class ListedClass(NamedTuple):
    """A class, with its value in the masks and its colour, if the list gives them."""

    name: str
    value: int | None = None
    colour: Colour | None = None


@dataclass(frozen=True)
class ClassList:
    """The classes that `file` lists, in the order of their values, or else in its own."""

    file: Path
    classes: tuple[ListedClass, ...]


def find_class_list(mask: Path, root: Path) -> ClassList | None:
    """Read the class list that lies nearest above a mask, in the data at `root` or just above."""
    for folder in mask.absolute().parents:
        named = (file for file in _files_in(folder) if normalize_title(file.stem) in _STEMS)
        for file in sorted(named, key=lambda each: _STEMS.index(normalize_title(each.stem))):
            if not _lists_images(file):
                return read_class_list(file)
        arranges = is_image_folder(folder.name) or is_split(folder.name)
        below = folder.parent.is_relative_to(root.absolute())
        if not (below or arranges or any(map(is_mask_folder, folder.parts[-2:]))):
            break
    return None


def read_class_list(file: Path) -> ClassList:
    """Read a list in any of the forms that docs/masks.md shows."""
    with as_usage_error(f"Cannot read the class list {file} as UTF-8", OSError, UnicodeError):
        text = unicodedata.normalize("NFC", file.read_text("utf-8-sig"))
    kinds = (yaml.YAMLError, csv.Error, TypeError, ValueError, LookupError, RecursionError)
    with as_usage_error(f"{file} is not a list of classes", *kinds):
        parse = _PARSERS.get(file.suffix.lower())
        found = _from_structure(parse(text)) if parse else _from_lines(text)
    classes = tuple(each for each in found if each.name != "__ignore__")  # labelme's, for -1
    if not classes:
        raise UsageError(f"The class list {file} is empty.")
    for field in ListedClass._fields:
        given = [getattr(each, field) for each in classes]
        if twice := [each for each in given if each is not None and given.count(each) > 1]:
            raise UsageError(f"{file} gives the {field} {twice[0]!r} to several classes.")
        if len({each is None for each in given}) > 1:
            raise UsageError(f"{file} gives a {field} to only some of its classes.")
    return ClassList(file, tuple(sorted(classes, key=lambda each: each.value or 0)))


def _files_in(folder: Path) -> Iterator[Path]:
    return (file for suffix in _SUFFIXES for file in folder.glob(f"*{suffix}") if file.is_file())


def _lists_images(file: Path) -> bool:
    """Return whether a file such as labels.csv has a row for each image, and not for each class."""
    with as_usage_error(f"Cannot read {file}", OSError), file.open("rb") as content:
        head = content.read(1 << 16).decode(errors="replace")
    return bool(re.search(rf"(?i){IMAGE_SUFFIX_PATTERN}\b|\bpath\b|image_?id|\"images\"", head))


def _from_lines(text: str) -> list[ListedClass]:
    if "\0" in text:
        raise ValueError("it holds a null character. Save it as UTF-8")
    lines = (line.strip().strip(",;\t") for line in text.splitlines())
    filled = [line for line in lines if line and not re.match(r"#(?![0-9a-fA-F]{6}\b)|sep=", line)]
    for start, line in enumerate(filled[:5]):
        delimiter = max(",;\t|", key=line.count)
        header, *rows = csv.reader(filled[start:], delimiter=delimiter, skipinitialspace=True)
        roles = [role for role, titles in _TITLES.items() if set(titles) & set(_keys(header))]
        if "name" in roles and len(roles) > 1:
            if any(len(row) > len(header) for row in rows):
                raise ValueError("a row has more cells than the header")
            return [_from_record(dict(zip(header, row, strict=False))) for row in rows]
    if filled and normalize_title(filled[0]) in ("name", "class", "classes", "classname"):
        filled = filled[1:]
    if len(filled) == 1 and not re.search(r"\d", filled[0]):
        filled = filled[0].split(",")
    filled = [line.replace('"', "") for line in filled]
    for form in _FORMS:
        matches = list(map(form.fullmatch, filled))
        classes = [_from_record(each.groupdict()) for each in matches if each]
        numbered_names = form is _FORMS[-1] and len({each.name for each in classes}) < len(classes)
        if all(matches) and not numbered_names:  # which are those like grade 1 and grade 2
            return classes
    for form in _FORMS[:-1]:
        if 2 * len(odd := [line for line in filled if not form.fullmatch(line)]) <= len(filled):
            raise ValueError(f"the line {odd[0]!r} is unlike the others. {_HINT}")
    if coloured := [line for line in filled if re.search(r"\d+,[^,]*,\d+|#[0-9a-fA-F]{6}", line)]:
        raise ValueError(f"cannot tell the name and the colour in {coloured[0]!r}. {_HINT}")
    return [_from_record({"name": line}) for line in filled]


def _from_structure(content: Any) -> list[ListedClass]:
    for key in ("names", "classes", "id2label", "labels", "categories"):
        if isinstance(content, dict) and isinstance(content.get(key), list | dict):
            content = content[key]
    if isinstance(content, list):
        return [_from_record(e if isinstance(e, dict) else {"name": e}) for e in content]
    classes = []
    for key, value in dict(content).items():
        if re.fullmatch(_NUMBER, str(key)):
            record = {"value": key, **(value if isinstance(value, dict) else {"name": value})}
        else:
            role = "value" if re.fullmatch(_NUMBER, str(value)) else "colour"
            record = {"name": key, **(value if isinstance(value, dict) else {role: value})}
        classes.append(_from_record(record))
    return classes


def _keys(titles: list[str]) -> list[str]:
    return [normalize_title(str(title)) for title in titles]


def _from_record(record: dict[str, Any]) -> ListedClass:
    cells = dict(zip(_keys(list(record)), record.values(), strict=True))
    name, value, colour = (
        [
            " ".join(str(cells[title]).split())
            for title in titles
            if cells.get(title) not in (None, "")
        ]
        for titles in _TITLES.values()
    )
    if not name or not name[0]:
        raise ValueError(f"a class has no name: {record}")
    if value and not re.fullmatch(_NUMBER, value[0]):
        raise ValueError(f"the value of {name[0]} is {value[0]}, and not a whole number")
    number = int(float(value[0])) if value else None
    return ListedClass(name[0], number, _colour(colour) if colour else None)


def _colour(cells: list[str]) -> Colour:
    """Parse a colour in one cell, or in the last three."""
    text = " ".join(cells[-3:]) if len(cells) > 2 else cells[0]
    if found := re.fullmatch(r"#?([0-9a-fA-F]{6})", text):
        levels = list(bytes.fromhex(found[1]))
    else:
        levels = [int(float(each)) for each in re.findall(_NUMBER, text)]
    if len(levels) != 3 or not all(0 <= each <= 255 for each in levels):
        raise ValueError(f"the colour {text} is neither like #804080 nor three numbers up to 255")
    return levels[0], levels[1], levels[2]
