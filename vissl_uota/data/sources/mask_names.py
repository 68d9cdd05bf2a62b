"""Recognising the usual names of mask files, and of the folders that hold them."""

import re
import unicodedata
from functools import lru_cache

from vissl_uota.data.sources.conventions import parse_split
from vissl_uota.file_types import is_image

_MASK_WORDS = (
    r"masks?|labels?|lbl|annotations?|annots?|anno?|gt|ground[ _-]?truths?|trimaps?"
    r"|segmentations?|segs?|segmaps?"
)
_IMAGE_WORDS = r"images?|imgs?|sat|rgb|raw|input|frame|photo|leftimg8bit"
_GAP = r"[ _.-]"
_MENTION = re.compile(rf"(?<![a-z])(?:{_MASK_WORDS})|annot|mask", re.IGNORECASE)
# x_mask, x_mask_2, CamVid's x_L, mask_x, or just mask in a folder for each image
_LATER_WORD = re.compile(rf"(?<=.){_GAP}(?P<word>{_MASK_WORDS}|l$)(?={_GAP}|\d*$)")
_FIRST_WORD = re.compile(rf"(?P<word>{_MASK_WORDS})(?P<key>|{_GAP}.+|\d.*)")
_IMAGE_AFFIX = re.compile(rf"(?:^|{_GAP})(?:{_IMAGE_WORDS})$|^(?:{_IMAGE_WORDS})(?:{_GAP}|(?=\d))")
_USUAL_FOLDER = re.compile(rf"(?:(?:{_MASK_WORDS})(?: class| dir)? ?)+")
_ANY_FOLDER = re.compile(rf"\b(?:{_MASK_WORDS})\b")
_IMAGE_FOLDER = re.compile(r"(?:jpeg|train|val|test)?[ _-]?(?:images?|imgs?)(?:_dir)?")
_JOINED_SPLIT = re.compile(rf"(?i)^(train|val|test)(?=(?:{_MASK_WORDS})$)")


def mentions_masks(path: str) -> bool:
    """Return whether a path may be a mask's. It is a quick test, which errs towards yes."""
    return bool(_MENTION.search(path)) or "_L." in path


def stem_of(name: str) -> str:
    """Return a file's name in one spelling, without extensions: A.jpg.png gives a."""
    name = unicodedata.normalize("NFC", name).lower()
    while is_image(name):
        name = name.rpartition(".")[0]
    return name


def without_mask_word(stem: str) -> list[tuple[str, str]]:
    """Return each way to read a mask's stem as its image's stem and a word, the likeliest first.

    x_mask and mask_x give `[("x", "mask")]`. An image's own name may hold such a word too, so
    x_gt_mask gives `[("x_gt", "mask"), ("x", "gt")]`.
    """
    splits = [(stem[: each.start()], each["word"]) for each in _LATER_WORD.finditer(stem)]
    if first := _FIRST_WORD.fullmatch(stem):
        splits.append((first["key"], first["word"]))
    splits.sort(key=lambda each: (not stem.endswith(each[1]), -len(each[0])))
    return [(stem_of(key.lstrip(" _.-")), word) for key, word in splits]


def without_image_word(stem: str) -> str:
    """Return x for x_image or img_x, whose mask may be x_mask or mask_x."""
    return _IMAGE_AFFIX.sub("", stem, count=1)


@lru_cache(1024)
def _parsed(folder: str) -> tuple[str, str]:
    return parse_split(_JOINED_SPLIT.sub(r"\1_", folder))


def split_of(folder: str) -> str:
    """Return the split that a folder's name mentions, also in SegNet's trainannot, or ""."""
    return _parsed(folder)[0]


def is_mask_folder(folder: str) -> bool:
    """Return whether a name is a usual one for masks, as train_masks and SegmentationClass are."""
    return bool(_USUAL_FOLDER.fullmatch(_parsed(folder)[1]))


def may_be_mask_folder(folder: str) -> bool:
    """Return whether a name mentions masks among any other words, as masks_old does."""
    return bool(_ANY_FOLDER.search(_parsed(folder)[1]))


def holds_instances(folder: str) -> bool:
    """Return whether a folder's masks number objects, and not classes: SegmentationObject."""
    return bool(re.search(r"\b(object|instance)s?\b", _parsed(folder)[1]))


def is_image_folder(folder: str) -> bool:
    """Return whether a name says that a folder holds the images, as JPEGImages does."""
    return bool(_IMAGE_FOLDER.fullmatch(folder.lower()))


def only_arranges(folder: str) -> bool:
    """Return whether a name says only that a folder holds a split or the images, as inputs does."""
    of_images = is_image_folder(folder) or re.fullmatch(f"(?i)(?:{_IMAGE_WORDS})s?", folder)
    return bool(of_images or split_of(folder))
