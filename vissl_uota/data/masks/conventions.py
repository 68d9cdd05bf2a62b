"""Working out which convention a set of masks follows: indices, grey levels or colours."""

from itertools import pairwise

import numpy as np

from vissl_uota import console
from vissl_uota.data.masks.class_lists import ClassList, ListedClass
from vissl_uota.data.masks.legend import (
    COLOURED,
    IGNORE,
    WHITE,
    Colour,
    Legend,
    code_of,
    colour_of,
    default_colour,
    describe_code,
)
from vissl_uota.data.masks.mask_files import class_numbers, unknown_code
from vissl_uota.data.masks.outlines import BACKGROUND, name_key
from vissl_uota.data.masks.survey import Survey
from vissl_uota.errors import UsageError, first_few, how_many

_LEVEL_GAP = 32  # values this far apart were chosen to be seen, and are no indices
_IGNORED_VALUES = (IGNORE, 65535, -1)
_VOC_VOID = code_of((224, 224, 192))
_NO_CLASS = ("ignore", "ignored", "void", "unlabeled", "unlabelled")
_SAVE_SHARP = "Save the masks as PNG, with antialiasing off, and resize them by nearest neighbour."


def infer_legend(survey: Survey, listed: ClassList | None, ignore: int | None) -> Legend:
    """Return the legend that the masks' content and their class list imply."""
    classes = listed.classes if listed else ()
    palette = _shared_palette(survey, classes, ignore)
    codes = {v for kind in survey.kinds for v in (kind.values if palette else kind.codes)}
    if _is_blurred_binary(survey):
        codes = {0, WHITE}
    elif not palette and _has_blends(survey, classes):
        stated = classes and (classes[0].colour or classes[0].value is not None)
        if survey.lossy or not stated:
            raise _blended(survey, "Or list each class's colour or value, and pass --classes.")
        codes = survey.solid
    if max(codes) >= COLOURED or (not palette and _are_listed_greys(codes, classes)):
        legend = _of_colours(codes, listed, ignore)
    else:
        legend = _of_values(codes, survey, listed, ignore, palette)
    return refuse_too_many(legend)


def refuse_too_many(legend: Legend) -> Legend:
    """Return the legend, if its class numbers fit into a byte."""
    if len(legend.classes) > IGNORE:
        raise UsageError(f"The masks have {len(legend.classes):,} classes. The most is {IGNORE}.")
    return legend


def are_blended(survey: Survey, legend: Legend) -> bool:
    """Check that a legend can read all masks, and return whether their edges are blended."""
    if legend.is_binary and _is_blurred_binary(survey):
        console.note("The masks are antialiased or JPEGs, so they are cut at half of white.")
        return True
    if survey.lossy:
        raise _blended(survey)
    unknown = survey.pixels.keys() - legend.by_colour.keys() - legend.by_code.keys()
    if legend.codes and unknown & survey.blends:
        if stray := unknown & survey.solid:
            raise unknown_code(survey.file_with(min(stray)), min(stray), legend)
        share = sum(survey.pixels[code] for code in unknown) / survey.pixels.total()
        console.warn(f"The masks are antialiased. Their blended pixels, {share:.1%}, are ignored.")
        return True
    try:
        classes_in(survey, legend, blended=False)
    except UsageError:
        if unknown & survey.blends and len(survey.blends) > 2:
            raise _blended(survey) from None
        raise
    if not legend.codes and survey.has_soft_edges:
        console.warn(
            "The masks seem antialiased: their edges pass through the values in between, which are "
            f"read as classes. {_SAVE_SHARP}"
        )
    return False


def classes_in(survey: Survey, legend: Legend, blended: bool) -> set[int]:
    """Return the class numbers that occur in the masks, with `IGNORE` if that does."""
    found = set[int]()
    for kind, file in survey.kinds.items():
        values, palette = np.array(kind.values), None
        if kind.shown:
            palette = np.zeros(WHITE + 1, np.int64)
            palette[values] = kind.shown
        found.update(class_numbers(values, palette, legend, blended, file))
    return found


def _is_blurred_binary(survey: Survey) -> bool:
    greys = all(np.ptp(colour_of(code)) < _LEVEL_GAP for code in survey.pixels if code >= COLOURED)
    bright = any(code > WHITE // 2 for code in survey.pixels)
    blurred = survey.lossy or any(code >= _LEVEL_GAP for code in survey.blends)
    shallow = all(code <= WHITE or code >= COLOURED for code in survey.pixels)
    return bool(blurred) and greys and bright and shallow and survey.solid <= {0, WHITE}


def _has_blends(survey: Survey, classes: tuple[ListedClass, ...]) -> bool:
    """Small indices, and those that a list names, may be thin classes."""
    indices = max(_LEVEL_GAP, len(classes))
    return bool(survey.lossy) or max(survey.blends, default=0) >= indices


def _blended(survey: Survey, other_fix: str = "") -> UsageError:
    if survey.lossy:
        fault = f"The mask {survey.lossy} is a JPEG or another lossy file"
        return UsageError(f"{fault}, which only black and white survive. Export it again as PNG.")
    code = max(survey.blends, key=survey.pixels.__getitem__)
    return UsageError(
        f"The mask {survey.file_with(code)} is antialiased: its edges have blends such as "
        f"{describe_code(code)}, which are of no class. {_SAVE_SHARP} {other_fix}".strip()
    )


def _shared_palette(
    survey: Survey, classes: tuple[ListedClass, ...], ignore: int | None
) -> dict[int, int]:
    """Return each index's colour if the masks are to be read by their indices, or else nothing.

    An editor that reduces a picture to a palette numbers the colours anew in each file.
    """
    with_palette = [kind for kind in survey.kinds if kind.shown]
    pairs = {pair for kind in with_palette for pair in zip(kind.values, kind.codes, strict=True)}
    palette, shown = dict(pairs), {code for _, code in pairs}
    coloured = any(max(kind.values) >= COLOURED for kind in survey.kinds)
    listed = {n: code_of(each.colour) for n, each in enumerate(classes) if each.colour}
    greys = len(shown) == len(palette) and max(shown, default=0) < COLOURED
    renumbered = len(pairs) > len(palette) and len(shown) > 1
    blended = len(survey.blends) > 2
    by_colour = greys or renumbered or blended or (shown - {0}) & set(listed.values())
    as_listed = all(listed.get(index) == code or index in (IGNORE, ignore) for index, code in pairs)
    return {} if coloured or (by_colour and not as_listed) else palette


def _are_listed_greys(codes: set[int], classes: tuple[ListedClass, ...]) -> bool:
    return codes <= {code_of(each.colour) for each in classes if each.colour}


def _of_colours(codes: set[int], listed: ClassList | None, ignore: int | None) -> Legend:
    """Return the legend of masks in colours. `ignore` is then a class's number."""
    classes, used = listed.classes if listed else (), sorted(codes - {_VOC_VOID})
    if listed and not classes[0].colour:
        colours = _colours_for_names(used, listed)
    else:
        colours = [each.colour for each in classes if each.colour] or list(map(colour_of, used))
    names = [each.name for each in classes] or list(map(_colour_name, colours))
    numbers = {code_of(colour): number for number, colour in enumerate(colours)}
    ignored = {code for code, number in numbers.items() if number == ignore}
    ignored |= {_VOC_VOID} - numbers.keys()
    return Legend(tuple(names), tuple(colours), tuple(numbers.items()), tuple(sorted(ignored)))


def _colour_name(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}" if any(colour) else BACKGROUND


def _colours_for_names(used: list[int], listed: ClassList) -> list[Colour]:
    """Return the colours of a list without any, if the masks have a usual set of them."""
    numbers = [n if each.value is None else each.value for n, each in enumerate(listed.classes)]
    usual = [[_voc_colour(n) for n in numbers], [(n % 256, 0, 0) for n in numbers]]
    if len(used) == len(numbers) == 2 and used[0] == 0:
        return list(map(colour_of, used))
    for colours in usual:
        if set(used) <= set(map(code_of, colours)):
            return colours
    found = first_few([",".join(map(str, colour_of(code))) for code in used], 8)
    raise UsageError(
        f"The masks are in colours ({found}), and {listed.file} does not say which is which class. "
        f"Add each class's colour to its line, as in `{listed.classes[-1].name} 128,64,128`."
    )


def _voc_colour(index: int) -> Colour:
    """The index's bits are dealt out in turn to red, green and blue, from their highest bit."""
    red, green, blue = (sum((index >> 3 * n + c & 1) << 7 - n for n in range(3)) for c in range(3))
    return red, green, blue


def _of_values(
    codes: set[int],
    survey: Survey,
    listed: ClassList | None,
    ignore: int | None,
    palette: dict[int, int],
) -> Legend:
    """Return the legend of masks that hold indices, or grey levels such as 0 and 255."""
    classes = listed.classes if listed else ()
    stated = {each.value: each for each in classes if each.value is not None}
    unnamed = {value for value, each in stated.items() if name_key(each.name) in _NO_CLASS}
    ignored = unnamed & set(_IGNORED_VALUES) if ignore is None else {ignore}
    values = sorted(codes - ignored or codes)
    counted = len(classes) > 2 and not stated and set(values) - {IGNORE} <= set(range(len(classes)))
    if stated and codes <= {0, WHITE} and sorted(stated) == [0, 1]:  # the list gives class numbers
        classes, stated = (stated[0], stated[1]), {}
    indexed = palette or (counted and not codes <= {0, WHITE})
    if not indexed and _are_levels(sorted({*values, *stated.keys() - ignored}), len(classes)):
        levels = sorted(stated.keys() - ignored) if stated else values
        named = [stated[value] for value in levels] if stated else list(classes)
        return _of_levels(levels, named, listed, ignored)
    if ignore is None:
        _refuse_two_binary_forms(survey, codes)
        ignored = {IGNORE, *(codes & set(_IGNORED_VALUES))}
    by_index = stated or dict(enumerate(classes))
    indices = sorted((by_index.keys() or codes) - ignored)
    if indices and not 0 <= indices[0] <= indices[-1] < IGNORE:  # such as 16-bit ids
        return _of_levels(indices, [by_index[i] for i in indices if by_index], listed, ignored)
    if listed and not stated and max(codes - ignored, default=0) == len(classes):
        raise UsageError(
            f"The mask {survey.file_with(len(classes))} holds the value {len(classes)}, but the "
            f"{len(classes)} line(s) of {listed.file} name only 0 to {len(classes) - 1}. If 0 is "
            "the background, add that as the first line. Otherwise add the missing class, or pass "
            f"--ignore {len(classes)}."
        )
    names, colours = [], []
    for index in range(max(indices, default=0) + 1):
        own = by_index.get(index, ListedClass(BACKGROUND if stated and not index else str(index)))
        drawn = colour_of(palette[index]) if index in palette else None
        usable = list(palette.values()).count(palette.get(index, -1)) == 1
        names.append(own.name)
        colours.append(own.colour or (drawn if drawn and usable else default_colour(index)))
    void = [palette[index] for index in ignored if palette.get(index, 0) >= COLOURED]
    return Legend(tuple(names), tuple(colours), ignored=(*sorted(ignored), *void))


def _are_levels(values: list[int], listed: int) -> bool:
    """Return whether values are far apart, or evenly spread with one for each `listed` class."""
    gaps = [high - low for low, high in pairwise(values)] or [values[0]]
    even = len(values) == listed and 2 < max(gaps) <= min(gaps) + 1
    return min(gaps) >= _LEVEL_GAP or (even and values[-1] >= _LEVEL_GAP)


def _of_levels(
    levels: list[int], classes: list[ListedClass], listed: ClassList | None, ignored: set[int]
) -> Legend:
    """Return the legend of masks whose values are numbered from the darkest."""
    if len(levels) == 1 and 0 not in ignored:
        levels = [0, *levels]
    lacks_background = classes and levels[0] == 0 and name_key(classes[0].name) != BACKGROUND
    if lacks_background and len(classes) == len(levels) - 1:
        classes = [ListedClass(BACKGROUND), *classes]
    if listed and len(classes) != len(levels):
        raise UsageError(
            f"The masks hold the values {first_few(list(map(str, levels)), 8)}, and {listed.file} "
            f"names {how_many(len(classes), 'class')}. Put each class's value before its name, "
            f"as in `{levels[-1]} {classes[-1].name}`, or pass --ignore {levels[-1]} if that is no "
            "class."
        )
    binary = len(levels) == 2 and levels[0] == 0
    names = [BACKGROUND, "foreground"] if binary else list(map(str, levels))
    names = [each.name for each in classes] or names
    colours = [default_colour(n) if level else (0, 0, 0) for n, level in enumerate(levels)]
    if WHITE in levels and not binary and not listed:
        console.note("The masks' grey levels are classes, 255 too. --ignore 255 leaves that out.")
    codes = tuple((level, number) for number, level in enumerate(levels))
    return Legend(tuple(names), tuple(colours), codes, tuple(sorted(ignored)))


def _refuse_two_binary_forms(survey: Survey, codes: set[int]) -> None:
    """Refuse masks of 0 and 1 beside masks of 0 and 255, whose objects would be ignored."""
    together = any({1, WHITE} <= {*kind.values, *kind.codes} for kind in survey.kinds)
    if codes | {0} == {0, 1, WHITE} and not together:
        raise UsageError(
            f"The mask {survey.file_with(1)} marks objects with 1, and {survey.file_with(WHITE)} "
            "with 255. Save them alike, or pass --ignore 255 if that marks pixels of no class."
        )
